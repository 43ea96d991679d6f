SELECT record, lon, lat FROM offenses
