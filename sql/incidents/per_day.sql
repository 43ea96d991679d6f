SELECT start::DATE AS day, count(*) AS incidents
FROM incidents
WHERE start IS NOT NULL
GROUP BY day
ORDER BY day
