"""Filters that are saved by name. One holds no dataset, and so serves any that has its columns."""

import difflib

from pydantic import TypeAdapter

from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.store import trash
from analytics.store.items import Item
from analytics.store.workspace import Workspace, valid_name

KIND = "filter"
JSON = TypeAdapter(Filter)


def find_filter(workspace: Workspace, name: str) -> Item | None:
    """In any letter case."""
    wanted = valid_name(name).casefold()
    return next((item for item in workspace.items(KIND) if item.name.casefold() == wanted), None)


def save_filter(workspace: Workspace, name: str, filter: Filter, *, replace: bool = False) -> Item:
    with workspace.writing():
        if (old := find_filter(workspace, name)) and not replace:
            raise InputError(f"There is already a {old}. Choose another name, or replace it.")
        conditions = JSON.dump_python(filter.without("dataset"), mode="json", exclude_defaults=True)
        item = trash.replace(workspace, KIND, old.name if old else name, {}, conditions)
    workspace.log("Saved", f"Filter: {item.name}")
    return item


def load_filter(workspace: Workspace, name: str) -> Filter:
    if item := find_filter(workspace, name):
        return JSON.validate_python(item.meta)
    nearest = difflib.get_close_matches(name, [each.name for each in workspace.items(KIND)], n=5, cutoff=0)
    remedy = f"The nearest are: {'; '.join(nearest)}." if nearest else "Save one on the Incidents page."
    raise InputError(f"There is no saved filter “{name}”. {remedy}")
