"""Draws findings and their parts. Every page's results reach the browser through here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

import streamlit as st

from analytics.analysis.context import Context
from analytics.analysis.register import Analysis, Model
from analytics.core import words
from analytics.core.filter import Filter
from analytics.errors import InputError, user_message
from analytics.render.deck import HEIGHT, deck, position_of
from analytics.render.finding import Behind, Finding
from analytics.render.legend import legend_html
from analytics.render.map_style import map_style
from analytics.render.maps import Map
from analytics.web import access, actions, base_maps, briefing, downloads, pins, server
from analytics.web.filter import opening
from analytics.web.tables import table
from analytics.web.text import escape


def problem(error: InputError | str) -> None:
    st.warning(escape(error), icon=":material/info:")


@contextmanager
def problems() -> Iterator[None]:
    """Show whatever has a remedy as a message, and carry on after the block."""
    try:
        yield
    except Exception as error:
        if (message := user_message(error)) is None:
            raise
        problem(message)


def finding(
    analysis: Analysis[Model],
    context: Context,
    options: Model,
    *,
    body: Callable[[Map | None], None] | None = None,
    more: Callable[[Context], None] | None = None,
) -> Finding | None:
    """Compute and draw a finding, or say why it cannot be had. A viewer is not shown one that is all detail.

    `more` draws buttons under its sentence. `body` draws its map and table in the page's own way, under its downloads.
    """
    if not (context.detail or analysis.public):
        return None
    heading = st.container(horizontal=True, vertical_alignment="bottom")
    heading.header(analysis.title, anchor=False)
    with problems():
        with st.spinner("Working…", show_time=True):
            result = analysis(context, options)
        with heading:
            if result.selection and not body:
                opening.button(result.behind.whole or context.filter, analysis.id)
            briefing.add_button(analysis, context, options)
        if body:
            _lead(result, analysis.id)
            with st.container(horizontal=True, gap="xsmall"):
                for download in result.downloads:
                    downloads.button(download, analysis.id)
                if more:
                    more(context)
            body(result.map)
            st.caption(escape(" ".join(result.notes)))
        else:
            parts(result, context, analysis.id, more)
        return result
    return None


def parts(result: Finding, context: Context, key: str, more: Callable[[Context], None] | None = None) -> None:
    """Draw a finding without a heading. `key` is unique on the page."""
    behind = result.behind if opening.allowed() else Behind()
    _lead(result, key)
    if more:
        with st.container(horizontal=True, vertical_alignment="center"):
            more(context)
    for download in (each for each in result.downloads if each.primary):
        downloads.button(download, key)
    if result.figures:
        with st.container(horizontal=True, gap="medium"):
            for (label, value), filter in zip_longest(result.figures, behind.figures):
                with st.container(width="content", gap=None):
                    st.metric(escape(label), escape(value), width="content")
                    if filter:
                        opening.button(filter, f"{key}:{label}", "See them")
    pin = (
        pins.Pin(key, result.table, behind)
        if result.pinned and result.map and result.table is not None
        else None
    )
    if result.map and pin:
        map(pin.marked(result.map), context, key, clicked=lambda _layer, at: pin.pick(at), version=pin.row)
        pin.describe(len(result.map.layers) - 1)
    elif result.map:
        opens = behind.feature
        map(result.map, context, key, clicked=opens and (lambda *at: opening.open_incidents(opens(*at))))
    for at, chart in enumerate(result.charts):
        _chart(chart, key, None if at else behind.mark)
    if result.table is not None:
        clicks = behind.cell and opening.cells(key, result.table, behind.cell)
        table(result.table, clicks=pin.clicks() if pin else clicks, look=result.look)
    clickable = [
        name
        for name, given in (("map", behind.feature), ("chart", behind.mark), ("table", behind.cell))
        if given
    ]
    hint = f"Click in the {words.either(clickable)} to open those incidents." * bool(clickable)
    if notes := " ".join(
        [result.look.key, pins.HINT if pin else hint, *result.notes, *result.internals]
    ).strip():
        st.caption(escape(notes))
    if others := [each for each in result.downloads if not each.primary]:
        with st.container(horizontal=True):
            for download in others:
                downloads.button(download, key)


def points(lines: Sequence[str]) -> None:
    if lines:
        st.markdown("\n".join(f"- {escape(line)}" for line in lines))


def _lead(result: Finding, key: str) -> None:
    if result.selection:
        st.container(key=f"selection-{key}").caption(escape(result.selection))
    st.container(key=f"sentence-{key}").markdown(escape(result.sentence))
    points(result.points)
    for warning in result.warnings:
        st.warning(escape(warning), icon=":material/warning:")


def _chart(chart: Any, key: str, behind: Callable[[int], Filter] | None) -> None:
    def clicked(state: Any) -> None:
        for mark in state["selection"].get("mark") or ():
            opening.open_incidents(behind and behind(int(mark["position"])))

    st.altair_chart(chart, width="stretch", **opening.on_select(f"chart:{key}", clicked) if behind else {})


def map(
    shown: Map,
    context: Context,
    key: str,
    *,
    clicked: Callable[[int, int], object] | None = None,
    version: object = None,
    height: int = HEIGHT,
) -> None:
    """Draw a map with its legend, scale and street-map switch.

    `clicked` gets a feature's layer and position. The map starts afresh, view and all, with each `version`.
    """
    if not shown.drawn():
        return
    frame = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        legend, streets, settings = st.empty(), _street_map_switch(context, key), server.settings()
    legend.html(legend_html(shown, settings.tiles_credit * streets))
    canvas = frame.container(key=f"tiled-{key}" if streets else None)
    dark = st.context.theme.type == "dark" and not streets
    style = map_style(shown, context.units, base_maps.address, settings.tiles_url * streets, dark)
    chart = deck(shown, context.units, style, dark=dark, height=height)

    def feature_clicked(state: Any) -> None:
        for layer, records in state["selection"]["objects"].items():
            assert clicked
            clicked(position_of(layer) - len(shown.backdrop), records[0]["i"])

    listening = opening.on_select(f"map:{key}:{version}", feature_clicked) if clicked else {}
    canvas.pydeck_chart(chart, height=height, **listening)


def _street_map_switch(context: Context, key: str) -> bool:
    origin = server.settings().tiles_origin
    if not origin:
        return False
    on = bool(st.session_state.get("street map", context.workspace.preferences().get("street_map")))

    def keep(new: bool) -> None:
        st.session_state["street map"] = new
        if (granted := access.current()).can_edit:
            granted.workspace.prefer(street_map=new)

    help = escape(f"Loads map tiles from {origin}, which can then tell where you are looking.")
    st.toggle("Street map", help=help, **actions.bound(f"street map:{key}", on, keep))
    return on
