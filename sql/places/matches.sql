-- Incidents by how they came by their place. Only the unplaced need their addresses.
SELECT
    offense,
    if(r.lon IS NOT NULL, $given, coalesce(g.match, $unplaced)) AS match,
    if(r.lon IS NULL AND g.lon IS NULL, r.address, NULL) AS address,
    if(r.lon IS NULL AND g.lon IS NULL, coalesce(g.reason, if(r.address IS NULL, $no_address, $no_source)), '') AS reason,
    count(*) AS incidents
FROM (FROM stored UNION ALL BY NAME SELECT false AS unfounded WHERE false) AS r
LEFT JOIN geocoded AS g ON r.address = g.address
WHERE lead AND ($counted OR unfounded IS NOT TRUE)
GROUP BY ALL
ORDER BY ALL
