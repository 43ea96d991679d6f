"""What incidents are selected from, and every column that they can be asked about."""

import difflib
import uuid
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from analytics.core import schema, sql
from analytics.core.cache import cached
from analytics.errors import InputError
from analytics.reading import Reading
from analytics.reading.address_roles import AREA_HEADER
from analytics.reading.fields import typed
from analytics.reading.headers import says
from analytics.reading.table import loose
from analytics.spatial.shapes import areas_at
from analytics.store.incidents.places import PlaceSources
from analytics.store.items import Item

OWN = "own"
_DAY = "if(precision <> 'month', start::DATE, NULL)"
# What Beatlens made of each row, and what follows from its start: the expression, and its type.
_STANDARD = {
    schema.CASE: ("id", "VARCHAR"),
    schema.START: ("start", "TIMESTAMP"),
    schema.END: ('"end"', "TIMESTAMP"),
    schema.OFFENSE: ("offense", "VARCHAR"),
    schema.ADDRESS: ("address", "VARCHAR"),
    schema.AREA: ("area", "VARCHAR"),
    schema.FILE_AREA: ("area", "VARCHAR"),
    schema.LON: ("lon", "DOUBLE"),
    schema.LAT: ("lat", "DOUBLE"),
    schema.HOUR: ("if(precision IN ('hour', 'minute'), hour(start), NULL)", "BIGINT"),
    schema.WEEKDAY: (f"dayname({_DAY})", "VARCHAR"),
    schema.DAY: (_DAY, "DATE"),
    schema.WEEK: (f"date_trunc('week', {_DAY})::DATE", "DATE"),
    schema.MONTH: ("strftime(start, '%Y-%m')", "VARCHAR"),
    schema.YEAR: ("year(start)", "BIGINT"),
}


@dataclass(frozen=True)
class DatasetColumn:
    """A standard column, one of the export's own, or a layer of areas. No user's text is in `sql`."""

    key: str
    sql: str
    type: str  # DuckDB's
    table: str = ""  # what must be joined for it
    role: bool = False  # a standard column was read from it
    uneven: bool = False  # some of the dataset's exports lacked it

    @property
    def label(self) -> str:
        return schema.label(self.key)

    @property
    def is_number(self) -> bool:
        return self.type in ("BIGINT", "DOUBLE")

    @property
    def is_date(self) -> bool:
        return self.type in ("DATE", "TIMESTAMP")

    @property
    def names_areas(self) -> bool:
        if self.table == OWN:
            return self.type in ("VARCHAR", "BIGINT") and says(self.key, AREA_HEADER)
        return bool(self.table) or self.key in (schema.AREA, schema.FILE_AREA)


@dataclass(frozen=True)
class AreaLayer:
    name: str
    identity: Hashable
    areas: Callable[[], Mapping[str, Any]] = field(compare=False)  # each one's polygons, in WGS84


# The export's own columns, and how to get the tables `fields` and `inherited` that hold them.
_Own = tuple[list[DatasetColumn], Callable[[], Mapping[str, sql.Source]]]


