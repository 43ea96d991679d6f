"""Area trends and the roster. `areas` has `area`, `forecast`, `low`, `high`, `usual`, and the greatest first."""

from dataclasses import replace
from datetime import timedelta
from itertools import pairwise
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import shapely

from analytics.core import words
from analytics.core.arrays import Floats
from analytics.forecast.methods.trends import Trends
from analytics.forecast.options import TREND_METHODS
from analytics.forecast.run.trend import Horizon
from analytics.render.charts import noon
from analytics.render.colors import BLUE, GRAY, HEAT, RED, Scale
from analytics.render.maps import Features

METHOD_NOTE = (
    "Severity is the sum of the incidents' weights, and usual is its mean over the last year. Intervals held 90% "
    "of the backtest's errors. Periods are counted back from the last complete day, so none is partial."
)
CHARTED_PERIODS = 52
MOST_LABELS = 80


def trend_sentence(areas: pd.DataFrame, trends: Trends, period: Horizon) -> str:
    error, plain = trends.errors[trends.method], trends.errors["mean"]
    if trends.method == "mean":
        record = "" if error > min(trends.errors.values()) else ": no other method did better"
    elif error < 0.995 * plain:
        record = f", {1 - error / plain:.0%} less than a plain mean"
    else:
        record = ", no better than a plain mean"
    busiest = words.listed([words.area(name) for name in _busiest(areas["area"], areas["forecast"])])
    lead = f"For {period}, expect the most crime, weighted by severity, in {busiest}. "
    return (lead if busiest else "") + (
        f"In {words.counted(trends.windows, 'test')} on earlier dates, the {TREND_METHODS[trends.method].lower()} "
        f"typically missed an area's severity by {error:,.1f}{record}."
    )


def _busiest(names: pd.Series, forecasts: pd.Series) -> pd.Series:
    """Up to three, and none that expects less than the middle area, or nothing."""
    return names[(forecasts.round(1) > 0) & (forecasts >= forecasts.median())][:3]


def trend_table(areas: pd.DataFrame) -> pd.DataFrame:
    headers = {
        "area": "Area",
        "forecast": "Forecast severity",
        "low": "Low",
        "high": "High",
        "usual": "Usual",
    }
    table = pd.DataFrame(areas[list(headers)]).rename(columns=headers).round(1)
    change = 100 * (areas["forecast"] / areas["usual"].where(areas["usual"] > 0) - 1)
    return table.assign(**{"Against usual (%)": change.round() + 0.0})


def trend_chart(
    title: str, history: Floats, forecast: float, interval: tuple[float, float], period: Horizon
) -> Any:
    history = history[-CHARTED_PERIODS:]
    ends = [period.history_ends - timedelta(period.days * back) for back in range(len(history))][::-1]
    past = pd.DataFrame({"Ending": [*map(noon, ends)], "Severity": history.round(1), "Kind": "Recorded"})
    values = {"Ending": noon(period.last), "Severity": forecast, "Low": interval[0], "High": interval[1]}
    ahead = pd.DataFrame([values | {"Kind": "Forecast, with 90% interval"}]).round(1)
    shared = {
        "x": alt.X("Ending:T", title="Period ending"),
        "color": alt.Color(
            "Kind:N", scale=alt.Scale(range=[RED, BLUE]), legend=alt.Legend(title=None, orient="top")
        ),
    }
    y = alt.Y("Severity:Q", title=f"Severity in {words.counted(period.days, 'day')}")
    return alt.layer(
        alt.Chart(past).mark_line(point=True).encode(y=y, tooltip=["Ending:T", "Severity:Q"], **shared),
        alt.Chart(ahead).mark_rule(strokeWidth=3).encode(y="Low:Q", y2="High:Q", **shared),
        alt.Chart(ahead)
        .mark_circle(size=110, opacity=1)
        .encode(y=y, tooltip=["Severity:Q", "Low:Q", "High:Q"], **shared),
    ).properties(title=title, height=340)


