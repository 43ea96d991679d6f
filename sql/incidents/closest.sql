-- The incidents on the point that is nearest to $lon and $lat, the latest first.
SELECT incident
FROM incidents
QUALIFY rank() OVER (ORDER BY ((lon - $lon) * cos(radians($lat))) ** 2 + (lat - $lat) ** 2) = 1
ORDER BY start DESC NULLS LAST, incident
