-- What becomes of each of the file's incidents. A file that is no newer than the dataset cannot bring back
-- a version that was replaced or removed.
WITH n AS (
    SELECT incident, min(old) AS old, min(id) AS id, sum(row_hash(r)) AS whole, bool_or(inherited) AS inherits
    FROM incoming AS r
    GROUP BY incident
),

superseded AS (
    SELECT case_key(min(id)) AS key, sum(row_hash(r)) AS whole
    FROM former AS r
    WHERE NOT $newer
    GROUP BY import, incident
)

SELECT
    n.incident, n.old, inherits,
    CASE
        WHEN n.whole = o.whole AND case_key(n.id) IS NOT DISTINCT FROM o.key THEN 'unchanged'
        WHEN EXISTS (FROM superseded AS s WHERE s.whole = n.whole AND s.key IS NOT DISTINCT FROM case_key(n.id)) THEN 'outdated'
        WHEN n.old IS NULL THEN 'new'
        ELSE 'replaced'
    END AS outcome
FROM n
LEFT JOIN old_cases AS o ON n.old = o.incident
