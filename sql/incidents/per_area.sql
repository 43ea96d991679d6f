SELECT area, count(*) AS incidents
FROM incidents
WHERE area IS NOT NULL
GROUP BY area
ORDER BY try_cast(area AS DOUBLE), area
