"""Reads a draft for the dataset that it is to join, and proposes which that is."""

from dataclasses import dataclass, replace

from analytics.analyses.context import Context
from analytics.errors import InputError
from analytics.reading import Reading, Table, guess_columns
from analytics.store.datasets import Comparison, Dataset, compare, read_for
from analytics.store.datasets.answers import columns_for, imports_like, table_for
from analytics.store.datasets.extent import FAR_M, extent
from analytics.ui import controls
from analytics.ui.data.draft import Draft


@dataclass(frozen=True)
class Attempt:
    """How far a file gets toward joining a dataset, or toward starting one."""

    dataset: Dataset | None
    table: Table | None = None
    read: tuple[Reading, Comparison] | None = None
    error: InputError | None = None
    why_apart: str = ""  # why it is not proposed for a dataset that is there


def chosen_attempt(draft: Draft, context: Context, datasets: list[Dataset]) -> Attempt:
    """Until the user says otherwise, a file joins the dataset that it is like, if it is of the same place."""
    if not datasets or draft.destination is not None:
        return _attempt(draft, context, next((d for d in datasets if d.name == draft.destination), None))
    datasets = sorted(datasets, key=lambda dataset: [dataset.name] != controls.get("dataset"))
    try:
        table = _table(draft, datasets[0])
    except InputError as error:
        return Attempt(None, error=error)
    alike = [dataset for dataset in datasets if imports_like(dataset, table)]
    dataset = (alike or datasets)[0]
    attempt = _attempt(draft, context, dataset)
    if attempt.read:
        reading, comparison = attempt.read
        placed = reading.rows["lon"].null_count < len(reading.rows) and extent(dataset.as_imported)
        repeats = comparison.changes.new < comparison.changes.incidents / 2
        if comparison.gap_m > FAR_M:
            why = f"Its incidents lie {context.units.distance(comparison.gap_m)} from those in {dataset.name}"
            return replace(_attempt(draft, context, None), why_apart=why)
        if not (alike or placed or repeats):
            why = f"Its columns are unlike those of {dataset.name}, and no coordinates show that they belong together"
            return replace(_attempt(draft, context, None), why_apart=why)
    return attempt


def likely_columns(draft: Draft, attempt: Attempt) -> dict[str, str]:
    if (table := attempt.table) is None:
        return {}
    guessed = draft.once("guess", table, lambda: guess_columns(table))
    return guessed | columns_for(attempt.dataset, table) | draft.answers.columns


def _table(draft: Draft, dataset: Dataset | None) -> Table:
    encoding, remembered = draft.answers.encoding, dataset and dataset.imports[-1].options["encoding"]
    return draft.once(("table", remembered), encoding, lambda: table_for(dataset, draft.upload, encoding))


def _attempt(draft: Draft, context: Context, dataset: Dataset | None) -> Attempt:
    answers, table = draft.answers, None

    def read(table: Table) -> tuple[Reading, Comparison]:
        reading = read_for(dataset, table, answers)
        return reading, compare(context.workspace, dataset, reading)

    try:
        cells = table = _table(draft, dataset)
        return Attempt(
            dataset, table, draft.once(("read", dataset is None), (dataset, answers), lambda: read(cells))
        )
    except InputError as error:
        return Attempt(dataset, table, error=error)
