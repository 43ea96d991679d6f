-- Stored incidents of the file's dates and offenses that the file does not have.
SELECT incident
FROM old_cases AS o
SEMI JOIN (SELECT DISTINCT offense FROM file) AS f ON o.offense IS NOT DISTINCT FROM f.offense OR NOT $comparable_offenses
WHERE start BETWEEN $first AND $last
  AND start BETWEEN (SELECT min(start) FROM file) AND (SELECT max(start) FROM file)
  AND incident NOT IN (SELECT old FROM matches)
