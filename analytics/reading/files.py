"""Tells a file's format from its content, and reads it to a Table."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, TypeAlias

from analytics.core.words import listed
from analytics.errors import InputError
from analytics.reading import features, kml, osm, typed
from analytics.reading.archives import Archive, gunzip
from analytics.reading.delimited import CUT_OFF, read_delimited
from analytics.reading.limits import check_extract, check_size
from analytics.reading.sheets import all_alike, chosen_sheets, joined
from analytics.reading.table import SetAside, Table, Upload

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "Path | str | Upload | Table | pd.DataFrame"

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".dbf", ".geojson", ".gpkg", ".kml", ".parquet")
_MAYBE_TABLES = (".txt", ".tab", ".dat", ".psv", ".json", "")
_NOT_TABLES = {
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "a picture",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or XML",
    rb"7z\xbc\xaf|Rar!|BZh\d1AY|\xfd7zXZ": "an archive other than zip or gzip",
}


def read_table(source: Source, encoding: str | None = None, sheets: Sequence[str] = ()) -> Table:
    """Any supported file or data frame, as columns of text. A Table is returned as it is.

    `sheets` names sheets or layers, and means nothing for a file that has none.
    """
    if isinstance(source, Table):
        return source
    is_file = isinstance(source, Path | str | Upload)
    table = _read(load(source), encoding, sheets) if is_file else typed.read_frame(source)
    if not len(table):
        if table.set_aside:
            first = table.set_aside[0]
            raise InputError(
                f"{table.name} has no whole rows (line {first.line}: {first.reason}). Export it again."
            )
        raise InputError(
            f"{table.name} has no rows below its header. Check that it is a table with records in it."
        )
    return table


def load(source: Path | str | Upload) -> Upload:
    """A file's bytes, if it is within the size limit."""
    if isinstance(source, Upload):
        check_size(source.name, len(source.data))
        return source
    path = Path(source)
    try:
        check_size(path.name, path.stat().st_size)
        if path.suffix.lower() == ".pbf":  # a whole country's is refused before it is read
            check_extract(path.name, path.stat().st_size)
        data = path.read_bytes()
        if data.startswith(features.SHAPEFILE_MAGIC):
            return _zipped_with_siblings(path)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}. Check its name and folder.") from None
    return Upload(path.name, data)


def _zipped_with_siblings(shapefile: Path) -> Upload:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", strict_timestamps=False) as archive:
        for part in shapefile.parent.iterdir():
            if part.stem == shapefile.stem and part.suffix.lower() in _SHAPEFILE_PARTS:
                archive.write(part, part.name)
    return Upload(shapefile.name, content.getvalue())


def _read(file: Upload, encoding: str | None, sheets: Sequence[str], packed: bool = False) -> Table:
    name, data = file.name, file.data
    if data.startswith((_ZIP, b"PK\x05\x06")):
        archive = Archive(file)
        if any(member.startswith("xl/") or member == "content.xml" for member in archive.members):
            for sheet in archive.members:
                if re.fullmatch(r"xl/worksheets/[^/]+", sheet):
                    typed.check_sheet(name, archive.read(sheet).data)
            return chosen_sheets(name, typed.read_sheets(name, data), sheets)
        if not packed:
            return _read_zip(name, archive, encoding, sheets)
    if data.startswith(_GZIP) and not packed:
        return _read_gzip(file, encoding, sheets)
    if data.startswith((_ZIP, _GZIP)):
        raise InputError(f"{name} is an archive inside an archive. Unpack it and upload the table.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return chosen_sheets(name, typed.read_sheets(name, data), sheets)
    if osm.is_extract(data):
        return osm.read_extract(name, data)
    if data.startswith(b"PAR1"):
        return typed.read_parquet(name, data)
    if data.startswith(b"SQLite format 3"):
        return chosen_sheets(name, features.read_geopackage(name, data), sheets)
    if data.startswith(features.SHAPEFILE_MAGIC):
        return features.read_shapefile(name, {".shp": data}, encoding)
    if features.is_dbase(data):
        return features.read_shapefile(name, {".dbf": data}, encoding)
    if kml.is_kml(data):
        return chosen_sheets(name, kml.read_kml(name, data), sheets)
    for magic, kind in _NOT_TABLES.items():
        if re.match(magic, data[:200]):
            raise InputError(
                f"{name} is {kind}, not a table. Export it as CSV, Excel, GeoJSON or a zipped shapefile."
            )
    is_json = name.lower().endswith((".json", ".geojson")) or b'"FeatureCollection"' in data[:400]
    if (is_json and data.strip()) or re.match(
        rb'[\xef\xbb\xbf\xff\xfe]*\s*(\{\s*["}]|\[\s*[\[{\]])', data[:400].replace(b"\0", b"")
    ):
        return features.read_json(name, data, encoding)
    return read_delimited(name, data, encoding)


def _read_gzip(file: Upload, encoding: str | None, sheets: Sequence[str]) -> Table:
    content, whole = gunzip(file)
    if whole:
        return _read(content, encoding, sheets, packed=True)
    lines, _, rest = content.data.rpartition(b"\n")
    if not lines:
        raise typed.damaged(file.name, "gzip file")
    table = _read(Upload(file.name, lines + b"\n"), encoding, sheets, packed=True)
    cut = SetAside(lines.count(b"\n") + 2, CUT_OFF, rest.decode(errors="replace"))
    note = f"The file is cut off on line {cut.line:,}: rows are missing. Download it again."
    return replace(table, set_aside=table.set_aside + ((cut,) if rest else ())).warned(note)


def _read_zip(name: str, archive: Archive, encoding: str | None, sheets: Sequence[str]) -> Table:
    def extension(member: str) -> str:
        return PurePosixPath(member).suffix.lower()

    def having(extensions: tuple[str, ...]) -> list[str]:
        return [member for member in archive.members if extension(member) in extensions]

    if parts := having(features.GEODATABASE_PARTS):
        if len({PurePosixPath(part).parent for part in parts}) > 1:
            raise InputError(f"{name} holds several geodatabases. Zip the one you want by itself.")
        return chosen_sheets(name, features.read_geodatabase(name, map(archive.read, parts)), sheets)
    tables = {}
    for shapes in having((".shp",)):
        siblings = [part for part in having(_SHAPEFILE_PARTS) if part[:-4].lower() == shapes[:-4].lower()]
        contents = {extension(part): archive.read(part).data for part in siblings}
        tables[shapes] = features.read_shapefile(name, contents, encoding)
    if not tables:
        members = having(_TABLES) or having(_MAYBE_TABLES) or archive.members[: len(archive.members) == 1]
        data = [member for member in members if not re.search("read.?me|licen[cs]e|metadata", member.lower())]
        tables = {
            member: _read(archive.read(member), encoding, sheets, packed=True) for member in data or members
        }
    if not all_alike(tables.values()):
        raise InputError(
            f"{name} holds several different tables ({listed(list(tables), 12)}). Upload the one you want by itself."
        )
    return joined(name, tables)
