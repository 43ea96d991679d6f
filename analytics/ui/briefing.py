"""This visitor's briefing: the workspace's if they can edit it, and otherwise one that lasts as long as the tab."""

from dataclasses import replace
from typing import Any

import streamlit as st

from analytics.analyses.briefing import Briefing, Entry, load_briefing, save_briefing
from analytics.analyses.context import Context
from analytics.analyses.findings import Analysis
from analytics.ui import access


def current() -> Briefing:
    granted = access.current()
    stored = load_briefing(granted.workspace) if granted.can_edit else st.session_state.get("briefing")
    return stored or Briefing()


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
