-- The values of a column that are most like $text: first those that hold it and, with $holding, only those.
SELECT value
FROM (SELECT DISTINCT k0::VARCHAR AS value FROM offenses WHERE k0 IS NOT NULL)
WHERE contains(lower(value), lower($text)) OR NOT $holding
ORDER BY contains(lower(value), lower($text)) DESC, jaro_winkler_similarity(lower(value), lower($text)) DESC, value
LIMIT 5
