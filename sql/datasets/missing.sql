-- Stored incidents that the file does not have, though it covers their dates and offenses or has canceled them:
-- a year-to-date ledger holds both a record and its retraction.
SELECT
    incident,
    EXISTS (
        FROM canceled AS c
        WHERE case_key(c.id) IS NOT DISTINCT FROM o.key AND c.start = o.start AND c.offense IS NOT DISTINCT FROM o.offense
          AND c.lon IS NOT DISTINCT FROM o.lon
    ) AS withdrawn
FROM old_cases AS o
WHERE start BETWEEN $first AND $last
  AND incident NOT IN (SELECT old FROM matches)
  AND (withdrawn OR (
      start BETWEEN (SELECT min(start) FROM file) AND (SELECT max(start) FROM file)
      AND (NOT $comparable_offenses OR offense IN (SELECT offense FROM file))
  ))
