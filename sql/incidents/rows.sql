SELECT incident, record, precision, COLUMNS('^k\d+$')
FROM offenses
ORDER BY incident, lead DESC, offense, record
