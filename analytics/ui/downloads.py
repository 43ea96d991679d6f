"""Download buttons whose addresses work only in this browser, and only while its access lasts.

Streamlit's own download addresses need no access at all, so the gate closes them.
"""

import secrets
from dataclasses import dataclass
from weakref import WeakValueDictionary

import streamlit as st

from analytics.ui import access
from analytics.ui.text import plain
from analytics.views.exports import Download


@dataclass(frozen=True)
class Ticket:
    id: str
    browser: str
    link_id: str
    download: Download


# A tab's state holds its tickets, so they and the results behind them go when it closes.
TICKETS: WeakValueDictionary[str, Ticket] = WeakValueDictionary()


def button(download: Download, key: str = "", *, primary: bool = False) -> None:
    """`key` tells apart two downloads with the same file name."""
    granted = access.current()
    if not (granted.detail or download.public):
        return
    mine: dict[tuple[str, str], Ticket] = st.session_state.setdefault("tickets", {})
    slot = (key, download.filename)
    id = mine[slot].id if slot in mine else secrets.token_urlsafe(16)
    mine[slot] = TICKETS[id] = Ticket(id, access.browser(), granted.id, download)
    st.link_button(
        plain(download.label),
        f"/download/{id}",
        icon=":material/download:",
        type="primary" if primary else "secondary",
    )
