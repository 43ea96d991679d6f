"""A file of incidents to typed rows, with an account of how it was read."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analytics.core.arrays import Floats
from analytics.core.schema import RECORDS, ROWS
from analytics.core.words import counted
from analytics.errors import InputError, Question
from analytics.reading.date_columns import is_report_date
from analytics.reading.doubts import few_places_warning, shapes_warning
from analytics.reading.files import Source, read_table
from analytics.reading.labels import joined_text, to_labels
from analytics.reading.merging import merge_rows, parse_ids
from analytics.reading.options import DEFAULTS, ROLES, ReadOptions
from analytics.reading.places import Places, geometry_xy, locate, to_lonlat
from analytics.reading.report import Report
from analytics.reading.roles import Columns, as_specs, choose_columns
from analytics.reading.table import Table, set_aside_notes
from analytics.reading.times import PRECISIONS, Times, parse_end, parse_written, read_times
from analytics.reading.unfounded import unfounded_rows
from analytics.reading.weights import weigh

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Reading:
    records: pa.Table  # in schema.RECORDS
    columns: dict[str, str]  # role to header, for the roles that the file has
    options: ReadOptions  # with everything settled; see ReadOptions.reused_for
    report: Report
    table: Table
    retractions: pa.Table  # rows, without `incident` and `lead`, that retract a record of an earlier file
    canceled: pa.Table  # rows, in the same form, that this file both has and retracts
    _parsed: pa.Table  # one for each row of `table`

    @cached_property
    def counted(self) -> pa.Table:
        """The records that are not unfounded."""
        return founded(self.records)

    @property
    def rows(self) -> pa.Table:
        """Those, in schema.ROWS."""
        return self.counted.select(ROWS.names)

    @property
    def incidents(self) -> int:
        """With the unfounded."""
        return int(pc.sum(self.records["lead"]).as_py() or 0)

    @property
    def role_headers(self) -> list[str]:
        return list({header: None for spec in self.columns.values() for header in self.table.resolve(spec)})

    def starts_from(self, header: str) -> pa.ChunkedArray | None:
        """Each row's start, if this column gives it by itself, and in full with its time of day."""
        times = self.report.times
        whole = times.start_text is None and times.precision.min() > 0 and times.precision.max() > 1
        return self._parsed["start"] if whole and self.columns.get("start") == header else None

    def preview(self, count: int = 8) -> tuple["pd.DataFrame", "pd.DataFrame"]:
        """Rows from all through the file, by line: the columns in use as written, and what they became."""
        at = np.unique(np.linspace(0, len(self.table) - 1, count).astype(int))
        written, parsed = (
            pa.concat_tables(rows.slice(row, 1) for row in at).to_pandas().reindex(range(len(at)))
            for rows in (self.table.columns.select(self.role_headers), self._parsed)
        )
        written.index = parsed.index = self.table.lines[at]
        return written.rename_axis("line"), parsed.rename_axis("line")


def read_incidents(source: Source, options: ReadOptions = DEFAULTS) -> Reading:
    """Raises Question for what the file cannot settle, and InputError for what cannot be read."""
    table = read_table(source, options.encoding, options.sheets)
    columns = _columns_of(table, options)
    start, end, status = (columns.get(role, []) for role in ("start", "end", "status"))
    # Arrow and NumPy release the interpreter's lock, so the columns convert side by side.
    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:
        pending_ids = pool.submit(lambda: parse_ids(joined_text(table, columns.get("id", []), "-")))
        written = pool.submit(parse_written, table, start), pool.submit(parse_end, table, start, end)
        pending_places = pool.submit(_read_places, table, columns, options)
        offense, area = (pool.submit(to_labels, table, columns.get(role, [])) for role in ("offense", "area"))
        address = pool.submit(joined_text, table, columns.get("address", []))
        places = pending_places.result()
        times = read_times(table, written[0].result(), written[1].result(), options, places.center)
        ids = pending_ids.result()
    del written
    pa.default_memory_pool().release_unused()  # Arrow would keep what the threads used
    rows = parsed = pa.table(
        {
            "id": ids.text,
            "start": _timestamps(times.start_s),
            "end": _timestamps(times.end_s),
            "precision": pa.array(PRECISIONS).take(pa.array(times.precision, mask=np.isnan(times.start_s))),
            "offense": offense.result(),
            "lon": pa.array(places.lon, from_pandas=True),
            "lat": pa.array(places.lat, from_pandas=True),
            "area": area.result(),
            "address": address.result(),
            "record": np.arange(len(table)),
            "unfounded": unfounded_rows(table, status[0]) if status else np.zeros(len(table), dtype=bool),
        }
    )
    warnings = _warnings(table, columns, times, places)
    notes = [*table.notes, *_time_notes(table, times, start), *places.notes]
    if ids.placeholders:
        notes.append(
            f"The id is a placeholder on {counted(ids.placeholders, 'row')}. Each counts as an incident."
        )
    set_aside, codes = list(table.set_aside), ids.codes
    retractions = canceled = parsed.slice(0, 0)
    if "weight" in columns:
        weighed = weigh(table, columns["weight"][0], parsed, options.decimal)
        if (weighed.copies != 1).any():
            copies = np.repeat(np.arange(len(table)), weighed.copies)
            rows, codes = parsed.take(copies), codes[copies]
        set_aside += weighed.set_aside
        retractions, canceled = parsed.filter(weighed.unmatched), parsed.filter(weighed.canceled)
        notes += weighed.notes
    rows, merge_notes = merge_rows(rows, codes)
    notes += set_aside_notes(set_aside)
    rows, read = rows.cast(RECORDS), len(table) + len(table.set_aside)
    counting = founded(rows)
    if len(counting) < len(rows):
        notes.append(_unfounded_note(rows, counting, status[0]))
    specs = as_specs(table, columns)
    # A week without unfounded reports has no such column, which must not pass for a refusal of next week's.
    answered = [role for role in ROLES if role != "status" or status or role in options.columns]
    settled = replace(
        options,
        columns={role: specs.get(role, "") for role in answered},
        date_order=times.date_order,
        timezone=times.timezone,
    )
    report = Report(
        read,
        read - len(set_aside),
        tuple(sorted(set_aside)),
        tuple(dict.fromkeys([*warnings, *notes, *merge_notes])),
        warnings,
        table,
        times,
        places,
        counting,
    )
    return Reading(
        rows,
        specs,
        settled,
        report,
        table,
        retractions,
        canceled,
        parsed.drop_columns(["record", "unfounded"]),
    )


