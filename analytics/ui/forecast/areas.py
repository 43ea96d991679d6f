"""Settings for area trends and officers."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.forecast import TrendOptions, forecast_areas
from analytics.analyses.forecast.areas import HEAVIEST, severities
from analytics.analyses.forecast.layers import stored_layers
from analytics.errors import InputError, Withheld
from analytics.ui import access, actions, controls, show
from analytics.ui.forecast.numbers import number
from analytics.views.forecast.areas import NAMES

WEIGHTS = "forecast.weights"


def trend_options(context: Context) -> TrendOptions:
    columns = st.columns(4)
    with columns[0]:
        days = number("days", TrendOptions.days, part="trend.")
    with columns[1]:
        grid = (
            controls.choice("Per", {"areas": "Beat or area", "grid": "Grid cell"}, key="forecast.per")
            == "grid"
        )
    with columns[2]:
        officers = number("officers", None, help="By default, two per area.")
    with st.expander("Severity weights and expert settings"):
        with st.container(horizontal=True):
            method = controls.choice(
                "Method", {"best": "Best in the backtest", **NAMES}, key="forecast.trend.method"
            )
            options = TrendOptions(
                days=days,
                method=None if method == "best" else method,
                grid=grid,
                cell_m=number("cell_m", None, part="trend.", label="Cell size in meters") if grid else None,
                weights=tuple(_weights().items()),
                officers=officers,
                minimum=number("minimum", TrendOptions.minimum),
                cap=number("cap", None),
            )
        with suppress(Withheld):
            _edit_weights(context, options)
    # A problem is reported once, by the finding.
    with columns[3], suppress(InputError):
        areas = forecast_areas(context.incidents, options, stored_layers(context.workspace)).areas
        labels = {"": "The busiest"} | {name: name for name in areas["area"]}
        return replace(options, charted=controls.choice("Chart", labels, key="forecast.charted") or None)
    return options


def _weights() -> dict[str, float]:
    weights = {}
    for setting in controls.get(WEIGHTS):
        offense, _, weight = setting.rpartition("=")
        with suppress(ValueError):
            if 0 <= float(weight) <= HEAVIEST:
                weights[offense] = float(weight)
    return weights


def _edit_weights(context: Context, options: TrendOptions) -> None:
    table = severities(context.incidents, options).rename(columns=str.title)
    if table.empty:
        return
    if access.current().is_viewer:
        show.table(table)
        return
    st.caption(
        "Each incident counts with the weight of its gravest offense. A weight of 0 leaves an offense out."
    )
    edited = st.data_editor(
        table,
        hide_index=True,
        disabled=["Offense", "Tier"],
        column_config={
            "Weight": st.column_config.NumberColumn(min_value=0, max_value=HEAVIEST, required=True)
        },
        # A new key drops the editor's own record of edits, which names rows by position.
        key=f"weights:{hash(tuple(table.itertuples()))}",
    )
    changed = edited[(edited["Weight"] != table["Weight"]) & edited["Weight"].between(0, HEAVIEST)]
    if len(changed):
        new = [
            f"{name}={weight:.15g}"
            for name, weight in zip(changed["Offense"], changed["Weight"], strict=True)
        ]
        controls.change(
            WEIGHTS, lambda old: {setting.rpartition("=")[0]: setting for setting in (*old, *new)}.values()
        )
        st.rerun()
    if options.weights:
        action = partial(controls.replace_all, {WEIGHTS: None}, "The weights are the usual ones again.")
        actions.button("Reset the weights", action, key="reset weights")
