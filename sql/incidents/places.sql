-- A repeatable sample of the places: those of one incident in $every.
SELECT DISTINCT lon, lat
FROM incidents
WHERE lon IS NOT NULL AND hash(incident) % $every = 0
ORDER BY lon, lat
