SELECT record FROM offenses WHERE incident = $incident
