-- The days' incidents that a scan can use, once under each offense that they are scanned as: their own, or else $together.
-- The order keeps neighbors together, which speeds the shuffles, and does not depend on the file's.
SELECT *
FROM (
    SELECT DISTINCT ON (incident, scanned)
        coalesce($together::VARCHAR, offense, '') AS scanned,
        start::DATE - DATE '1970-01-01' AS day,
        incident, id, start, "end", precision, offense, address, area, lon, lat
    FROM offenses
    WHERE lon IS NOT NULL
      AND start >= $first::DATE AND start < $last::DATE + 1
      AND precision <> 'month'
      AND NOT coalesce(list_contains($left_out::VARCHAR[], offense), false)
    ORDER BY incident, scanned, lead DESC, offense
)
ORDER BY floor(lat * 200), lon, lat, start, id
