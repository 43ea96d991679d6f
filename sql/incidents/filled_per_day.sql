SELECT start::DATE - DATE '1970-01-01' AS day, count(*) AS incidents
FROM offenses
WHERE start IS NOT NULL AND k0 IS NOT NULL
GROUP BY day
ORDER BY day
