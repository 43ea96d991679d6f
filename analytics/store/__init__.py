"""Workspaces and what they hold: immutable Parquet files, listed in a small SQLite catalogue."""
