-- Incidents per day and group since $since. $by_offense and $by_area say what makes a group.
WITH recent AS (
    SELECT incident, start, NULL AS offense, area FROM incidents WHERE NOT $by_offense
    UNION ALL
    SELECT DISTINCT incident, start, offense, area FROM offenses WHERE $by_offense AND start >= $since::DATE
)
SELECT offense, if($by_area, area, NULL) AS area, start::DATE AS day, count(*) AS incidents
FROM recent
WHERE start >= $since::DATE
GROUP BY ALL
