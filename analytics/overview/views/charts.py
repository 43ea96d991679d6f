"""The trend, the day and hour, and the squares that rose or fell."""

from typing import Any

import altair as alt
import geopandas as gpd
import numpy as np
import pandas as pd

from analytics.core import words
from analytics.core.words import WEEKDAYS
from analytics.overview.run.places import SquareChanges
from analytics.render.charts import clickable, noon
from analytics.render.colors import BLUE, GRAY, HEAT, RED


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
        x=alt.X(
            "Ending:T",
            title=f"{unit.title()} ending",
            axis=alt.Axis(format="%b %-d, %Y", tickCount=7, labelOverlap=True, labelSeparation=8),
        )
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
