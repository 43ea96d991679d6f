"""Tables as an Excel file, in which dates are dates and text is never a formula, a number or a link."""

import io
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import pandas as pd

from analytics.core.disk import scratch_folder
from analytics.errors import InputError

MOST_ROWS = 200_000  # Excel holds more, but they would take minutes to write
LONGEST_TEXT = 32_767  # Excel's own limit
_EARLIEST = 1901  # Excel has no dates before 1900, and miscounts that year's


def require_room(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"An Excel file takes up to {MOST_ROWS:,} rows, and this has {rows:,}. "
            "Narrow the filter, or take a CSV file."
        )


def workbook_bytes(tables: Mapping[str, pd.DataFrame], about: Mapping[str, object]) -> bytes:
    """A sheet for each table, by its title, and a last one for `about`."""
    import xlsxwriter

    require_room(sum(map(len, tables.values())))
    file = io.BytesIO()
    with (
        scratch_folder() as folder,
        xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": str(folder)}) as book,
    ):
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same table gives the same bytes
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        forms = {
            kind: book.add_format({"num_format": form})
            for kind, form in ((date, "yyyy-mm-dd"), (datetime, "yyyy-mm-dd hh:mm"))
        }

        def put(sheet: Any, row: int, column: int, value: Any, form: Any = None) -> None:
            if isinstance(value, date) and value.year >= _EARLIEST:
                sheet.write_datetime(
                    row, column, value, forms[datetime if isinstance(value, datetime) else date]
                )
            elif isinstance(value, bool | int | float):
                sheet.write(row, column, value)
            elif (written := str(value)).startswith("<r>"):  # XlsxWriter would take it for markup
                sheet.write_rich_string(row, column, "<", text, written[1:LONGEST_TEXT])
            else:
                cut = f"{written[: LONGEST_TEXT - 1]}…" if len(written) > LONGEST_TEXT else written
                sheet.write_string(row, column, cut, form)

        for title, table in tables.items():
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
            for at, (header, values) in enumerate(table.head(200).items()):
                sheet.set_column(
                    at, at, min(max(len(str(header)) + 2, *map(len, map(str, values)), 4) + 2, 50)
                )
                put(sheet, 0, at, header, bold)
            for row, values in enumerate(table.itertuples(index=False, name=None), 1):
                for at, value in enumerate(values):
                    if not pd.isna(value):
                        put(sheet, row, at, value.item() if hasattr(value, "item") else value)
        last = book.add_worksheet("About")
        last.set_column(0, 0, 28)
        last.set_column(1, 1, 100, book.add_format({"text_wrap": True, "align": "left"}))
        for row, (name, value) in enumerate(about.items()):
            put(last, row, 0, name, bold)
            put(last, row, 1, value)
    return file.getvalue()
