"""What a dataset keeps: every export's records, and the incidents that are derived from them.

What the exports said (see `archive`):
    records      each distinct row of any export, once, with the imports that had it
    fields       those records' own columns
    retractions  the rows that exports retracted
    problems     the rows that each import set aside or left undated
What follows from it, of which only the last is always there:
    inherited    the columns of rows that take some from an export of another layout
    geocoded     where the addresses without coordinates lie, and how that is known
    rows         the records that stand now, where the dataset's rules change them
    incidents    those under the rules, which analyses query
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from analytics.store.incidents import Incidents
from analytics.store.items import Item
from analytics.store.workspace import LONGEST_NAME, Workspace, valid_name

KIND = "dataset"

Point = tuple[float, float]  # longitude, latitude


@dataclass(frozen=True)
class Changes:
    """What an import does. The first four add up to the file's incidents."""

    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    outdated: int = 0  # an export that ends later has another version, or has withdrawn them
    retracted: int = 0
    removed: int = 0  # stored incidents that the file should have and lacks, if it is complete
    missing: int = 0  # the same, if it is not

    @property
    def incidents(self) -> int:
        return self.new + self.replaced + self.unchanged + self.outdated

    def __str__(self) -> str:
        """`12 new, 3 replaced, 40 unchanged`, and any of the rest."""
        always = ("new", "replaced", "unchanged")
        return ", ".join(f"{count:,} {name}" for name, count in vars(self).items() if count or name in always)


@dataclass(frozen=True)
class Import:
    """One export in a dataset. rows_read = kept + set_aside."""

    number: int  # rises with each import
    file: str
    digest: str  # of the file's cells
    at: str
    headers: list[str]
    time_form: str  # how it wrote its times, such as 9-9-9T9:9Z
    options: dict[str, Any]  # the settled ReadOptions
    rows_read: int
    kept: int
    notes: list[str]
    changes: Changes = field(default_factory=Changes)
    sheets: list[str] = field(default_factory=list)  # all that its file had
    ends: str = ""  # its last day, by which it is ranked
    span: list[str] | None = None  # its first and last start, strays apart
    complete: bool = False  # the user says that what it lacks was withdrawn
    single: bool = False  # it was filtered to one offense
    absent: list[str] = field(default_factory=list)  # the columns of schema.ROWS that it says nothing of
    slots: list[str] = field(default_factory=list)  # its own columns, among the dataset's
    uncompared: list[str] = field(default_factory=list)  # those that a role speaks for, or that always differ
    status: str | None = None  # the slot that marks its unfounded reports
    merged: bool = False  # its rows cannot be told from other imports', so it cannot be taken back

    @property
    def set_aside(self) -> int:
        return self.rows_read - self.kept


@dataclass(frozen=True)
class OwnColumn:
    """One of the exports' own columns. It is stored under a slot, such as c7, so that no header enters a query."""

    header: str
    type: str | None  # DuckDB's; None while it has been empty


@dataclass(frozen=True)
class Dataset:
    item: Item

    @property
    def name(self) -> str:
        return self.item.name

    @cached_property
    def imports(self) -> list[Import]:
        """The oldest first."""
        return [
            Import(**each | {"changes": Changes(**each["changes"])}) for each in self.item.meta["imports"]
        ]

    def import_of(self, digest: str) -> Import | None:
        return next((past for past in self.imports if past.digest == digest), None)

    @property
    def columns(self) -> dict[str, OwnColumn]:
        """By slot."""
        return {slot: OwnColumn(**each) for slot, each in self.item.meta.get("columns", {}).items()}

    @property
    def dropped(self) -> list[str]:
        """The headers of the columns that are never stored."""
        return list(self.item.meta.get("dropped", []))

    @property
    def counts_unfounded(self) -> bool:
        return bool(self.item.meta.get("count_unfounded"))

    @property
    def groups(self) -> dict[str, str]:
        """Each grouped offense, with its group."""
        return dict(self.item.meta["groups"])

    def standing_for(self, offenses: Iterable[str]) -> tuple[str, ...]:
        """What these are counted as now: a grouped offense as its group, and an undone group as its members."""
        undone, groups = (self.item.meta.get(key, {}) for key in ("undone_groups", "groups"))
        members = (member for name in offenses for member in undone.get(name, [name]))
        return tuple(
            dict.fromkeys(name if name in groups.values() else groups.get(name, name) for name in members)
        )

    @property
    def excluded(self) -> list[Point]:
        return [(lon, lat) for lon, lat in self.item.meta["excluded"]]

    @property
    def by_hand(self) -> dict[str, list[float]]:
        """The addresses that the user placed, with their longitude and latitude."""
        return dict(self.item.meta.get("by_hand", {}))

    @property
    def rows(self) -> Path:
        return self.item.files.get("rows") or self.item.files["incidents"]

    @property
    def as_imported(self) -> Incidents:
        return Incidents.of(self.rows)


def all_datasets(workspace: Workspace) -> list[Dataset]:
    """The latest imported into first."""
    return [Dataset(item) for item in workspace.items(KIND)]


def find_dataset(workspace: Workspace, name: str) -> Dataset | None:
    """The dataset with this name, in any letter case."""
    wanted = valid_name(name).casefold()
    return next((each for each in all_datasets(workspace) if each.name.casefold() == wanted), None)


def name_from(filename: str) -> str:
    """A name for the dataset or workspace that a file starts."""
    stem = re.sub(r"(\.[A-Za-z]\w{1,6}){1,2}$", "", filename)
    return " ".join(stem.replace("_", " ").split())[: LONGEST_NAME - 5].strip() or "Incidents"
