"""The ways to pick crimes: in a table, on the map, by case number or from a file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.gated import contents
from analytics.analysis.gazetteer import placed_in
from analytics.analysis.series import crime_points
from analytics.core import words
from analytics.errors import InputError
from analytics.profile.findings import CRIME_DETAILS, HEADERS
from analytics.profile.widgets import picked
from analytics.reading import ReadOptions, Table, read_incidents
from analytics.render.colors import GREEN, RED
from analytics.render.exports import table_download
from analytics.render.maps import Features, Map
from analytics.spatial.projection import Projection, extent
from analytics.store.incidents import Incidents
from analytics.store.series import (
    Crimes,
    crimes_in,
    crimes_of,
    find_cases,
)
from analytics.web import actions, controls, downloads, pending, pointer, show, tables, uploads
from analytics.web.pending import Pending
from analytics.web.text import escape

MOST_OFFERED = 2000
_TEMPLATE = {
    "case_number": ["25-001", "25-014", "25-020"],
    "date": ["2025-09-14", "2025-09-28", "2025-10-15"],
    "longitude": [-101.5390, -101.5318, -101.5195],
    "latitude": [42.3897, 42.3945, 42.3921],
}


def pick_crimes(context: Context, members: Crimes = ()) -> None:
    """Each way adds to the same picked crimes. `members` are those of the series that they are for."""
    ways: dict[str, Callable[[Context], None]] = {
        "In a table": _in_table,
        "On the map": partial(_on_map, members=members),
        "By case number": _by_number,
        "From a file": _from_file,
    }
    located = False
    with suppress(InputError):
        located = contents(context).places
    usual = "In a table" if located and not pending.in_box("series") else "From a file"
    way = controls.tabs(list(ways), key="profile.pick.part", default=usual)
    ways[way](context)


def reading_options(file: Pending) -> tuple[Table, ReadOptions]:
    """A file of places, and the user's answers to what it may leave open."""
    table, options, columns = uploads.questions(
        file, {"x": "Longitude or x", "y": "Latitude or y", "start": "Date"}
    )
    return table, replace(options, columns=columns)


def _offered(context: Context, how: str) -> pd.DataFrame:
    incidents = context.incidents
    incidents.require_places()
    rows, located = incidents.query("profile/pickable", most=MOST_OFFERED), incidents.summary().located
    more = f" These are the latest {len(rows):,} of {located:,}: the filter finds others."
    st.caption(f"{how} the crimes that you have linked to one offender.{more if located > len(rows) else ''}")
    return rows


def _in_table(context: Context) -> None:
    rows = _offered(context, "Tick")
    shown = rows.drop(columns=["end", "precision"]).rename(columns=HEADERS).dropna(axis=1, how="all")
    tables.table(shown, picks=picked.among(rows), height=250)


def _on_map(context: Context, members: Crimes) -> None:
    rows = _offered(context, "Click")
    tips = [
        ", ".join(map(str, filter(pd.notna, row))) or "Incident"
        for row in rows[list(CRIME_DETAILS)].to_numpy(object)
    ]
    points = Features.points("Incidents", rows.lon, rows.lat, size=4, opacity=0.7, tips=tips)
    layers = [
        points,
        crime_points("In the series", members, color=GREEN, size=8),
        crime_points("Picked", picked.crimes(), color=RED, size=8),
    ]

    def toggle(clicked: Sequence[pointer.Point], pixel_m: float) -> None:
        gaps_m = np.hypot(*Projection(*clicked[0]).to_meters(rows.lon, rows.lat).T)
        # Of several at one spot, the last is drawn on top, and is the one that the tip names.
        if gaps_m[at := len(rows) - 1 - int(gaps_m[::-1].argmin())] <= pointer.NEAR_PIXELS * pixel_m:
            picks = picked.among(rows)
            picks.set(sorted(set(picks.get()) ^ {at}))

    # Streamlit's own selection would fade every mark but its own.
    with st.container(key="picking-map"):
        pointer.listen("picking-map", toggle, drawing=False)
        show.map(Map(layers, backdrop(context), extent(rows.lon, rows.lat)), context, "pick")


def _by_number(context: Context) -> None:
    """The box lists the numbers of all the picked crimes, so what it says is the series."""

    def keep(text: str) -> None:
        rows, missing = find_cases(context.incidents, text)
        found, before = crimes_of(rows), crimes_of(find_cases(context.incidents, picked.numbers())[0])
        # A crime from a file has a number that the dataset may lack.
        numbered = (crime for crime in picked.crimes() if crime.id and crime.id not in missing)
        picked.setting([*numbered, *before, *found], found, text)

    label = "Case numbers, one to a line or with commas"
    actions.text(st.text_area, label, text := picked.numbers(), keep, key="case numbers", max_chars=20_000)
    known = {crime.id for crime in picked.crimes()}
    if text.strip() and (missing := [n for n in find_cases(context.incidents, text)[1] if n not in known]):
        st.warning(escape(f"Not in this dataset, and so left out: {words.listed(missing, 20)}."))


def _from_file(context: Context) -> None:
    file = uploads.box("A file with a row for each crime, and its coordinates or address", key="series")
    if not file:
        downloads.button(table_download("Series template", "series_template", pd.DataFrame(_TEMPLATE)))
        return
    asked = reading_options(file)
    reading = file.once("reading", asked, lambda: read_incidents(*asked))
    if notes := reading.report.notes:
        st.caption(escape(" ".join(notes)))
    crimes = file.once("crimes", reading, lambda: crimes_in(Incidents.of(placed_in(context, reading.rows))))

    def add() -> None:
        picked.setting(crimes, crimes)
        file.discard()

    label = f"Pick these {words.counted(len(crimes), 'crime')}"
    actions.button(label, file.as_shown(add), key=file.key("add"), type="primary")
