"""When in the week incidents happen."""

from dataclasses import replace

import pandas as pd

from analytics import words
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.overview.options import OverviewOptions
from analytics.errors import InputError
from analytics.overview.aoristic import busiest_hours, week_weights
from analytics.privacy import SMALLEST_COUNT
from analytics.store.incidents import Incidents
from analytics.views.exports import table_download
from analytics.views.finding import Finding
from analytics.views.overview import WEEKDAYS, week_chart

BUSY_HOURS = 4


def week_table(incidents: Incidents) -> pd.DataFrame:
    """Weekdays down and hours across. The cells sum to the number of incidents that have a time of day."""
    incidents.require_any()
    if not incidents.summary().timed:
        raise InputError(
            "This needs the time of day, and these incidents have none. Use an export with times."
        )
    return pd.DataFrame(week_weights(incidents.query("overview/time_windows")), index=WEEKDAYS)


@finding("overview", "Day and hour", public=True)
def day_and_hour(context: Context, options: OverviewOptions) -> Finding:
    week, summary = week_table(context.incidents), context.incidents.summary()
    if not context.detail and summary.timed < SMALLEST_COUNT:
        raise InputError("There are too few incidents for this link to show their times.")
    hour, share = busiest_hours(week.to_numpy(), BUSY_HOURS)
    long = int(context.incidents.query("overview/time_windows")["long"].sum())
    notes = [
        f"{context.selection()}: {words.counted(summary.timed, 'incident')}.",
        f"Each is spread evenly over the time in which it may have happened (aoristic); for {long:,} that is "
        "over an hour."
        if long
        else "None has a time window of over an hour, so each counts at its start.",
    ]
    if untimed := summary.incidents - summary.timed:
        notes.append(f"Left out: {words.counted(untimed, 'incident')} without a time of day.")
    cells = week.round(2).rename_axis(index="Day", columns="Hour").stack().rename("Incidents").reset_index()
    return Finding(
        f"The busiest {BUSY_HOURS} hours are {hour:02}:00 to {(hour + BUSY_HOURS) % 24:02}:00, with "
        f"{words.percent(share)} of incidents.{_busiest_day(context.incidents)}",
        charts=[week_chart(cells)],
        notes=notes,
        downloads=[table_download("CSV", "day-and-hour", cells, public=True)],
    )


def _busiest_day(incidents: Incidents) -> str:
    """By the daily mean, since a period may hold five Tuesdays and four Wednesdays."""
    covered = incidents.period()
    assert covered
    span = max(covered[0], incidents.first or covered[0]), min(covered[1], incidents.last or covered[1])
    days = pd.date_range(*span).day_name().value_counts()
    inside = replace(incidents, first=span[0], last=span[1])
    if len(days) < len(WEEKDAYS) or not inside.summary().timed:
        return ""
    means = week_table(inside).sum(axis=1) / days
    return (
        f" The busiest day is {means.idxmax()}, with {means.max():,.1f} on average, "
        f"against {means.min():,.1f} on a {means.idxmin()}."
    )
