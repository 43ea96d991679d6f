SELECT id, start, "end", precision, offense, address, area, lon, lat
FROM incidents
ORDER BY start DESC NULLS LAST, incident
LIMIT $most
