"""Each stage's settings. The widgets write to the draft, which the page reads as a whole."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

import pandas as pd
import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.travel import stages
from analytics.analyses.travel.reports import CONSTRAINTS, MODELS
from analytics.analyses.travel.sources import Sources
from analytics.errors import InputError
from analytics.store.trips import load_trips, load_zones
from analytics.travel import modes
from analytics.travel.gravity import WITH_BETA
from analytics.travel.plan import MODES, Curve, Form, Plan
from analytics.ui import controls, show
from analytics.ui.travel import draft
from analytics.ui.trips import upload_boxes
from analytics.views.travel.charts import mode_curves

_FORMS = {name: name.replace("-", " ").capitalize() for name in get_args(Form)} | {
    "auto": "Automatic: power or exponential",
    "observed": "None: the observed trips",
}
_WAYS = ["forward", "backward", "both", "closed"]
_MOST_CODES = 20


def set_up(context: Context, plan: Plan) -> None:
    workspace = context.workspace
    upload_boxes(expanded=workspace.item("trips") is None)
    trips, zones = workspace.item("trips", plan.trips), workspace.item("zones", plan.zones)

    def stored(label: str, kind: str) -> None:
        names = [item.name for item in workspace.items(kind)]
        _choice(label, kind, plan, {"": f"Latest ({names[0]})" if names else "None"} | _named(names))

    with st.container(horizontal=True):
        stored("Solved cases", "trips")
        stored("Zones", "zones")
        _choice(
            "Or a grid of squares", "grid_m", plan, {"": "No" if zones else "Automatic"} | _lengths(context)
        )
        offenses = sorted(load_trips(trips).rows.offense.dropna().unique()) if trips else []
        _several("Offenses", "offenses", plan, offenses, placeholder="All")
    with st.expander("Expert settings"), st.container(horizontal=True, vertical_alignment="bottom"):
        stored("Streets", "streets")
        flags = {"": "All zones"} | _named(load_zones(zones).attributes if zones else [])
        help = "For zones that offenders come from but whose crimes you do not record, choose a column that is 0 there."
        _choice("Destination zones", "destination_flag", plan, flags, help=help)
        controls.toggle("Unknown zones are external", key=draft.key("unknown_external"))


def generation(context: Context, plan: Plan, sources: Sources) -> None:
    try:
        attributes = list(stages.set_up(sources, plan).zones.attributes)
    except InputError:  # the stage's own message says why
        attributes = []
    with st.container(horizontal=True):
        _choice("Model", "model", plan, MODELS)
        _several("Predictors", "predictors", plan, attributes, placeholder="Chosen automatically")
    with st.expander("Expert settings"), st.container(horizontal=True, vertical_alignment="bottom"):
        help = "Trips from homes outside the zones. By default, as many as were observed."
        controls.optional_number("External trips", 0.0, 1e9, key=draft.key("external_trips"), help=help)
        _choice("Balance by holding", "hold", plan, {"destinations": "Destinations", "origins": "Origins"})
        controls.toggle("Drop named predictors that add nothing", key=draft.key("eliminate"))


def distribution(context: Context, plan: Plan, sources: Sources) -> None:
    with st.container(horizontal=True):
        _choice("Impedance", "impedance", plan, _FORMS, help="How trips grow rarer with distance.")
        ways = {"straight": "Straight line"} | ({"streets": "Along the streets"} if sources.streets else {})
        _choice("Distance", "distance", plan, ways)
        _choice("Hold the totals of", "constraint", plan, CONSTRAINTS)
    with st.expander("Expert settings"), st.container(horizontal=True):
        if plan.impedance in WITH_BETA or plan.beta is not None:
            controls.optional_number("β (per km)", 0.0, 100.0, key=draft.key("beta"))
        help = (
            "Smaller cells become zero, and the rest grow to keep the total. Even 0.05 can move many trips."
        )
        controls.number(
            "Minimum trips per cell", 0.0, 1e9, key=draft.key("minimum"), default=Plan.minimum, help=help
        )
        controls.number(
            "Trip inside a zone (× √area)", 0.01, 2.0, key=draft.key("within_zone"), default=Plan.within_zone
        )
        _choice("Compare lengths in bins of", "bin_m", plan, _lengths(context))


def split(context: Context, plan: Plan, sources: Sources) -> None:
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


def assignment(context: Context, plan: Plan, sources: Sources) -> None:
    if not sources.streets:
        return
    with st.container(horizontal=True):
        _choice("Routes", "by", plan, {"length": "Shortest", "time": "Quickest"})
        rules = {
            "obey": "Obey the file’s codes",
            "ignore": "Ignore them",
            "single": "Every line is one-way, as drawn",
        }
        _choice("One-way streets", "one_way", plan, rules)
        _several("Modes", "modes", plan, MODES, placeholder="All")
    streets = sources.street_layer()
    columns = {"": "Found automatically"} | _named(streets.headers)
    with st.expander("Expert settings"), show.problems():
        with st.container(horizontal=True):
            _choice(
                "One-way column", "one_way_column", plan, columns, help="Used only when the codes are obeyed."
            )
            _choice("Speed column", "speed_column", plan, columns)
            _choice("Speed unit", "speed_unit", plan, {"": "From the header", "mph": "mph", "kmh": "km/h"})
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


def _choice(label: str, name: str, plan: Plan, options: Mapping[str, str], **style: Any) -> None:
    """What the plan holds is always among the options, even when it has left the data."""
    now, default = (
        "" if value is None else str(value) for value in (getattr(plan, name), getattr(Plan, name))
    )
    labels = dict(options) | {value: options.get(value, value) for value in (default, now)}
    controls.choice(label, labels, key=draft.key(name), default=default, **style)


def _several(label: str, name: str, plan: Plan, options: Iterable[str], **style: Any) -> None:
    controls.several(label, _named([*options, *getattr(plan, name)]), key=draft.key(name), **style)


def _named(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


def _lengths(context: Context) -> dict[str, str]:
    sizes = sorted({1_000.0, *(round(step * context.units.meters, 3) for step in (0.25, 0.5, 1, 2, 5))})
    return {str(size_m): context.units.distance(size_m) for size_m in sizes}
