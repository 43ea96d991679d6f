"""Data and options to hot streets, and to the report on geocoding."""
