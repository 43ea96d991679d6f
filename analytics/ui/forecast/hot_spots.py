"""Settings for the hot-spot models."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analytics.analyses.forecast import ComparisonOptions, ForecastOptions, RepeatOptions
from analytics.forecast.models import Settings
from analytics.ui import controls
from analytics.ui.forecast.numbers import number
from analytics.views.forecast.models import NAMES

SHIFTS = {
    "all": "All hours",
    "6-14": "Days, 06–14",
    "14-22": "Evenings, 14–22",
    "22-6": "Nights, 22–06",
    "other": "Other hours",
}
# Each model's own settings.
FIELDS = {
    "auto": ("bandwidth_m", "half_life_days"),
    "count": (),
    "kde": ("bandwidth_m",),
    "promap": ("bandwidth_m", "ring_m"),
    "sepp": ("bandwidth_m", "trigger_m", "half_life_days"),
    "rtm": ("block_m", "blocks"),
}


def forecast_options() -> ForecastOptions:
    *columns, last = st.columns(4)
    options = _patrol(columns)
    with last:
        method = controls.choice("Model", NAMES, key="forecast.method")
    with st.expander("Expert settings"), st.container(horizontal=True):
        start = controls.day("Start", key="forecast.start", help="By default, the day after the data ends.")
        return replace(_sized(options), method=method, start=start, settings=_settings(method))


def comparison_options() -> ComparisonOptions:
    *columns, last = st.columns(4)
    options = _patrol(columns)
    with last:
        methods = controls.several("Models", NAMES, key="forecast.methods", placeholder="All")
    with st.expander("Expert settings"), st.container(horizontal=True):
        start = controls.day(
            "First window", key="forecast.first", help="By default, the windows end with the data."
        )
        return ComparisonOptions(methods, replace(_sized(options), start=start))


def terrain_options() -> ForecastOptions:
    with st.expander("Expert settings"), st.container(horizontal=True):
        return ForecastOptions("rtm", settings=_settings("rtm"))


def repeat_options() -> RepeatOptions:
    usual = RepeatOptions()
    with st.container(horizontal=True):
        chosen = {
            field: number(field, getattr(usual, field), part="repeats.") for field in ("band_m", "band_days")
        }
    with st.expander("Expert settings"), st.container(horizontal=True):
        for field in ("bands", "history_days", "shuffles"):
            chosen[field] = number(field, getattr(usual, field), part="repeats.")
    return RepeatOptions(**chosen)


def _patrol(columns: Sequence[DeltaGenerator]) -> ForecastOptions:
    with columns[0]:
        days = number("days", ForecastOptions.days)
    with columns[1]:
        boxes = number("boxes", None, help="By default, enough to cover 1% of the area.")
    with columns[2]:
        shift = _shift()
    return ForecastOptions(days=days, boxes=boxes, shift=shift)


def _shift() -> tuple[int, int] | None:
    chosen = controls.choice("Shift", SHIFTS, key="forecast.shift")
    if chosen == "other":
        first = controls.number("From hour", 0, 23, key="forecast.from_hour", default=18)
        return first, controls.number("To hour", 0, 24, key="forecast.to_hour", default=2)
    first_hour, _, last_hour = chosen.partition("-")
    return (int(first_hour), int(last_hour)) if last_hour else None


def _sized(options: ForecastOptions) -> ForecastOptions:
    coverage = number("coverage_percent", None, help="Used when no number of boxes is given.")
    return replace(
        options,
        coverage_percent=None if options.boxes else coverage,
        cell_m=number("cell_m", None, label="Box size in meters"),
        windows=number("windows", ForecastOptions.windows),
    )


def _settings(method: str) -> Settings:
    settings = Settings(
        **{field: number(field, None, part=f"{method}.") for field in ("history_days", *FIELDS[method])}
    )
    if (
        method == "kde"
        and controls.choice("Kernel", ["Gaussian", "Quartic"], key="forecast.kernel") == "Quartic"
    ):
        return replace(settings, kernel="quartic")
    return settings
