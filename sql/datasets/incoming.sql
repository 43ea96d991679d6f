-- The file's incidents as they would be stored. One that repeats a stored incident keeps that one's values in
-- the $absent columns, and its offenses where the file does not speak for them: always if the file is $partial,
-- and otherwise if the file has none of that offense and the two share another.
WITH own AS (
    SELECT
        f.incident, m.old, f.offense,
        coalesce(f.id, o.id) AS id,
        if('start' IN $absent, o.start, f.start) AS start,
        if('end' IN $absent AND o."end" >= coalesce(f.start, o.start), o."end", f."end") AS "end",
        if('start' IN $absent, o."precision", f."precision") AS "precision",
        if('lon' IN $absent, o.lon, f.lon) AS lon,
        if('lat' IN $absent, o.lat, f.lat) AS lat,
        if('area' IN $absent, o.area, f.area) AS area,
        if('address' IN $absent, o.address, f.address) AS address,
        f.lead
    FROM file AS f
    LEFT JOIN matches AS m ON f.incident = m.new
    LEFT JOIN (SELECT DISTINCT ON (incident) * FROM old_rows ORDER BY incident, lead DESC) AS o ON m.old = o.incident
),

before AS (
    SELECT m.new AS incident, o.offense, o.lead FROM old_rows AS o JOIN matches AS m ON o.incident = m.old
),

kept AS (
    SELECT incident, offense, lead
    FROM (SELECT * FROM before ANTI JOIN file USING (incident, offense))
    WHERE 'offense' IN $absent OR (offense IS NOT NULL AND ($partial OR (
        offense NOT IN (SELECT offense FROM file WHERE offense IS NOT NULL)
        AND incident IN (SELECT incident FROM before SEMI JOIN file USING (incident, offense))
    )))
)

SELECT *, false AS inherited
FROM own
WHERE old IS NULL OR 'offense' NOT IN $absent
UNION ALL BY NAME
SELECT own.* REPLACE (kept.offense AS offense, kept.lead AND 'offense' IN $absent AS lead),
    'offense' NOT IN $absent AS inherited
FROM own JOIN kept USING (incident)
WHERE own.lead