def error_chart(trends: Trends) -> Any:
    rows = pd.DataFrame(
        {"Method": TREND_METHODS[name], "Error": round(error, 2), "Used": name == trends.method}
        for name, error in trends.errors.items()
    )
    return (
        alt.Chart(rows, title="Backtest: shorter is better", height=220)
        .mark_bar()
        .encode(
            x=alt.X("Error:Q", title="Root mean squared error per area (severity)"),
            y=alt.Y("Method:N", sort="x", title=None, axis=alt.Axis(labelLimit=260)),
            color=alt.condition("datum.Used", alt.value(BLUE), alt.value(GRAY)),
            tooltip=["Method:N", "Error:Q"],
        )
    )


def drawn(areas: pd.DataFrame) -> list[pd.DataFrame]:
    """By the map's layer: the areas with a shape, which are filled, and the others, which are dots."""
    dimensions = shapely.get_dimensions(np.asarray(areas["geometry"]))
    return [areas[dimensions == each] for each in (2, 0) if (dimensions == each).any()]


def severity_features(areas: pd.DataFrame) -> list[Features]:
    scale = Scale.fitting(areas["forecast"].round(1))
    return [
        _features("Forecast severity", rows, rows["forecast"].round(1), scale, rows["area"])
        for rows in drawn(areas)
    ]


def officer_features(areas: pd.DataFrame) -> list[Features]:
    """Areas without an officer are left clear."""
    scale = _whole_numbers(areas["officers"][areas["officers"] > 0])
    labels = (areas["area"] + ": " + areas["officers"].astype(str)).where(areas["officers"] > 0, "")
    return [_features("Officers", rows, rows["officers"], scale, labels[rows.index]) for rows in drawn(areas)]


def _features(title: str, rows: pd.DataFrame, values: pd.Series, scale: Scale, labels: pd.Series) -> Features:
    return Features(
        title,
        rows["geometry"],
        values=values,
        scale=scale,
        size=1.0 if shapely.get_dimensions(rows["geometry"].iloc[0]) else 12.0,
        opacity=0.75,
        tips=[f"{name}: {value:,g}" for name, value in zip(rows["area"], values, strict=True)],
        labels=list(labels) if (labels != "").sum() <= MOST_LABELS else None,
    )


def _whole_numbers(values: pd.Series) -> Scale:
    """Bands named 1, 2–3 and 4–6, since 1–2 and 2–3 would both claim the 2."""
    scale = Scale.of(np.ceil(Scale.fitting(values).starts).clip(1).tolist(), HEAT[1:])
    limits = pairwise([*scale.starts, max([*values, 1]) + 1])
    return replace(
        scale,
        labels=tuple(f"{low:g}" if high <= low + 1 else f"{low:g}–{high - 1:g}" for low, high in limits),
    )


def roster_sentence(areas: pd.DataFrame, officers: int, period: Horizon) -> str:
    top = [
        f"{count} in {words.area(name)}"
        for name, count in zip(areas["area"][:3], areas["officers"], strict=False)
        if count
    ]
    rest = ", and the rest as listed" if areas["officers"][:3].sum() < officers else ""
    return f"Place {words.counted(officers, 'officer')} for {period}" + (
        f": {', '.join(top)}{rest}." if top else "."
    )


def roster_table(areas: pd.DataFrame, total: float) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Area": areas["area"],
            "Officers": areas["officers"],
            "Forecast severity": areas["forecast"].round(1),
            "Share of all (%)": (100 * areas["forecast"] / (total or 1)).round(1),
        }
    )


def roster_note(minimum: int, cap: int | None) -> str:
    limits = [f"at least {minimum}"] * bool(minimum) + [f"at most {cap}"] * bool(cap)
    within = f", with {' and '.join(limits)} in each area" if limits else ""
    return (
        f"Officers are shared in proportion to forecast severity{within}. "
        "Calls for service and travel time are not counted."
    )
