"""Fits an export's own columns among those that a dataset has."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count

import pyarrow as pa

from analytics.core.sql import type_of
from analytics.errors import Question
from analytics.reading import Reading
from analytics.reading.fields import as_text, typed
from analytics.reading.table import loose
from analytics.store.datasets.dataset import OwnColumn

_TEXT = "VARCHAR"
_WIDER = {frozenset({"BIGINT", "DOUBLE"}): "DOUBLE", frozenset({"DATE", "TIMESTAMP"}): "TIMESTAMP"}


@dataclass(frozen=True)
class Fitted:
    columns: dict[str, OwnColumn]  # the dataset's, with the file's
    slots: dict[str, str]  # of the file's headers
    values: dict[str, pa.ChunkedArray]  # by slot, one for each row of the file; an empty column has none


def without(columns: Mapping[str, OwnColumn], dropped: Iterable[str]) -> dict[str, OwnColumn]:
    unwanted = set(map(loose, dropped))
    return {slot: column for slot, column in columns.items() if loose(column.header) not in unwanted}


def kept_headers(reading: Reading, dropped: Iterable[str]) -> list[str]:
    unwanted = set(map(loose, dropped))
    for header in reading.role_headers:
        if loose(header) in unwanted:
            raise Question(
                f"The column '{header}' is to be dropped, but the incidents are read from it. "
                "Keep it, or choose another column in its place.",
                "--column",
            )
    return [header for header in reading.table.headers if loose(header) not in unwanted]


def fit(columns: Mapping[str, OwnColumn], reading: Reading, dropped: Iterable[str]) -> Fitted:
    """A column keeps its slot whatever its letter case or spacing, and its type widens to hold every export's."""
    headers, joined = kept_headers(reading, dropped := list(dropped)), without(columns, dropped)
    slots = _slots(joined, headers, taken=columns)

    def convert(header: str) -> tuple[OwnColumn, pa.ChunkedArray | None]:
        before = joined.get(slots[header], OwnColumn(header, None))
        values = typed(reading, header)
        pa.default_memory_pool().release_unused()
        if values.null_count == len(values):
            return before, None
        own = type_of(values)
        wide = own if before.type in (own, None) else _WIDER.get(frozenset({own, str(before.type)}), _TEXT)
        respelled = wide == _TEXT != own
        return OwnColumn(before.header, wide), as_text(reading.table, header) if respelled else values

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        converted = dict(zip(slots.values(), pool.map(convert, slots), strict=True))
    return Fitted(
        joined | {slot: column for slot, (column, _) in converted.items()},
        slots,
        {slot: values for slot, (_, values) in converted.items() if values is not None},
    )


def _slots(columns: Mapping[str, OwnColumn], headers: list[str], taken: Iterable[str]) -> dict[str, str]:
    exact = {column.header: slot for slot, column in columns.items()}
    alike = {loose(header): slot for header, slot in exact.items() if header not in headers}
    fresh = (f"c{number}" for number in count(max((int(slot[1:]) for slot in taken), default=0) + 1))
    return {header: exact.get(header) or alike.pop(loose(header), None) or next(fresh) for header in headers}


def stored_slots(columns: Mapping[str, OwnColumn]) -> list[str]:
    return [slot for slot, column in columns.items() if column.type]


def selected(columns: Mapping[str, OwnColumn], present: Iterable[str]) -> str:
    """A select list that gives `record` and every column its present type, from a table that has only some."""
    had = set(present)
    casts = (
        f"{slot if slot in had else 'NULL'}::{columns[slot].type} AS {slot}" for slot in stored_slots(columns)
    )
    return ", ".join(["record", *casts])
