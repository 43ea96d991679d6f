"""The Incidents page's map, table and counts."""
