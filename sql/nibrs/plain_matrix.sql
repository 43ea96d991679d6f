-- A plain table's counts, for incidents with one of the $offenses or, with none given, for all.
-- Attribute -1 is the chosen incidents, and -3 all incidents. A count is null where a cell was blank.
SELECT ori, attribute, fold, if(count(count) = count(*), sum(count), NULL) AS count
FROM counts
WHERE len($offenses::VARCHAR[]) = 0 OR list_has_any(string_split(offenses, chr(31)), $offenses::VARCHAR[])
GROUP BY ALL
UNION ALL
SELECT ori, -3, 0, sum(count) FROM counts WHERE attribute = -1 GROUP BY ori
