-- The box around the mapped incidents, strays apart.
SELECT
    quantile_disc(lon, 0.02) AS west, quantile_disc(lat, 0.02) AS south,
    quantile_disc(lon, 0.98) AS east, quantile_disc(lat, 0.98) AS north
FROM (SELECT lon, lat FROM incidents WHERE lon IS NOT NULL USING SAMPLE reservoir(20000 ROWS) REPEATABLE (1))
