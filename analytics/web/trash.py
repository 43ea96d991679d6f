"""Deleting what is stored, bringing it back, and mending what is damaged."""

from functools import partial

import streamlit as st

from analytics.core import words
from analytics.store import trash
from analytics.store.datasets import RULING_LAYERS, refresh
from analytics.store.datasets.mending import mend
from analytics.store.items import Item
from analytics.store.workspace import Workspace
from analytics.web import access, actions
from analytics.web.actions import Done
from analytics.web.text import escape


def delete_button(item: Item, label: str = "Delete", remark: str = "", key: str = "") -> None:
    granted = access.current()
    if granted.can_edit:
        question = f"Delete the {item}? {remark} You can bring it back from the Trash, on the Data page."
        action = partial(_discard, granted.workspace, item)
        key = f"delete:{key}:{_id(item)}"
        actions.confirmed(label, question, "Move to the trash", action, key=key, icon=":material/delete:")


def contents(workspace: Workspace) -> None:
    items = trash.contents(workspace)
    st.write(
        "What was deleted or replaced stays here, and in backups, until you delete it for good."
        if items
        else "The trash is empty. What you delete or replace goes here, so that you can bring it back."
    )
    for item in items:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            when = trash.deleted_at(item).astimezone()
            st.markdown(escape(f"The {item}, deleted {words.day(when)} at {when:%H:%M}"), width="stretch")
            actions.button("Bring back", partial(_bring_back, workspace, item), key=f"back:{_id(item)}")
            actions.confirmed(
                "Delete for good",
                f"Delete the {item} for good? This cannot be undone.",
                "Yes, delete it for good",
                partial(_purge, workspace, item),
                key=f"purge:{_id(item)}",
            )


def damage(workspace: Workspace) -> None:
    for item in workspace.items():
        if item.in_trash or not item.damaged_tables():
            continue
        mendable = item.kind == "dataset"
        remedy = (
            "Mend keeps what is left, and says what is lost."
            if mendable
            else "Or delete it and add it again."
        )
        said = (
            f"The {item} is damaged on the disk. If there is a backup, whoever runs Beatlens can bring it back "
            f"whole, with “beatlens restore FILE --mend”. {remedy}"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.error(escape(said), icon=":material/broken_image:")
            if mendable:
                actions.button(
                    "Mend", partial(mend, workspace, item.name), key=f"mend:{_id(item)}", type="primary"
                )
            delete_button(item, key="damaged")


def _id(item: Item) -> str:
    return f"{item.kind}:{item.name}:{item.saved}"


def _discard(workspace: Workspace, item: Item) -> Done:
    with workspace.writing():
        discarded = trash.discard(workspace, item)
        if item.kind in RULING_LAYERS:
            refresh(workspace)
    return Done(f"Moved the {item} to the trash.", partial(_bring_back, workspace, discarded))


def _bring_back(workspace: Workspace, item: Item) -> str:
    with workspace.writing():
        back = trash.bring_back(workspace, item)
        if back.kind in (*RULING_LAYERS, "dataset"):
            refresh(workspace)
    return f"Brought back the {back}."


def _purge(workspace: Workspace, item: Item) -> str:
    workspace.delete(item.kind, item.name)
    return f"Deleted the {item} for good."
