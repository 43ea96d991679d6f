"""An owner's widgets for links: making, listing, revoking, and the log."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from urllib.parse import urlsplit

import pandas as pd
import streamlit as st

from analytics.analysis.register import FEATURES
from analytics.core import words
from analytics.errors import InputError
from analytics.render.exports import table_download
from analytics.store.links import Link, Role, View, create_link, links_of, owner_token, revoke
from analytics.store.workspace import LONGEST_NAME, Workspace
from analytics.web import access, actions, controls, downloads, server
from analytics.web.pages import DETAIL_ONLY, PAGES
from analytics.web.text import escape

LIFETIMES = {"1 day": 1, "7 days": 7, "30 days": 30, "90 days": 90, "1 year": 365}
LOG_ROWS = 1000
ROLES: dict[str, Role] = {"View": "viewer", "Edit": "editor"}
Pinned = Callable[[], controls.SettingValues]
_NEW_LINK, _OWNER_LINK = "new link's token", "owner link's token"


def button(workspace: Workspace, page: str, pinned: Pinned | None = None) -> None:
    with st.popover("Share", icon=":material/share:"):
        st.caption("The link opens this view, with its settings, and follows the data as exports arrive.")
        form(workspace, page, pinned)


def form(workspace: Workspace, page: str, pinned: Pinned | None = None) -> None:
    """With `pinned`, the link is for this page alone, and has those settings in place of the tab's."""

    def create() -> None:
        typed = st.session_state
        pages = [page] if pinned else [other for other in FEATURES if typed[f"link:{other}"]]
        role, days = ROLES[typed["link:role"]], LIFETIMES[typed["link:lifetime"]]
        token = _create(workspace, typed["link:name"], role, page, pages, typed["link:detail"], days, pinned)
        typed[_NEW_LINK], typed["link:name"] = (page, typed["link:name"], token), ""

    with st.form("new link", border=False):
        st.text_input("Who is it for?", max_chars=LONGEST_NAME, placeholder="Command staff", key="link:name")
        viewed = "Only this, with your notes." if pinned else "The ticked pages, with your settings."
        captions = [viewed, "Everything, and import or delete data."]
        st.radio("They can", list(ROLES), captions=captions, key="link:role")
        with st.container(horizontal=True):
            for other in () if pinned else FEATURES:
                st.checkbox(PAGES[other].title, other == page, key=f"link:{other}")
        st.checkbox(
            "Let viewers see detail",
            help="Single incidents, exact points, addresses, case numbers, small counts, alerts, series and profiles.",
            key="link:detail",
        )
        st.selectbox("Expires in", list(LIFETIMES), index=2, key="link:lifetime")
        actions.button("Create link", create, key="create link", submit=True, type="primary")
    made_on, name, token = st.session_state.get(_NEW_LINK, ("", "", ""))
    if made_on == page:
        st.code(link_address(token), language=None, wrap_lines=True)
        st.caption(
            escape(
                f"This is the link for {name}. Copy it now: once you close or reload this tab, it is gone."
            )
        )
        if not server.settings().hosted:
            st.caption("It works only on this computer. To reach others, host Beatlens (docs/hosting.md).")


def link_list(workspace: Workspace) -> None:
    links = [link for link in links_of(workspace) if link.role != "owner"]
    if not links:
        st.write("None yet. Nobody else can see this workspace.")
    for link in sorted(links, key=lambda each: not each.live):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{escape(link.name)}**  \n{escape(_described(link))}", width="stretch")
            if link.live:
                st.link_button("Preview", f"/{link.view.page}?{access.LINK_PARAMETER}={link.id}")
                question = f"Revoke the link for {link.name}? It will never work again."
                action = partial(revoke, workspace, link)
                actions.confirmed("Revoke", question, "Revoke it", action, key=f"revoke:{link.id}")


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

    def renew() -> None:
        st.session_state[_OWNER_LINK] = owner_token(workspace)
        workspace.log("Shared", "A new owner link")

    def sign_out() -> str:
        others = [link for link in links_of(workspace) if link.role == "owner" and link.live]
        for link in others:
            revoke(workspace, link)
        access.move_to(access.claim(workspace))
        return "This browser is now the only owner."

    actions.button("Make an owner link", renew, key="owner link", help="The last owner link stops working.")
    if token := st.session_state.get(_OWNER_LINK):
        st.code(link_address(token), language=None, wrap_lines=True)
    help = "Their browsers and the last owner link stop working."
    actions.button("Sign out all other owners", sign_out, key="sign out owners", help=help)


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
    workspace: Workspace,
    name: str,
    role: Role,
    page: str,
    pages: list[str],
    detail: bool,
    days: int,
    pinned: Pinned | None,
) -> str:
    if not name.strip():
        raise InputError("Say who the link is for, so that you can tell it apart later.")
    if not pages:
        raise InputError("Tick at least one page.")
    if (
        role == "viewer"
        and not detail
        and (exact := [PAGES[name].title for name in DETAIL_ONLY if name in pages])
    ):
        raise InputError(
            f"The {exact[0]} page shows exact places. Let viewers see detail, or untick that page."
        )
    settings = pinned() if pinned else controls.for_pages(pages, pinned=True)
    if dataset := workspace.item("dataset"):
        settings.setdefault("dataset", [dataset.name])  # or it would follow whichever is imported into next
    view = View(page if page in pages else pages[0], settings)
    expires = datetime.now(UTC) + timedelta(days)
    return create_link(workspace, name, role, pages=pages, detail=detail, view=view, expires=expires)
