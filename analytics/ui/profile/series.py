"""Choosing, saving and removing a series. One that is not saved lasts as long as the tab."""

import pandas as pd
import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.profile.search import crime_label
from analytics.analyses.profile.stored import SeriesChoice
from analytics.errors import InputError
from analytics.store.series import KIND, Crimes, crime_keys, crimes_of, save_series
from analytics.store.workspace import LONGEST_NAME
from analytics.ui import access, controls, show
from analytics.ui.profile.picking import pick_crimes
from analytics.ui.text import plain
from analytics.words import counted

# No saved name starts with a space.
NEW = " new"
_SERIES, _OFF = "profile.series", "profile.off"
_DRAFT, _HANDED, _EDITION = "profile draft", "profile handed over", "profile edition"


def start_series(crimes: pd.DataFrame) -> None:
    """Make these incidents the unsaved series, which the page then opens on."""
    _start(crimes_of(crimes))
    st.session_state[_HANDED] = True
    controls.put("profile.part", None)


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
    edition = st.session_state.get(_EDITION, 0)
    with st.expander("Choose the crimes", expanded=not st.session_state.get(_HANDED)), show.problems():
        if picked := pick_crimes(context, f"profile pick {edition}"):
            st.session_state[_DRAFT] = picked
    crimes: Crimes = st.session_state.get(_DRAFT, ())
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


def manage(context: Context, series: SeriesChoice) -> None:
    """Removing a saved series."""
    if not (series.name and access.current().can_edit):
        return
    with st.popover("Delete this series", icon=":material/delete:"):
        st.write(plain(f"Delete “{series.name}” for good? Its incidents stay in the dataset."))
        if st.button("Delete", type="primary"):
            context.workspace.delete(KIND, series.name)
            controls.put(_SERIES, None)
            st.rerun()


def _start(crimes: Crimes) -> None:
    st.session_state.update({_DRAFT: crimes, _HANDED: False, _EDITION: st.session_state.get(_EDITION, 0) + 1})
    controls.put(_SERIES, [NEW])
    controls.put(_OFF, None)


def _save(context: Context, crimes: Crimes) -> None:
    can_edit = access.current().can_edit
    with st.container(horizontal=True, vertical_alignment="center"):
        why = " Save it to keep or share it." if can_edit else " The sample city cannot be changed."
        st.caption(f"{counted(len(crimes), 'crime')}, not saved.{why}", width="content")
        st.button("Start over", type="tertiary", on_click=_start, args=((),))
        if not can_edit:
            return
        with st.popover("Save series", icon=":material/save:"), st.form("save series", border=False):
            name = st.text_input("Name", max_chars=LONGEST_NAME)
            replace = st.checkbox("Replace a series of the same name")
            if st.form_submit_button("Save", type="primary"):
                with show.problems():
                    saved, off = (
                        save_series(context.workspace, name, crimes, replace=replace),
                        controls.get(_OFF),
                    )
                    _start(())
                    controls.put(_SERIES, [saved.name])
                    controls.put(_OFF, off or None)
                    st.rerun()
