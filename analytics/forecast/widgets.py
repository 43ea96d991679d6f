"""The Forecast page's options, and the widgets that a form cannot draw."""

from contextlib import suppress
from functools import partial

import streamlit as st

from analytics.analysis.context import Context
from analytics.analysis.register import Model
from analytics.errors import InputError, Withheld
from analytics.forecast.options import HEAVIEST, SheetOptions, TrendOptions
from analytics.forecast.run.layers import stored_layers
from analytics.forecast.run.trend import forecast_areas, severities
from analytics.web import access, actions, controls, tables
from analytics.web.filter import state
from analytics.web.filter.bar import with_names
from analytics.web.form import Form

SHIFTS = {
    "all": "All hours",
    "6-14": "Days, 06–14",
    "14-22": "Evenings, 14–22",
    "22-6": "Nights, 22–06",
    "other": "Other hours",
}
WEIGHTS = "forecast.weights"


def patrol_options(form: Form[Model], model: str) -> Model:
    """`model` is the option that names the model or models."""
    days, boxes, shift, last = st.columns(4)
    for column, name in ((days, "days"), (boxes, "boxes"), (last, model)):
        with column:
            form.draw(name)
    with shift:
        form.values["shift"] = _shift()
    return form.finish()


def sheet_options(context: Context) -> SheetOptions:
    form = Form(SheetOptions(), "forecast", "sheet", ["boxes", "lately_days"])
    district, shift, places, days = st.columns(4)
    with district:
        _district(context)
    with shift:
        form.values["shift"] = _shift()
    for column, name in ((places, "boxes"), (days, "days")):
        with column:
            form.draw(name)
    return form.finish()


def _district(context: Context) -> None:
    """The filter's areas, asked for where the sheet is made."""
    names = context.whole.but(geography=context.filter.geography).area_names() if context.dataset else []
    if not names or access.current().is_viewer:
        st.caption(
            "For a part of the city, add a layer of districts, or draw a shape under Near a place."
            * (not names)
        )
        return
    chosen = [name for name in context.filter.areas if name in names]
    bound = state.bound("district", chosen, partial(with_names, "areas", context.filter.geography))
    st.multiselect("District", names, placeholder="All areas", select_all=False, **bound)


def trend_options(context: Context) -> TrendOptions:
    form = Form(TrendOptions(weights=tuple(_weights().items())), "forecast", "trend")
    *_, last = form.row("days", "officers", "grid")
    with st.expander("Severity weights and expert settings"):
        form.rest("weights")
        with suppress(Withheld):
            _edit_weights(context, form.options)
    # A problem is reported once, by the finding.
    with last, suppress(InputError):
        areas = forecast_areas(context.incidents, form.options, stored_layers(context)).areas
        form.draw("charted", {name: name for name in areas["area"]})
    return form.options


def _shift() -> tuple[int, int] | None:
    chosen = controls.choice("Shift", SHIFTS, key="forecast.shift")
    if chosen == "other":
        first = controls.number("From hour", 0, 23, key="forecast.from_hour", default=18)
        return first, controls.number("To hour", 0, 24, key="forecast.to_hour", default=2)
    first_hour, _, last_hour = chosen.partition("-")
    return (int(first_hour), int(last_hour)) if last_hour else None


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
        tables.table(table)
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
