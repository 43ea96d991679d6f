SELECT record FROM offenses
