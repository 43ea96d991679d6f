SELECT lon, lat, address, min(area) AS area, count(*) AS incidents
FROM incidents
WHERE lon IS NOT NULL
GROUP BY lon, lat, address
ORDER BY lon, lat, address
