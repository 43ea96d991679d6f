"""Keeps NIBRS state-years and plain tables, and counts their incidents by agency and attribute."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from analytics.core import sql
from analytics.errors import InputError
from analytics.reading.nibrs import FOLDS, NibrsFile
from analytics.store.items import Item
from analytics.store.workspace import Workspace

KIND = "nibrs"
# The totals that `counts` gives beside the attributes.
CHOSEN, VICTIMS, EVERY_INCIDENT = -1, -2, -3

_GROUP_ROWS = 122_880  # DuckDB shares a file among its threads by row group

File = NibrsFile | Item  # just read, or stored


def add_nibrs(workspace: Workspace, files: Sequence[NibrsFile]) -> None:
    with workspace.writing():
        for file in files:
            if workspace.item(KIND, file.name):
                raise InputError(
                    f"{file.name} is already here, and a second copy would double its counts. Nothing was added. "
                    "To replace it, remove it first."
                )
        for file in files:
            with ThreadPoolExecutor(2) as pool:
                written = pool.map(partial(_written, workspace), file.files.values())
            workspace.save(KIND, file.name, dict(zip(file.files, written, strict=True)), file.meta)
            workspace.log("Imported", f"Jurisdictions: {file.name}")


def _written(workspace: Workspace, table: sql.Source) -> sql.Source:
    """A segment as a file. Parquet's default would try a dictionary on every column of ids, which is slow."""
    if not isinstance(table, pa.Table):
        return table
    codes = [field.name for field in table.schema if field.type != pa.int64()]
    pq.write_table(
        table, path := workspace.scratch(), _GROUP_ROWS, use_dictionary=codes, write_statistics=False
    )
    return path


def stored_files(workspace: Workspace) -> list[Item]:
    """The latest saved first."""
    return workspace.items(KIND)


def is_plain(file: File) -> bool:
    return "counts" in file.files


def agencies(file: File) -> pd.DataFrame:
    """By agency and year: ori, name, kind, state, county, year, population, months, covered and in_months."""
    return sql.query("nibrs/listed", {"agencies": file.files["agencies"]})


def counts(file: File, offenses: Sequence[str], attributes: pd.DataFrame) -> pd.DataFrame:
    """`ori`, `attribute`, `fold` and `count`, to be added up. Zeros are left out.

    For a zip, `attributes` has the `field`, `list` and `code` of each numbered `attribute`. A plain table's
    attributes are numbered as in its `columns`.
    """
    if is_plain(file):
        return sql.query("nibrs/plain_matrix", file.files, offenses=list(offenses))
    tables = {**file.files, "attributes": attributes}
    return sql.query("nibrs/matrix", tables, offenses=list(offenses), folds=FOLDS)


def offense_counts(file: File, per_victim: Sequence[str], per_vehicle: str) -> pd.DataFrame:
    """A zip's `count` and `cleared` by `ori` and `code`, without zeros. A table that it lacks counts as empty."""
    ids = pa.array([], pa.int64())
    blank = {"cleared": pa.table({"incident": ids}), "vehicles": pa.table({"incident": ids, "stolen": ids})}
    return sql.query(
        "nibrs/offense_counts", {**blank, **file.files}, per_victim=list(per_victim), per_vehicle=per_vehicle
    )
