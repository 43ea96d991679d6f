-- The $most places with the most incidents. Every row also carries the totals over all places.
-- Where the data has coordinates, unmapped incidents are left out: their addresses are placeholders.
WITH spots AS (
    SELECT address, lon, lat, count(*) AS incidents, max(start) AS latest
    FROM incidents
    WHERE if($mapped, lon IS NOT NULL, address IS NOT NULL)
    GROUP BY address, lon, lat
),
places AS (
    SELECT
        list(DISTINCT address) AS spellings, [min(lon), min(lat), max(lon), max(lat)] AS bounds,
        min(address) AS address, avg(lon) AS lon, avg(lat) AS lat,
        sum(incidents)::BIGINT AS incidents, max(latest) AS latest
    -- A house number names one place in a town, however it was geocoded. A bare street name does not.
    FROM (SELECT *, if(regexp_matches(address, '^\d| \d+\w?$'), 10, 100000) AS fineness FROM spots)
    GROUP BY upper(replace(address, ' ', '')), round(lon * fineness), round(lat * fineness)
)
SELECT top.*, totals.*
FROM (SELECT * FROM places ORDER BY incidents DESC, latest DESC, address, lon LIMIT $most) AS top,
(
    SELECT
        count(*) AS all_places,
        sum(incidents)::BIGINT AS all_incidents,
        count(*) FILTER (incidents > 1) AS repeat_places,
        coalesce(sum(incidents) FILTER (incidents > 1), 0)::BIGINT AS repeat_incidents
    FROM places
) AS totals
ORDER BY top.incidents DESC, top.latest DESC, top.address, top.lon
