"""The seeded generator of Alder Falls, a fictional city. It works in meters east and north of the center."""
