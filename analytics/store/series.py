"""Series of linked crimes. A saved one is a snapshot, so later imports leave it as it was."""

import hashlib
import re
from dataclasses import astuple, dataclass, fields
from datetime import datetime

import pandas as pd

from analytics.core.cache import cached
from analytics.errors import InputError
from analytics.store import trash
from analytics.store.incidents import Incidents
from analytics.store.items import Item
from analytics.store.workspace import Workspace, valid_name

KIND = "series"
MOST_CRIMES = 500


@dataclass(frozen=True)
class Crime:
    lon: float | None
    lat: float | None
    id: str | None = None
    start: datetime | None = None
    offense: str | None = None
    address: str | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        """Which of its offenses an incident shows depends on the filter."""
        return self.id, self.start, self.lon, self.lat


Crimes = tuple[Crime, ...]
_COLUMNS = [field.name for field in fields(Crime)]


def crimes_of(rows: pd.DataFrame) -> Crimes:
    """The rows of a table with `lon`, `lat` and any of a crime's other fields, oldest first."""
    if len(rows) > MOST_CRIMES:
        raise InputError(
            f"A series may have up to {MOST_CRIMES} crimes, and this has more. Keep only one offender's crimes."
        )
    return in_order(rows.reindex(columns=_COLUMNS).sort_values(["start", "id", "lon", "lat"]))


def in_order(rows: pd.DataFrame) -> Crimes:
    rows = rows.reindex(columns=_COLUMNS).astype(object)
    return tuple(Crime(*row) for row in rows.where(rows.notna(), None).itertuples(index=False))


def crimes_in(incidents: Incidents) -> Crimes:
    incidents.require_places()
    return crimes_of(incidents.query("incidents/latest", most=MOST_CRIMES + 1))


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
    found = incidents.everything().query("profile/cases", numbers=tuple(sorted(numbers)))
    known = set(found["matched"])
    meant = [number for entry in entries for number in ([entry] if _plain(entry) in known else entry.split())]
    missing = [number for number in dict.fromkeys(meant) if _plain(number) not in known]
    return found[found["matched"].isin([_plain(number) for number in meant])].drop(columns="matched"), missing


def _plain(number: str) -> str:
    return number.upper().lstrip("0")


def save_series(workspace: Workspace, name: str, crimes: Crimes, *, replace: bool = False) -> Item:
    with workspace.writing():
        if not replace and workspace.item(KIND, valid_name(name)):
            raise InputError(
                f"There is already a series called “{name}”. Choose another name, or replace it."
            )
        table = pd.DataFrame(map(astuple, crimes), columns=_COLUMNS)
        item = trash.replace(workspace, KIND, name, {"crimes": table}, {"crimes": len(crimes)})
    workspace.log("Saved", f"Series: {item.name}")
    return item


def extend_series(workspace: Workspace, name: str, crimes: Crimes) -> int:
    """Add the crimes that it lacks, and return how many those are. Its earlier version goes to the trash."""
    with workspace.writing():
        if (item := workspace.item(KIND, name)) is None:
            raise InputError(f"The series “{name}” is no longer there. Choose another.")
        had = load_series(item)
        # A corrected crime keeps its case number.
        known = {crime.id or crime.identity for crime in had}
        if new := [crime for crime in crimes if (crime.id or crime.identity) not in known]:
            save_series(workspace, name, crimes_of(pd.DataFrame([*had, *new])), replace=True)
    return len(new)


@cached
def load_series(item: Item) -> Crimes:
    return crimes_of(pd.read_parquet(item.files["crimes"]))
