-- The rows as analyses see them: offenses under their groups, addresses without coordinates placed, excluded points
-- unmapped, missing areas filled in, and unfounded reports left out unless they are $counted.
WITH located AS (
    SELECT r.* REPLACE (coalesce(r.lon, p.lon) AS lon, coalesce(r.lat, p.lat) AS lat)
    FROM (FROM stored UNION ALL BY NAME SELECT false AS unfounded WHERE false) AS r
    LEFT JOIN placed AS p ON r.address = p.address
)
SELECT r.* REPLACE (
    coalesce(g.name, r.offense) AS offense,
    if(x.lon IS NULL, r.lon, NULL) AS lon,
    if(x.lon IS NULL, r.lat, NULL) AS lat,
    coalesce(r.area, if(x.lon IS NULL, a.area, NULL)) AS area
)
FROM located AS r
LEFT JOIN offense_groups AS g ON r.offense = g.offense
LEFT JOIN (SELECT DISTINCT round(lon, 5) AS lon, round(lat, 5) AS lat FROM excluded) AS x
    ON round(r.lon, 5) = x.lon AND round(r.lat, 5) = x.lat
LEFT JOIN point_areas AS a ON r.lon = a.lon AND r.lat = a.lat
WHERE $counted OR r.unfounded IS NOT TRUE
ORDER BY r.incident, r.lead DESC, r.offense
