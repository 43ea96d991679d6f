SELECT
    count(*) AS incidents,
    count(lon) AS located,
    count(start) AS dated,
    count(*) FILTER (precision IN ('hour', 'minute')) AS timed,
    count(*) FILTER (precision = 'month') AS month_only,
    count(area) AS in_areas,
    count(address) AS addressed
FROM incidents
