"""Taking a file from the user, and finding the workspace that it goes into."""

import hmac
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from analytics.errors import InputError
from analytics.reading import ReadOptions, Table, Upload, read_table
from analytics.store.workspace import LONGEST_NAME, Workspace
from analytics.store.workspaces import create_workspace, new_workspace
from analytics.ui import access, server
from analytics.ui.sharing import become_owner
from analytics.ui.text import plain

_GUESS = "(found automatically)"


def files(label: str, *, key: str, several: bool = False, **style: Any) -> list[Upload]:
    """The files in an upload box. Someone who may not upload sees no box."""
    if not access.current().can_upload:
        return []
    widget = f"upload:{key}:{st.session_state.get('uploads done', 0)}"
    if several:
        chosen = st.file_uploader(label, accept_multiple_files=True, key=widget, **style)
    else:
        chosen = [one] if (one := st.file_uploader(label, key=widget, **style)) else []
    return [Upload(file.name, file.getvalue()) for file in chosen]


@contextmanager
def destination(name: str) -> Iterator[Workspace]:
    """The workspace to store an upload in. On success the upload boxes are emptied; follow with `st.rerun()`.

    From the sample city this is a new workspace, called `name`, which this browser then owns and is in.
    """
    granted = access.current()
    if granted.can_edit:
        yield granted.workspace
    elif granted.can_upload:
        with new_workspace(server.catalogue(), name, "Owner") as workspace:
            yield workspace
        become_owner(workspace)
    else:
        raise InputError("You cannot add data here. Create a workspace on the Data page first.")
    # Streamlit would keep the bytes for as long as the tab stays open.
    if run := get_script_run_ctx():
        run.uploaded_file_mgr.remove_session_files(run.session_id)
    st.session_state["uploads done"] = st.session_state.get("uploads done", 0) + 1


def admission() -> None:
    """On a hosted server, the only way to a new workspace: the operator's key, or an allowed sign-in."""
    settings = server.settings()
    email = str(st.user.get("email") or "")
    # A provider that says nothing of verification is one that issues the addresses itself.
    allowed = settings.allows(email) and st.user.get("email_verified", True) in (True, "true")
    if settings.oidc_metadata_url and not email:
        st.button("Sign in", on_click=st.login, type="primary")
    elif email:
        st.write(
            plain(f"Signed in as {email}." + ("" if allowed else " This account may not create workspaces."))
        )
        st.button("Sign out", on_click=st.logout)
    if not (allowed or settings.operator_key):
        return
    with st.form("new workspace"):
        name = st.text_input("Name of your new workspace", max_chars=LONGEST_NAME)
        key = (
            ""
            if allowed
            else st.text_input("Operator's key", type="password", help="Ask whoever runs the server.")
        )
        if not st.form_submit_button("Create workspace", type="primary"):
            return
    if not (allowed or hmac.compare_digest(key.encode(), settings.operator_key.encode())):
        time.sleep(1)
        raise InputError("That is not the operator's key. Ask whoever runs this server for it.")
    workspace = create_workspace(server.catalogue(), name, email or "Owner")
    workspace.log("Created")
    become_owner(workspace)
    st.rerun()


def questions(file: Upload, roles: Mapping[str, str], key: str) -> tuple[Table, ReadOptions, dict[str, str]]:
    """A small file, the user's answers to what it may leave open, and the columns that they chose for `roles`."""

    def ask(label: str, options: Mapping[str, str]) -> str | None:
        return st.selectbox(
            label, list(options), None, options.__getitem__, key=f"{key}:{label}", placeholder=_GUESS
        )

    key = f"reading:{key}:{file.name}"
    popover = st.popover("Columns and coordinates", icon=":material/tune:")
    with popover:
        crs = st.text_input(
            "Coordinate system, if not longitude and latitude", placeholder="EPSG:2263", key=f"{key}:crs"
        )
        decimal = ask("Decimal mark", {"point": "Point", "comma": "Comma"})
        orders = {"mdy": "Month first", "dmy": "Day first", "ymd": "Year first"}
        order = ask("Dates", orders) if "start" in roles else None
        encoding = st.text_input("Text encoding", placeholder=_GUESS, key=f"{key}:encoding").strip() or None
    table = read_table(file, encoding)
    with popover:
        headers = {"": "(none)"} | {header: header for header in table.headers}
        chosen = {
            role: header for role, label in roles.items() if (header := ask(label, headers)) is not None
        }
    return (
        table,
        ReadOptions(crs=crs.strip() or None, date_order=order, decimal=decimal, encoding=encoding),
        chosen,
    )
