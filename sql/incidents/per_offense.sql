SELECT offense, count(DISTINCT incident) AS incidents
FROM offenses
WHERE offense IS NOT NULL
GROUP BY offense
ORDER BY incidents DESC, offense
