-- Stands before every query of a dataset, which then has two tables:
--   offenses   the rows that pass the filter, so an incident counts once for each offense it has
--   incidents  one row per selected incident
incidents AS NOT MATERIALIZED (
    SELECT * FROM offenses WHERE lead
    UNION ALL
    -- Incidents selected through another row than their leading one.
    SELECT * FROM (
        SELECT DISTINCT ON (incident) *
        FROM (SELECT * FROM offenses WHERE NOT lead AND $by_row) AS others
        ANTI JOIN (SELECT incident FROM offenses WHERE lead) AS leading_rows USING (incident)
        ORDER BY incident, offense, record
    )
)
