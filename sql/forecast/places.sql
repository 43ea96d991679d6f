-- Earlier incidents per place, to name the boxes.
SELECT lon, lat, area, address, count(*) AS incidents
FROM incidents
WHERE lon IS NOT NULL
  AND precision <> 'month'
  AND start < $start::DATE
  AND incident IN (SELECT incident FROM offenses WHERE NOT coalesce(list_contains($left_out::VARCHAR[], offense), false))
GROUP BY ALL
ORDER BY ALL
