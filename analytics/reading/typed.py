"""Formats whose cells have types (workbooks, Parquet, data frames) to a Table of text."""

import io
import json
import re
from datetime import date, datetime, time, timedelta
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analytics.errors import InputError
from analytics.reading.layout import HEAD_ROWS, find_layout, records_only, unique_headers
from analytics.reading.limits import LIMITS, check_expansion, check_field, check_shape
from analytics.reading.table import Table


def cell_text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return "" if value != value else str(int(value)) if value.is_integer() else str(value)
        case datetime():
            # Workbooks hold times as fractions of a day, which can fall a hair short of the second.
            return (value + timedelta(milliseconds=500)).isoformat(" ", "seconds")
        case date() | time():
            return value.isoformat()
        case dict() | list():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def text_array(values: Any) -> pa.Array:
    return pa.array([cell_text(value) or None for value in values], pa.string())


def from_arrow(name: str, typed: pa.Table, rows: int, geometry: Any = None, crs: str | None = None) -> Table:
    check_shape(name, rows, typed.num_columns)
    columns = [_as_text(column) for column in typed.columns]
    for column in columns:
        check_field(name, pc.max(pc.binary_length(column)).as_py() or 0)
    text = pa.table(columns, names=unique_headers(typed.column_names))
    return Table(name, text, np.arange(1, rows + 1), geometry=geometry, crs=crs)


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    kind = column.type
    if pa.types.is_timestamp(kind):
        column = pc.cast(column, pa.timestamp("s", kind.tz), safe=False)
        text = pc.cast(pc.cast(column, pa.timestamp("s")), pa.string())
        return pc.binary_join_element_wise(text, "Z", "") if kind.tz else text
    if pa.types.is_floating(kind):
        column = pc.if_else(pc.is_finite(column), column, None)
        if pc.all(pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**53))).as_py():
            column = pc.cast(column, pa.int64())  # or a long case number would turn into 1.2e+11
    if not pa.types.is_duration(kind):
        try:
            return pc.cast(column, pa.string())
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            pass
    return text_array(column.to_pylist())


def read_frame(frame: Any) -> Table:
    """A pandas or GeoPandas data frame."""
    geometry = crs = None
    if active := getattr(frame, "active_geometry_name", None):
        geometry, crs = np.asarray(frame.geometry.array), frame.crs and frame.crs.to_wkt()
        frame = frame.drop(columns=active)
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    arrays = [
        pa.array(series, from_pandas=True)
        if series.dtype.kind in "biufMm" or series.dtype == "str"
        else text_array(series.astype(object).where(series.notna(), None))
        for _, series in frame.items()
    ]
    typed = pa.table(arrays, names=[str(header) for header in frame.columns])
    return from_arrow("The data frame", typed, len(frame), geometry, crs)


def parquet_table(name: str, data: bytes) -> pa.Table:
    """As it is typed, if it is within the limits."""
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_shape(name, about.num_rows, about.num_columns)
        check_expansion(name, sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)))
        return file.read().replace_schema_metadata(about.metadata)
    except (pa.ArrowException, OSError):
        raise damaged(name, "Parquet file") from None


def read_parquet(name: str, data: bytes) -> Table:
    typed = parquet_table(name, data)
    if b"geo" not in (typed.schema.metadata or {}):
        return from_arrow(name, typed, len(typed))
    import shapely

    try:
        geo = json.loads(typed.schema.metadata[b"geo"])
        column = geo["primary_column"]
        crs = geo["columns"][column].get("crs", "EPSG:4326")
        geometry = shapely.from_wkb(typed[column].to_numpy(), on_invalid="ignore")
    except (ValueError, KeyError, TypeError):
        raise damaged(name, "GeoParquet file") from None
    return from_arrow(name, typed.drop_columns(column), len(typed), geometry, cell_text(crs) or None)


def check_sheet(name: str, xml: bytes) -> None:
    """Refuses a sheet with a stray cell so far out that the empty ones before it would fill the memory."""
    letters = {found[1] for found in re.finditer(rb' r="([A-Z]{2,3})\d', xml)}
    columns = max(
        (reduce(lambda total, code: 26 * total + code - 64, word, 0) for word in letters), default=26
    )
    rows = max(map(int, re.findall(rb'row [^>]*?\br="(\d{1,9})"', xml)), default=0)
    if rows * columns > LIMITS.sheet_cells:
        raise InputError(
            f"A sheet of {name} spans more than the limit of {LIMITS.sheet_cells:,} cells. Save it as CSV."
        )


def read_sheets(name: str, data: bytes) -> dict[str, Table]:
    """Each visible sheet of a workbook that has anything on it."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    tables = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            check_shape(name, sheet.height, sheet.width)
            rows = [[cell_text(cell) for cell in row] for row in sheet.to_python()]
            if sheet.start and any(cell.strip() for row in rows[:HEAD_ROWS] for cell in row):
                tables[about.name] = _sheet_table(name, rows, sheet.start[0] + 1)
    except CalamineError:
        raise damaged(name, "workbook, or has a password") from None
    return tables


def _sheet_table(name: str, rows: list[list[str]], top_row: int) -> Table:
    layout = find_layout(name, rows[:HEAD_ROWS])
    body = rows[layout.first_row :]
    columns = {header: text_array(row[at] for row in body) for at, header in enumerate(layout.headers)}
    lines = np.arange(len(body)) + top_row + layout.first_row
    return records_only(Table(name, pa.table(columns), lines, notes=layout.notes), layout)


def damaged(name: str, kind: str) -> InputError:
    return InputError(f"{name} is a damaged or incomplete {kind}. Download or export it again.")
