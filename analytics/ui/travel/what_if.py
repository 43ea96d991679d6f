"""The widgets that change a zone's attributes and close streets."""

import numpy as np
import shapely
import streamlit as st

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.travel import stages
from analytics.analyses.travel.routes import link_names
from analytics.analyses.travel.sources import Sources
from analytics.travel.plan import Change, Plan, Stage
from analytics.ui import access, controls, show
from analytics.ui.travel import draft
from analytics.views.maps import Map
from analytics.views.travel.maps import busiest, link_values


def editor(context: Context, plan: Plan, sources: Sources) -> None:
    if access.current().is_viewer:
        return
    _attributes(plan, sources)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picking = False
        if sources.streets:
            names = sorted({*link_names(sources), *plan.closed} - {""})
            controls.several("Close streets", names, key=draft.key("closed"), placeholder="None")
            picking = st.toggle("Pick blocks on a map")
        if plan.asks_what_if:
            st.button("Undo all changes", on_click=draft.write, args=[Plan().of(Stage.WHAT_IF)])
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
        value = st.number_input("New value", value=now, format="%g", key=f"what if:{zone}:{name}")
        if st.button("Apply", disabled=value == now):
            others = (change for change in plan.changes if change[:2] != (zone, name))
            draft.write({"changes": (*others, Change(zone, name, value))})
            st.rerun()


def _blocks(context: Context, plan: Plan, sources: Sources) -> None:
    graph, volume = sources.graph(), stages.assign(sources, plan).loads.volume
    loads = Map(
        [link_values("Trips along the street", graph, link_names(sources), volume)], backdrop(context)
    )
    picked = busiest(volume)[show.map(loads, context, f"blocks:{hash(plan)}", pick=True)]
    if st.button("Close the blocks that you clicked", disabled=not len(picked), type="primary"):
        middles = shapely.line_interpolate_point(graph.lines[picked], 0.5, normalized=True)
        places = graph.projection.to_degrees(shapely.get_coordinates(middles)).round(6).tolist()
        draft.write({"closed_at": (*plan.closed_at, *map(tuple, places))})
        st.rerun()
