-- One row for each incident of a table. Equal `event`s have the same time, place and offenses.
SELECT
    incident, id, start, "precision", lon, lat, address, offense, offenses, whole,
    case_key(id) AS key,
    hash(start, round(lon, 5), round(lat, 5), if(lon IS NULL, [lower(address), area], NULL), offenses) AS event
FROM (
    SELECT
        incident,
        min(COLUMNS(['id', 'start', 'precision', 'lon', 'lat', 'area', 'address', 'offense'])),
        sum(DISTINCT hash(offense)) AS offenses,
        sum(row_hash(r)) AS whole
    FROM query_table($source) AS r
    GROUP BY incident
)
