-- The incidents that have one of these case numbers or longitudes, with any columns that were asked for.
SELECT *
FROM incidents
WHERE id IN (SELECT unnest($ids::VARCHAR[])) OR lon IN (SELECT unnest($lons::DOUBLE[]))
ORDER BY incident
