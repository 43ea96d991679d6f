-- The incidents as a series, in their file's order.
SELECT id, start, offense, address, lon, lat, "end", precision
FROM incidents
ORDER BY incident
LIMIT $most
