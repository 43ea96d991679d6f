"""This visitor's briefing: the workspace's if they can edit it, and otherwise one that lasts as long as the tab."""

from dataclasses import replace
from typing import Any

import streamlit as st

from analytics.analyses.briefing import Briefing, Entry, load_briefing, save_briefing
from analytics.analyses.context import Context
from analytics.analyses.findings import Analysis
from analytics.store.workspace import Workspace
from analytics.ui import access
from analytics.ui.text import plain


def current() -> Briefing:
    granted = access.current()
    if "briefing" in st.session_state:
        own: Briefing = st.session_state["briefing"]
        return own
    # A viewer starts with nothing, and can add only what their link shows.
    return Briefing() if granted.is_viewer else load_briefing(granted.workspace)


def keep(briefing: Briefing) -> None:
    if (granted := access.current()).can_edit:
        save_briefing(granted.workspace, briefing)
    else:
        st.session_state["briefing"] = briefing


def add_button(analysis: Analysis[Any], context: Context, options: object) -> None:
    entry = Entry.of(analysis, context.filter, options)
    added = any(replace(other, note="") == entry for other in current().entries)
    st.button(
        "In the briefing" if added else "Add to briefing",
        key=f"brief:{analysis.key}",
        icon=":material/check:" if added else ":material/playlist_add:",
        type="tertiary",
        disabled=added,
        on_click=lambda: keep(replace(current(), entries=(*current().entries, entry))),
    )


def editor(workspace: Workspace) -> None:
    """The title, the notes, and the order of the findings. A change is kept at once."""
    shown = current()
    title = st.text_input("Title", shown.title, max_chars=200)
    note = st.text_area("Your opening note", shown.note)
    entries, order = list(shown.entries), list(range(len(shown.entries)))
    for at, entry in enumerate(shown.entries):
        # The key follows the entry, so that its note moves with it.
        key = f"entry:{entry}"
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{plain(entry.title)}**  \n:small[{plain(entry.source(workspace)) or ' '}]")
                st.space("stretch")
                if st.button("Move up", key=f"up:{key}", icon=":material/arrow_upward:", disabled=at == 0):
                    order[at - 1 : at + 1] = at, at - 1
                if st.button("Remove", key=f"remove:{key}", icon=":material/close:"):
                    order.remove(at)
            typed = st.text_input(
                "Your note",
                entry.note,
                key=f"note:{key}",
                placeholder="Your note",
                label_visibility="collapsed",
            )
            entries[at] = replace(entry, note=typed)
    edited = Briefing(title, note, tuple(entries[at] for at in order))
    if edited != shown:
        keep(edited)
        st.rerun()
