-- Each agency's offenses in the FBI's units, and how many of them are cleared. Clearing an incident clears them all.
WITH victims AS (SELECT offense, count(DISTINCT victim) AS victims FROM victim_offenses GROUP BY offense),
units AS (
    SELECT
        incident,
        code,
        CASE
            WHEN code IN (SELECT unnest($per_victim::VARCHAR[])) THEN coalesce(victims, 0)
            WHEN code = $per_vehicle THEN greatest(coalesce(stolen, 1), 1)  -- an attempt names no vehicle
            ELSE 1
        END AS units
    FROM (SELECT DISTINCT offense, incident, code FROM offenses WHERE code IS NOT NULL)
    LEFT JOIN victims USING (offense)
    LEFT JOIN (SELECT incident, max(stolen) AS stolen FROM vehicles GROUP BY incident) USING (incident)
)
SELECT
    ori,
    code,
    sum(units)::DOUBLE AS count,
    sum(if(incident IN (FROM cleared), units, 0))::DOUBLE AS cleared
FROM units
JOIN (SELECT incident, min(agency) AS agency FROM incidents GROUP BY incident) USING (incident)
JOIN agencies USING (agency)
GROUP BY ALL
