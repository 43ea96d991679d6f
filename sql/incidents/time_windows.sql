-- The incidents' time windows, summed by the hours of the week in which they open and close.
-- analytics/core/aoristic.py explains the sums. A time with no end is a window of one second.
WITH windows AS (
    SELECT
        -- The epoch began on a Thursday. The extra weeks keep earlier times positive.
        (epoch_us(start) // 1000000 + 3 * 86400 + 2000::BIGINT * 604800) % 604800 AS opens_s,
        greatest((epoch_us("end") - epoch_us(start)) // 1000000, 1) AS length_s,
        opens_s + length_s % 604800 AS closes_s
    FROM incidents
    WHERE precision IN ('hour', 'minute') AND start::DATE - DATE '1970-01-01' NOT IN (SELECT unnest($skipped::INT[]))
)
SELECT
    opens_s // 3600 AS opens,
    closes_s // 3600 AS closes,
    sum(3600 / length_s) AS per_hour,
    sum(opens_s % 3600 / length_s) AS before,
    sum(closes_s % 3600 / length_s) AS after,
    sum(length_s // 604800 * 3600 / length_s) AS everywhere,
    count(*) FILTER (length_s > 3600) AS long
FROM windows
GROUP BY opens, closes
