"""Shows how an incident file was read and what it would change, then imports it."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.errors import InputError, Question
from analytics.reading import AS_WRITTEN, Reading, Table, guess_columns
from analytics.reading.time_zones import local_zone
from analytics.store.datasets import Comparison, Dataset, all_datasets, compare, import_export, read_for
from analytics.store.datasets.answers import columns_for, imports_like, table_for
from analytics.store.datasets.dataset import name_from
from analytics.store.datasets.extent import FAR_M, extent
from analytics.store.datasets.importing import problems_of
from analytics.store.workspace import LONGEST_NAME, valid_name
from analytics.ui import access, controls, show, uploads
from analytics.ui.data import questions, report
from analytics.ui.data.draft import Draft, finish
from analytics.ui.text import plain
from analytics.views import words
from analytics.views.data.previews import hours_chart, points_map

_NEW = ""
_PARSED = {"id": "case number", "lon": "longitude", "lat": "latitude"}


@dataclass(frozen=True)
class Attempt:
    """How far a file gets toward joining a dataset, or toward starting one."""

    dataset: Dataset | None
    table: Table | None = None
    read: tuple[Reading, Comparison] | None = None
    error: InputError | None = None


def review(draft: Draft, context: Context) -> None:
    datasets = all_datasets(context.workspace) if access.current().can_edit else []
    attempt = _chosen_attempt(draft, context, datasets)
    table, error = attempt.table, attempt.error
    if isinstance(error, Question):
        draft.asked[error.option] = str(error)
    columns = attempt.read[0].columns if attempt.read else _likely_columns(draft, attempt)
    questions.ask(draft, context, table, columns)
    about_columns = isinstance(error, Question) and error.option == "--column"
    asked_above = isinstance(error, Question) and not about_columns and not draft.answers.crs
    if error and not asked_above:
        show.problem(error)
    if attempt.read:
        _decision(draft, context, datasets, attempt.dataset, *attempt.read)
        _previews(draft, context, attempt.read[0])
    if table:
        st.subheader("Columns", anchor=False)
        questions.roles(draft, table, columns)
        if about_columns:
            confirmed = {role: columns.get(role, "") for role in questions.ROLE_NAMES}
            st.button("Use these columns", type="primary", on_click=lambda: draft.answer(columns=confirmed))
        _rows(draft, table, attempt.read[0] if attempt.read else None)
        questions.overrule(draft, attempt.read[0].options if attempt.read else draft.answers)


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


def _chosen_attempt(draft: Draft, context: Context, datasets: list[Dataset]) -> Attempt:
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
        if comparison.gap_m > FAR_M or not (alike or placed or repeats):
            return _attempt(draft, context, None)
    return attempt


def _likely_columns(draft: Draft, attempt: Attempt) -> dict[str, str]:
    if (table := attempt.table) is None:
        return {}
    guessed = draft.once("guess", table, lambda: guess_columns(table))
    return guessed | columns_for(attempt.dataset, table) | draft.answers.columns


def _decision(
    draft: Draft,
    context: Context,
    datasets: list[Dataset],
    dataset: Dataset | None,
    reading: Reading,
    comparison: Comparison,
) -> None:
    """What importing would do, the button that does it, and what to know first."""
    sentence, row = (
        st.container(key="sentence-import"),
        st.container(horizontal=True, vertical_alignment="bottom"),
    )
    remove_missing = False
    if note := comparison.missing_note():
        st.warning(plain(note), icon=":material/warning:")
        remove_missing = st.checkbox(
            "Remove them: this file is complete for its dates and offenses", key=draft.key("remove")
        )
    changes = (comparison.without_missing() if remove_missing else comparison).changes
    counts = reading.report
    found = words.counted(counts.incidents, "incident") + (
        f", {words.days(*counts.period)}" if counts.period else ""
    )
    sentence.markdown(
        plain(f"This file has {found}." + (f" Compared with {dataset.name}: {changes}." if dataset else ""))
    )
    idle = bool(dataset) and not (changes.any or comparison.redoes)
    with row:
        name = _destination(draft, datasets, dataset)
        pressed = st.button("Import", type="primary", disabled=idle, width=140)
    if idle:
        st.info(
            "The dataset has all of this already, so there is nothing to import.", icon=":material/check:"
        )
    if comparison.redoes:
        st.info("This is the file of the last import, read differently. It will take that import's place.")
    if comparison.gap_m > FAR_M:
        apart = context.units.distance(comparison.gap_m)
        st.warning(
            plain(f"These incidents lie {apart} from those in {name}. Are they from another city?"),
            icon=":material/warning:",
        )
    _zone_warning(draft, reading)
    if pressed:
        with show.problems():
            if not dataset and valid_name(name).casefold() in (other.name.casefold() for other in datasets):
                raise InputError(f"There is a dataset named {name} already. Choose it, or type another name.")
            with st.spinner("Importing…", show_time=True), uploads.destination(name) as workspace:
                stored, done = import_export(
                    workspace,
                    name,
                    reading,
                    draft.upload.name,
                    remove_missing=remove_missing,
                    allow_distant=True,
                )
            controls.put("dataset", [stored.name])
            finish(f"Imported {draft.upload.name} into {stored.name}: {done.changes}.")
    report.bullets([*comparison.notes, *(note for note in counts.notes if note != counts.zone_warning)])


def _destination(draft: Draft, datasets: list[Dataset], dataset: Dataset | None) -> str:
    if datasets:
        labels = {each.name: each.name for each in datasets} | {_NEW: "A new dataset"}
        bound = draft.bound(
            "into", dataset.name if dataset else _NEW, lambda new: setattr(draft, "destination", new)
        )
        st.selectbox("Add to", list(labels), format_func=labels.__getitem__, width=320, **bound)
    if dataset:
        return dataset.name
    taken, stem = {each.name.casefold() for each in datasets}, name_from(draft.upload.name)
    free = next(
        name
        for name in (stem, *(f"{stem} {n + 2}" for n in range(len(taken))))
        if name.casefold() not in taken
    )
    return st.text_input("Name of the new dataset", free, LONGEST_NAME, key=draft.key("name"), width=320)


def _zone_warning(draft: Draft, reading: Reading) -> None:
    if not (warning := reading.report.zone_warning):
        return
    st.warning(plain(warning), icon=":material/schedule:")
    if reading.options.timezone != AS_WRITTEN:
        st.button("Keep the times as written", on_click=lambda: draft.answer(timezone=AS_WRITTEN))
    elif (summary := reading.report.summary).median_lon is not None and summary.median_lat is not None:
        zone = local_zone((summary.median_lon, summary.median_lat))
        st.button("Convert the times", on_click=lambda: draft.answer(timezone=zone))


def _previews(draft: Draft, context: Context, reading: Reading) -> None:
    found = reading.report
    hours = {"As read": found.summary.hours}
    if found.hours_as_written and found.hours_converted:
        hours = {"Converted to local time": found.hours_converted, "As written": found.hours_as_written}
        used = list(hours)[reading.options.timezone == AS_WRITTEN]
        hours = {f"{name} (in use)" if name == used else name: counts for name, counts in hours.items()}
    lon, lat = (reading.rows[axis] for axis in ("lon", "lat"))
    under = backdrop(context) if access.current().can_edit else []
    shown = draft.once("map", reading, lambda: points_map(lon.to_numpy(), lat.to_numpy(), under))
    left, right = st.columns([3, 2]) if shown else (None, st.container())
    if left and shown:
        with left:
            show.map(shown, context, "preview")
    with right:
        if timed := {name: counts for name, counts in hours.items() if counts}:
            st.altair_chart(hours_chart(timed), width="stretch")
            st.caption("The quiet hours should fall before dawn.")
        report.tally(found.rows_read, found.kept, found.incidents)
        report.problem_rows(
            draft.once("problems", reading, lambda: problems_of(reading).drop_columns("import").to_pandas()),
            "draft",
        )


def _rows(draft: Draft, table: Table, reading: Reading | None) -> None:
    if reading:
        written, parsed = draft.once("rows", reading, reading.preview)
        parsed = parsed.dropna(axis=1, how="all").rename(columns=_PARSED)
        st.markdown("Some rows, as written:")
        st.dataframe(written, placeholder="")
        st.markdown("The same rows, as read:")
        st.dataframe(parsed, placeholder="")
    first: pd.DataFrame = table.columns.slice(0, 8).to_pandas()
    with st.expander("The first rows, with every column", expanded=reading is None):
        st.dataframe(first, hide_index=True, placeholder="")
