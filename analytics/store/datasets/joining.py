"""Adds an export's rows to an archive, under the numbers of the incidents that they are versions of."""

import re
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime, time

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analytics.core import words
from analytics.core.calendar import Span
from analytics.core.sql import type_of
from analytics.reading import Reading
from analytics.store.catalogue import now
from analytics.store.datasets.archive import RETRACTIONS, ExportArchive, absent_from
from analytics.store.datasets.columns import Fitted, selected, stored_slots
from analytics.store.datasets.dataset import Dataset, Import
from analytics.store.datasets.identity import digest_of, time_form
from analytics.store.datasets.matching import match, moments
from analytics.store.datasets.tables import Tables

# This many incidents, all of one offense, are an export that was filtered to it.
_FILTERED_INCIDENTS = 10
# Among fewer rows than this, a column that differs in all of them may have been corrected.
_TELLING_ROWS = 20
_DAWN = time(6)
_GUID = re.compile(r"\{?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\}?", re.IGNORECASE)


@dataclass(frozen=True)
class Terms:
    """What the user says of an export. None is what they said before."""

    complete: bool | None = None  # what it lacks was withdrawn
    newest: bool = False  # it was made after the others, though it may end earlier
    dropped: tuple[str, ...] | None = None  # the headers of the columns that the dataset is not to keep

    def dropped_from(self, dataset: Dataset | None) -> list[str]:
        return list(self.dropped) if self.dropped is not None else dataset.dropped if dataset else []


AS_BEFORE = Terms()


def described(reading: Reading, filename: str, number: int, slots: dict[str, str]) -> Import:
    """An export's record, as if it were the only one."""
    report, records = reading.report, reading.records
    # A slip in a year must not outrank all exports to come.
    ends, span = (
        (str(min(report.period[1], date.today())), _span(records, report.period))
        if report.period
        else ("", None)
    )
    single = pc.count_distinct(records["offense"]).as_py() == 1 and report.incidents >= _FILTERED_INCIDENTS
    roles = [spec for role, spec in reading.columns.items() if role not in ("weight", "status")]
    return Import(
        number, filename, digest_of(reading.table), now(), reading.table.headers, time_form(reading),
        asdict(reading.options), report.rows_read, report.kept,
        notes=[*report.reading_notes, *filter(None, [report.zone_warning])],
        sheets=list(reading.table.sheets), ends=ends, span=span, single=single,
        absent=absent_from(records), slots=list(slots.values()),
        status=next((slots[header] for header in reading.table.resolve(reading.columns.get("status", ""))), None),
        uncompared=[slots[header] for spec in roles for header in reading.table.resolve(spec)],
    )  # fmt: skip


def _span(records: pa.Table, period: Span) -> list[str] | None:
    """An export such as "the last 28 days" may begin in the middle of a day, and then also ends at that hour."""
    first, last = moments(period).values()
    inside = records.select(["start"]).filter((pc.field("start") >= first) & (pc.field("start") <= last))
    if not len(inside):
        return None
    first, last = pc.min_max(inside["start"]).as_py().values()
    if first.time() < min(_DAWN, last.time()):
        first = datetime.combine(first, time.min)
    return [first.isoformat(), last.isoformat()]


def retractions_of(reading: Reading, number: int) -> pa.Table:
    def marked(rows: pa.Table, canceled: bool) -> pa.Table:
        marks = np.full(len(rows), canceled), np.full(len(rows), number, np.int32)
        return pa.table([*rows.select(RETRACTIONS.names[:-2]).columns, *marks], schema=RETRACTIONS)

    return pa.concat_tables([marked(reading.retractions, False), marked(reading.canceled, True)])


def join(
    archive: ExportArchive,
    dataset: Dataset,
    reading: Reading,
    fitted: Fitted,
    new: Import,
    misread: Import | None,
) -> tuple[ExportArchive, Import]:
    """The archive with the file in it, and the import with what joining showed."""
    tables, stored = archive.tables, dataset.as_imported
    known = {"offense": stored.offense_names(), "area": stored.area_names()}
    file = _respelled(reading.records, known)
    for name, table in {
        "file": file.append_column("position", pa.array(np.arange(len(file)))),
        "file_fields": pa.table({"record": np.arange(len(reading.table)), **fitted.values}),
        "file_retractions": _respelled(retractions_of(reading, new.number), known),
    }.items():
        tables.connection.register(name, table)
    tables.define("new_fields", f"SELECT {selected(fitted.columns, fitted.values)} FROM file_fields")
    tables.define(
        "old_fields", f"SELECT {selected(fitted.columns, stored_slots(archive.columns))} FROM stored_fields"
    )
    shared = [slot for slot in fitted.values if slot in stored_slots(archive.columns)]
    suspects = [slot for slot in shared if slot not in new.uncompared and _may_be_serial(fitted.values[slot])]

    _define_looks(tables, [slot for slot in shared if slot not in (*new.uncompared, *suspects)])
    tables.keep("old_rows", "within_reach", misread=misread and misread.number)
    tables.define("new_rows", "SELECT *, 0 AS version FROM file JOIN new_looks USING (record)")
    tables.keep("old_cases", "cases", source="old_rows")
    tables.keep("new_cases", "cases", source="new_rows")
    notes = match(tables, stored.period(), reading.report.period, known["offense"])

    if serial := [slot for slot in suspects if _is_renewed(tables, slot)]:
        names = words.listed([fitted.columns[slot].header for slot in serial])
        notes.append(
            f"These columns change with every export, so a case keeps its first value in them: {names}."
        )
    _define_looks(tables, [slot for slot in stored_slots(fitted.columns) if slot not in serial])
    tables.keep("arrivals", "arrivals", number=new.number)
    tables.run("joined")
    new = replace(new, notes=[*new.notes, *notes], uncompared=[*new.uncompared, *serial])
    return replace(archive, columns=fitted.columns), new


def _define_looks(tables: Tables, slots: list[str]) -> None:
    """Records with equal `look`s agree in these columns."""
    for side in ("old", "new"):
        tables.define(
            f"{side}_looks", f"SELECT record, hash({', '.join(['0', *slots])}) AS look FROM {side}_fields"
        )


def _may_be_serial(values: pa.ChunkedArray) -> bool:
    """Whether a column may number the export's rows, or stamp them with its own date."""
    if len(values) < _TELLING_ROWS or values.null_count:
        return False
    if (kind := type_of(values)) in ("DATE", "TIMESTAMP"):
        return len(pc.unique(values)) == 1
    numbers = kind == "BIGINT" or _GUID.fullmatch(str(values[0].as_py()))
    return bool(numbers) and len(pc.unique(values)) == len(values)


def _is_renewed(tables: Tables, slot: str) -> bool:
    for side in ("old", "new"):
        tables.define(f"{side}_values", f"SELECT record, {slot} AS value FROM {side}_fields")
    repeated, same = tables.run("renewed").fetchall()[0]
    return bool(repeated >= _TELLING_ROWS and same < repeated / 2)


def _respelled(rows: pa.Table, known: dict[str, list[str]]) -> pa.Table:
    """Names that differ from the dataset's only in letter case take the dataset's spelling."""
    for column, names in known.items():
        usual = {name.casefold().rstrip("."): name for name in names}
        own = pc.unique(rows[column]).drop_null()
        spelled = pa.array(
            [usual.get(name.casefold().rstrip("."), name) for name in own.to_pylist()], pa.string()
        )
        if spelled != own:
            values = spelled.take(pc.index_in(rows[column], own))
            rows = rows.set_column(rows.schema.get_field_index(column), column, values)
    return rows
