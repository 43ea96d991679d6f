"""Small made-up files for the reader's tests."""

import io
import zipfile

import openpyxl

from analytics.reading import ReadOptions, Upload, read_incidents


def upload(content, name="export.csv"):
    return Upload(name, content.encode() if isinstance(content, str) else content)


def lines(*rows):
    return "\n".join(rows) + "\n"


def read(*rows, **options):
    return read_incidents(upload(lines(*rows)), ReadOptions(**options))


def column(reading, name):
    return reading.rows[name].to_pylist()


def stamps(reading, name="start"):
    return [value and f"{value:%Y-%m-%d %H:%M}" for value in column(reading, name)]


def points(reading):
    pairs = zip(column(reading, "lon"), column(reading, "lat"), strict=True)
    return [None if lon is None else (round(lon, 4), round(lat, 4)) for lon, lat in pairs]


def aside(reading):
    return {record.line: record.reason for record in reading.report.set_aside}


def noted(reading, text):
    return any(text in note for note in reading.report.notes)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()
