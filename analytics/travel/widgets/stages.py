"""Each stage's options. The widgets write to the draft, which the page reads as a whole."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st

from analytics.analysis.context import Context
from analytics.errors import InputError
from analytics.store.trips import load_trips, load_zones
from analytics.travel.methods import modes
from analytics.travel.options import (
    NONE,
    AssignmentOptions,
    Curve,
    DistributionOptions,
    GenerationOptions,
    SetupOptions,
    SplitOptions,
    TravelOptions,
)
from analytics.travel.run import stages
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.views.charts import mode_curves
from analytics.travel.widgets import draft
from analytics.web import show
from analytics.web.form import Form
from analytics.web.trips import upload_boxes

_WAYS = ["forward", "backward", "both", "closed"]
_MOST_CODES = 20


def set_up(context: Context, plan: TravelOptions) -> None:
    workspace, form = context.workspace, Form(SetupOptions(), "travel")
    upload_boxes(expanded=workspace.item("trips") is None)
    trips, zones = workspace.item("trips", plan.trips), workspace.item("zones", plan.zones)

    def stored(kind: str) -> None:
        names = [item.name for item in workspace.items(kind)]
        latest = (
            f"Latest ({next(iter(names), '')})" if kind in ("trips", "zones") else "The latest for this city"
        )
        choices = {"": latest if names else "None so far"} | _named(names, getattr(plan, kind))
        form.draw(kind, choices | ({} if kind == "trips" else {NONE: "Use none"}))

    with st.container(horizontal=True):
        stored("trips")
        stored("zones")
        form.draw("grid_m")
        form.draw(
            "offenses",
            _named(sorted(load_trips(trips).rows.offense.dropna().unique()) if trips else [], *plan.offenses),
        )
    with st.expander("Expert settings"):
        with st.container(horizontal=True):
            stored("streets")
            stored("factors")
        form.rest(
            destination_flag=_named(load_zones(zones).attributes if zones else [], plan.destination_flag)
        )


def generation(context: Context, plan: TravelOptions, inputs: TravelInputs) -> None:
    form, attributes = Form(GenerationOptions(), "travel"), []
    with suppress(InputError):  # the stage's own message says why
        attributes = list(stages.set_up(inputs, plan).zones.attributes)
    with st.container(horizontal=True):
        form.draw("model")
        form.draw("predictors", _named(attributes, *plan.predictors))
    form.finish()


def distribution(context: Context, plan: TravelOptions, inputs: TravelInputs) -> None:
    form = Form(DistributionOptions(), "travel")
    form.row("impedance", "distance", "constraint")
    form.finish()


def split(context: Context, plan: TravelOptions, inputs: TravelInputs) -> None:
    units, peak = context.units, f"Peak ({context.units.symbol})"
    table = pd.DataFrame(plan.curves).set_axis(["Mode", "Height", peak, "Spread"], axis=1)
    table[peak] /= units.meters
    columns = {
        name: st.column_config.NumberColumn(min_value=least, required=True, format="%.2f", help=help)
        for name, least, help in (
            ("Height", 0.0, "How much the mode is used at its best distance. 0 switches it off."),
            (peak, 0.01, "The distance at which the curve is highest."),
            ("Spread", 0.05, "Larger values stretch the curve over more distances."),
        )
    }
    with st.expander("Edit the accessibility curves"):
        Form(SplitOptions(), "travel").rest("curves")
        editor, chart = st.columns(2)
        with editor:
            edited = _edited(table, "Mode", columns)
        if not edited.equals(table):
            curves = (
                Curve(mode, h, round(at * units.meters, 1), s)
                for mode, h, at, s in edited.itertuples(index=False)
            )
            draft.write({"curves": tuple(curves)})
            st.rerun()
        with chart, show.problems():
            modes.check(plan.curves)
            st.altair_chart(mode_curves(plan.curves, units), width="stretch")


def assignment(context: Context, plan: TravelOptions, inputs: TravelInputs) -> None:
    if not inputs.streets:
        return
    form, streets = Form(AssignmentOptions(), "travel"), inputs.street_layer()
    form.row("by", "one_way", "modes")
    columns = _named(streets.headers, plan.one_way_column, plan.speed_column)
    with st.expander("Expert settings"), show.problems():
        form.rest("one_way_codes", one_way_column=columns, speed_column=columns)
        if plan.one_way == "obey":
            _codes(streets.codes(plan.one_way_column)[:_MOST_CODES], dict(plan.one_way_codes))


def _codes(codes: list[str], meanings: Mapping[str, str]) -> None:
    if not codes:
        return
    table = pd.DataFrame(
        {"One-way code": codes, "Means": [meanings.get(code, "automatic") for code in codes]}
    )
    means = st.column_config.SelectboxColumn(
        options=["automatic", *_WAYS], required=True, help="Forward is the way that the line is drawn."
    )
    edited = _edited(table, "One-way code", {"Means": means})
    if not edited.equals(table):
        draft.write(
            {"one_way_codes": tuple(edited[edited.Means.isin(_WAYS)].itertuples(index=False, name=None))}
        )
        st.rerun()


def _edited(table: pd.DataFrame, fixed: str, columns: Mapping[str, Any]) -> pd.DataFrame:
    """The key changes with every edit and reset, so that an old edit is never laid over newer values."""
    edits = f"edits:{fixed}"
    key = f"editor:{st.session_state.get(edits, 0)}:{table.to_json()}"
    edited = st.data_editor(table, hide_index=True, disabled=[fixed], column_config=dict(columns), key=key)
    if not edited.equals(table):
        st.session_state[edits] = st.session_state.get(edits, 0) + 1
    return edited


def _named(names: Iterable[str], *chosen: str | None) -> dict[str, str]:
    """What is chosen stays among the choices, even when it has left the data."""
    return {name: name for name in (*names, *chosen) if name}
