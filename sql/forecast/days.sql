SELECT start::DATE - DATE '1970-01-01' AS day, count(*) AS incidents
FROM incidents
WHERE precision <> 'month'
GROUP BY day
ORDER BY day
