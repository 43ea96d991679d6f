"""`beatlens brief`: the briefing, from a scheduler."""

from pathlib import Path
from typing import Annotated

import typer

from analytics.cli.common import Json, ReadFlags, answer, existing_catalogue, flat_options
from analytics.cli.serve import DataDir
from analytics.errors import InputError
from analytics.settings import Settings

app = typer.Typer()


@app.command()
@flat_options
def brief(
    reading: ReadFlags,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The HTML file to write.")],
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="An incident file, instead of a workspace."),
    ] = None,
    workspace: Annotated[str | None, typer.Option(help="The workspace's name or id.")] = None,
    detail: Annotated[
        bool, typer.Option(help="Without it, only what a default viewing link would show.")
    ] = True,
    data_dir: DataDir = Settings.data_dir,
    as_json: Json = False,
) -> None:
    """Write a workspace's briefing, or the standard one for a file, as one printable HTML file."""
    from analytics.analyses.briefing import load_briefing, standard_briefing
    from analytics.disk import scratch_folder
    from analytics.reading import read_incidents
    from analytics.store.catalogue import Catalogue
    from analytics.store.datasets import add_export
    from analytics.store.incidents import Incidents
    from analytics.store.workspace import LONGEST_NAME
    from analytics.store.workspaces import create_workspace, require_workspace
    from analytics.views.exports import write_files

    if bool(file) == bool(workspace):
        raise InputError("Give either an incident file or --workspace NAME.")
    with scratch_folder() as scratch:
        if file:
            read, name = read_incidents(file, reading.options()), file.name[:LONGEST_NAME]
            source = create_workspace(Catalogue(scratch), name)
            add_export(source, name, read, file.name)
            chosen = standard_briefing(
                source, Incidents.of(read.rows).of_offenses(reading.offense or []).offenses
            )
        else:
            source = require_workspace(existing_catalogue(data_dir), str(workspace))
            chosen = load_briefing(source)
        if not chosen.entries:
            raise InputError(
                "The briefing is empty. Import dated or mapped incidents, or add findings to it."
            )
        write_files(out.parent, {out.name: chosen.html(source, detail=detail).encode()})
        source.log("Exported", out.name)
    titles = [entry.title for entry in chosen.entries]
    answer({"out": out, "findings": titles}, f"Wrote {out}: {'; '.join(titles)}.", as_json)
