-- Incidents without a location, for each offense that has any.
WITH several AS (
    SELECT incident FROM records WHERE NOT lead
),

-- Only the few incidents of several rows can have an offense twice, so only those pay for DISTINCT.
offenses AS (
    SELECT offense, lon FROM records ANTI JOIN several USING (incident)
    UNION ALL
    SELECT DISTINCT ON (incident, offense) offense, lon FROM records SEMI JOIN several USING (incident)
)

SELECT offense, count(*) AS incidents, count(*) - count(lon) AS unmapped
FROM offenses
GROUP BY offense
HAVING unmapped > 0
ORDER BY unmapped DESC, offense
