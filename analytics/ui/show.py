"""Draws findings and their parts. Every page's results reach the browser through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.findings import Analysis
from analytics.errors import InputError
from analytics.ui import access, briefing, downloads, server
from analytics.ui.routes import BLANK_STYLE, STREET_STYLE
from analytics.ui.text import plain
from analytics.views.deck import HEIGHT, deck
from analytics.views.finding import Finding
from analytics.views.legend import legend_html
from analytics.views.maps import Map

Options = TypeVar("Options")

LONG_TEXT = 90
DEGREES = ("Latitude", "Longitude", "lat", "lon")  # other numbers show three decimals at most


@dataclass
class Picked:
    rows: list[int] = field(default_factory=list)
    features: list[int] = field(default_factory=list)


def problem(error: InputError) -> None:
    st.warning(plain(error), icon=":material/info:")


@contextmanager
def problems() -> Iterator[None]:
    """Show a user's mistake as a message, and carry on after the block."""
    try:
        yield
    except InputError as error:
        problem(error)


def finding(
    analysis: Analysis[Options], context: Context, options: Options, *, pick: bool = False
) -> Finding | None:
    """Compute and draw a finding, or say why it cannot be had. A viewer is not shown one that is all detail.

    With `pick`, its table's rows and its map's top layer can be clicked, and `picked` says which were.
    """
    if not (context.detail or analysis.public):
        return None
    heading = st.container(horizontal=True, vertical_alignment="bottom")
    heading.header(analysis.title, anchor=False)
    with problems():
        with st.spinner("Working…", show_time=True):
            result = analysis(context, options)
        with heading:
            briefing.add_button(analysis, context, options)
        parts(result, context, analysis.key, pick=pick)
        return result
    return None


def picked(analysis: Analysis[Any]) -> Picked:
    chosen: Picked = st.session_state[f"picked:{analysis.key}"]
    return chosen


def parts(result: Finding, context: Context, key: str, *, pick: bool = False) -> None:
    """Draw a finding without a heading. `key` is unique on the page."""
    st.container(key=f"sentence-{key}").markdown(plain(result.sentence))
    for warning in result.warnings:
        st.warning(plain(warning), icon=":material/warning:")
    if result.figures:
        with st.container(horizontal=True, gap="medium"):
            for label, value in result.figures:
                st.metric(plain(label), plain(value), width="content")
    chosen = st.session_state[f"picked:{key}"] = Picked()
    # Picks are positions, so they must not outlive the rows that they were made on.
    edition = (
        f"{key}:{pd.util.hash_pandas_object(result.table).sum()}"
        if pick and result.table is not None
        else key
    )
    if result.map:
        chosen.features = map(result.map, context, edition, pick=pick)
    for chart in result.charts:
        st.altair_chart(chart, width="stretch")
    if result.table is not None:
        chosen.rows = table(result.table, pick_key=edition if pick else None)
    if result.notes:
        st.caption(plain(" ".join(result.notes)))
    if result.downloads:
        with st.container(horizontal=True):
            for download in result.downloads:
                downloads.button(download, key)


def table(rows: pd.DataFrame, *, pick_key: str | None = None, **style: Any) -> list[int]:
    """Draw a table. With a `pick_key` its rows can be ticked; the result is their positions."""
    columns = {
        name: st.column_config.NumberColumn(format="%.5f" if name in DEGREES else "localized")
        for name in rows.select_dtypes("number")
    }
    style |= {"hide_index": True, "placeholder": "", "column_config": columns}
    style["width"] = "stretch" if pick_key or rows.shape[1] > 4 else "content"
    if wordy := [name for name in rows.select_dtypes("string") if rows[name].str.len().gt(LONG_TEXT).any()]:
        # Tall rows make their text wrap.
        columns |= {name: st.column_config.TextColumn(width="large") for name in wordy}
        style["row_height"] = 84
    if pick_key is None:
        st.dataframe(rows, **style)
        return []
    return list(st.dataframe(rows, on_select="rerun", key=f"table:{pick_key}", **style).selection["rows"])


def map(shown: Map, context: Context, key: str, *, pick: bool = False) -> list[int]:
    """Draw a map with its legend, scale and street-map switch.

    With `pick`, features that have tips can be clicked; the result is their positions in the top layer.
    """
    shown = shown if context.detail else shown.public()
    if not shown.drawn():
        return []
    canvas = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(legend_html(shown))
        streets = _street_map_switch(context, key)
    dark = st.context.theme.type == "dark" and not streets
    chart = deck(shown, context.units, STREET_STYLE if streets else BLANK_STYLE, dark=dark)
    if streets:
        st.caption(plain(f"Street map: {server.settings().tiles_credit}"))
    if not pick:
        canvas.pydeck_chart(chart, height=HEIGHT)
        return []
    state = canvas.pydeck_chart(
        chart, height=HEIGHT, selection_mode="multi-object", on_select="rerun", key=f"map:{key}"
    )
    top = chart.layers[len(shown.drawn()) - 1].id
    return [record["i"] for record in state.selection["objects"].get(top, [])]


def _street_map_switch(context: Context, key: str) -> bool:
    origin = server.settings().tiles_origin
    if not origin:
        return False
    on = bool(st.session_state.get("street map", context.workspace.preferences().get("street_map")))
    widget = f"street map:{key}"

    def keep() -> None:
        st.session_state["street map"] = st.session_state[widget]
        if (granted := access.current()).can_edit:
            granted.workspace.prefer(street_map=st.session_state[widget])

    st.session_state[widget] = on
    help = plain(f"Loads map tiles from {origin}, which can then tell where you are looking.")
    st.toggle("Street map", key=widget, on_change=keep, help=help)
    return on
