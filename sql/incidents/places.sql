-- An even, repeatable sample of the distinct places.
SELECT lon, lat
FROM (SELECT DISTINCT lon, lat FROM incidents WHERE lon IS NOT NULL)
ORDER BY hash(lon, lat)
LIMIT $most
