"""Beatlens, the crime analyst's workbench. Scripts start from `analytics.api`."""
