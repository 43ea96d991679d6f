-- Each place, with the area that most of its incidents name. Places are rounded to $step degrees.
SELECT lon, lat, first(area ORDER BY incidents DESC, area) AS area
FROM (
    SELECT round(lon / $step) * $step AS lon, round(lat / $step) * $step AS lat, area, count(*) AS incidents
    FROM incidents
    WHERE incidents.lon IS NOT NULL AND area IS NOT NULL
    GROUP BY ALL
)
GROUP BY lon, lat
ORDER BY lon, lat
