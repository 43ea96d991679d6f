-- Runs of empty days between $first and $last in which ten or more incidents were to be expected,
-- at the rate of the quieter side: the 30 days with incidents before the run, or those after it.
-- A file that gives only months has a gap only where a whole month is missing.
WITH days AS (
    SELECT start::DATE AS day, count(*) AS incidents, bool_and("precision" = 'month') AS monthly
    FROM records
    WHERE lead AND start::DATE BETWEEN $first AND $last
    GROUP BY day
),

covered AS (
    SELECT *, if(monthly, last_day(day), day) AS through FROM days
),

runs AS (
    SELECT
        through + 1 AS "first",
        lead(day) OVER (ORDER BY day) - 1 AS "last",
        least(
            (sum(incidents) OVER earlier - 1) / (through - min(day) OVER earlier + 1),
            (sum(incidents) OVER later - 1) / (max(through) OVER later - min(day) OVER later + 1)
        ) AS per_day
    FROM covered
    WINDOW
        earlier AS (ORDER BY day ROWS 29 PRECEDING),
        later AS (ORDER BY day ROWS BETWEEN 1 FOLLOWING AND 30 FOLLOWING)
)

SELECT "first", "last", "last" - "first" + 1 AS days
FROM runs
WHERE ("last" - "first" + 1) * per_day >= 10
ORDER BY days DESC, "first"
