"""Chosen findings, as files to print."""
