-- The latest incidents that can be part of a series.
SELECT id, start, offense, address, lon, lat, "end", precision
FROM incidents
WHERE lon IS NOT NULL
ORDER BY start DESC NULLS LAST, incident
LIMIT $most
