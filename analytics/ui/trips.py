"""Uploading solved cases and zones, for the profile and travel pages."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import streamlit as st

from analytics.reading import Upload
from analytics.reading.trips import TRIP_ROLES, read_trips
from analytics.reading.zones import AREA_UNITS, ZONE_ROLES, read_zones
from analytics.store.trips import add_trips, add_zones
from analytics.store.workspace import LONGEST_NAME
from analytics.ui import access, downloads, show, uploads
from analytics.ui.text import plain
from analytics.views.exports import table_download
from analytics.words import counted

_CASES = {
    "offender_id": ["A", "A", "B"],
    "case_id": ["25-001", "25-014", "25-020"],
    "offense": ["Burglary", "Burglary", "Robbery"],
    "home_lon": [-101.5304, -101.5304, -101.4803],
    "home_lat": [42.3919, 42.3919, 42.4043],
    "crime_lon": [-101.5212, -101.5388, -101.4871],
    "crime_lat": [42.3950, 42.3867, 42.4007],
}
_MATRIX = {"ORIGIN": ["Z1", "Z1", "Z2"], "DEST": ["Z1", "Z2", "Z1"], "FREQ": [12, 5, 7]}
_ZONES = {
    "zone": ["Z1", "Z2"],
    "lon": [-101.5304, -101.4803],
    "lat": [42.3919, 42.4043],
    "area_km2": [1.2, 0.9],
    "dwellings": [850, 410],
}


def trips_upload() -> None:
    """Take solved cases or a matrix. It is stored as the workspace's latest "trips" item."""
    files = uploads.files(
        "Solved cases",
        key="trips",
        help="One row per solved crime, with the offender's home and the crime as coordinates or zones. "
        "Or a matrix with the columns ORIGIN, DEST and FREQ.",
    )
    _templates({"Solved cases template": _CASES, "Matrix template": _MATRIX})
    _removal("trips", "solved cases")
    for file in files:
        with show.problems():
            trips = read_trips(*uploads.questions(file, TRIP_ROLES, "trips"))
            read_as = "; ".join(f"{TRIP_ROLES[role]}: {header}" for role, header in trips.columns.items())
            summary = f"Read {counted(round(trips.rows.weight.sum()), 'trip')}. {read_as}."
            if _confirmed("Use these solved cases", summary, trips.notes):
                with uploads.destination(_name(file)) as workspace:
                    add_trips(workspace, _name(file), trips)
                st.rerun()


def zones_upload() -> None:
    """Take a zones file. It is stored as the workspace's latest "zones" item."""
    files = uploads.files(
        "Zones",
        key="zones",
        help="Polygons (GeoJSON, a zipped shapefile or a GeoPackage), or a table of centroids. "
        "Each zone needs an id, and may have numbers such as dwellings or jobs.",
    )
    _templates({"Zones template": _ZONES})
    _removal("zones", "zones")
    for file in files:
        with show.problems():
            unit = st.selectbox(
                "Unit of area", list(AREA_UNITS), None, placeholder="From the file", width=240
            )
            zones = read_zones(*uploads.questions(file, ZONE_ROLES, "zones"), unit)
            summary = (
                f"Read {counted(len(zones), 'zone')}, the first named {zones.ids[0]}. "
                f"Attributes: {', '.join(zones.attributes) or 'none'}."
            )
            if _confirmed("Use these zones", summary, zones.notes):
                with uploads.destination(_name(file)) as workspace:
                    add_zones(workspace, _name(file), zones)
                st.rerun()


def _name(file: Upload) -> str:
    return Path(file.name).name[:LONGEST_NAME]


def _templates(templates: Mapping[str, Mapping[str, object]]) -> None:
    if access.current().can_upload:
        with st.container(horizontal=True):
            for label, columns in templates.items():
                downloads.button(
                    table_download(label, label.lower().replace(" ", "_"), pd.DataFrame(columns))
                )


def _removal(kind: str, noun: str) -> None:
    granted = access.current()
    if granted.can_edit and (names := [item.name for item in granted.workspace.items(kind)]):
        with st.popover(f"Delete stored {noun}", icon=":material/delete:"):
            name = st.selectbox("File", names, key=f"stored:{kind}")
            if st.button(f"Delete these {noun} for good"):
                granted.workspace.delete(kind, name)
                st.rerun()


def _confirmed(label: str, summary: str, notes: tuple[str, ...]) -> bool:
    st.write(plain(summary))
    if notes:
        st.caption(plain(" ".join(notes)))
    return st.button(label, type="primary")
