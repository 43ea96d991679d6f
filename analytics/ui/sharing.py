"""The form that makes a link."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import streamlit as st

from analytics.errors import InputError
from analytics.store.links import Role, View, create_link
from analytics.store.workspace import LONGEST_NAME, Workspace
from analytics.ui import controls, server
from analytics.ui.pages import ANALYSES, DETAIL_ONLY, PAGES
from analytics.ui.text import plain

LIFETIMES = {"1 day": 1, "7 days": 7, "30 days": 30, "90 days": 90, "1 year": 365}
ROLES: dict[str, Role] = {"View": "viewer", "Edit": "editor"}


def button(workspace: Workspace, page: str) -> None:
    with st.popover("Share", icon=":material/share:"):
        st.caption("The link opens this view, with its settings, and follows the data as exports arrive.")
        form(workspace, page)


def form(workspace: Workspace, page: str) -> None:
    with st.form("new link", border=False):
        name = st.text_input("Who is it for?", max_chars=LONGEST_NAME, placeholder="Command staff")
        role = st.radio(
            "They can",
            list(ROLES),
            captions=["The ticked pages, with your settings.", "Everything, and import or delete data."],
        )
        with st.container(horizontal=True):
            pages = [other for other in ANALYSES if st.checkbox(PAGES[other].title, other == page)]
        detail = st.checkbox(
            "Let viewers see detail",
            help="Single incidents, exact points, addresses, case numbers, small counts and offender profiles.",
        )
        lifetime = st.selectbox("Expires in", list(LIFETIMES), index=2)
        if not st.form_submit_button("Create link", type="primary"):
            return
    try:
        token = _create(workspace, name, ROLES[role], page, pages, detail, LIFETIMES[lifetime])
    except InputError as error:
        st.warning(plain(error))
        return
    st.code(link_address(token), language=None, wrap_lines=True)
    st.caption("Copy it now: it cannot be shown again.")
    if not server.settings().hosted:
        st.caption("It works only on this computer. To reach others, host Beatlens (docs/hosting.md).")


def link_address(token: str) -> str:
    seen = urlsplit(st.context.url or server.settings().url)
    return f"{server.settings().public_url.rstrip('/') or f'{seen.scheme}://{seen.netloc}'}/s/{token}"


def _create(
    workspace: Workspace, name: str, role: Role, page: str, pages: list[str], detail: bool, days: int
) -> str:
    if not name.strip():
        raise InputError("Say who the link is for, so that you can tell it apart later.")
    if not pages:
        raise InputError("Tick at least one page.")
    if role == "viewer" and not detail and set(pages) & set(DETAIL_ONLY):
        raise InputError(
            "An offender profile shows exact places. Let viewers see detail, or untick that page."
        )
    view = View(page if page in pages else pages[0], controls.for_pages(pages, pinned=True))
    expires = datetime.now(UTC) + timedelta(days)
    return create_link(workspace, name, role, pages=pages, detail=detail, view=view, expires=expires)
