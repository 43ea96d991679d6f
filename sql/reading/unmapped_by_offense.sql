-- Incidents without a location, for each offense that has any.
SELECT
    offense,
    count(DISTINCT incident) AS incidents,
    count(DISTINCT incident) FILTER (lon IS NULL) AS unmapped
FROM records
GROUP BY offense
HAVING unmapped > 0
ORDER BY unmapped DESC, offense
