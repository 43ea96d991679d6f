-- The rows to store: of new and replaced incidents, and what a retraction left of any other.
-- New incidents are numbered after the stored ones.
WITH written AS (
    SELECT i.* EXCLUDE (old, inherited) REPLACE (
        coalesce(i.old, i.incident + (SELECT coalesce(max(incident), 0) + 1 FROM stored)) AS incident
    )
    FROM incoming AS i
    JOIN outcomes USING (incident)
    WHERE outcome IN ('new', 'replaced')
),

remains AS (
    SELECT * EXCLUDE ("row") REPLACE (row_number() OVER (PARTITION BY incident ORDER BY "row") = 1 AS lead)
    FROM old_rows
    WHERE incident IN (SELECT incident FROM retracted) AND incident NOT IN (SELECT incident FROM written)
)

SELECT * FROM written UNION ALL BY NAME SELECT * FROM remains
ORDER BY incident, lead DESC, offense
