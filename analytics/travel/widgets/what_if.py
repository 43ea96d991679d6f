"""The what-if's changes: a zone's attribute, and closed streets and blocks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
import streamlit as st

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.errors import InputError
from analytics.render.maps import Features, Map
from analytics.travel.options import (
    Change,
    Stage,
    TravelOptions,
    WhatIfOptions,
)
from analytics.travel.run import stages
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.scenario import closed_links, links_at, what_if
from analytics.travel.views.maps import busiest, closures, link_lines, link_values
from analytics.travel.widgets import draft
from analytics.web import actions, controls, pointer, show
from analytics.web.form import Form
from analytics.web.text import escape

MOST_LISTED = 40


def changes(context: Context, plan: TravelOptions, inputs: TravelInputs) -> None:
    _attributes(plan, inputs)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picking = False
        if inputs.streets:
            names = sorted({*inputs.link_names(), *plan.closed} - {""})
            Form(WhatIfOptions(), "travel").rest(
                "changes", "closed_at", closed={name: name for name in names}
            )
            picking = st.toggle("Pick blocks on a map")
        if plan.asks_what_if:
            action = partial(
                controls.replace_all,
                draft.settings(TravelOptions().of_stage(Stage.WHAT_IF)),
                "Dropped the changes.",
            )
            actions.button("Undo all changes", action, key="drop what if")
    if inputs.streets:
        with show.problems():
            if picking:
                _map(context, plan, inputs)
            _closed_blocks(plan, inputs)


def _attributes(plan: TravelOptions, inputs: TravelInputs) -> None:
    zones, used = stages.set_up(inputs, plan).zones, stages.generate(inputs, plan).predictors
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


def _closed_blocks(plan: TravelOptions, inputs: TravelInputs) -> None:
    if not plan.closed_at:
        return
    links = links_at(inputs.graph(), plan.closed_at)[-MOST_LISTED:]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Closed blocks. Press one to reopen it:", width="content")
        for link, name in dict(zip(links.tolist(), inputs.block_names(links), strict=True)).items():
            reopen = partial(_set, inputs, link, closed=False)
            actions.button(escape(name), reopen, key=f"reopen:{link}", icon=":material/close:")


def _map(context: Context, plan: TravelOptions, inputs: TravelInputs) -> None:
    graph, closed, routing = inputs.graph(), closed_links(inputs, plan), stages.assign(inputs, plan)
    # It keeps the first view's bounds, or it would jump with each click.
    focus = Map([Features("", link_lines(graph, busiest(routing.loads.volume)))], backdrop(context)).bounds()
    with suppress(InputError):  # the finding says why, and a click may mend it
        routing = what_if(inputs, plan).routing or routing
    loads = link_values("Trips along the street", graph, inputs.link_names(), routing.loads.volume * ~closed)
    st.caption("Click a block to close it, and again to reopen it.")
    with st.container(key="blocks-map"):
        pointer.listen("blocks-map", partial(_clicked, inputs), drawing=False)
        show.map(Map([loads, closures(graph, closed)], backdrop(context), focus), context, "blocks")


def _clicked(inputs: TravelInputs, points: Sequence[pointer.Point], pixel_m: float) -> str:
    graph, plan = inputs.graph(), draft.read()
    spot = graph.snap(graph.projection.to_meters(*points[0]))
    if spot.gap_m[0] > pointer.NEAR_PIXELS * pixel_m:
        raise InputError("There is no street there. Click on one.")
    if closed_links(inputs, replace(plan, closed_at=()))[link := int(spot.link[0])]:
        raise InputError(f"All of {inputs.link_names()[link]} is closed. Reopen it under “Close streets”.")
    return _set(inputs, link, closed=link not in links_at(graph, plan.closed_at))


def _set(inputs: TravelInputs, link: int, *, closed: bool) -> str:
    graph, places = inputs.graph(), draft.read().closed_at
    others = [place for place, at in zip(places, links_at(graph, places), strict=True) if at != link]
    middle = shapely.get_coordinates(graph.lines[link].interpolate(0.5, normalized=True))
    draft.write(
        {"closed_at": (*others, *[tuple(graph.projection.to_degrees(middle)[0].round(6).tolist())] * closed)}
    )
    return f"{'Closed' if closed else 'Reopened'} {inputs.block_names([link])[0]}."
