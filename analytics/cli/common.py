"""Options and output that commands share."""

import glob
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import typer

from analytics.analysis.context import Context
from analytics.analysis.files import PlaceFiles, incidents_from
from analytics.core.filter import Filter
from analytics.core.options import options_of
from analytics.core.server_settings import ServerSettings, variable
from analytics.errors import InputError, Question
from analytics.reading.options import ReadOptions
from analytics.store.catalogue import Catalogue, disk_faults, is_used
from analytics.store.datasets import Dataset, all_datasets, find_dataset
from analytics.store.filters import load_filter
from analytics.store.incidents import Incidents
from analytics.store.workspace import Workspace
from analytics.store.workspaces import require_workspace


def file_option(help: str) -> Any:
    """An option that names an existing file."""
    return typer.Option(exists=True, dir_okay=False, help=help)


File = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The file to read.")]
StreetsFile = Annotated[
    Path | None, file_option("Street centerlines, or an OpenStreetMap extract (.osm.pbf).")
]
AddressPoints = Annotated[Path | None, file_option("Address points, to place addresses.")]
KnownFile = Annotated[
    Path | None, file_option("An export with addresses and coordinates, to place the same ones.")
]
LayerOut = Annotated[
    Path | None, typer.Option(help="A .geojson, .csv, .shp, .zip, .gpkg or .mif file to write.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


DataDir = Annotated[
    Path, typer.Option(help=options_of(ServerSettings)["data_dir"].help, envvar=variable("data_dir"))
]
Reply = tuple[Mapping[str, Any], str]  # for a program, and for a person


@dataclass(frozen=True)
class IncidentInput:
    """What every command that analyzes incidents takes: a file or a workspace, and the filter."""

    reading: ReadOptions
    filter: Filter
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="The file to read, unless --workspace is given."),
    ] = None
    workspace: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use a workspace's incidents and layers.")
    ] = None
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="Which of its datasets.")] = None
    saved: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start from one of its saved filters.")
    ] = None
    data_dir: DataDir = ServerSettings.data_dir
    streets: StreetsFile = None
    address_points: AddressPoints = None
    known: KnownFile = None

    def __post_init__(self) -> None:
        if bool(self.file) == bool(self.workspace):
            raise InputError("Give either an incident file or --workspace NAME.")
        if self.workspace and (self.known or self.address_points):
            raise InputError(
                "A workspace places addresses by its own layers. Add the file to it on the Data page."
            )
        if self.file and (self.dataset or self.saved):
            raise InputError(
                "--dataset and --saved name parts of a workspace. Give --workspace in place of the file."
            )

    @cached_property
    def opened(self) -> Workspace:
        return require_workspace(existing_catalogue(self.data_dir), str(self.workspace))

    @cached_property
    def context(self) -> Context | None:
        """The workspace's dataset, under the saved filter and the chosen geography."""
        if self.file:
            return None
        if (dataset := dataset_in(self.opened, self.dataset)) is None:
            names = "; ".join(each.name for each in all_datasets(self.opened)) or "none"
            raise InputError(f"{self.opened.name} has no such dataset. Its datasets are: {names}.")
        saved = load_filter(self.opened, self.saved) if self.saved else Filter()
        context = Context(self.opened, replace(saved, dataset=dataset.name))
        geography = self.filter.geography and context.whole.source.column(self.filter.geography).key
        return replace(context, filter=context.filter.counted_by(geography or saved.geography))

    @property
    def places(self) -> PlaceFiles:
        return PlaceFiles(self.streets, self.address_points, self.known)

    def incidents(self, areas: Sequence[Path] = ()) -> Incidents:
        data = self.context.incidents if self.context else self.file
        return incidents_from(data, self.reading, self.filter, areas, self.places)


def dataset_in(workspace: Workspace, name: str | None) -> Dataset | None:
    if name:
        return find_dataset(workspace, name)
    datasets = all_datasets(workspace)
    if len(datasets) > 1:
        names = "; ".join(dataset.name for dataset in datasets)
        raise Question(f"{workspace.name} has several datasets: {names}. Which is meant?", "--dataset")
    return next(iter(datasets), None)


def expanded(patterns: Iterable[Path] | None) -> list[Path]:
    """The files that the patterns name. Windows shells leave wildcards to the program."""
    files = []
    for pattern in patterns or ():
        found = [pattern] if pattern.exists() else sorted(map(Path, glob.glob(str(pattern))))  # noqa: PTH207
        if not (found := [path for path in found if path.is_file()]):
            raise InputError(f"There is no file {pattern}. Check its name and its folder.")
        files += found
    return files


def existing_catalogue(data_dir: Path) -> Catalogue:
    """A mistyped folder is neither created nor taken for an empty one."""
    with disk_faults():
        if not is_used(data_dir):
            raise InputError(no_workspaces(data_dir))
    return Catalogue(data_dir)


def no_workspaces(data_dir: Path) -> str:
    return f"There are no workspaces in {data_dir}. Name the server's folder with --data-dir, as its account."


def answer(result: Mapping[str, Any], text: str, as_json: bool) -> None:
    """Print a command's result, for a program or for a person."""
    typer.echo(json.dumps(_jsonable(result), allow_nan=False) if as_json else text)


def _jsonable(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if hasattr(value, "tolist"):
        return _jsonable(value.tolist())
    if type(value).__name__ == "NAType" or value != value or value in (float("inf"), float("-inf")):
        return None
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, Path) else value
