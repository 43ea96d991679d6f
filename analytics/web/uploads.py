"""Taking a file from the user, and finding the workspace that it goes into."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from analytics.core import words
from analytics.errors import InputError
from analytics.reading import ReadOptions, Table, Upload, read_table
from analytics.reading.options import DATE_ORDERS
from analytics.store.workspace import Workspace
from analytics.store.workspaces import new_workspace
from analytics.web import access, actions, desk, pending, server
from analytics.web.pending import Pending
from analytics.web.text import escape

_GUESS = "(found automatically)"


def box(label: str, *, key: str, several: bool = False, **style: Any) -> Pending | None:
    """An upload box, and what is waiting in it. Someone who may not upload sees no box."""

    def hold(*files: Upload) -> None:
        earlier = held.uploads if several and (held := pending.in_box(key)) else []
        pending.put(key, Pending(key, [*earlier, *files]))

    if not at_once(label, hold, key=key, accept_multiple_files=several, **style):
        return None
    if waiting := pending.in_box(key):
        with st.container(horizontal=True, vertical_alignment="center"):
            names = words.listed([upload.name for upload in waiting.uploads], 8)
            st.markdown(f":material/draft: **{escape(names)}**", width="content")
            actions.button(
                "Discard",
                waiting.discard,
                key=waiting.key("discard"),
                icon=":material/close:",
                type="tertiary",
            )
    return waiting


def at_once(label: str, use: Callable[..., object], *, key: str, **style: Any) -> bool:
    """An upload box that hands its files to an action. Returns whether the user may upload, and so sees it."""
    if not access.current().can_upload:
        return False

    def take(chosen: object) -> object:
        """Streamlit's own box forgets its file with the page, so it is emptied at once."""
        files = [
            file
            for file in (chosen if isinstance(chosen, list) else [chosen])
            if isinstance(file, UploadedFile)
        ]
        if not files:
            return None
        taken = [Upload(file.name, file.getvalue()) for file in files]
        st.session_state[f"taken:{key}"] = st.session_state.get(f"taken:{key}", 0) + 1
        if run := get_script_run_ctx():
            for file in files:
                run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)  # type: ignore[attr-defined]
        return use(*taken)

    widget = f"upload:{key}:{st.session_state.get(f'taken:{key}', 0)}"
    st.file_uploader(label, **actions.on_change(widget, take), **style)
    return True


@contextmanager
def destination(name: str, *stored: Pending) -> Iterator[Workspace]:
    """The workspace in which an action stores these uploads. On success they leave their boxes.

    From the sample city this is a new workspace, called `name`, which this browser then owns and is in.
    """
    granted, link_id = access.current(), None
    if granted.can_edit:
        yield granted.workspace
    elif granted.can_upload:
        with new_workspace(server.catalogue(), name, "Owner") as workspace:
            link_id = access.claim(workspace)  # first, so that a killed import leaves no workspace unowned
            yield workspace
    else:
        raise InputError("You cannot add data here. Create a workspace on the Data page first.")
    for each in stored:
        each.discard()
    if link_id:
        desk.mine().hand_over(pending.PREFIX, link_id)
        access.move_to(link_id)


def questions(file: Pending, roles: Mapping[str, str]) -> tuple[Table, ReadOptions, dict[str, str]]:
    """A small file, the user's answers to what it may leave open, and the columns that they chose for `roles`."""

    def ask(label: str, options: Mapping[str, str]) -> str | None:
        if file.typed.get(label) not in options:
            file.typed.pop(label, None)
        chosen: str | None = st.selectbox(
            label, list(options), None, options.__getitem__, placeholder=_GUESS, **file.field(label)
        )
        return chosen

    def typed(label: str, placeholder: str) -> str | None:
        return str(st.text_input(label, placeholder=placeholder, **file.field(label, ""))).strip() or None

    popover = st.popover("Columns and coordinates", icon=":material/tune:")
    with popover:
        crs = typed("Coordinate system, if not longitude and latitude", "EPSG:2263")
        decimal = ask("Decimal mark", {"point": "Point", "comma": "Comma"})
        order = ask("Dates", DATE_ORDERS) if "start" in roles else None
        encoding = typed("Text encoding", _GUESS)
    table = file.once("table", encoding, lambda: read_table(file.upload, encoding))
    with popover:
        sheet = ask("Sheet", {name: name for name in table.sheets}) if len(table.sheets) > 1 else None
        if sheets := (sheet,) if sheet else ():
            table = file.once("sheet", (encoding, sheet), lambda: read_table(file.upload, encoding, sheets))
        headers = {"": "(none)"} | {header: header for header in table.headers}
        chosen = {
            role: header for role, label in roles.items() if (header := ask(label, headers)) is not None
        }
    return (
        table,
        ReadOptions(crs=crs, date_order=order, decimal=decimal, encoding=encoding, sheets=sheets),
        chosen,
    )
