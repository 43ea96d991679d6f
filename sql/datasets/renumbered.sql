-- Whether most of the file's incidents within the dataset's dates are there already under other case numbers.
-- Only an exact time and place, or a number that now names another incident, counts as a sign of it.
WITH overlapping AS (
    SELECT *
    FROM new_cases AS n
    ANTI JOIN old_cases AS o ON n.key = o.key AND n.event = o.event
    WHERE key IS NOT NULL AND start BETWEEN $first AND $last
),

moved AS (
    SELECT *
    FROM overlapping
    WHERE event IN (SELECT event FROM old_cases WHERE key IS NOT NULL)
      AND (("precision" = 'minute' AND (lon IS NOT NULL OR address IS NOT NULL)) OR key IN (SELECT key FROM old_cases))
)

SELECT count(*) >= 3 AND 2 * count(*) > (
    SELECT count(key) FROM new_cases WHERE start BETWEEN $first AND $last
)
FROM moved
