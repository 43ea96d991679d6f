"""How the latest counts compare with earlier ones."""

from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analytics import words
from analytics.analyses import gated as shared
from analytics.analyses.calendar import Calendar, calendar
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.overview import gated
from analytics.analyses.overview.counts import covered_periods, period_counts
from analytics.analyses.overview.options import GROUPS, OverviewOptions
from analytics.errors import InputError
from analytics.overview.changes import BEYOND_CHANCE, FEWEST_TO_FLAG, Period, direction, limit_among, periods
from analytics.privacy import OPEN, count_text
from analytics.store.incidents import Incidents
from analytics.views.exports import table_download
from analytics.views.finding import Finding

ON_PRIOR, ON_LAST_YEAR = "Vs. prior", "Vs. last year"


def change_table(incidents: Incidents, group: str = "offense") -> pd.DataFrame:
    """Counts in each period, and the periods whose change is beyond chance. The first row is the total."""
    return _marked(period_counts(incidents, group, OPEN), group, calendar(incidents))


def _marked(counts: pd.DataFrame, group: str, days: Calendar) -> pd.DataFrame:
    rows = counts.copy()
    marks: dict[str, list[NDArray[np.str_]]] = {}
    for period in covered_periods(days):
        for earlier in list(period.spans())[1:]:
            choices = np.array(["", f"▲ {period.short}", f"▼ {period.short}"])
            column = ON_PRIOR if earlier == period.before_name else ON_LAST_YEAR
            marks.setdefault(column, []).append(choices[_directions(rows, period, earlier, days)])
    # Beside the names, where a narrow screen still shows them.
    for at, (column, each) in enumerate(marks.items(), start=2 if group == "both" else 1):
        rows.insert(at, column, ["  ".join(filter(None, row)) for row in zip(*each, strict=True)])
    return rows


def _directions(
    rows: pd.DataFrame, period: Period, earlier: str, days: Calendar, limit: float = BEYOND_CHANCE
) -> NDArray[np.int_]:
    now, before = (rows[name].to_numpy(float, na_value=np.nan) for name in (period.name, earlier))
    return days.believed(direction(now, before, limit), period.spans()[period.name], period.spans()[earlier])


def _title(period: Period, days: Calendar) -> str:
    return f"{period.name} (incomplete)" if period.now and days.is_short(period.now) else period.name


@finding("overview", "The latest figures", public=True)
def headline(context: Context, options: OverviewOptions) -> Finding:
    total, days = gated.changes(context, "offense")[:1], shared.calendar(context)
    covered = covered_periods(days)
    main = next((period for period in reversed(covered) if period.before), covered[0])
    lead = f"The {main.name} to {words.day(days.last)}" if main.short != "YTD" else "The year to date"
    sentence = f"{lead} had {count_text(total[main.name][0])} incidents."
    if main.now and main.before:
        way = _directions(total, main, main.before_name, days)[0]
        verdict = ("no change beyond chance", "a rise beyond chance", "a fall beyond chance")[way]
        if not way and (days.is_short(main.now) or days.is_short(main.before)):
            verdict = "too incomplete to compare"
        if total[[main.name, main.before_name]].isna().any(axis=None):
            verdict = "too few to compare here"
        before = count_text(total[main.before_name][0])
        sentence = f"{sentence[:-1]}, against {before} in the {main.name} before: {verdict}."
        sentence += _movers(context, main, days)
    return Finding(
        sentence,
        warnings=days.warnings((main.before or main.spans()[main.name])[0]),
        figures=[(_title(period, days), count_text(total[period.name][0])) for period in covered],
    )


def _movers(context: Context, period: Period, days: Calendar) -> str:
    """The offenses, and offenses in one area, that stand out even allowing for how many were compared."""
    moved: dict[int, list[str]] = {1: [], -1: []}
    for group in ("offense", "both") if shared.has(context).areas else ("offense",):
        rows = gated.changes(context, group)[1:]
        if len(rows) < 2:
            continue
        now, before = rows[period.name].astype(float), rows[period.before_name].astype(float)
        limit = limit_among(int((now + before >= FEWEST_TO_FLAG).sum()))
        rows = rows.assign(
            way=_directions(rows, period, period.before_name, days, limit), size=abs(now**0.5 - before**0.5)
        )
        for _, row in rows[rows["way"] != 0].sort_values("size", ascending=False).iterrows():
            name = row["Offense"] + (f" in {words.area(row['Area'])}" if "Area" in row else "")
            moved[row["way"]].append(f"{name} ({row[period.before_name]:,} to {row[period.name]:,})")
    return "".join(
        f" {word}: {words.listed(moved[way], most=3)}."
        for way, word in ((1, "Clearly up"), (-1, "Clearly down"))
        if moved[way]
    )


@finding("overview", "Against earlier periods", public=True)
def table(context: Context, options: OverviewOptions) -> Finding:
    if options.group != "offense" and not shared.has(context).areas:
        raise InputError("These incidents name no beat or district. Add a layer of them on the Data page.")
    days = shared.calendar(context)
    rows = _marked(gated.changes(context, options.group), options.group, days)
    flagged = rows.filter([ON_PRIOR, ON_LAST_YEAR]).ne("").any(axis=1)[1:]
    if options.group == "both":  # too many rows to read, so the flagged ones go first
        rows = rows.loc[[0, *flagged.sort_values(ascending=False, kind="stable").index]]
    rows = rows.rename(columns={period.name: _title(period, days) for period in covered_periods(days)})
    notes = [
        "▲ and ▼ name the periods in which a row rose or fell beyond chance: 2·(√now − √before) is past ±3, "
        f"with {FEWEST_TO_FLAG} or more incidents in all. About 1 comparison in 30 passes that by chance.",
        "Last year's 7 and 28 days fall on the same weekdays.",
    ]
    if not all(period.now and period.last_year for period in periods(days.first, days.last)):
        notes.append(
            f"The data begins on {words.day(days.first)}, so periods that reach further back are left out."
        )
    if options.group != "area":
        notes.append("An incident with several offenses counts under each, and once in the total.")
    if rows.isna().any(axis=None):
        notes.append("A blank count is not compared, so a change to or from it is not flagged.")
    if undated := gated.undated(context):
        notes.append(f"Left out: {words.counted(undated, 'incident')} without a date.")
    return Finding(
        f"Incidents by {GROUPS[options.group].lower()}, to {words.day(days.last)}. "
        f"{flagged.sum() or 'None'} of the {words.counted(len(flagged), 'row')} changed beyond chance in any period.",
        warnings=days.warnings(date(days.last.year - 1, 1, 1)),
        table=rows,
        notes=notes,
        downloads=[table_download("CSV", "changes", rows)],
    )
