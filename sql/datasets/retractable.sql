-- Each retraction with the stored rows that it may mean, the likeliest first.
WITH asked AS (
    SELECT row_number() OVER () AS retraction, * FROM retractions
),

pairs AS (
    SELECT retraction, o."row", o.incident, hours(n, o) AS hours, meters(n, o) AS meters
    FROM asked AS n
    JOIN old_rows AS o ON case_key(n.id) = case_key(o.id) AND n.offense IS NOT DISTINCT FROM o.offense
    WHERE coalesce(hours(n, o), 0) <= $same_case_hours
    UNION ALL
    SELECT retraction, o."row", o.incident, 0, meters(n, o)
    FROM asked AS n
    JOIN old_rows AS o ON n.start = o.start AND n.offense IS NOT DISTINCT FROM o.offense
    WHERE (n.id IS NULL OR o.id IS NULL) AND coalesce(same_place(n, o, 1), n.area IS NOT DISTINCT FROM o.area)
)

SELECT retraction AS new, "row" AS old, incident
FROM pairs
ORDER BY hours, meters, new, old
