-- Mapped incidents, gathered into bins $step degrees wide.
SELECT avg(lon) AS lon, avg(lat) AS lat, count(*) AS incidents
FROM incidents
WHERE lon IS NOT NULL
GROUP BY floor(lon / $step)::BIGINT, floor(lat / $step)::BIGINT
