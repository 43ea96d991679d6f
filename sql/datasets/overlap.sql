-- How many of the file's incidents fall within the dataset's dates, and how many of those are matched.
SELECT count(*), count(*) FILTER (incident IN (SELECT new FROM matches))
FROM new_cases
WHERE start BETWEEN $first AND $last
