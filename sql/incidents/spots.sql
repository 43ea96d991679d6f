SELECT lon, lat, min(address) AS address, count(*) AS incidents
FROM incidents
WHERE lon IS NOT NULL
GROUP BY lon, lat
ORDER BY incidents DESC, lon, lat
