"""A series as analyses take it: which one is meant, and its crimes as the dataset has them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from analytics.analysis.context import Context
from analytics.core import schema, words
from analytics.errors import InputError
from analytics.render.maps import Features
from analytics.store.incidents import Incidents
from analytics.store.series import KIND, Crime, Crimes, crime_keys, load_series

_TYPES = {"lon": float, "lat": float, "start": "datetime64[us]", "end": "datetime64[us]"}


@dataclass(frozen=True)
class SeriesChoice:
    """Unsaved `crimes`, or else the saved series of this `name`, or else the latest. `off` holds crime keys."""

    name: str | None = None
    crimes: Crimes = ()
    off: tuple[str, ...] = ()

    def load(self, context: Context) -> Crimes:
        if self.crimes:
            return self.crimes
        if item := context.workspace.item(KIND, self.name):
            return load_series(item)
        missing = f"The series “{self.name}” is no longer there." if self.name else "There is no series yet."
        raise InputError(f"{missing} Choose its crimes on the Offender profile page.")

    def switched_off(self, crimes: Crimes) -> tuple[int, ...]:
        return tuple(at for at, key in enumerate(crime_keys(crimes)) if key in self.off)


def filed(crimes: Crimes, whole: Incidents | None, columns: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each crime. One that the dataset has gets its `incident`, what it lacked, and the columns as k0, k1…

    Two of case number, start and place must agree, since one may have been corrected, or be another file's.
    """
    names = [field.name for field in fields(Crime)]
    rows = pd.DataFrame(map(vars, crimes), columns=names).astype(dict.fromkeys(names, "str") | _TYPES)
    extra = ["incident", "area", *(f"k{at}" for at in range(len(columns)))]
    own = pd.DataFrame(columns=extra)
    if whole:
        ids, lons = (tuple(rows[name].dropna()) for name in ("id", "lon"))
        found = whole.query("series/filed", *columns, ids=ids, lons=lons)
        keyed = (rows[["id", "start", "lon", "lat"]].reset_index(), found.astype({"id": "str"}))
        pairs = (["id", "start"], ["id", "lon", "lat"], ["start", "lon", "lat"])
        matches = pd.concat(keyed[0][["index", *on]].dropna().merge(keyed[1], on=on) for on in pairs)
        own = _one_each(matches).set_index("index")
        known = rows["offense"].isin(whole.offense_names()) | ~rows.index.isin(own.index)
        rows = rows.assign(offense=rows["offense"].where(known)).fillna(own[names])
    at_midnight = rows["start"] == rows["start"].dt.normalize()
    usual = pd.Series(np.where(at_midnight, "day", "minute"), rows.index).where(rows["start"].notna())
    return rows.assign(precision=rows["precision"].fillna(usual)).join(own[extra])


def _one_each(matches: pd.DataFrame) -> pd.DataFrame:
    """Two crimes that are alike in everything are still two incidents."""
    taken: dict[int, int] = {}
    for crime, incident in zip(matches["index"], matches["incident"], strict=True):
        if incident not in taken.values():
            taken.setdefault(crime, incident)
    return matches[matches["index"].map(taken) == matches["incident"]].drop_duplicates("index")


def days_of(rows: pd.DataFrame) -> pd.Series:
    """Blank for a crime that is dated only by its month."""
    return rows["start"].dt.normalize().where(rows["precision"] != "month")


def as_incidents(rows: pd.DataFrame) -> Incidents:
    numbered = rows.assign(incident=range(len(rows)), lead=True)
    return Incidents.of(pa.Table.from_pandas(numbered, schema.ROWS, preserve_index=False))


def alike(whole: Incidents, rows: pd.DataFrame) -> Incidents:
    """The dataset's incidents of these crimes' offenses or, if it has none of those, all."""
    own = set(rows["offense"].dropna().str.casefold())
    return whole.but(offenses=[name for name in whole.offense_names() if name.casefold() in own])


def crime_label(number: int, crime: Crime) -> str:
    parts = crime.id, words.day(crime.start) if crime.start else None, crime.address
    return f"{number}. {', '.join(filter(None, parts)) or crime.offense or 'Crime'}"


def crime_points(title: str, crimes: Iterable[Crime], **style: Any) -> Features:
    """Those that have a place."""
    lon, lat = np.array([(c.lon, c.lat) for c in crimes if c.lon is not None], float).reshape(-1, 2).T
    return Features.points(title, lon, lat, **style)


def numbered_points(crimes: Crimes, positions: Iterable[int]) -> Features:
    """Those in these positions that have a place, each with its number in the series."""
    shown = {at + 1: crimes[at] for at in positions if crimes[at].lon is not None}
    tips = [crime_label(number, crime) for number, crime in shown.items()]
    return crime_points("Crimes of the series", shown.values(), tips=tips, labels=[*map(str, shown)])
