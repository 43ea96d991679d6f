-- Where the agency put each address. An excluded point only stands in for unknown places.
SELECT address, lon, lat, incidents
FROM (
    SELECT address, lon, lat, count(*) AS incidents FROM stored WHERE lon IS NOT NULL AND address IS NOT NULL GROUP BY ALL
) AS k
ANTI JOIN excluded AS x ON round(k.lon, 5) = round(x.lon, 5) AND round(k.lat, 5) = round(x.lat, 5)
ORDER BY ALL
