"""The Overview's counts as sentences, tables and charts."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import geopandas as gpd
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analytics.core import words
from analytics.core.privacy import count_text
from analytics.core.words import WEEKDAYS
from analytics.overview.methods.changes import Period, direction
from analytics.overview.options import GROUPS, OverviewOptions
from analytics.overview.run import PeriodTable, SquareChanges
from analytics.render.charts import clickable, noon
from analytics.render.colors import BLUE, GRAY, HEAT, RED

ON_PRIOR, ON_LAST_YEAR = "Vs. prior", "Vs. last year"


def change_table(found: PeriodTable) -> pd.DataFrame:
    """The counts, with the periods whose change is beyond chance."""
    rows = found.counts.copy()
    marks: dict[str, list[NDArray[np.str_]]] = {}
    for period in found.periods:
        for earlier in list(period.spans())[1:]:
            choices = np.array(["", f"▲ {period.short}", f"▼ {period.short}"])
            column = ON_PRIOR if earlier == period.before_name else ON_LAST_YEAR
            marks.setdefault(column, []).append(choices[found.ways[earlier]])
    # Beside the names, where a narrow screen still shows them.
    for at, (column, each) in enumerate(marks.items(), start=2 if found.by == "both" else 1):
        rows.insert(at, column, ["  ".join(filter(None, row)) for row in zip(*each, strict=True)])
    return rows


def titles(found: PeriodTable) -> dict[str, str]:
    spans = {name: span for period in found.periods for name, span in period.spans().items()}
    return {name: name + " (incomplete)" * found.coverage.is_short(span) for name, span in spans.items()}


def table_sentence(found: PeriodTable) -> str:
    lead = f"Incidents by {GROUPS[found.by].lower()}, to {words.day(found.coverage.last)}."
    compared, flagged = (int(frame[1:].any(axis=1).sum()) for frame in (found.compared, found.ways))
    if not compared:
        why = (
            "the data has no earlier period"
            if found.ways.columns.empty
            else "no earlier count is fit for that"
        )
        return f"{lead} Nothing could be compared, since {why}."
    rows, fair = (
        words.counted(compared, "row"),
        " that could be compared" * (not found.compared.all(axis=None)),
    )
    return f"{lead} {flagged or 'None'} of the {rows} changed beyond chance in any period{fair}."


def table_warnings(found: PeriodTable) -> list[str]:
    return found.coverage.warnings(
        min(span for period in found.periods for span in period.spans().values())[0]
    )


def main_period(found: PeriodTable) -> Period:
    return next((period for period in reversed(found.periods) if period.before), found.periods[0])


def headline_tables(has_areas: bool) -> list[OverviewOptions]:
    return [OverviewOptions(), *[OverviewOptions(by="both")] * has_areas]


def headline_sentence(tables: Sequence[PeriodTable]) -> str:
    """The total, then the rows of the tables that stand out."""
    found = tables[0]
    main, total, days = main_period(found), found.counts.iloc[0], found.coverage
    name = "year" if main.short == "YTD" else main.name
    said = f"The {name} to {words.day(days.last)} had {count_text(total[main.name])} incidents"
    if not (main.now and main.before):
        return f"{said}. The data has no earlier period to compare with."
    now, before = total[main.name], total[main.before_name]
    way = found.ways[main.before_name][0]
    verdict = ("no change beyond chance", "a rise beyond chance", "a fall beyond chance")[way]
    if pd.isna(now) or pd.isna(before):
        verdict = "too few to compare here"
    elif not way and (days.is_short(main.now) or days.is_short(main.before)):
        verdict = "too incomplete to compare"
    elif not found.compared[main.before_name][0] or way != direction(now, before):
        verdict = f"not comparable, because of {words.listed(days.uneven(main.before[0], days.last))}"
    return (
        f"{said}, against {count_text(before)} in the {main.name} before: {verdict}.{_movers(tables, main)}"
    )


def _movers(tables: Sequence[PeriodTable], period: Period) -> str:
    moved: dict[int, list[str]] = {1: [], -1: []}
    for found in (found for found in tables if len(found.counts) > 2):
        rows = found.counts.assign(way=found.clear[period.before_name])[1:].query("way != 0")
        size = abs(rows[period.name].astype(float) ** 0.5 - rows[period.before_name].astype(float) ** 0.5)
        for _, row in rows.loc[size.sort_values(ascending=False).index].iterrows():
            name = " in ".join(
                words.area(row[at]) if at == "Area" else row[at] for at in ("Offense", "Area") if at in row
            )
            moved[row["way"]].append(f"{name} ({row[period.before_name]:,} to {row[period.name]:,})")
    return "".join(
        f" {word}: {words.listed(moved[way], most=3)}."
        for way, word in ((1, "Clearly up"), (-1, "Clearly down"))
        if moved[way]
    )


def shift_sentence(found: SquareChanges) -> str:
    way, length = found.changes["way"], (found.now[0] - found.before[0]).days
    return (
        f"Incidents rose in {words.counted(int((way > 0).sum()), 'square')} and fell in {(way < 0).sum():,}, from the "
        f"{length} days before to the last {length}. Chance alone would mark about {found.tested / 30:.0f} of the "
        f"{found.tested:,} squares with enough incidents to tell."
    )


def square_layer(found: SquareChanges) -> gpd.GeoDataFrame:
    return gpd.GeoDataFrame(found.changes, geometry=found.squares, crs=4326)


def weekly_chart(rows: pd.DataFrame, unit: str) -> Any:
    """`rows` has Ending, Incidents, Incomplete, Expected, Low and High."""
    counts = rows["Incidents"].astype(float)
    outside = (counts > rows["High"]) | (counts < rows["Low"])
    kinds = {"Incidents": BLUE, "Expected range": GRAY, "Outside the range": RED, "Incomplete": "#b58900"}
    kind = np.select([rows["Incomplete"], outside], ["Incomplete", "Outside the range"], "Incidents")
    points = rows.assign(
        Incidents=counts, kind=kind, Ending=rows["Ending"].map(noon), position=range(len(rows))
    )
    shown = [name for name in kinds if name in {"Incidents", "Expected range", *kind}]
    colors = alt.Scale(domain=shown, range=[kinds[name] for name in shown])
    base = alt.Chart(points).encode(
        x=alt.X("Ending:T", title=f"{unit.title()} ending", axis=alt.Axis(format="%b %-d, %Y", tickCount=7))
    )
    band = base.mark_area(fillOpacity=0.25).encode(y="Low:Q", y2="High:Q", color=alt.datum("Expected range"))
    line = (
        base.transform_filter("!datum.Incomplete")
        .mark_line(color=BLUE, strokeWidth=1.5)
        .encode(y="Incidents:Q")
    )
    dots = base.mark_circle(opacity=1, stroke="transparent", strokeWidth=8).encode(
        y=alt.Y("Incidents:Q", title=f"Incidents a {unit}"),
        color=alt.Color(
            "kind:N", scale=colors, legend=alt.Legend(title=None, orient="top", symbolType="square")
        ),
        size=alt.condition("datum.kind == 'Incidents'", alt.value(14), alt.value(60)),
        tooltip=["Ending:T", "Incidents:Q", "Expected:Q", "Low:Q", "High:Q"],
    )
    return alt.layer(band, line, clickable(dots)).properties(height=280)


def week_chart(cells: pd.DataFrame) -> Any:
    """`cells` has Day, Hour and Incidents. A day or an hour that is all blank keeps its place."""
    hours = alt.Scale(domain=cells["Hour"].drop_duplicates().tolist())
    return clickable(
        alt.Chart(cells.assign(position=range(len(cells))))
        .mark_rect()
        .encode(
            x=alt.X("Hour:O", title="Hour of the day", scale=hours, axis=alt.Axis(labelAngle=0)),
            y=alt.Y("Day:N", scale=alt.Scale(domain=WEEKDAYS), title=None),
            color=alt.Color("Incidents:Q", scale=alt.Scale(range=["#fffbe6", *HEAT], zero=True)),
            tooltip=["Day:N", "Hour:O", alt.Tooltip("Incidents:Q", format=",.1f")],
        )
        .properties(height=280)
    )
