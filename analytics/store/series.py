"""Series of linked crimes. A saved one is a snapshot, so later imports leave it as it was."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, fields
from datetime import datetime
from typing import TypeVar

import pandas as pd

from analytics.core import schema
from analytics.core.cache import cached
from analytics.errors import InputError
from analytics.reading.table import loose
from analytics.store import trash
from analytics.store.incidents import Incidents
from analytics.store.items import Item
from analytics.store.workspace import Workspace, valid_name

KIND = "series"
MOST_CRIMES = 500
MOST_ADDRESSES = 20_000


@dataclass(frozen=True)
class Crime:
    lon: float | None
    lat: float | None
    id: str | None = None
    start: datetime | None = None
    offense: str | None = None
    address: str | None = None
    end: datetime | None = None
    precision: str | None = None  # of `start`, as in schema.ROWS

    @property
    def identity(self) -> tuple[object, ...]:
        """Which of its offenses an incident shows depends on the filter."""
        return self.id, self.start, self.lon, self.lat

    @property
    def case(self) -> object:
        """A corrected crime keeps its case number."""
        return self.id or self.identity


@dataclass(frozen=True)
class Address:
    """One of interest, such as a suspect's."""

    name: str
    lon: float | None
    lat: float | None


Row = TypeVar("Row", Crime, Address)
Crimes = tuple[Crime, ...]
# By the file that each came from. An address that was typed or clicked is a list of its own.
AddressLists = dict[str, tuple[Address, ...]]


def crimes_of(rows: pd.DataFrame) -> Crimes:
    """The rows of a table with `lon`, `lat` and any of a crime's other fields, in their order."""
    return _records(Crime, rows)


def _records(kind: type[Row], rows: pd.DataFrame) -> tuple[Row, ...]:
    rows = rows.reindex(columns=[field.name for field in fields(kind)]).astype(object)
    return tuple(kind(*row) for row in rows.where(rows.notna(), None).itertuples(index=False))


def crimes_in(incidents: Incidents) -> Crimes:
    """In their file's order."""
    incidents.require_places()
    return joined((), crimes_of(incidents.query("profile/series", most=MOST_CRIMES + 1)))


def oldest_first(crimes: Iterable[Crime]) -> Crimes:
    return tuple(sorted(crimes, key=lambda crime: crime.start or datetime.max))


def joined(had: Crimes, new: Crimes) -> Crimes:
    """The new ones follow the others, unless both are in order of date, which then holds for all."""
    if len(both := had + new) > MOST_CRIMES:
        raise InputError(
            f"A series may have up to {MOST_CRIMES} crimes, and this has more. Keep only one offender's crimes."
        )
    in_order = all(crime.start for crime in both) and (had, new) == (oldest_first(had), oldest_first(new))
    return oldest_first(both) if in_order else both


def crime_keys(crimes: Crimes) -> list[str]:
    """A name for each crime that lasts when others are added, and shows nothing about it in an address bar."""
    texts = [f"{crime.id} {crime.lon} {crime.lat} {crime.start}" for crime in crimes]
    numbered = (f"{text} {texts[:at].count(text)}" for at, text in enumerate(texts))
    return [hashlib.sha256(text.encode()).hexdigest()[:8] for text in numbered]


def find_cases(incidents: Incidents, text: str) -> tuple[pd.DataFrame, list[str]]:
    """The incidents whose case numbers are listed in the text, whatever the filter, and the numbers not found."""
    entries = [entry for part in re.split(r"[,;\t\r\n]", text) if (entry := part.strip(" \u00a0\"'"))]
    # A space may be part of a case number, or may stand between two.
    numbers = {_plain(number) for entry in entries for number in (entry, *entry.split())}
    whole = incidents.everything()
    found = whole.query("profile/cases", _numbering(whole), numbers=tuple(sorted(numbers)))
    known = set(found["matched"])
    meant = [number for entry in entries for number in ([entry] if _plain(entry) in known else entry.split())]
    missing = [number for number in dict.fromkeys(meant) if _plain(number) not in known]
    return found[found["matched"].isin([_plain(number) for number in meant])].drop(columns="matched"), missing


def _numbering(whole: Incidents) -> str:
    """Without case numbers, an `id` column that numbers the rows still tells one file's incidents apart."""
    own = [key for key in whole.source.columns if loose(key) == "id"]
    return own[0] if own and not whole.commonest(schema.CASE) else schema.CASE


def _plain(number: str) -> str:
    return number.upper().lstrip("0")


def save_series(
    workspace: Workspace,
    name: str,
    crimes: Crimes,
    lists: AddressLists | None = None,
    *,
    replace: bool = False,
    text: str = "",
) -> Item:
    """`text` is the analyst's own, for its bulletin."""
    with workspace.writing():
        if not replace and workspace.item(KIND, valid_name(name)):
            raise InputError(
                f"There is already a series called “{name}”. Choose another name, or replace it."
            )
        table = pd.DataFrame(map(astuple, crimes), columns=[field.name for field in fields(Crime)])
        tables = {"crimes": table} | _table_of(lists or {})
        item = trash.replace(workspace, KIND, name, tables, {"crimes": len(crimes), "text": text})
    workspace.log("Saved", f"Series: {item.name}")
    return item


def change_series(
    workspace: Workspace, name: str, change: Callable[[Crimes], Crimes]
) -> tuple[Crimes, Crimes]:
    """Its crimes before and after. It keeps its addresses and text, and its earlier version goes to the trash."""
    with workspace.writing():
        item = _saved(workspace, name)
        if not (new := change(old := load_series(item))):
            raise InputError("A series needs at least one crime. To be rid of all, delete the series.")
        if new != old:
            save_series(workspace, name, new, load_lists(item), replace=True, text=text_of(item))
    return old, new


def with_more(had: Crimes, crimes: Crimes) -> Crimes:
    """With those of the crimes that it lacks."""
    known = {crime.case for crime in had}
    return joined(had, tuple(crime for crime in crimes if crime.case not in known))


def change_lists(workspace: Workspace, name: str, change: Callable[[AddressLists], AddressLists]) -> None:
    with workspace.writing():
        item = _saved(workspace, name)
        tables = {"crimes": item.files["crimes"], **_table_of(change(load_lists(item)))}
        workspace.save(KIND, name, tables, item.meta, amend=True)


def text_of(item: Item) -> str:
    return str(item.meta.get("text", ""))


def set_text(workspace: Workspace, name: str, text: str) -> None:
    with workspace.writing():
        item = _saved(workspace, name)
        workspace.save(KIND, name, item.files, {**item.meta, "text": text}, amend=True)


def _saved(workspace: Workspace, name: str) -> Item:
    if (item := workspace.item(KIND, name)) is None:
        raise InputError(f"The series “{name}” is no longer there. Choose another.")
    return item


def _table_of(lists: AddressLists) -> dict[str, pd.DataFrame]:
    rows = [{"list": source, **vars(each)} for source, listed in lists.items() for each in listed]
    return {"addresses": pd.DataFrame(rows)} if rows else {}


@cached
def load_series(item: Item) -> Crimes:
    return crimes_of(pd.read_parquet(item.files["crimes"]))


@cached
def load_lists(item: Item) -> AddressLists:
    if "addresses" not in item.files:
        return {}
    lists = pd.read_parquet(item.files["addresses"]).groupby("list", sort=False)
    return {str(source): _records(Address, rows) for source, rows in lists}
