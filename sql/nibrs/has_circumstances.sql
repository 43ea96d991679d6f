-- Whether aggravated assaults have their circumstances, which every one of them should.
SELECT count(circumstances.victim) > count(*) / 10
FROM offenses
JOIN victim_offenses USING (offense)
LEFT JOIN circumstances USING (victim)
WHERE offenses.code = '13A'
