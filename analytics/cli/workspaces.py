"""`beatlens workspaces`: the way back in for an owner whose browser has lost its key."""

from dataclasses import replace
from typing import Annotated

import typer

from analytics.cli.common import Json, answer
from analytics.cli.serve import DataDir
from analytics.settings import Settings

app = typer.Typer()


@app.command()
def workspaces(
    name: Annotated[str | None, typer.Argument(help="Only the workspace with this name or id.")] = None,
    url: Annotated[str, typer.Option(help="The server's address, if it is not the configured one.")] = "",
    data_dir: DataDir = Settings.data_dir,
    as_json: Json = False,
) -> None:
    """List the workspaces, each with a fresh owner link."""
    from analytics.store.catalogue import Catalogue
    from analytics.store.links import owner_token
    from analytics.store.workspaces import all_workspaces, require_workspace

    settings = Settings.from_environment()
    address = replace(settings, public_url=url or settings.public_url).url
    catalogue = Catalogue(data_dir)
    chosen = [require_workspace(catalogue, name)] if name else all_workspaces(catalogue)
    listed = [
        {
            "id": workspace.id,
            "name": workspace.name,
            "datasets": [item.name for item in workspace.items("dataset")],
            "owner_link": f"{address}/s/{owner_token(workspace)}",
        }
        for workspace in chosen
    ]
    lines = [f"{entry['name']} ({entry['id']})\n  {entry['owner_link']}" for entry in listed]
    answer({"workspaces": listed}, "\n".join(lines) or f"There are no workspaces in {data_dir}.", as_json)
