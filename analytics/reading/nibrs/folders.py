"""Finds the FBI's tables in a zip, and reads the columns that are needed."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

import pyarrow as pa
import pyarrow.csv

from analytics.errors import InputError
from analytics.reading.archives import Archive
from analytics.reading.text import detect_encoding, to_utf8

# Each wanted column's type, and the headers that it has in the different layouts.
Columns = Mapping[str, tuple[pa.DataType, str]]


@dataclass(frozen=True)
class Folder:
    """The tables of one state-year."""

    title: str
    archive: Archive
    members: Mapping[str, str]  # by lower-case table name

    def read(self, table: str, columns: Columns) -> pa.Table:
        """The columns under their new names. One whose headers end in "?" is null if the table lacks it.

        A database wrote these tables, so none of `read_table`'s guesses about titles and footers is wanted.
        """
        if table not in self.members:
            return pa.schema({name: kind for name, (kind, _) in columns.items()}).empty_table()
        file = self.archive.read(self.members[table])
        data = file.data
        if not data.isascii():
            data = to_utf8(file.name, data, detect_encoding(file.name, data))
        first_line = data[: 2**16].decode("utf-8-sig", "replace").splitlines()[:1]
        headers = {header.strip().lower(): header for row in csv.reader(first_line) for header in row}
        found = {}
        for name, (_, spellings) in columns.items():
            known = [headers[word] for word in spellings.rstrip("?").split() if word in headers]
            if headers and not known and not spellings.endswith("?"):
                raise InputError(
                    f"{file.name} in {self.title} has no column {spellings.split()[0]}. "
                    "Download the zip again, and upload it unchanged."
                )
            found[name] = known[0] if known else f"no {name}"
        types = {found[name]: kind for name, (kind, _) in columns.items()}
        # As nulls, the cells of a repeated header line join to nothing.
        wanted = pyarrow.csv.ConvertOptions(
            column_types=types,
            include_columns=list(types),
            include_missing_columns=True,
            null_values=["", " ", "NULL", *types],
            strings_can_be_null=True,
        )
        try:
            rows = pyarrow.csv.read_csv(
                pa.BufferReader(data if b"\n" in data else data + b" \n"), convert_options=wanted
            )
        except pa.ArrowInvalid as error:
            raise InputError(
                f"{file.name} in {self.title} is damaged ({str(error)[:120]}). "
                "Download the zip again, and upload it unchanged."
            ) from None
        return rows.rename_columns(list(columns))


def folders(name: str, archive: Archive) -> list[Folder]:
    """Each folder that holds incidents. A table that only one folder of the zip has serves them all."""
    places: dict[str, dict[PurePosixPath, str]] = {}
    for member in archive.members:
        path = PurePosixPath(member.replace("\\", "/"))
        if path.suffix.lower() == ".csv":
            places.setdefault(path.stem.lower(), {})[path.parent] = member
    if not any(table.startswith("nibrs_") for table in places):
        return []
    homes = list(places.get("nibrs_incident", [PurePosixPath()]))

    def members(home: PurePosixPath) -> dict[str, str]:
        shared = {table: at for table, at in places.items() if len(at) == 1 and not at.keys() & set(homes)}
        own = {table: at[home] for table, at in places.items() if home in at}
        return {table: next(iter(at.values())) for table, at in shared.items()} | own

    return [Folder(f"{name} ({home})" if homes[1:] else name, archive, members(home)) for home in homes]