@dataclass(frozen=True)
class IncidentSource:
    """A stored dataset or a file just read. Its own columns are opened only when one is asked for."""

    rows: Path | pa.Table = field(compare=False, repr=False)
    identity: Hashable
    own: Callable[[], _Own] = field(default=lambda: ([], dict), compare=False, repr=False)
    layers: tuple[AreaLayer, ...] = ()
    area_header: str = field(default="", compare=False)
    places: PlaceSources = PlaceSources()

    @classmethod
    def of(cls, source: Item | Reading | Path | pa.Table) -> Self:
        """A path or a table has only the columns of `schema.ROWS`."""
        if isinstance(source, Item):
            headers = (
                past["options"].get("columns", {}).get("area") for past in source.meta.get("imports", ())
            )
            return cls(
                source.files["incidents"],
                (source.workspace, source.digest),
                partial(_stored, source),
                area_header=next(filter(None, headers), ""),
            )
        if isinstance(source, Reading):
            own = _Read(source)
            return cls(source.counted, uuid.uuid4(), lambda: own.columns, (), source.columns.get("area", ""))
        return cls(source, source if isinstance(source, Path) else uuid.uuid4())

    @property
    def cache_key(self) -> Hashable:
        return (
            self.identity,
            tuple((layer.name, layer.identity) for layer in self.layers),
            self.places.identity,
        )

    @cached_property
    def columns(self) -> dict[str, DatasetColumn]:
        """By key."""
        layers = (
            DatasetColumn(schema.LAYER + layer.name, f"layer_{at}", "VARCHAR", f"areas_{at}")
            for at, layer in enumerate(self.layers)
        )
        return {each.key: each for each in (*self.own()[0], *layers)} | STANDARD_COLUMNS

    def column(self, typed: str) -> DatasetColumn:
        """By its key or, in any letter case, its name. The export's own header comes before Beatlens's word."""
        if typed in STANDARD_COLUMNS:
            return STANDARD_COLUMNS[typed]
        alike = [
            each for each in self.columns.values() if loose(typed) in (loose(each.key), loose(each.label))
        ]
        # A column called offense, from which the offenses were read, means them as they are counted now.
        alike.sort(
            key=lambda each: (each.role and each.label.lower() in ("offense", "area"), each.key != typed)
        )
        if alike:
            return alike[0]
        names = {each.label.lower(): each.label for each in reversed(self.columns.values())}
        nearest = difflib.get_close_matches(schema.label(typed).lower(), names, n=5, cutoff=0)
        raise InputError(
            f"The data has no column or layer “{schema.label(typed)}”. "
            f"The nearest are: {'; '.join(names[name] for name in nearest)}."
        )

    def offered(self) -> list[DatasetColumn]:
        """For a user to choose from. An own column that only repeats a standard one of its name is left out."""
        standard = [each for each in STANDARD_COLUMNS.values() if each.key != schema.FILE_AREA]
        names = {loose(each.label) for each in standard}
        others = [
            each
            for each in self.columns.values()
            if each.table and not (each.role and loose(each.key) in names)
        ]
        first = [STANDARD_COLUMNS[key] for key in (schema.OFFENSE, schema.AREA)]
        return list(dict.fromkeys([*first, *(each for each in others if not each.role), *standard, *others]))

    def with_layers(self, *layers: AreaLayer) -> Self:
        return replace(self, layers=(*self.layers, *layers))

    @cached_property
    def has_records(self) -> bool:
        """A dataset from format 1, or a mended one, has only its rows."""
        return (
            "record" in (pq.read_schema(self.rows) if isinstance(self.rows, Path) else self.rows.schema).names
        )


STANDARD_COLUMNS = {key: DatasetColumn(key, *about) for key, about in _STANDARD.items()}


@cached
def areas_at_points(source: IncidentSource, at: int) -> pa.Table:
    points = sql.query("incidents/points", {"stored": source.rows}).to_numpy(float)
    return areas_at(source.layers[at].areas(), points).rename_columns({"area": f"layer_{at}"})


def _stored(item: Item) -> _Own:
    imports = item.meta.get("imports", ())
    roles = {slot for past in imports for slot in past.get("uncompared", ())}
    columns = [
        DatasetColumn(
            each["header"],
            slot if each["type"] else "NULL::VARCHAR",
            each["type"] or "VARCHAR",
            OWN,
            role=slot in roles,
            uneven=not all(slot in past.get("slots", ()) for past in imports),
        )
        for slot, each in item.meta.get("columns", {}).items()
    ]
    return columns, lambda: {name: item.files[name] for name in ("fields", "inherited") if name in item.files}


@dataclass(frozen=True)
class _Read:
    reading: Reading

    @cached_property
    def columns(self) -> _Own:
        reading, roles = self.reading, self.reading.role_headers
        values = {f"c{at}": typed(reading, header) for at, header in enumerate(reading.table.headers)}
        columns = [
            DatasetColumn(header, slot, sql.type_of(values[slot]), OWN, role=header in roles)
            for slot, header in zip(values, reading.table.headers, strict=True)
        ]
        fields = pa.table({"record": np.arange(len(reading.table)), **values})
        return columns, lambda: {"fields": fields}
