"""`beatlens travel`: the four stages of crime travel demand, one at a time or all together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from analytics.cli.common import DataDir, Json, answer, existing_catalogue, file_option
from analytics.core.disk import scratch_folder
from analytics.core.log import say
from analytics.core.server_settings import ServerSettings
from analytics.reading.files import load
from analytics.reading.options import FileOptions, TripFileOptions
from analytics.render.exports import write_files
from analytics.store.catalogue import Catalogue
from analytics.store.workspaces import create_workspace, require_workspace
from analytics.travel.options import (
    CURVES,
    STAGE_OPTIONS,
    STAGES,
    Stage,
    TravelOptions,
)
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import runnable
from analytics.travel.run.project_file import read_project, store_project
from analytics.travel.views.folders import not_run, run_stages

TripsFile = Annotated[Path, file_option("Solved cases, or a matrix: ORIGIN, DEST, FREQ.")]
ZonesFile = Annotated[Path | None, file_option("Polygons or centroids, with attributes. Without it, a grid.")]
Out = Annotated[Path | None, typer.Option(help="The project's folder, for the results.")]


def _command(help: str, stages: Sequence[Stage]) -> Callable[..., None]:
    """A command with its stages' options. The stages before them pass the observed trips through."""
    needed = {Stage.SETUP, *stages, *[Stage.SPLIT, Stage.WHAT_IF] * (Stage.ASSIGNMENT in stages)}
    offered = type("Offered", tuple(STAGE_OPTIONS[stage] for stage in sorted(needed, reverse=True)), {})
    fixed = dict.fromkeys(["model", "impedance"][: stages[0] - 1], "observed")

    def command(
        trips: TripsFile,
        chosen: offered,  # type: ignore[valid-type]
        reading: FileOptions,
        roles: TripFileOptions,
        zones: ZonesFile = None,
        streets: Annotated[Path | None, file_option("Street centerlines.")] = None,
        out: Out = None,
        as_json: Json = False,
    ) -> None:
        options = TravelOptions.of(vars(chosen) | fixed)
        curves = {curve.mode: curve for curve in (*CURVES, *options.curves)}
        inputs = TravelInputs.read(trips, zones, streets, reading, roles)
        _work(inputs, replace(options, curves=tuple(curves.values())), stages, out, as_json)

    command.__doc__ = help
    return command


def _open(
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="“The whole project”, from the page.")
    ],
    out: Out = None,
    workspace: Annotated[
        str | None, typer.Option(metavar="NAME", help="Also save it in this workspace.")
    ] = None,
    data_dir: DataDir = ServerSettings.data_dir,
    as_json: Json = False,
) -> None:
    """Run a downloaded project again, with its own inputs and settings."""
    found = read_project(load(file))
    with scratch_folder() as folder:
        target = (
            require_workspace(existing_catalogue(data_dir), workspace)
            if workspace
            else create_workspace(Catalogue(folder), found.name)
        )
        name, project = store_project(target, found)
        if workspace:
            say(f"Saved the project “{name}” in {target.name}.")
        _work(TravelInputs.stored(target, project.plan), project.plan, STAGES, out, as_json)


travel = {
    "generate": _command("Model and balance the trips from and to each zone.", [Stage.GENERATION]),
    "distribute": _command("Calibrate a gravity model on the observed totals.", [Stage.DISTRIBUTION]),
    "split": _command("Divide the trips, as given, among the modes of travel.", [Stage.SPLIT]),
    "assign": _command("Load the trips, as given, onto the streets.", [Stage.ASSIGNMENT]),
    "run": _command("Run all four stages, each on the results of the one before.", STAGES),
    "open": _open,
}


def _work(
    inputs: TravelInputs, options: TravelOptions, stages: Sequence[Stage], out: Path | None, as_json: bool
) -> None:
    """Each stage is written as it ends, so that one which fails leaves the earlier ones in the folder."""
    figures: dict[str, Any] = {}
    remarks: list[str] = []
    written: set[Path] = set()

    def write(files: Callable[[], Mapping[str, bytes]]) -> None:
        if out:
            write_files(out, made := files())
            written.update(out / name for name in made)

    possible = [stage for stage in stages if len(stages) == 1 or stage in runnable(inputs)]
    for done in run_stages(inputs, options, possible):
        if not as_json:
            lines = [f"  {label}: {value}" for label, value in done.report.figures]
            typer.echo("\n".join([f"{done.stage.title}: {done.report.sentence}", *lines]))
        remarks += (own := [*(f"Warning: {warning}" for warning in done.report.warnings), *done.report.notes])
        say(*(f"  {remark}" for remark in own))
        # Where stages share a key, such as intrazonal_trips, the first has it for all the modes.
        figures = done.figures | figures
        write(done.files)
    if len(possible) < len(stages):
        remarks.append("Network assignment was not run: it needs --streets.")
        say(remarks[-1])
        write(partial(not_run, Stage.ASSIGNMENT, remarks[-1]))
    if older := sorted({path for file in written for path in file.parent.iterdir()} - written):
        say(f"Warning: {out} also holds files that are not from this run, such as {older[0].name}.")
    if as_json:
        answer(figures | {"notes": remarks}, "", as_json)
