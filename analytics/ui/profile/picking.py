"""Four ways to pick the crimes of a series: in a table, on the map, by case number, or from a file."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from analytics import words
from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.reading import ReadOptions, Table, Upload, read_incidents
from analytics.spatial.projection import extent
from analytics.store.incidents import Incidents
from analytics.store.series import Crimes, crimes_in, crimes_of, find_cases
from analytics.ui import downloads, show, uploads
from analytics.ui.text import plain
from analytics.views.exports import table_download
from analytics.views.maps import Features, Map

MOST_OFFERED = 2000
_HEADERS = {"id": "Case number", "start": "Date", "offense": "Offense", "address": "Address"}
_TEMPLATE = {
    "case_number": ["25-001", "25-014", "25-020"],
    "date": ["2025-09-14", "2025-09-28", "2025-10-15"],
    "longitude": [-101.5390, -101.5318, -101.5195],
    "latitude": [42.3897, 42.3945, 42.3921],
}


def pick_crimes(context: Context, key: str) -> Crimes:
    """The crimes that are picked just now, if any."""
    ways = {
        "In a table": _in_table,
        "On the map": _on_map,
        "By case number": _by_number,
        "From a file": _from_file,
    }
    located = context.dataset and Incidents.of(context.dataset).summary().located
    way = st.segmented_control(
        "How to pick", list(ways), default="In a table" if located else "From a file", required=True,
        label_visibility="collapsed", key=f"{key} way",
    )  # fmt: skip
    return ways[way](context, key)


def reading_options(file: Upload, key: str) -> tuple[Table, ReadOptions]:
    """A file of places, and the user's answers to what it may leave open."""
    roles = {"x": "Longitude or x", "y": "Latitude or y", "start": "Date"}
    table, options, columns = uploads.questions(file, roles, key)
    return table, replace(options, columns=columns)


def _offered(context: Context, key: str, how: str) -> tuple[pd.DataFrame, str]:
    """The latest incidents, and a widget key that changes with them, since picks are positions."""
    incidents = context.incidents
    incidents.require_places()
    rows, located = incidents.query("profiling/pickable", most=MOST_OFFERED), incidents.summary().located
    more = f" These are the latest {len(rows):,} of {located:,}: the sidebar's filter finds others."
    st.caption(f"{how} the crimes that you have linked to one offender.{more if located > len(rows) else ''}")
    return rows, f"{key} {pd.util.hash_pandas_object(rows).sum()}"


def _in_table(context: Context, key: str) -> Crimes:
    rows, key = _offered(context, key, "Tick")
    shown = rows.rename(columns=_HEADERS | {"lon": "Longitude", "lat": "Latitude"}).dropna(axis=1, how="all")
    return crimes_of(rows.iloc[show.table(shown, pick_key=key, height=250)])


def _on_map(context: Context, key: str) -> Crimes:
    rows, key = _offered(context, key, "Click")
    tips = [
        ", ".join(map(str, filter(pd.notna, row))) or "Incident"
        for row in rows[list(_HEADERS)].to_numpy(object)
    ]
    points = Features.points("Incidents", rows.lon, rows.lat, size=4, opacity=0.7, tips=tips)
    shown = Map([points], backdrop(context), extent(rows.lon, rows.lat))
    return crimes_of(rows.iloc[show.map(shown, context, key, pick=True)])


def _by_number(context: Context, key: str) -> Crimes:
    text = st.text_area("Case numbers, one to a line or with commas", max_chars=20_000, key=f"{key} numbers")
    if not text.strip():
        return ()
    found, missing = find_cases(context.incidents, text)
    if missing:
        st.warning(plain(f"Not in this dataset, and so left out: {words.listed(missing, 20)}."))
    return crimes_of(found)


def _from_file(context: Context, key: str) -> Crimes:
    files = uploads.files("A file with a row for each crime, and its coordinates", key=f"{key} file")
    downloads.button(table_download("Series template", "series_template", pd.DataFrame(_TEMPLATE)))
    if not files:
        return ()
    reading = read_incidents(*reading_options(files[0], key))
    if notes := reading.report.notes:
        st.caption(plain(" ".join(notes)))
    return crimes_in(Incidents.of(reading.rows))
