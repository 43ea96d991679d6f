"""Jurisdictions as charts, and on the map of counties."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from analytics.nibrs.views.sentences import named
from analytics.render.colors import BLUE, FALL_TO_RISE, GRAY, ORANGE, Scale
from analytics.render.maps import Features, Map
from analytics.spatial.counties import counties, placed

ROW_PIXELS = 18
MOST_ROWS = 25
_R = alt.Scale(domain=[-1, -0.5, 0, 0.5, 1], range=list(FALL_TO_RISE), interpolate="rgb")


def rows_axis(field: str, names: Iterable[str], **style: Any) -> alt.Y:
    """The order is spelled out, since a browser that only gets new data keeps the order of the old."""
    axis = alt.Axis(labelLimit=260, labelOverlap=False, **style)
    return alt.Y(f"{field}:N", sort=list(dict.fromkeys(names)), title=None, axis=axis)


def rate_intervals(table: pd.DataFrame, counted: str, mine: str | None) -> Any:
    """The highest shrunk rates and that of my agency, each with its interval."""
    rated = table.dropna(subset="rate").sort_values("rate", ascending=False, kind="stable")
    rows = rated[(np.arange(len(rated)) < MOST_ROWS) | (rated.index == mine)][
        ["name", "rate", "low", "high"]
    ].round(2)
    tips = [
        alt.Tooltip(f"{field}:Q", title=f"{field.title()}, per 100,000") for field in ("rate", "low", "high")
    ]
    base = alt.Chart(rows.assign(color=np.where(rows.index == mine, ORANGE, BLUE))).encode(
        y=rows_axis("name", rows["name"]), tooltip=[alt.Tooltip("name:N", title="Jurisdiction"), *tips]
    )
    title = "Per 100,000 residents a year, with 95% interval"
    lines = base.mark_rule(color=GRAY, strokeWidth=2).encode(x=alt.X("low:Q", title=title), x2="high:Q")
    dots = base.mark_circle(size=70, opacity=1).encode(
        alt.X("rate:Q", title=title), alt.Color("color:N", scale=None)
    )
    return (lines + dots).properties(title=f"The highest rates of {counted}", height=alt.Step(ROW_PIXELS))


def index_against_rate(table: pd.DataFrame, subject: str) -> Any:
    rows = table[["name", "likelihood", "overall_rate"]].dropna().round(3)
    return (
        alt.Chart(rows, title="Does the index just follow the overall rate?")
        .mark_circle(color=BLUE, size=60)
        .encode(
            x=alt.X("overall_rate:Q", title=f"All {subject} per 100,000 residents a year"),
            y=alt.Y("likelihood:Q", title="Likelihood index", scale=alt.Scale(domain=[-1, 1])),
            tooltip=["name:N", "likelihood:Q", "overall_rate:Q"],
        )
    )


def character_bars(character: pd.Series, title: str) -> Any:
    """The strongest correlations with the target, by attribute label."""
    strongest = character[character.abs().nlargest(MOST_ROWS).index].sort_values(ascending=False)
    rows = pd.DataFrame({"attribute": strongest.index, "r": strongest.round(2).to_numpy()})
    return (
        alt.Chart(rows, title=title, height=alt.Step(ROW_PIXELS))
        .mark_bar()
        .encode(
            x=alt.X("r:Q", title="Correlation (r)", scale=alt.Scale(domain=[-1, 1])),
            y=rows_axis("attribute", rows["attribute"]),
            color=alt.Color("r:Q", scale=_R, legend=None),
            tooltip=["attribute:N", "r:Q"],
        )
    )


def heatmap(correlations: pd.DataFrame, title: str) -> Any:
    cells = correlations.round(2).rename_axis(index="attribute", columns="with").stack().reset_index(name="r")
    across = alt.Axis(orient="top", labelAngle=-40, labelLimit=200, labelOverlap=False)
    return (
        alt.Chart(cells, title=title, height=alt.Step(16))
        .mark_rect()
        .encode(
            x=alt.X("with:N", sort=list(correlations.columns), title=None, axis=across),
            y=rows_axis("attribute", correlations.index),
            color=alt.Color("r:Q", scale=_R, title="Correlation (r)"),
            tooltip=["attribute:N", "with:N", "r:Q"],
        )
    )


def comparison_bars(values: pd.DataFrame, unit: str, title: str) -> Any:
    """Side-by-side bars, for each attribute (row) and each of two or three places (column)."""
    rows = values.round(1).rename_axis(index="attribute", columns="who").stack().reset_index(name="value")
    colors = alt.Scale(domain=list(values.columns), range=[BLUE, ORANGE, GRAY])
    return (
        alt.Chart(rows, title=title, height=44 * len(values) + 110)
        .mark_bar()
        .encode(
            x=alt.X("value:Q", title=unit),
            y=rows_axis("attribute", values.index),
            yOffset=alt.YOffset("who:N", sort=list(values.columns)),
            color=alt.Color(
                "who:N", scale=colors, title=None, legend=alt.Legend(orient="top", labelLimit=260)
            ),
            tooltip=["attribute:N", "who:N", alt.Tooltip("value:Q", title=unit)],
        )
    )


def county_map(
    agencies: pd.DataFrame, title: str, scale: Scale, mine: str | None = None
) -> tuple[Map | None, str]:
    """A map of agencies with a `value` (NaN is gray), a `tip` and maybe a `label`, and a note on how to read it."""
    shown = placed(agencies)
    if shown.empty:
        return None, "There is no map, since no jurisdiction has a state and a county that could be found."
    land = counties()[counties()["state"].isin(shown["fips"].str[:2])]
    largest = shown.drop_duplicates("fips")
    colors = np.array([*scale.colors, GRAY])[scale.bands(shown["value"])]
    layers = [
        Features("", land["shape"], GRAY, size=0.6, opacity=0.6, filled=False),
        Features(
            title,
            land["shape"][largest["fips"]],
            values=largest["value"].to_numpy(),
            scale=scale,
            opacity=0.6,
            tips=list(land["name"][largest["fips"]]),
        ),
        *(
            Features(
                "",
                dots["point"],
                str(color),
                size=5.0,
                tips=list(dots["tip"]),
                labels=list(dots.get("label", [])) or None,
            )
            for color, dots in shown.groupby(colors)
        ),
    ]
    own = shown[shown.index == mine]
    layers.insert(2, Features("My agency", own["point"], "#22262c", size=8.0))
    note = (
        "Each dot is an agency, drawn somewhere in its county, and a county takes the color of its largest agency. "
        "County outlines: U.S. Census Bureau."
    )
    if len(missing := agencies["name"].drop(shown.index)):
        note += f" Not on the map, for want of a county: {named(missing, mine)}."
    return Map(layers), note
