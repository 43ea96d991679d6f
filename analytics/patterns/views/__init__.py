"""Alerts and series in words, tables, maps and charts."""
