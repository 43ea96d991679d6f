"""Emerging clusters, and what a series has in common with other incidents."""
