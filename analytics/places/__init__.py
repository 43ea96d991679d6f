"""Hot streets, and the geocoding of addresses."""
