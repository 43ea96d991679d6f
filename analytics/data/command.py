"""`beatlens import`, the weekly upload for a scheduler, and `beatlens inspect`."""

from dataclasses import asdict
from typing import Annotated

import typer

from analytics.analysis.files import incidents_from
from analytics.cli.common import DataDir, File, Reply, dataset_in
from analytics.cli.folder import owner_link
from analytics.core.filter import Filter
from analytics.core.log import say
from analytics.core.server_settings import ServerSettings
from analytics.data.options import ImportOptions
from analytics.errors import Question
from analytics.reading import Reading, ReadOptions, Summary, personal_columns, read_incidents
from analytics.reading.table import loose
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import (
    Dataset,
    Terms,
    import_export,
    read_for,
    zone_in_doubt,
)
from analytics.store.datasets.dataset import name_from
from analytics.store.incidents import Incidents
from analytics.store.links import is_claimed, links_of
from analytics.store.workspaces import found_or_new


def import_(
    file: File,
    reading: ReadOptions,
    workspace: Annotated[str, typer.Option(help="The workspace's name or id. A missing one is created.")],
    options: ImportOptions,
    data_dir: DataDir = ServerSettings.data_dir,
) -> Reply:

    with found_or_new(Catalogue(data_dir), workspace) as target:
        joins = dataset_in(target, options.dataset)
        read = read_for(joins, file, reading)
        if zone_in_doubt(joins, read, reading):
            raise Question(
                f"{read.report.zone_warning} If not, set it to {read.options.timezone}.", "--timezone"
            )
        name = joins.name if joins else options.dataset or name_from(file.name)
        dropped = [*(joins.dropped if joins else []), *(_header(read, typed) for typed in options.drop)]
        terms = Terms(options.remove_missing or None, options.newest, tuple(dict.fromkeys(dropped)))
        stored, done = import_export(
            target, name, read, file.name, terms, allow_distant=options.allow_distant
        )
        # It has no link if it is new, or if its first import was killed.
        link = None if links_of(target) else owner_link(target)
    report, total = read.report, Incidents.of(stored.item).summary().incidents
    notes = [*report.notes, *done.notes, *filter(None, [done.missing_note()])]
    if outdated := done.outdated_note():
        notes.append(f"{outdated} If this file is the newer, import it again with --newest.")
    if personal := [h for h in personal_columns(read.table) if not _is_among(h, dropped, joins)]:
        notes.append(f"Stored columns that look personal: {', '.join(personal)}. --drop NAME erases one.")
    changed = not done.idle
    lines = [
        f"{file.name}: {report.rows_read:,} rows read = {report.kept:,} kept + {len(report.set_aside):,} set aside.",
        f"Incidents: {done.changes}." + ("" if changed else " Nothing was changed."),
        f"The {'' if joins else 'new '}dataset {stored.name} has {total:,}.",
    ]
    if done.redoes:
        notes.append(
            "This file was imported before, and is now read differently. It took that import's place."
        )
    if link:
        lines.append(
            f"Created the workspace {target.name}. Open it as its owner, and keep this private:\n{link}"
        )
    elif not is_claimed(target):
        notes.append(
            f"Nobody has opened {target.name} as its owner. `beatlens workspaces {target.id}` makes a link."
        )
    say(*notes)
    result = {
        "workspace": target.name,
        "dataset": stored.name,
        "changed": changed,
        "rows_read": report.rows_read,
        "kept": report.kept,
        "set_aside": len(report.set_aside),
        **asdict(done.changes),
        "incidents": total,
        "notes": notes,
        "owner_link": link,
    }
    return result, "\n".join(lines)


def _is_among(header: str, dropped: list[str], dataset: Dataset | None) -> bool:
    """Whether the user has dropped a column, or has kept it before."""
    kept = [column.header for column in dataset.columns.values()] if dataset else []
    return loose(header) in map(loose, [*dropped, *kept])


def _header(reading: Reading, typed: str) -> str:
    if not reading.table.has(typed) or len(headers := reading.table.resolve(typed)) != 1:
        shown = ", ".join(reading.table.headers[:40])
        raise Question(f"{reading.table.name} has no column '{typed}'. Its columns are: {shown}.", "--drop")
    return headers[0]


_LISTED_ROWS = 1_000


def inspect(file: File, reading: ReadOptions, filter: Filter) -> Reply:
    read = read_incidents(file, reading)
    report, summary = read.report, read.report.summary
    if filter.given:
        chosen = incidents_from(Incidents.of(read), reading, filter)
        summary = report.summary_of(
            chosen.query("incidents/records")["record"].to_numpy(), chosen.summary().incidents
        )
    result = {
        **asdict(summary),
        "columns": read.columns,
        "notes": report.notes,
        "rows_read": report.rows_read,
        "kept": report.kept,
        "set_aside": [asdict(record) for record in report.set_aside[:_LISTED_ROWS]],
        "hours_as_written": report.hours_as_written,
        "hours_converted": report.hours_converted,
        "options": asdict(read.options),
    }
    return result, _described(read, summary)


def _described(read: Reading, summary: Summary) -> str:
    report = read.report
    facts = {
        "Rows read": f"{report.rows_read:,} = {report.kept:,} kept + {len(report.set_aside):,} set aside",
        "Incidents": f"{summary.incidents:,}",
        "Located": f"{summary.located:,} of {summary.rows:,} rows",
        "Dated": f"{summary.dated:,} of {summary.rows:,} rows",
    }
    if summary.located:
        facts["Located"] += f", around latitude {summary.median_lat:.5f}, longitude {summary.median_lon:.5f}"
    if summary.dated:
        form = "%Y-%m-%d %H:%M" if summary.hours else "%Y-%m-%d"
        facts["Dated"] += f", from {summary.first:{form}} to {summary.last:{form}}"
    sections = {
        read.table.name: [f"{name:<10} {fact}" for name, fact in facts.items()],
        "Columns": [f"{role:<10} {header}" for role, header in read.columns.items()],
        "Set aside": [f"line {record.line}: {record.reason}" for record in report.set_aside[:10]],
        "Notes": list(report.notes),
    }
    return "\n\n".join("\n  ".join([title, *lines]) for title, lines in sections.items() if lines)
