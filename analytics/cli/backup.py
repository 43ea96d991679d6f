"""`beatlens backup` and `beatlens restore`."""

from pathlib import Path
from typing import Annotated

import typer

from analytics.cli.common import File, Json, answer
from analytics.cli.serve import DataDir
from analytics.errors import InputError
from analytics.settings import Settings

app = typer.Typer()


@app.command()
def backup(
    archive: Annotated[Path, typer.Argument(dir_okay=False, help="The zip to write.")],
    data_dir: DataDir = Settings.data_dir,
    as_json: Json = False,
) -> None:
    """Copy every workspace into one zip. The server may be running."""
    from analytics.store.backup import back_up
    from analytics.store.catalogue import Catalogue
    from analytics.store.workspaces import all_workspaces

    # A mistyped folder must not quietly replace last night's backup with an empty one.
    if not (data_dir.is_dir() and all_workspaces(Catalogue(data_dir))):
        raise InputError(f"There are no workspaces in {data_dir}. Name the server's folder with --data-dir.")
    count = back_up(Catalogue(data_dir), archive)
    answer({"workspaces": count}, f"Workspaces backed up to {archive}: {count}", as_json)


@app.command()
def restore(
    archive: File,
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard what the data folder holds now.")
    ] = False,
    data_dir: DataDir = Settings.data_dir,
    as_json: Json = False,
) -> None:
    """Bring back a backup. The server may be running."""
    from analytics.store import backup
    from analytics.store.catalogue import Catalogue
    from analytics.store.workspaces import all_workspaces

    catalogue = Catalogue(data_dir)
    if all_workspaces(catalogue) and not replace:
        raise InputError(
            f"{data_dir} holds workspaces, which a restore would discard. "
            "Add --replace to do that, or restore into another --data-dir."
        )
    count = backup.restore(catalogue, archive)
    answer({"workspaces": count}, f"Workspaces restored into {data_dir}: {count}", as_json)
