"""`beatlens import`: the weekly upload, for a scheduler."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from analytics.cli.common import File, Json, ReadFlags, answer, flat_options, say
from analytics.cli.serve import DataDir
from analytics.cli.workspaces import owner_link
from analytics.errors import InputError, Question
from analytics.settings import Settings

if TYPE_CHECKING:
    from analytics.store.datasets import Dataset
    from analytics.store.workspace import Workspace

app = typer.Typer()


@app.command("import")
@flat_options
def import_file(
    file: File,
    reading: ReadFlags,
    workspace: Annotated[str, typer.Option(help="The workspace's name or id. A missing one is created.")],
    dataset: Annotated[
        str | None, typer.Option(help="The dataset to add to or to create. Needed if there are several.")
    ] = None,
    remove_missing: Annotated[
        bool,
        typer.Option(
            "--remove-missing", help="Remove stored incidents of the file's dates and offenses that it lacks."
        ),
    ] = False,
    allow_distant: Annotated[
        bool,
        typer.Option("--allow-distant", help="Accept a file whose incidents lie far from the dataset's."),
    ] = False,
    data_dir: DataDir = Settings.data_dir,
    as_json: Json = False,
) -> None:
    """Add an export to a workspace, as an upload does. The server may be running."""
    from analytics.store.catalogue import Catalogue
    from analytics.store.datasets import import_export, read_for, zone_in_doubt
    from analytics.store.datasets.dataset import name_from
    from analytics.store.incidents import Incidents
    from analytics.store.links import is_claimed, links_of
    from analytics.store.workspaces import found_or_new

    if reading.offense:
        raise InputError("An import keeps every offense. Leave out --offense, and filter on the pages.")
    with found_or_new(Catalogue(data_dir), workspace) as target:
        joins = _dataset_in(target, dataset)
        read = read_for(joins, file, reading.options())
        if zone_in_doubt(joins, read, reading.options()):
            raise Question(
                f"{read.report.zone_warning} If not, set it to {read.options.timezone}.", "--timezone"
            )
        name = joins.name if joins else dataset or name_from(file.name)
        stored, done = import_export(
            target, name, read, file.name, remove_missing=remove_missing, allow_distant=allow_distant
        )
        # It has no link if it is new, or if its first import was killed.
        link = None if links_of(target) else owner_link(target)
    report, total = read.report, Incidents.of(stored.item).summary().incidents
    notes = [*report.notes, *done.notes, *filter(None, [done.missing_note()])]
    changed = done.changes.any or done.redoes is not None
    lines = [
        f"{file.name}: {report.rows_read:,} rows read = {report.kept:,} kept + {len(report.set_aside):,} set aside.",
        f"Incidents: {done.changes}." + ("" if changed else " Nothing was changed."),
        f"The {'' if joins else 'new '}dataset {stored.name} has {total:,}.",
    ]
    if done.redoes:
        notes.append("This is the file of the last import, read differently. It took that import's place.")
    if link:
        lines.append(
            f"Created the workspace {target.name}. Open it as its owner, and keep this private:\n{link}"
        )
    elif not is_claimed(target):
        notes.append(
            f"Nobody has opened {target.name} as its owner. `beatlens workspaces {target.id}` makes a link."
        )
    for note in notes:
        say(note)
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
    answer(result, "\n".join(lines), as_json)


def _dataset_in(workspace: "Workspace", name: str | None) -> "Dataset | None":
    from analytics.store.datasets import all_datasets, find_dataset

    if name:
        return find_dataset(workspace, name)
    datasets = all_datasets(workspace)
    if len(datasets) > 1:
        names = "; ".join(dataset.name for dataset in datasets)
        raise Question(
            f"{workspace.name} has several datasets: {names}. Which is this file for?", "--dataset"
        )
    return next(iter(datasets), None)
