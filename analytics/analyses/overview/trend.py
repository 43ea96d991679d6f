"""Weekly counts beside the range that was expected."""

import pandas as pd

from analytics import words
from analytics.analyses import gated as shared
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.overview import gated
from analytics.analyses.overview.options import OverviewOptions
from analytics.errors import InputError
from analytics.privacy import count_text
from analytics.views.exports import table_download
from analytics.views.finding import Finding
from analytics.views.overview import weekly_chart

MOST_POINTS = 157


@finding("overview", "The trend", public=True)
def weekly(context: Context, options: OverviewOptions) -> Finding:
    days, unit = shared.calendar(context), "month" if shared.has(context).months_only else "week"
    rows = gated.trend(context, unit).tail(MOST_POINTS).reset_index()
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
        downloads=[table_download("CSV", f"{unit}s", rows)],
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
