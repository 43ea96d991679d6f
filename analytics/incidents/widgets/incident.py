"""One incident: all its fields, and what else happened there."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import escape as html

import pandas as pd
import streamlit as st

from analytics.analysis.context import Context
from analytics.core import schema, words
from analytics.incidents import run, views
from analytics.incidents.options import IncidentOptions
from analytics.store.incidents import selected
from analytics.web import actions, controls, tables
from analytics.web.filter import opening, panels
from analytics.web.text import escape

MOST_OTHERS = 10
_OPEN = "incidents.open.part"


def put_open(context: Context, number: int) -> None:
    controls.put_in_tab(_OPEN, [f"{_edition(context)}-{number}"])


def open_number(context: Context) -> int | None:
    edition, _, number = controls.position(_OPEN).partition("-")
    return int(number) if edition == _edition(context) and number.isdecimal() and len(number) < 19 else None


def _edition(context: Context) -> str:
    """An import may number the incidents anew."""
    return context.dataset.digest[:6] if context.dataset else ""


def opened(context: Context, listed: Sequence[str]) -> pd.DataFrame | None:
    """The open incident's rows, if it passes the filter. Of a viewer's, only those that pass."""
    number, incidents = open_number(context), context.incidents
    if number is None or not len(rows := run.one(incidents, number, _fields(context, listed))):
        return None
    return (
        rows
        if context.wording.discreet
        else run.one(incidents.everything(), number, _fields(context, listed))
    )


def _fields(context: Context, listed: Sequence[str]) -> list[str]:
    """A viewer gets only the columns that the link was made with."""
    own = (
        listed
        if context.wording.discreet
        else [each.key for each in context.whole.source.columns.values() if each.table]
    )
    return list(dict.fromkeys([*run.MAIN, *own, *run.PLACE]))


def draw(context: Context, rows: pd.DataFrame | None) -> None:
    if rows is None:
        st.caption(
            "Click an incident, in the table or on the map, to see all its fields and what else happened there."
        )
        return
    rows = run.without_repeats(rows, keep=(*run.MAIN, *run.PLACE))
    text = views.as_text(rows, [key for key in rows if key != schema.PRECISION], context.filter.geography)
    cells = (
        f'<tr><th style="text-align:left;vertical-align:top;padding-right:1em">{html(str(name))}</th>'
        f'<td style="white-space:pre-wrap;overflow-wrap:anywhere">{html("; ".join(values.dropna().unique()))}</td></tr>'
        for name, values in text.items()
        if values.notna().any()
    )
    fields, there = st.tabs(["This incident", "What else happened there"])
    fields.html(f'<table style="font-size:.9rem">{"".join(cells)}</table>')
    with there:
        _others(context, rows.iloc[0], int(rows.index[0][0]))
    if opening.allowed() and pd.notna(rows.iloc[0][schema.LON]):
        with fields:
            first = rows.iloc[0]
            center = (
                first[schema.CASE]
                if pd.notna(first[schema.CASE])
                else f"{first[schema.LON]:.6f},{first[schema.LAT]:.6f}"
            )
            radius = context.units.length(panels.radius_m(context, context.filter))
            actions.button(
                f"Keep those within {radius} of it",
                partial(panels.center_on, context, center),
                key="around it",
            )


def _others(context: Context, row: pd.Series, number: int) -> None:
    if (place := run.same_place(row)) is None:
        st.caption("This incident has no place.")
        return
    # A viewer sees nothing outside the link's filter.
    discreet = context.wording.discreet
    there = selected(context.incidents if discreet else context.incidents.everything(), place)
    rows = run.block(there, IncidentOptions(show=run.MAIN), 0).drop(number, level="incident", errors="ignore")
    count = there.summary().incidents - 1
    where = f"within {context.units.length(place.radius_m)}" if place.radius_m else "at this address"
    scope = "in this link's filter" if discreet else "of any offense and date"
    latest = f" These are the latest {MOST_OTHERS}." * (count > MOST_OTHERS)
    st.write(escape(f"{words.counted(count, 'other incident')} {where}, {scope}.{latest}"))
    if count:
        columns = run.filled(there, (schema.START, schema.OFFENSE, schema.CASE, schema.ADDRESS)) or list(
            run.PLACE
        )
        tables.table(views.as_text(rows.head(MOST_OTHERS), columns, None), height="content", row_height=26)
        opening.button(replace(place, geography=context.filter.geography), "there", "List them all")
