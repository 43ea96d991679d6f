"""Adds an export to a dataset, whole or not at all, and takes the last one back."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from analytics.errors import InputError, Question
from analytics.reading import Reading
from analytics.store.catalogue import now
from analytics.store.datasets import rules
from analytics.store.datasets.comparison import Comparison, compare
from analytics.store.datasets.dataset import KIND, Dataset, Import, before_last_import, find_dataset
from analytics.store.datasets.extent import FAR_M
from analytics.store.datasets.identity import digest_of, time_form
from analytics.store.datasets.writing import written
from analytics.store.items import Item
from analytics.store.workspace import Workspace

SET_ASIDE, UNDATED = "set aside", "kept without a date"
PROBLEMS = pa.schema(
    [
        ("import", pa.int64()),  # its position among the dataset's imports
        ("line", pa.int64()),
        ("outcome", pa.string()),
        ("reason", pa.string()),
        ("text", pa.string()),
    ]
)


def add_export(workspace: Workspace, name: str, reading: Reading, filename: str) -> Item:
    """Add an export to the named dataset, which is created if need be."""
    return import_export(workspace, name, reading, filename)[0].item


def import_export(
    workspace: Workspace,
    name: str,
    reading: Reading,
    filename: str,
    *,
    remove_missing: bool = False,
    allow_distant: bool = False,
) -> tuple[Dataset, Comparison]:
    """The dataset afterwards, and what changed. A file that changes nothing leaves no trace."""
    if not len(reading.rows) and not len(reading.retractions):
        raise InputError(f"Every row of {filename} was set aside. Check its columns, or export it again.")
    with workspace.writing():
        dataset = find_dataset(workspace, name)
        comparison = compare(workspace, dataset, reading)
        if remove_missing:
            comparison = comparison.without_missing()
        if comparison.gap_m > FAR_M and not allow_distant:
            raise Question(
                f"The incidents in {filename} lie {comparison.gap_m / 1000:,.0f} km from those in {name}, so "
                "nothing was imported. Check the file and its coordinate system, or import it into another "
                "dataset. Do they belong together?",
                "--allow-distant",
            )
        if dataset and not (comparison.changes.any or comparison.redoes):
            return dataset, comparison
        if not (dataset or len(reading.rows)):
            raise InputError(f"{filename} only retracts records. Add it to the dataset that has them.")
        base = comparison.base
        with ThreadPoolExecutor(1) as pool:
            digest = pool.submit(digest_of, reading.table)
            files = _files(workspace, comparison, reading)
        past = base.item.meta["imports"] if base else []
        meta = {
            "imports": [*past, asdict(_record(reading, filename, digest.result(), comparison))],
            **(dataset.rules if dataset else {"groups": {}, "excluded": []}),
        }
        name = dataset.name if dataset else name
        dataset = rules.save(workspace, name, files, meta, amend=comparison.redoes is not None)
    workspace.log("Imported", f"{filename} into {name}")
    return dataset, comparison


def undo_import(workspace: Workspace, shown: Dataset) -> Dataset:
    """Take back the last import, if it is still the one in `shown`. Groups and exclusions stay as they are."""
    with workspace.writing():
        dataset = rules.existing(workspace, shown.name)
        if dataset.imports[-1] != shown.imports[-1]:
            raise InputError(f"{shown.name} has changed meanwhile. Look at its last import again.")
        if (before := before_last_import(workspace, dataset)) is None:
            raise InputError(
                "Only the last import can be undone. To be rid of the first, delete the dataset."
            )
        workspace.undo(KIND, dataset.name)
        restored = rules.amend(workspace, before, **dataset.rules)
    workspace.log("Undid an import", f"{dataset.imports[-1].file} into {dataset.name}")
    return restored


def _record(reading: Reading, filename: str, digest: str, comparison: Comparison) -> Import:
    report = reading.report
    notes = [*report.reading_notes, *filter(None, [report.zone_warning]), *comparison.notes]
    read = reading.table.headers, time_form(reading), asdict(reading.options), report.rows_read, report.kept
    return Import(filename, digest, now(), *read, notes, comparison.changes)


def _files(workspace: Workspace, comparison: Comparison, reading: Reading) -> dict[str, Path]:
    base = comparison.base
    number = len(base.imports) if base else 0
    if base is None:
        files = {"rows": written(workspace, "first", {"arriving": comparison.arriving})}
    else:
        tables = {"stored": base.rows, "arriving": comparison.arriving, "leaving": comparison.leaving}
        files = {**base.item.files, "rows": written(workspace, "joined", tables)}
        if len(comparison.leaving):
            files["former"] = written(workspace, "former", tables | {"former": base.former}, number=number)
    if len(problems := problems_of(reading, number)):
        if "problems" in files:
            problems = pa.concat_tables([pq.read_table(files["problems"]), problems])
        files["problems"] = workspace.scratch()
        pq.write_table(problems, files["problems"])
    return files


def problems_of(reading: Reading, number: int = 0) -> pa.Table:
    """The rows that were set aside or left undated, each with its reason."""
    rows = [(aside.line, SET_ASIDE, aside.reason, aside.text) for aside in reading.report.set_aside]
    undated = reading.report.date_problems.itertuples()
    rows += [(row.line, UNDATED, row.reason, row.value) for row in undated]
    records = [dict(zip(PROBLEMS.names, (number, *row), strict=True)) for row in rows]
    return pa.Table.from_pylist(records, PROBLEMS)
