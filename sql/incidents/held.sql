-- The rows that pass, as they are stored. k0 is the export's own area.
SELECT incident, lead, record, id, start, "end", precision, offense, lon, lat, k0 AS area, address
FROM offenses
LIMIT $most
