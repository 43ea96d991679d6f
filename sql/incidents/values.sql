-- A column's $most commonest values, as text. Those that differ only in letter case are one.
SELECT min(k0::VARCHAR) AS value
FROM offenses
WHERE k0 IS NOT NULL
GROUP BY lower(k0::VARCHAR)
ORDER BY count(*) DESC, value
LIMIT $most
