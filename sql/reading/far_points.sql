-- Points over $least_km from the median point, and five times as far as nine in ten incidents are.
WITH located AS (
    SELECT lon, lat, address FROM records WHERE lead AND lon IS NOT NULL
),

middle AS (
    SELECT median(lon) AS mid_lon, median(lat) AS mid_lat FROM located
),

distances AS (
    SELECT
        lon, lat, address,
        111.195 * sqrt(pow((lon - mid_lon) * cos(radians(mid_lat)), 2) + pow(lat - mid_lat, 2)) AS km
    FROM located, middle
)

SELECT lon, lat, min(address) AS address, count(*) AS incidents, km
FROM distances
WHERE km > greatest($least_km, 5 * (SELECT quantile_disc(km, 0.9) FROM distances))
GROUP BY lon, lat, km
ORDER BY km DESC, lon, lat
