-- Incidents by a column's values. Those that differ only in letter case are one, a time counts by its day, and '' is a blank.
SELECT lower(value) AS key, min(value) AS value, count(DISTINCT incident) AS incidents
FROM (SELECT incident, coalesce(if(typeof(k0) = 'TIMESTAMP', left(k0::VARCHAR, 10), k0::VARCHAR), '') AS value FROM offenses)
GROUP BY lower(value)
ORDER BY incidents DESC, key
