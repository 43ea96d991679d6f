-- A plain table's incidents, counted by jurisdiction, set of offenses, attribute and fold. Attribute -1 is the total.
-- Each `mark` column holds the number of one of the row's attributes. A row stands for `weight` incidents.
WITH copies AS (
    SELECT * EXCLUDE (weight), unnest(range(weight::BIGINT)) AS copy FROM records
),
rows AS MATERIALIZED (
    -- Rows without an id are numbered by their content, so that their order in the file changes nothing.
    SELECT *, hash(ori, year, coalesce(id || ' ' || copy, 'row ' || row_number() OVER (ORDER BY hash(copies)))) AS incident
    FROM copies
),
cases AS MATERIALIZED (
    SELECT incident, any_value(ori) AS ori, string_agg(DISTINCT offense, chr(31) ORDER BY offense) AS offenses
    FROM rows GROUP BY incident
),
marks AS (
    SELECT incident, unnest([*COLUMNS('^mark ')]) AS attribute FROM rows
    UNION SELECT incident, -1 FROM cases
)
SELECT ori, offenses, attribute, (incident % $folds::UBIGINT)::INTEGER AS fold, count(*)::DOUBLE AS count
FROM marks JOIN cases USING (incident)
WHERE attribute IS NOT NULL
GROUP BY ALL
ORDER BY ALL
