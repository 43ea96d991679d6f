"""Finds the table on a page: the header below the titles, and the records among footers and gaps."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from analytics.errors import InputError
from analytics.reading.table import BLANKS, Flags, Table, flags, plural

Row = Sequence[str]

HEAD_ROWS = 200
# A number, a date, a time or a coordinate pair: what a header never is.
_VALUE = re.compile(r"[-+−(]?\.?\d[-+\d.,:/ T'’\xa0\u202f]*(?:[ap]m|z|e[-+]?\d+|\))?", re.IGNORECASE)
_NAMED_DATE = re.compile(r"\d{1,2}[- ][^\W\d]{3,9}[- ]\d{2,4}\b.*|[^\W\d]{3,9}\.? \d{1,2},? \d{4}\b.*")
_PERIOD = re.compile(r"(19|20)\d\d([-/]\d\d?){0,2}")
_FOOTER = re.compile(
    r"\W*((grand |sub-?)?totale?s?|sum(me)?|gesamt|count|source|notes?|page \d+|end of \w+|generated|printed"
    r"|exported|\d[\d,.]* (rows?|records?)( \w+)?)\b\s*($|[:=(\d]|of\b|on\b|by\b|rec|row|inc)",
    re.IGNORECASE,
)
NOT_A_RECORD = "a title, note or total, not a record"


def is_value(cell: str) -> bool:
    cell = cell.strip()
    return bool(_VALUE.fullmatch(cell) or _NAMED_DATE.fullmatch(cell))


def _filled(row: Row) -> int:
    return sum(cell.strip() not in BLANKS for cell in row)


@dataclass(frozen=True)
class Layout:
    headers: list[str]
    first_row: int  # the index of the first row below the header
    valued: frozenset[int]  # the columns that hold numbers or dates
    notes: tuple[str, ...]

    def fits(self, row: Row) -> bool:
        """Whether a row has numbers and dates in the columns where the other rows do."""
        checked = [row[at] for at in self.valued if at < len(row) and row[at].strip() not in BLANKS]
        return all(map(is_value, checked)) and bool(checked or not self.valued)

    def starts_like_a_record(self, row: Row) -> bool:
        """Whether a row has a value in its first column of numbers or dates, which the tail of a record lacks."""
        return is_value(row[min(self.valued)])


def find_layout(name: str, rows: Sequence[Row]) -> Layout:
    """Where the header is among a file's first rows, if it has one."""
    full = [row for row in rows if _filled(row)]
    if not full:
        raise InputError(f"{name} is empty. Export it again, with a header and at least one row.")
    widest = max(map(_filled, full))
    body = [row for row in full if _filled(row) >= min(2, widest)]
    body = body[len(body) // 2 :]
    valued = _valued_columns(body)
    first = next((at for at, row in enumerate(rows) if _is_record(row, valued, body[-1])), len(rows))
    above = [at for at in range(first) if _filled(rows[at])]
    # With no numbers or dates to go by, the header is the first full row, not the last.
    header_at = max(reversed(above) if valued else above, key=lambda at: _filled(rows[at]), default=None)
    width = Counter(map(len, body)).most_common(1)[0][0]
    usual = int(np.median([_filled(row) for row in body]))
    if header_at is None or 2 * _filled(rows[header_at]) <= usual - (usual == 2 and len(rows[header_at]) > 1):
        note = "The file has no header, so its columns are named by position."
        return Layout(unique_headers([""] * width), first, valued, (note,))
    headers = list(rows[header_at])
    while len(headers) > width and not headers[-1].strip():
        headers.pop()
    if len(headers) < width:
        headers = _widened(name, headers, [row for row in body if len(row) == width])
    titles = sum(at < header_at for at in above)
    notes = (f"Skipped {plural(titles, 'title line')} above the header.",) if titles else ()
    return Layout(unique_headers(headers), header_at + 1, valued, notes)


def _valued_columns(rows: Sequence[Row]) -> frozenset[int]:
    balance: Counter[int] = Counter()
    for row in rows[-40:]:
        for at, cell in enumerate(row):
            if cell.strip() not in BLANKS:
                balance[at] += 1 if is_value(cell) else -1
    return frozenset(at for at, lead in balance.items() if lead > 0)


def _is_record(row: Row, valued: frozenset[int], typical: Row) -> bool:
    values = [at for at in valued if at < len(row) and is_value(row[at])]
    # A wide table of counts has years or months for headers.
    periods = [at for at in values if _PERIOD.fullmatch(row[at].strip())]
    if len(periods) == len(values) > 1 and not any(_PERIOD.fullmatch(cell.strip()) for cell in typical):
        return False
    words = [at for at in valued if at < len(row) and row[at].strip() not in BLANKS and at not in values]
    return len(values) > len(words) and 2 * _filled(row) > _filled(typical)


def _widened(name: str, headers: list[str], rows: Sequence[Row]) -> list[str]:
    """Headers for rows that have more fields than the header does."""
    extra = len(rows[0]) - len(headers)
    if not any(_filled(row[len(headers) :]) for row in rows):
        return headers + [""] * extra
    numbers = [int(row[0]) for row in rows if row[0].isdecimal()]
    if (
        extra == 1
        and len(rows) > 1
        and numbers
        and numbers == list(range(numbers[0], numbers[0] + len(rows)))
    ):
        return ["", *headers]  # R writes row numbers without a header
    raise InputError(
        f"The header of {name} has {plural(len(headers), 'column')}, but its rows have {len(rows[0])} fields, "
        "as happens when values with commas are not quoted. Export it again with quotes or semicolons."
    )


def unique_headers(cells: Row) -> list[str]:
    headers: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        header = " ".join(cell.replace("\ufeff", "").split()) or f"Column {position}"
        while header in headers:
            header = f"{header} ({position})"
        headers[header] = None
    return list(headers)


def records_only(table: Table) -> Table:
    """The table without its empty rows, and with repeated headers, notes and totals set aside."""
    headers = table.headers
    bare = _rows_matching(table, dict.fromkeys(headers[1:], ""))
    empty = _rows_matching(table, {headers[0]: ""}, among=bare)
    named = {header: header for header in headers if not re.fullmatch(r"Column \d+|.* \(\d+\)", header)}
    repeated = _rows_matching(table, named) if named else np.zeros(len(table), dtype=bool)
    remarks = _footers(table, empty)
    if len(headers) > 2 and 2 * (bare & ~empty).sum() < (~empty).sum():
        remarks |= bare & ~empty
    dropped = empty | repeated | remarks
    if not dropped.any():
        return table
    aside = table.listed(repeated, "the header again") + table.listed(remarks & ~repeated, NOT_A_RECORD)
    return replace(table.where(~dropped), set_aside=tuple(sorted([*table.set_aside, *aside])))


def _rows_matching(table: Table, cells: dict[str, str], among: Flags | None = None) -> Flags:
    """The rows that have all these cells. Each column is read only for the rows still in the running."""
    found = np.ones(len(table), dtype=bool) if among is None else among.copy()
    for header, cell in cells.items():
        if not found.any():
            break
        column = table.columns[header] if found.all() else table.columns[header].filter(found)
        found[found] = flags(pc.equal(pc.fill_null(pc.utf8_trim(column, " \t\ufeff\x1a"), ""), cell))
    return found


def _footers(table: Table, empty: Flags) -> Flags:
    found = np.zeros(len(table), dtype=bool)
    for at in np.flatnonzero(~empty)[:-11:-1]:
        cells = [cell for cell in table.columns.slice(at, 1).to_pylist()[0].values() if cell and cell.strip()]
        if not (_FOOTER.match(cells[0]) or (len(cells) == 1 and len(table.headers) > 2)):
            break
        found[at] = len(cells) > 1 or len(table.headers) <= 2
    return found
