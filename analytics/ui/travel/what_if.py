"""The widgets that change a zone's attributes and close streets."""

from functools import partial

import numpy as np
import shapely
import streamlit as st

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.travel import stages
from analytics.analyses.travel.sources import Sources
from analytics.travel.plan import Change, Plan, Stage
from analytics.ui import actions, controls, show
from analytics.ui.travel import draft
from analytics.views.maps import Map
from analytics.views.travel.maps import busiest, link_values


def editor(context: Context, plan: Plan, sources: Sources) -> None:
    _attributes(plan, sources)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picking = False
        if sources.streets:
            names = sorted({*sources.link_names(), *plan.closed} - {""})
            controls.several("Close streets", names, key=draft.key("closed"), placeholder="None")
            picking = st.toggle("Pick blocks on a map")
        if plan.asks_what_if:
            action = partial(
                controls.replace_all, draft.settings(Plan().of(Stage.WHAT_IF)), "Dropped the changes."
            )
            actions.button("Undo all changes", action, key="drop what if")
    if picking:
        _blocks(context, plan, sources)


def _attributes(plan: Plan, sources: Sources) -> None:
    zones, used = stages.set_up(sources, plan).zones, stages.generate(sources, plan).predictors
    if not used:
        st.caption("No attribute of the zones can be changed, since trip generation uses none.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        zone, name = st.selectbox("Zone", zones.ids), st.selectbox("Attribute", used)
        now = float(np.nan_to_num(zones.attributes[name][zones.ids.index(zone)]))
        value = st.number_input("New value", value=now, format="%g", key=(key := f"what if:{zone}:{name}"))

        def apply() -> None:
            others = (change for change in draft.read().changes if change[:2] != (zone, name))
            draft.write({"changes": (*others, Change(zone, name, st.session_state[key]))})

        actions.button("Apply", apply, key="apply", disabled=value == now)


def _blocks(context: Context, plan: Plan, sources: Sources) -> None:
    graph, volume = sources.graph(), stages.assign(sources, plan).loads.volume
    loads = Map(
        [link_values("Trips along the street", graph, sources.link_names(), volume)], backdrop(context)
    )
    key = f"blocks:{hash(plan)}"
    picks = show.Picks(key, lambda: st.session_state.get(key, []), partial(st.session_state.__setitem__, key))
    show.map(loads, context, "blocks", picks=picks)

    def close() -> None:
        middles = shapely.line_interpolate_point(
            graph.lines[busiest(volume)[picks.get()]], 0.5, normalized=True
        )
        places = graph.projection.to_degrees(shapely.get_coordinates(middles)).round(6).tolist()
        draft.write({"closed_at": (*plan.closed_at, *map(tuple, places))})

    actions.button(
        "Close the blocks that you clicked",
        close,
        key="close blocks",
        disabled=not picks.get(),
        type="primary",
    )
