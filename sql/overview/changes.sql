-- Incidents per span and group. The spans run from $firsts to $lasts. A group has an area if $by_area, and the label
-- of an offense if $by_offense, which $offenses and $labels give. An incident counts once in a group.
WITH spans AS (
    SELECT unnest($firsts::DATE[]) AS first, unnest($lasts::DATE[]) AS last, unnest(range(len($firsts))) AS span
),
days AS (SELECT span, unnest(generate_series(first, last, INTERVAL 1 DAY))::DATE AS day FROM spans),
labels AS (SELECT unnest($offenses::VARCHAR[]) AS offense, unnest($labels::VARCHAR[]) AS label),
labeled AS (
    SELECT incident, start, '' AS label, area FROM incidents WHERE NOT $by_offense AND start >= $since::DATE
    UNION ALL
    SELECT DISTINCT incident, start, label, if($by_area, area, NULL)
    FROM offenses JOIN labels ON labels.offense = coalesce(offenses.offense, '')
    WHERE $by_offense AND start >= $since::DATE
),
daily AS (
    SELECT label, if($by_area, area, NULL) AS area, start::DATE AS day, count(*) AS incidents
    FROM labeled
    GROUP BY ALL
)
SELECT label, area, span, sum(incidents)::BIGINT AS incidents
FROM daily JOIN days USING (day)
GROUP BY ALL
