-- The stored rows that the file could repeat or retract.
WITH named AS (
    SELECT id, start FROM file UNION ALL SELECT id, start FROM retractions
)

SELECT row_number() OVER () AS "row", *
FROM stored
WHERE start IS NULL
   OR start BETWEEN (SELECT min(start) FROM named) AND (SELECT max(start) FROM named)
   OR case_key(id) IN (SELECT case_key(id) FROM named)
