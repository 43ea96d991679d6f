SELECT count(COLUMNS('^k\d+$')) FROM offenses
