-- Incidents by two columns, under the keys of counted.sql.
SELECT
    lower(coalesce(if(typeof(k0) = 'TIMESTAMP', left(k0::VARCHAR, 10), k0::VARCHAR), '')) AS down,
    lower(coalesce(if(typeof(k1) = 'TIMESTAMP', left(k1::VARCHAR, 10), k1::VARCHAR), '')) AS along,
    count(DISTINCT incident) AS incidents
FROM offenses
GROUP BY down, along
