-- Stands before every query of a dataset, and gives it two tables:
--   offenses   the selected rows, so an incident counts once for each offense it has
--   incidents  one row per selected incident
WITH offenses AS NOT MATERIALIZED (
    SELECT * FROM dataset
    WHERE ($offenses::VARCHAR[] IS NULL OR list_contains($offenses::VARCHAR[], offense))
      AND ($areas::VARCHAR[] IS NULL OR list_contains($areas::VARCHAR[], area))
      AND ($first::DATE IS NULL OR start >= $first::DATE)
      AND ($last::DATE IS NULL OR start < $last::DATE + 1)
),
incidents AS NOT MATERIALIZED (
    SELECT * FROM offenses WHERE lead
    UNION ALL
    -- Incidents selected through another offense than their leading one.
    SELECT * FROM (
        SELECT DISTINCT ON (incident) *
        FROM (SELECT * FROM offenses WHERE NOT lead AND $offenses::VARCHAR[] IS NOT NULL) AS others
        ANTI JOIN (SELECT incident FROM offenses WHERE lead) AS leading_rows USING (incident)
        ORDER BY incident, offense
    )
)
