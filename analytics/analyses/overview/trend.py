"""Weekly counts beside the range that was expected."""

import numpy as np
import pandas as pd

from analytics import words
from analytics.analyses.calendar import calendar, per_day
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.overview.options import OverviewOptions
from analytics.errors import InputError
from analytics.overview.expected import FEWEST, expected_band
from analytics.privacy import SMALLEST_COUNT, count_text, withheld
from analytics.views.exports import table_download
from analytics.views.finding import Finding
from analytics.views.overview import weekly_chart

MOST_POINTS = 157


@finding("overview", "The trend", public=True)
def weekly(context: Context, options: OverviewOptions) -> Finding:
    incidents, days = context.incidents, calendar(context.incidents)
    incidents.all_dates().require_any()
    unit = "month" if incidents.everything().summary().by_month else "week"
    daily = per_day(incidents.all_dates(), (days.first, days.last))
    # Weeks count back from the last day, so none is partial.
    ends = (
        daily.index + pd.offsets.MonthEnd(0)
        if unit == "month"
        else daily.index + pd.to_timedelta(np.arange(len(daily))[::-1] % 7, "D")
    )
    short = pd.Series([day in days.late or day in days.gaps for day in daily.index.date], daily.index)
    rows = pd.DataFrame({"Incidents": daily.groupby(ends).sum(), "Incomplete": short.groupby(ends).any()})
    rows = rows[daily.groupby(ends).size() >= 7]
    if len(rows) <= FEWEST:
        raise InputError(
            f"A trend needs {FEWEST + 1} {unit}s of data, and this has {len(rows)}. Import more."
        )
    counts = rows["Incidents"].mask(rows["Incomplete"])
    if not context.detail:
        rows["Incidents"] = withheld(rows["Incidents"])
        counts = counts.mask(rows["Incidents"].isna(), SMALLEST_COUNT / 2)  # or the mean would give them away
    band = expected_band(counts.to_numpy(float))
    rows = rows.assign(Expected=band.expected.round(1), Low=band.low, High=band.high).rename_axis("Ending")
    rows = rows[pd.Timestamp(incidents.first or days.first) :].tail(MOST_POINTS).reset_index()
    if rows.empty:
        raise InputError(
            f"The data ends on {words.day(days.last)}, before the chosen dates. Choose earlier ones."
        )
    judged = rows[~rows["Incomplete"]].dropna()
    notes = [f"The band is where 95% of {unit}s should fall, from the 8 {unit}s before each."]
    if len(judged):
        inside = judged["Incidents"].between(judged["Low"], judged["High"]).mean()
        notes.append(f"Here {words.percent(inside)} of {words.counted(len(judged), unit)} did.")
    return Finding(
        _last_point(rows.iloc[-1], unit),
        charts=[weekly_chart(rows, unit)],
        notes=notes,
        downloads=[table_download("CSV", f"{unit}s", rows, public=True)],
    )


def _last_point(point: pd.Series, unit: str) -> str:
    said = f"The {unit} to {words.day(point['Ending'])} had {count_text(point['Incidents'])} incidents"
    if point["Incomplete"]:
        return f"{said} so far, and is incomplete."
    if point.isna().any():
        return f"{said}."
    place = (
        "above"
        if point["Incidents"] > point["High"]
        else "below"
        if point["Incidents"] < point["Low"]
        else "within"
    )
    return f"{said}, {place} the expected {point['Low']:,.0f} to {point['High']:,.0f}."
