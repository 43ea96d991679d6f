"""Download buttons whose addresses work only in this browser, and only while its access lasts.

Streamlit's own download addresses need no access at all, so the gate closes them.
"""

import secrets
import threading
from dataclasses import dataclass
from weakref import WeakValueDictionary

import streamlit as st

from analytics.errors import InputError
from analytics.render.exports import Download
from analytics.store.workspace import Workspace
from analytics.web import access, actions
from analytics.web.text import escape

CLICK_WAIT_S = 3


@dataclass(frozen=True)
class Ticket:
    id: str
    browser: str
    link_id: str
    download: Download
    stored: set[tuple[str, str]]  # what the workspace had when the button was drawn
    clicked: threading.Event | None

    def build(self, workspace: Workspace) -> bytes:
        if self.clicked:
            # The click reaches the page after what was typed before it, but this request may overtake both.
            self.clicked.wait(CLICK_WAIT_S)
            self.clicked.clear()
        with actions.turn(self.browser, self.link_id):
            gone = self.stored - workspace.names()
        if gone:
            raise InputError("Data has been deleted since this download was offered. Reload its page.")
        return self.download.build()


# A tab's state holds its tickets, so they and the results behind them go when it closes.
TICKETS: WeakValueDictionary[str, Ticket] = WeakValueDictionary()


def button(download: Download, key: str = "", *, after_edits: bool = False) -> None:
    """`key` tells apart two downloads with the same file name. One `after_edits` waits for what was just typed."""
    granted = access.current()
    mine: dict[tuple[str, str], Ticket] = st.session_state.setdefault("tickets", {})
    slot = (key, download.filename)
    id, clicked = secrets.token_urlsafe(16), threading.Event() if after_edits else None
    if slot in mine and bool(mine[slot].clicked) == after_edits:
        id, clicked = mine[slot].id, mine[slot].clicked
    mine[slot] = TICKETS[id] = Ticket(
        id, access.browser(), granted.id, download, granted.workspace.names(), clicked
    )
    st.link_button(
        escape(download.label),
        f"/download/{id}",
        on_click=actions.after_edits(clicked.set) if clicked else "ignore",
        icon=":material/download:",
        type="primary" if download.primary else "secondary",
    )
