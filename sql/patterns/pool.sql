-- The $most incidents that are nearest in time to the days $first to $last, with any columns that were asked for.
SELECT *
FROM incidents
ORDER BY greatest($first::DATE - start::DATE, start::DATE - $last::DATE, 0), incident
LIMIT $most
