-- The position of each name in `zones`. An exact id wins. Otherwise letter case, leading zeros and
-- trailing decimal zeros, which spreadsheets add and drop, are ignored if that leaves one candidate.
WITH spelled AS (
    SELECT id, position, regexp_replace(
        regexp_replace(lower(id), '^0+(\d+(\.\d+)?)$', '\1'), '^(\d+)(?:\.0+|(\.\d*[1-9])0*)$', '\1\2'
    ) AS loose
    FROM (SELECT id, position FROM zones UNION ALL SELECT id, NULL FROM names)
),
sole AS (
    SELECT loose, min(position) AS position FROM spelled GROUP BY loose HAVING count(position) = 1
)
SELECT named.id, coalesce(exact.position, sole.position) AS position
FROM spelled AS named
LEFT JOIN zones AS exact USING (id)
LEFT JOIN sole USING (loose)
WHERE named.position IS NULL
