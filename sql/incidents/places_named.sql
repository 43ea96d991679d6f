-- The points of the incidents with this case number or address, the commonest first. Spaces and dots do not count.
SELECT lon, lat, count(*) AS incidents
FROM incidents
WHERE lon IS NOT NULL
  AND (lower(id) = lower(trim($text)) OR translate(lower(address), ' .,', '') = translate(lower($text), ' .,', ''))
GROUP BY lon, lat
ORDER BY incidents DESC, lon, lat
