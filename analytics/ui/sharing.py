"""An owner's widgets for links: making, listing, revoking, and the log."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pandas as pd
import streamlit as st

from analytics import words
from analytics.errors import InputError
from analytics.store.links import Link, Role, View, create_link, links_of, owner_token, redeem, revoke
from analytics.store.workspace import LONGEST_NAME, Workspace
from analytics.ui import access, controls, downloads, server
from analytics.ui.pages import ANALYSES, DETAIL_ONLY, PAGES
from analytics.ui.text import plain
from analytics.views.exports import table_download

LIFETIMES = {"1 day": 1, "7 days": 7, "30 days": 30, "90 days": 90, "1 year": 365}
LOG_ROWS = 1000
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


def link_list(workspace: Workspace) -> None:
    links = [link for link in links_of(workspace) if link.role != "owner"]
    if not links:
        st.write("None yet. Nobody else can see this workspace.")
    for link in sorted(links, key=lambda each: not each.live):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(link.name)}**  \n{plain(_described(link))}", width="stretch")
            if link.live:
                st.link_button("Preview", f"/{link.view.page}?{access.LINK_PARAMETER}={link.id}")
                if st.button("Revoke", key=f"revoke:{link.id}"):
                    revoke(workspace, link)
                    st.rerun()


def log(workspace: Workspace) -> None:
    events = workspace.events().set_axis(["Time (UTC)", "Who", "What", "Detail"], axis=1)
    events["Time (UTC)"] = pd.to_datetime(events["Time (UTC)"]).dt.strftime("%Y-%m-%d %H:%M:%S")
    st.caption(
        "Imports, shares, visits and exports, the latest first. A visitor is known by the name of their link."
    )
    st.dataframe(events.head(LOG_ROWS), hide_index=True)
    downloads.button(table_download("The whole log", "log", events))


def owner_access(workspace: Workspace) -> None:
    st.write(
        "This browser owns the workspace. Clearing its cookies loses that, so keep an owner link somewhere safe."
    )
    if st.button("Make an owner link", help="The last owner link stops working."):
        workspace.log("Shared", "A new owner link")
        st.code(link_address(owner_token(workspace)), language=None, wrap_lines=True)
    if st.button("Sign out all other owners", help="Their browsers and the last owner link stop working."):
        for link in links_of(workspace):
            if link.role == "owner" and link.live:
                revoke(workspace, link)
        become_owner(workspace)
        st.rerun()


def become_owner(workspace: Workspace) -> None:
    """Make this browser an owner, and move this tab there."""
    link = access.browser() and redeem(server.catalogue(), owner_token(workspace), access.browser())
    if not link:
        raise InputError(
            "This browser blocks cookies. Allow them, then run `beatlens workspaces` for a link."
        )
    access.switch_to(link.id)


def _described(link: Link) -> str:
    reach = "Edits everything"
    if link.role == "viewer":
        titles = words.listed([PAGES[page].title for page in link.pages], most=len(PAGES))
        reach = f"Views {titles}, {'with' if link.detail else 'without'} detail"
    if link.revoked:
        return f"{reach}. Revoked."
    return (
        f"{reach}. {'Expires' if link.live else 'Expired'} {words.day(link.expires)}."
        if link.expires
        else reach
    )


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
    settings = controls.for_pages(pages, pinned=True)
    if dataset := workspace.item("dataset"):
        settings.setdefault("dataset", [dataset.name])  # or it would follow whichever is imported into next
    view = View(page if page in pages else pages[0], settings)
    expires = datetime.now(UTC) + timedelta(days)
    return create_link(workspace, name, role, pages=pages, detail=detail, view=view, expires=expires)
