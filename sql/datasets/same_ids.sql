-- Pairs that share a case number, the likeliest first. They agree if their place or their time is the same;
-- a mere date counts only with the same offenses, and a mere month only where there is no place to go by.
SELECT
    n.incident AS new,
    o.incident AS old,
    n.id,
    regexp_full_match(n.key, '\d{1,6}') AS short,
    coalesce(hours(n, o), 0) > $same_case_hours AS far,
    n.event = o.event AS twin,
    coalesce(same_place(n, o, 25), false) OR (
        n.start IS NOT DISTINCT FROM o.start
        AND (n."precision" = 'minute' OR same_place(n, o, 25) IS NULL OR (n."precision" != 'month' AND n.offenses = o.offenses))
    ) IS TRUE AS agree
FROM new_cases AS n
JOIN old_cases AS o USING (key)
ORDER BY far, twin DESC, agree DESC, hours(n, o), new, old
