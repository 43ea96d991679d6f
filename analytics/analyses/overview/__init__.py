"""The weekly picture."""

from analytics.analyses.overview.changes import change_table, headline, table
from analytics.analyses.overview.counts import week_table
from analytics.analyses.overview.options import GROUPS, OverviewOptions
from analytics.analyses.overview.places import density, latest, recent, repeat_table, repeats, rise_and_fall
from analytics.analyses.overview.times import day_and_hour
from analytics.analyses.overview.trend import weekly

__all__ = [
    "GROUPS",
    "OverviewOptions",
    "change_table",
    "day_and_hour",
    "density",
    "headline",
    "latest",
    "recent",
    "repeat_table",
    "repeats",
    "rise_and_fall",
    "table",
    "week_table",
    "weekly",
]
