SELECT area, count(*) AS incidents
FROM incidents
WHERE area IS NOT NULL
GROUP BY area
