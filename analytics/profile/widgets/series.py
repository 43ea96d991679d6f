"""Choosing a series: a saved one, or crimes picked in a table, on the map, by case number or from a file."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd
import streamlit as st

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.gated import contents
from analytics.analysis.gazetteer import placed_in
from analytics.core import words
from analytics.core.words import counted
from analytics.errors import InputError
from analytics.profile.findings import CRIME_DETAILS, HEADERS, crime_label
from analytics.profile.run.stored import SeriesChoice
from analytics.profile.widgets import picked
from analytics.reading import ReadOptions, Table, read_incidents
from analytics.render.exports import table_download
from analytics.render.maps import Features, Map
from analytics.spatial.projection import extent
from analytics.store.incidents import Incidents
from analytics.store.series import (
    KIND,
    MOST_CRIMES,
    Crimes,
    crime_keys,
    crimes_in,
    extend_series,
    find_cases,
    in_order,
    save_series,
)
from analytics.store.workspace import LONGEST_NAME
from analytics.web import access, actions, controls, downloads, pages, pending, show, tables, uploads
from analytics.web.actions import Done
from analytics.web.pending import Pending
from analytics.web.text import escape

MOST_OFFERED = 2000
_TEMPLATE = {
    "case_number": ["25-001", "25-014", "25-020"],
    "date": ["2025-09-14", "2025-09-28", "2025-10-15"],
    "longitude": [-101.5390, -101.5318, -101.5195],
    "latitude": [42.3897, 42.3945, 42.3921],
}
# No saved name starts with a space.
NEW = " new"
_SERIES, _OFF = "profile.series", "profile.off"
_HANDED = "profile handed over"


def pick_crimes(context: Context) -> None:
    """Each way adds to the same unsaved series."""
    ways = {
        "In a table": _in_table,
        "On the map": _on_map,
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
    shown = rows.rename(columns=HEADERS).dropna(axis=1, how="all")
    tables.table(shown, picks=picked.among(rows), height=250)


def _on_map(context: Context) -> None:
    rows = _offered(context, "Click")
    tips = [
        ", ".join(map(str, filter(pd.notna, row))) or "Incident"
        for row in rows[list(CRIME_DETAILS)].to_numpy(object)
    ]
    points = Features.points("Incidents", rows.lon, rows.lat, size=4, opacity=0.7, tips=tips)
    show.map(
        Map([points], backdrop(context), extent(rows.lon, rows.lat)),
        context,
        "pick",
        picks=picked.among(rows),
    )


def _by_number(context: Context) -> None:
    """The box lists the numbers of all the picked crimes, so what it says is the series."""

    def keep(text: str) -> None:
        found, missing = find_cases(context.incidents, text)
        # A crime from a file has a number that the dataset may lack.
        picked.change(lambda old: [*(c for c in old if not c.id or c.id in missing), *in_order(found)], text)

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

    label = f"Add these {words.counted(len(crimes), 'crime')} to the series"
    actions.button(label, file.as_shown(add), key=file.key("add"), type="primary")


def hand_over(context: Context) -> None:
    """On another page: make a series of the ticked crimes or of the whole selection, or add them to a saved one."""
    ticked, count = picked.crimes(), context.incidents.summary().incidents
    sources = {"ticked": f"The {len(ticked):,} ticked"} if ticked else {}
    sources |= {"all": f"All {count:,} that match"} if count <= MOST_CRIMES else {}
    saved = [item.name for item in context.workspace.items(KIND) if access.current().can_edit]

    def add() -> Done:
        crimes = (
            picked.crimes()
            if st.session_state.get("series:source") == "ticked"
            else crimes_in(context.incidents)
        )
        name, before = st.session_state["series:target"], picked.crimes()
        if name == NEW:
            picked.change(lambda _: crimes)
            st.session_state[_HANDED] = True
            done = Done(
                f"A new series of {counted(len(crimes), 'crime')}.", lambda: picked.change(lambda _: before)
            )
        else:
            done = Done(
                f"Added {counted(extend_series(context.workspace, name, crimes), 'crime')} to “{name}”."
            )
            picked.setting(crimes, ())
        controls.put(_SERIES, [name])
        controls.put_in_tab("profile.part", None)
        pages.go_to("profile")
        return done

    with st.popover(
        f"To a series ({len(ticked):,} ticked)" if ticked else "To a series", icon=":material/person_search:"
    ):
        if not sources:
            st.caption(
                f"Tick the rows that may be one offender's work, or narrow the filter to {MOST_CRIMES} or fewer."
            )
            return
        with st.form(f"to a series:{len(sources)}", border=False):
            st.radio("Which incidents", list(sources), format_func=sources.__getitem__, key="series:source")
            names = controls.distinct({NEW: "A new series"} | {name: name for name in saved})
            st.selectbox("Which series", list(names), format_func=names.__getitem__, key="series:target")
            actions.button("Add and profile", add, key="to a series", submit=True, type="primary")
        if ticked:
            _start_over(ticked)


def series_name(context: Context) -> str:
    """The chosen series, or NEW. A viewer has only the one that their link was made for."""
    items, granted = context.workspace.items(KIND), access.current()
    names = {item.name: item.name for item in items}
    if granted.link and granted.is_viewer:
        # A link that names none gets the series that the page opened on when the link was made.
        earlier = [item.name for item in items if pd.Timestamp(item.saved) <= granted.link.created]
        linked = (controls.get(_SERIES) or earlier)[:1]
        if not linked or linked[0] not in names:
            raise InputError("This link has no saved series to show. Ask whoever sent it for a new one.")
        return controls.choice("Series", linked, key=_SERIES)
    return controls.choice("Series", names | {NEW: "New series (not saved)"}, key=_SERIES)


def draft(context: Context) -> Crimes:
    """The unsaved series, with the means to pick and save it."""
    with st.expander("Choose the crimes", expanded=not st.session_state.get(_HANDED)), show.problems():
        pick_crimes(context)
    crimes = picked.crimes()
    if crimes:
        _save(context, crimes)
    return crimes


def with_switches(context: Context, series: SeriesChoice) -> SeriesChoice:
    crimes = series.load(context)
    labels = {key: crime_label(at + 1, crimes[at]) for at, key in enumerate(crime_keys(crimes))}
    off = controls.several(
        "Switch off", labels, key=_OFF, placeholder="No crime",
        help="See how much the profile depends on a crime whose link to the series is doubtful.",
    )  # fmt: skip
    return SeriesChoice(series.name, series.crimes, off)


def _start_over(crimes: Crimes) -> None:
    def clear() -> Done:
        st.session_state[_HANDED] = False
        picked.change(lambda _: ())
        return Done(
            f"Dropped the {counted(len(crimes), 'picked crime')}.", lambda: picked.setting(crimes, crimes)
        )

    actions.button("Start over", clear, key="start over", type="tertiary")


def _save(context: Context, crimes: Crimes) -> None:
    def save() -> str:
        name, replace = st.session_state["series:name"], st.session_state["series:replace"]
        saved = save_series(context.workspace, name, crimes, replace=replace)
        picked.setting(crimes, ())
        st.session_state[_HANDED] = False
        controls.put(_SERIES, [saved.name])
        return f"Saved the {saved}."

    can_edit = access.current().can_edit
    with st.container(horizontal=True, vertical_alignment="center"):
        why = " Save it to name or share it." if can_edit else " The sample city cannot be changed."
        st.caption(f"{counted(len(crimes), 'crime')}, not saved.{why}", width="content")
        _start_over(crimes)
        if not can_edit:
            return
        with st.popover("Save series", icon=":material/save:"), st.form("save series", border=False):
            st.text_input("Name", max_chars=LONGEST_NAME, key="series:name")
            st.checkbox("Replace a series of the same name, which goes to the trash", key="series:replace")
            actions.button("Save", save, key="save series", submit=True, type="primary")
