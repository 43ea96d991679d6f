"""One stored thing. Its files are checked, for damage and against their reader, whenever they are asked for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from analytics.errors import InputError, StorageError, Withheld
from analytics.store.files import is_whole

LAYERS = {
    "boundary": "boundary",
    "areas": "layer of areas",
    "streets": "street layer",
    "addresses": "layer of address points",
    "factors": "risk factor layer",
}
NOUNS = LAYERS | {
    "dataset": "dataset",
    "series": "series",
    "filter": "saved filter",
    "trips": "set of solved cases",
    "zones": "set of zones",
    "nibrs": "NIBRS file",
    "travel": "travel project",
    "operation": "operation",
    "briefing": "briefing",
    "issued": "issued briefing",
}
TRASH = "trash"


class Damaged(StorageError):
    def __init__(self, item: "Item") -> None:
        super().__init__(
            f"The {item} is damaged: one of its files is missing, unreadable or changed. "
            "Someone who can edit the workspace can mend or delete it, at the top of any page."
        )


@dataclass(frozen=True)
class Item:
    """One saved version of something. Equal items have equal contents and readers, so an item is a cache key.

    A `sealed` item is a default viewer's, and has no settings and opens no file.
    """

    workspace: str
    kind: str
    name: str
    digest: str
    sealed: bool
    version: int = field(compare=False)
    saved: str = field(compare=False)
    meta: Mapping[str, Any] = field(compare=False)
    paths: Mapping[str, Path] = field(compare=False)  # unchecked, and so for the store alone
    listed: Callable[[], set[Path]] = field(compare=False, repr=False)  # the files that its workspace has now
    datasets: tuple[str, ...] = field(compare=False)  # those that a layer or solved cases belong to

    def __str__(self) -> str:
        kind = self.kind.rpartition(" ")[2]
        return f"{NOUNS.get(kind, kind)} “{self.name}”"

    @property
    def files(self) -> Mapping[str, Path]:
        return _Files(self)

    @property
    def in_trash(self) -> bool:
        return self.kind.startswith(f"{TRASH} ")

    def damaged_tables(self) -> set[str]:
        return {table for table, path in self.paths.items() if not is_whole(path)}


@dataclass(frozen=True)
class _Files(Mapping[str, Path]):
    item: Item

    def __getitem__(self, table: str) -> Path:
        path = self.item.paths[table]
        if self.item.sealed:
            raise Withheld
        if is_whole(path):
            return path
        if path in self.item.listed():
            raise Damaged(self.item)
        raise InputError(f"The {self.item} was changed or deleted meanwhile. Reload the page.")

    def __contains__(self, table: object) -> bool:
        return table in self.item.paths

    def __iter__(self) -> Iterator[str]:
        return iter(self.item.paths)

    def __len__(self) -> int:
        return len(self.item.paths)
