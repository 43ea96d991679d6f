-- The incidents that a forecast can learn from: those with a day and a place, and an offense not left out.
-- An incident without a time of day is a window of that whole day. A window of over a month is cut to one.
SELECT
    lon,
    lat,
    start::DATE - DATE '1970-01-01' AS day,
    coalesce(least(greatest("end", start), start + INTERVAL 31 DAY), start)::DATE - DATE '1970-01-01' AS known,
    epoch(start - start::DATE::TIMESTAMP) / 3600 AS hour,
    greatest(epoch("end" - start) / 3600, if(precision = 'day', 24, 0)) AS hours
FROM incidents
WHERE lon IS NOT NULL
  AND precision <> 'month'
  AND incident IN (SELECT incident FROM offenses WHERE NOT coalesce(list_contains($left_out::VARCHAR[], offense), false))
ORDER BY start, lon, lat, "end"
