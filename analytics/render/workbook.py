"""Tables as an Excel file, in which dates are dates and text is never a formula, a number or a link."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Any

import pandas as pd

from analytics.core import words
from analytics.core.disk import scratch_folder
from analytics.errors import InputError
from analytics.render.looks import ARROWS, CHANGE, COLORS, PERCENT, TOTAL_FILLS, Heading, Look

MOST_ROWS = 200_000  # Excel holds more, but they would take minutes to write
LONGEST_TEXT = 32_767  # Excel's own limit
_EARLIEST = 1901  # Excel has no dates before 1900, and miscounts that year's


def require_room(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"An Excel file takes up to {MOST_ROWS:,} rows, and this has {rows:,}. "
            "Narrow the filter, or take a CSV file."
        )


@dataclass(frozen=True)
class Tab:
    """A table that is set out to be read and printed, under some lines of heading."""

    name: str
    heading: Sequence[str]
    table: pd.DataFrame
    look: Look


def workbook_bytes(tables: Mapping[str, pd.DataFrame], about: Mapping[str, object]) -> bytes:
    """A sheet for each table, by its title, and a last one for `about`."""
    require_room(sum(map(len, tables.values())))
    with _opened(file := io.BytesIO()) as book:
        for title, table in tables.items():
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
            for at, (header, values) in enumerate(table.head(200).items()):
                sheet.set_column(
                    at, at, min(max(len(str(header)) + 2, *map(len, map(str, values)), 4) + 2, 50)
                )
                book.put(sheet, 0, at, header, bold=True)
            for row, values in enumerate(table.itertuples(index=False, name=None), 1):
                for at, value in enumerate(values):
                    book.put(sheet, row, at, value)
        last = book.add_worksheet("About")
        last.set_column(0, 0, 28)
        last.set_column(1, 1, 100, book.form(text_wrap=True, align="left"))
        for row, (name, value) in enumerate(about.items()):
            book.put(last, row, 0, name, bold=True)
            book.put(last, row, 1, value)
    return file.getvalue()


def report_bytes(tabs: Sequence[Tab], notes: Sequence[str]) -> bytes:
    """Each tab prints one page wide, with its headers on every page and the notes under it."""
    require_room(sum(len(tab.table) for tab in tabs))
    # Excel takes 31 characters for a name, lacks some, and keeps one name for itself.
    plain = (re.sub(r"[][:*?/\\'\x00-\x1f]", " ", tab.name)[:25].strip() or "Area" for tab in tabs)
    with _opened(file := io.BytesIO()) as book:
        for tab, name in zip(tabs, words.distinct(["History", *plain])[1:], strict=True):
            _set_out(book, book.add_worksheet(name), tab, notes)
    return file.getvalue()


def _set_out(book: "_Book", sheet: Any, tab: Tab, notes: Sequence[str]) -> None:
    table, look, top = tab.table, tab.look, len(tab.heading) + 1
    columns, last = [look.columns.get(name, Heading("", name)) for name in table], table.shape[1] - 1
    for row, line in enumerate(tab.heading):
        book.put(sheet, row, 0, line, **({} if row else {"bold": True, "font_size": 14}))
    head = {
        "bold": True,
        "font_color": "#ffffff",
        "bg_color": "#27364b",
        "text_wrap": True,
        "valign": "vcenter",
    }
    edges = [
        {"left": 1} if at and each.band != columns[at - 1].band else {} for at, each in enumerate(columns)
    ]
    for at, (column, edge) in enumerate(zip(columns, edges, strict=True)):
        book.put(sheet, top, at, column.band if edge else "", align="center_across", **head | edge)
    sheet.set_row(top + 1, 45)
    for at, (column, edge) in enumerate(zip(columns, edges, strict=True)):
        longest = max(map(len, map(str, table.iloc[:, at])))
        sheet.set_column(
            at, at, (14 if column.form == "range" else 12) if column.band else min(longest + 6, 60)
        )
        book.put(sheet, top + 1, at, column.header, align="right" if column.band else "left", **head | edge)
    marks = [look.marks_of(table, name) for name in table]
    for row, (values, level) in enumerate(zip(table.itertuples(index=False), look.levels, strict=True)):
        for at, (value, column) in enumerate(zip(values, columns, strict=True)):
            style = _style(column, level, marks[at][row]) | edges[at]
            if column.form == PERCENT and abs(value) < 0.5:
                style["num_format"] = "0%;0%"  # not -0%
            shown = "" if pd.isna(value) else value / 100 if column.form == PERCENT else value
            book.put(sheet, top + 2 + row, at, shown, **style)
    for row, note in enumerate(notes, top + len(table) + 3):
        sheet.set_row(row, 13 * (len(note) // (12 * last + 20) + 1))
        sheet.merge_range(row, 0, row, last, "")
        book.put(sheet, row, 0, note, font_size=9, text_wrap=True, valign="top")
    sheet.freeze_panes(top + 2, 1)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(top, top + 1)
    sheet.set_footer("&RPage &P of &N")


def _style(column: Heading, level: int, mark: str) -> dict[str, Any]:
    style: dict[str, Any] = {"bottom": 1, "bottom_color": "#e1e4e9"}
    style |= {"bold": True, "bg_color": TOTAL_FILLS[level]} if level < len(TOTAL_FILLS) else {}
    if not column.band:
        return style | {"indent": level // 2}
    arrow = f'"{ARROWS[mark]}"' if mark in ARROWS else ""
    forms = {CHANGE: f"{arrow}+#,##0;{arrow}-#,##0;0", PERCENT: "+0%;-0%;0%"}
    style |= {"num_format": forms.get(column.form, "#,##0"), "align": "right"}
    if mark:
        ink, fill = COLORS[mark]
        style |= {"font_color": ink} | ({"bg_color": fill, "bold": True} if fill else {"bold": False})
    return style


class _Book:
    def __init__(self, book: Any) -> None:
        self.add_worksheet = book.add_worksheet
        self.form = cache(lambda **style: book.add_format(style) if style else None)

    def put(self, sheet: Any, row: int, column: int, value: Any, **style: Any) -> None:
        if pd.isna(value):
            return
        value = value.item() if hasattr(value, "item") else value
        if isinstance(value, date) and value.year >= _EARLIEST:
            clock = " hh:mm" * isinstance(value, datetime)
            sheet.write_datetime(row, column, value, self.form(num_format=f"yyyy-mm-dd{clock}"))
        elif isinstance(value, bool | int | float) or (value == "" and style):
            sheet.write(row, column, value, self.form(**style))
        elif (written := str(value)).startswith("<r>"):  # XlsxWriter would take it for markup
            sheet.write_rich_string(row, column, "<", self.form(num_format="@"), written[1:LONGEST_TEXT])
        else:
            cut = f"{written[: LONGEST_TEXT - 1]}…" if len(written) > LONGEST_TEXT else written
            sheet.write_string(row, column, cut, self.form(**style))


@contextmanager
def _opened(file: io.BytesIO) -> Iterator[_Book]:
    import xlsxwriter

    with (
        scratch_folder() as folder,
        xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": str(folder)}) as book,
    ):
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same table gives the same bytes
        yield _Book(book)
