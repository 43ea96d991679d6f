-- Each spot's incidents before $since and from then on, by the $parts of the period that they fall in.
SELECT
    lon, lat, address,
    (start::DATE - $first::DATE) * $parts // ($last::DATE - $first::DATE + 1) AS part,
    count(*) FILTER (start::DATE >= $since::DATE) AS recent,
    count(*) FILTER (start::DATE < $since::DATE) AS earlier
FROM incidents
WHERE lon IS NOT NULL AND start::DATE BETWEEN $first::DATE AND $last::DATE
GROUP BY lon, lat, address, part
