"""This visitor's briefing: the workspace's if they can edit it, and otherwise one on their desk."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from analytics.analyses.briefing import Briefing, Entry, change_briefing, load_briefing
from analytics.analyses.context import Context
from analytics.analyses.findings import Analysis
from analytics.ui import actions, desk
from analytics.ui.actions import Done
from analytics.ui.desk import Desk
from analytics.ui.text import plain


def current(mine: Desk) -> Briefing:
    own: Briefing | None = mine.held("briefing")
    # A viewer starts with nothing, and can add only what their link shows.
    return own or (Briefing() if mine.granted.is_viewer else load_briefing(mine.granted.workspace))


def add_button(analysis: Analysis[Any], context: Context, options: object) -> None:
    entry = Entry.of(analysis, context.filter, options)
    added = entry.id in current(desk.mine()).ids
    actions.button(
        "In the briefing" if added else "Add to briefing",
        partial(_change, lambda briefing: briefing.adding(entry)),
        key=f"brief:{analysis.key}",
        icon=":material/check:" if added else ":material/playlist_add:",
        type="tertiary",
        disabled=added,
    )


def editor(shown: Briefing, context: Context) -> None:
    """The title, the notes, and the order of the findings. Each change is kept at once, and by itself."""

    def keep(name: str, text: Any) -> None:
        _change(lambda briefing: replace(briefing, **{name: text}))

    actions.text(st.text_input, "Title", shown.title, partial(keep, "title"), key="title", max_chars=200)
    actions.text(st.text_area, "Your opening note", shown.note, partial(keep, "note"), key="opening note")
    for at, entry in enumerate(shown.entries):
        with st.container(border=True, key=f"entry-{entry.id}"):
            with st.container(horizontal=True, vertical_alignment="center"):
                source = entry.source(context.workspace, context.detail)
                st.markdown(f"**{plain(entry.title)}**  \n:small[{plain(source) or ' '}]")
                st.space("stretch")
                move = partial(_move, entry, at - 1)
                actions.button(
                    "Move up", move, key=f"up:{entry.id}", icon=":material/arrow_upward:", disabled=not at
                )
                actions.button(
                    "Remove", partial(_remove, entry), key=f"remove:{entry.id}", icon=":material/close:"
                )
            style = {"placeholder": "Your note", "label_visibility": "collapsed"}
            actions.text(
                st.text_input, "Your note", entry.note, partial(_note, entry), key=f"note:{entry.id}", **style
            )


def _change(change: Callable[[Briefing], Briefing]) -> None:
    mine = desk.mine()
    if mine.granted.can_edit:
        change_briefing(mine.granted.workspace, change)
    else:
        mine.hold("briefing", change(current(mine)))


def _note(entry: Entry, note: str) -> None:
    # A note on a finding that someone has just removed brings it back.
    _change(lambda briefing: briefing.adding(entry).noting(entry, note))


def _move(entry: Entry, at: int) -> None:
    _change(lambda briefing: briefing.moving(entry, at))


def _remove(entry: Entry) -> Done | None:
    before = current(desk.mine())
    if entry.id not in before.ids:
        return None
    entry = before.entries[at := before.ids.index(entry.id)]
    _change(lambda briefing: briefing.without(entry))
    undo = partial(_change, lambda briefing: briefing.adding(entry).moving(entry, at))
    return Done(f"Removed “{entry.title}” from the briefing.", undo)
