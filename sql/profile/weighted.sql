SELECT lon, lat, k0 AS weight
FROM incidents
WHERE lon IS NOT NULL
ORDER BY incident
