"""A dataset's imports: what each one did, and changing one's mind about it."""

from collections.abc import Iterable
from datetime import datetime

import pandas as pd
import streamlit as st

from analytics.core import words
from analytics.core.cache import cached
from analytics.core.options import options_of
from analytics.data.options import ImportOptions
from analytics.data.widgets import changes
from analytics.render.exports import Download, table_download
from analytics.store.datasets import Dataset, Import, set_complete, take_back
from analytics.store.datasets.changes import listing_for
from analytics.store.datasets.problems import problems
from analytics.store.datasets.report import Health
from analytics.store.incidents import Incidents
from analytics.store.workspace import Workspace
from analytics.web import actions, downloads, tables
from analytics.web.text import escape

_SHOWN_ROWS = 200
_listing = cached(listing_for)


def one_import(workspace: Workspace, dataset: Dataset, whole: Health) -> None:
    st.subheader("Import report", anchor=False)
    imports, record = dataset.imports, dataset.imports[-1]
    if several := len(imports) > 1:
        titles = {at: f"{at + 1}. {_title(imports[at])}" for at in reversed(range(len(imports)))}
        record = imports[
            st.selectbox(
                "Which import", list(titles), 0, titles.__getitem__, label_visibility="collapsed", width=520
            )
        ]
    else:
        st.caption(escape(_title(record)))
    rows = problems(dataset, record.number)
    summary = _tally(record.rows_read, record.kept, record.changes.incidents)
    summary += f" In the dataset: {record.changes}." if several else ""
    st.markdown(escape(summary))
    bullets(record.notes)
    problem_rows(rows, "report")
    lines = [_title(record), summary, *record.notes, *_reasons(rows)]
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.button(
            Download("This report", "import-report.txt", lambda: _as_text(lines, record, whole, rows))
        )
        listed = several and not record.merged and _second_thoughts(workspace, dataset, record)
    if several and record.merged:
        st.caption("This import's rows were not kept apart from the others', so it cannot be taken back.")
    if listed:
        with st.spinner("Comparing the exports…", show_time=True):
            found = _listing(workspace, dataset, record.number)
        changes.listing(found, "report")
        if found.empty:
            st.caption("It changed no incident, and lacks none.")


def _second_thoughts(workspace: Workspace, dataset: Dataset, record: Import) -> bool:
    """Returns whether the user wants the import's incidents listed."""

    def revised(news: str, after: Dataset | None) -> str:
        counts = [Incidents.of(each.item).summary().incidents if each else 0 for each in (after, dataset)]
        return f"{news} {dataset.name} has {words.counted(counts[0], 'incident')}; it had {counts[1]:,}."

    def complete(now: bool) -> str:
        news = f"What {record.file} lacks is {'removed' if now else 'kept'}."
        return revised(news, set_complete(workspace, dataset.name, record, now))

    actions.confirmed(
        "Take back this import",
        f"The dataset will be as if {record.file} had never been imported. To have it again, import the file again.",
        "Take it back",
        lambda: revised(f"Took back {record.file}.", take_back(workspace, dataset.name, record)),
        key=f"take back:{record.at}",
        icon=":material/undo:",
    )
    listed = st.toggle("List its new, changed and missing incidents", key="list import")
    if record.span:
        st.toggle(
            "Remove what it lacks",
            help=options_of(ImportOptions)["remove_missing"].help,
            **actions.bound(f"complete:{record.at}", record.complete, complete),
        )
    return listed


def tally(rows_read: int, kept: int, incidents: int) -> None:
    st.markdown(escape(_tally(rows_read, kept, incidents)))


def bullets(notes: Iterable[str]) -> None:
    if text := "\n".join(f"- {escape(note)}" for note in notes):
        st.markdown(text)


def problem_rows(rows: pd.DataFrame, key: str) -> None:
    """The rows that were set aside or left undated, by reason."""
    if rows.empty:
        return
    bullets(_reasons(rows)[:8])
    with st.expander("See these rows"):
        tables.table(rows.head(_SHOWN_ROWS).assign(text=lambda shown: shown["text"].str[:500]))
        downloads.button(table_download("All of them (CSV)", "rows-to-check", rows), key)


def _tally(rows_read: int, kept: int, incidents: int) -> str:
    return (
        f"{words.counted(rows_read, 'row')} read = {kept:,} kept + {rows_read - kept:,} set aside. "
        f"The kept rows make {words.counted(incidents, 'incident')}."
    )


def _reasons(rows: pd.DataFrame) -> list[str]:
    counts = rows.value_counts(["outcome", "reason"]).items()
    return [f"{words.counted(count, 'row')} {outcome}: {reason}." for (outcome, reason), count in counts]


def _title(record: Import) -> str:
    return f"{record.file}, imported {words.day(datetime.fromisoformat(record.at).astimezone())}"


def _as_text(lines: list[str], record: Import, whole: Health, rows: pd.DataFrame) -> bytes:
    columns = [(role, spec) for role, spec in record.options["columns"].items() if spec]
    listed = {
        "Columns": pd.DataFrame(columns, columns=["role", "column"]),
        "Unmapped incidents in the dataset, by offense": whole.unmapped,
        "Stacked points in the dataset": whole.stacked,
        "Gaps in the dataset's calendar": whole.gaps,
    }
    parts = ["\n".join(lines)]
    parts += [
        f"{title}\n{table.to_string(index=False) if len(table) else 'None'}"
        for title, table in listed.items()
    ]
    if len(rows):
        parts.append(
            "\n".join(
                f"Line {row.line}, {row.outcome} ({row.reason}): {row.text}" for row in rows.itertuples()
            )
        )
    return "\n\n".join(parts).encode("utf-8-sig")
