"""When in the week incidents happen."""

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
    by_day = week.sum(axis=1) / summary.timed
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
        f"{words.percent(share)} of incidents. The busiest day is {by_day.idxmax()}, with "
        f"{words.percent(by_day.max())}.",
        charts=[week_chart(cells)],
        notes=notes,
        downloads=[table_download("CSV", "day-and-hour", cells, public=True)],
    )
