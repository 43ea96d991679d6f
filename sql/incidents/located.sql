SELECT lon, lat, start
FROM incidents
WHERE lon IS NOT NULL
ORDER BY start, lon, lat
