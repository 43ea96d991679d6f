"""Selections of incidents: a source and its columns → a filter compiled to SQL → `Incidents`, which analyses query."""

from analytics.store.incidents.lookup import column_remarks, described, is_category, selected
from analytics.store.incidents.selection import IncidentCounts, Incidents
from analytics.store.incidents.source import AreaLayer, DatasetColumn, IncidentSource
