-- The days' incidents that have an offense which is not left out. The order does not depend on the file's.
SELECT lon, lat, start::DATE - $first::DATE AS day
FROM incidents
WHERE start >= $first::DATE AND start < $last::DATE + 1
  AND precision <> 'month'
  AND incident IN (SELECT incident FROM offenses WHERE NOT coalesce(list_contains($left_out::VARCHAR[], offense), false))
ORDER BY day, lon, lat
