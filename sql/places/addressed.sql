-- A repeatable sample of the addresses and their places: those of one incident in $every.
SELECT DISTINCT lon, lat, address
FROM incidents
WHERE lon IS NOT NULL AND address IS NOT NULL AND hash(incident) % $every = 0
ORDER BY ALL