def founded(records: pa.Table) -> pa.Table:
    return records.filter(~pc.field("unfounded")) if pc.any(records["unfounded"]).as_py() else records


def _columns_of(table: Table, options: ReadOptions) -> Columns:
    shapes = shapes_warning(table)
    try:
        columns = choose_columns(table, options.columns)
    except Question as question:
        raise Question(" ".join(filter(None, [shapes, str(question)])), question.option) from None
    if table.geometry is None and not columns.keys() & {"start", "x", "offense", "area", "address"}:
        remedy = shapes or (
            f"Check that it is a table of incidents, or choose from its columns: {', '.join(table.headers[:20])[:400]}."
        )
        raise InputError(f"{table.name} has no column of dates, coordinates or offenses. {remedy}")
    return columns


def _warnings(table: Table, columns: Columns, times: Times, places: Places) -> tuple[str, ...]:
    """What limits all that can be done with the file, each with its next step."""
    warnings = [shapes_warning(table), *table.warnings, few_places_warning(places)]
    remedy = "If it has them, choose their column; if not, export it again with them."
    if np.isnan(times.start_s).all():
        warnings.append(f"The file has no dates, so there will be no trends or forecasts. {remedy}")
    if np.isnan(places.lon).all() and columns.get("address"):
        warnings.append(
            "The file has no coordinates, so its addresses will be looked up. That takes the city's streets or "
            "address points, or earlier exports that have coordinates. Without any, there will be tables and trends "
            "but no maps."
        )
    elif np.isnan(places.lon).all():
        warnings.append(
            f"The file has no coordinates, so there will be tables and trends but no maps. {remedy}"
        )
    if "offense" not in columns:
        warnings.append(
            "The file has no offense column, so all its incidents count as one kind. "
            "If it names the offenses, choose their column."
        )
    return tuple(filter(None, warnings))


def _unfounded_note(records: pa.Table, counting: pa.Table, header: str) -> str:
    whole, standing = (pc.sum(rows["lead"]).as_py() or 0 for rows in (records, counting))
    rows, incidents = len(records) - len(counting), whole - standing
    marked = (
        counted(rows, "report")
        if rows == incidents
        else f"{counted(rows, 'row')} ({counted(incidents, 'whole incident')})"
    )
    return f"'{header}' marks {marked} as unfounded: kept, but left out of the counts."


def _read_places(table: Table, columns: Columns, options: ReadOptions) -> Places:
    if "x" in columns:
        return to_lonlat(table, columns["x"][0], columns["y"][0], options)
    if table.geometry is not None:
        return locate(*geometry_xy(table.geometry), options, table.crs)
    return Places(np.full(len(table), np.nan), np.full(len(table), np.nan))


def _timestamps(seconds: Floats) -> pa.Array:
    missing = np.isnan(seconds)
    return pa.array(
        np.where(missing, 0, seconds).astype(np.int64) * 1_000_000, pa.timestamp("us"), mask=missing
    )


def _time_notes(table: Table, times: Times, start: list[str]) -> list[str]:
    notes = list(times.notes)
    dated = ~np.isnan(times.start_s)
    if not dated.any():
        return notes + _undated_notes(table, times)
    if (finest := PRECISIONS[times.precision[dated].max()]) in ("month", "day"):
        notes.append(f"The file gives only the {finest} of each incident, and no time of day.")
    elif untimed := int((dated & (times.precision < 2)).sum()):
        notes.append(f"A date but no time of day on {counted(untimed, 'row')}.")
    if start and is_report_date(start[0]):
        notes.append(f"The dates are from '{start[0]}', which may be later than when the incidents happened.")
    return notes + _undated_notes(table, times)


def _undated_notes(table: Table, times: Times) -> list[str]:
    notes = []
    for rows, fault in ((times.unreadable, "is not a date"), (times.implausible, "has an implausible year")):
        if rows.any() and times.start_text is not None:
            at = int(rows.argmax())
            example = f"'{str(times.start_text[at])[:60]}' on line {table.lines[at]:,}"
            notes.append(
                f"Left {counted(int(rows.sum()), 'row')} undated: the start {fault}, such as {example}."
            )
    return notes
