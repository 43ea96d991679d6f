-- Each dated incident, weighted by the gravest of its selected offenses. An offense of weight 0 is left out.
WITH weights AS (
    SELECT unnest($names::VARCHAR[]) AS offense, unnest($weights::DOUBLE[]) AS weight
),
gravest AS (
    SELECT incident, max(coalesce(weight, $unmatched)) AS weight
    FROM offenses LEFT JOIN weights USING (offense)
    GROUP BY incident
)
SELECT start::DATE - DATE '1970-01-01' AS day, area, lon, lat, weight
FROM incidents JOIN gravest USING (incident)
WHERE precision <> 'month' AND weight > 0
ORDER BY ALL
