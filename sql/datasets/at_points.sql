-- The incidents on each of some points.
SELECT p.lon, p.lat, min(r.address) AS address, count(r.incident) AS incidents
FROM points AS p
LEFT JOIN records AS r ON r.lead AND round(r.lon, 5) = round(p.lon, 5) AND round(r.lat, 5) = round(p.lat, 5)
GROUP BY p.lon, p.lat
