"""What the features' charts share."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import altair as alt
import pandas as pd

from analytics.render.colors import GRAY, RED, SKY


def noon(day: date) -> str:
    """A day for a time axis, where no browser's time zone can move it."""
    return f"{day:%Y-%m-%d}T12:00"


def rivals(rows: pd.DataFrame, colors: Mapping[str, str], x: alt.X, y: str, title: str, **mark: Any) -> Any:
    """A line of `x` and `y` for each `Method`. The one that has no color is the baseline, dashed and gray."""
    shown = list(rows["Method"].unique())
    scale = alt.Scale(domain=shown, range=[colors.get(name, GRAY) for name in shown])
    is_rival = alt.FieldOneOfPredicate(field="Method", oneOf=list(colors))
    lines = alt.Chart(rows.round({"y": 2}), title=title, height=320).mark_line(**mark)
    return lines.encode(
        x,
        alt.Y("y:Q", title=y),
        alt.Color("Method:N", title=None, scale=scale, legend=alt.Legend(labelLimit=300)),
        strokeDash=alt.condition(is_rival, alt.value([1, 0]), alt.value([5, 4])),
        tooltip=["Method:N", alt.Tooltip("y:Q", title=y)],
    )


def against_usual(rows: pd.DataFrame, x: alt.X, y: alt.Y, name: str, **about: Any) -> Any:
    """The column `name` as bars, with a tick for the column `Usual`. `y` is of the field `value`."""
    color = alt.Color("key:N", title=None, scale=alt.Scale(domain=[name, "Usual"], range=[SKY, RED]))
    base = alt.Chart(rows, **about).transform_fold([name, "Usual"]).encode(x, y, color, tooltip=list(rows))
    bars, ticks = (base.transform_filter(alt.datum.key == each) for each in (name, "Usual"))
    return bars.mark_bar() + ticks.mark_tick(thickness=3)


def clickable(chart: Any) -> Any:
    """A click on a mark gives the `position` in its row of data."""
    return chart.add_params(alt.selection_point("mark", fields=["position"], toggle=False))
