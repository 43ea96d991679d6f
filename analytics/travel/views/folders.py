"""A project as its four folders of tables, GIS layers and settings."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pydantic_core import to_json

from analytics.core.units import Units
from analytics.errors import InputError
from analytics.render.exports import zip_bytes
from analytics.render.finding import Finding
from analytics.travel.options import STAGES, Stage, TravelOptions
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import Project, runnable
from analytics.travel.run.project_file import input_files
from analytics.travel.views.figures import figures
from analytics.travel.views.files import (
    STAGE_FILES,
    Files,
    what_if_files,
)
from analytics.travel.views.reports import report


def stage_files(stage: Stage, inputs: TravelInputs, options: TravelOptions) -> Files:
    """A stage's files, by their paths in the project. A what-if adds to two of the four folders."""
    if stage is Stage.WHAT_IF:
        parts = what_if_files(inputs, options)
        parts["zones"]["what_if.json"] = _record(stage, inputs, options, [])
        return _inside(Stage.GENERATION, parts["zones"]) | _inside(Stage.ASSIGNMENT, parts.get("links", {}))
    files = STAGE_FILES[stage](inputs, options)
    return _inside(stage, files | {"settings.json": _record(stage, inputs, options, files)})


def not_run(stage: Stage, reason: object) -> Files:
    return _inside(
        stage, {"settings.json": to_json({"stage": stage.title, "not_run": str(reason)}, indent=1)}
    )


def project_zip(project: Project, inputs: TravelInputs, name: str | None = None) -> bytes:
    """The stages that are done. The folder of any other says why it is empty.

    With a `name`, it also has the inputs, offenders' homes among them, and so can be opened again.
    """
    files = input_files(name, project.plan, inputs) if name else {}
    for stage in STAGES:
        state = project.state(stage, inputs)
        if state == "done":
            files |= stage_files(stage, inputs, project.plan)
        else:
            files |= not_run(
                stage, project.runs[stage].error if state == "failed" else f"This stage is {state}."
            )
    if project.plan.asks_what_if and project.state(runnable(inputs)[-1], inputs) == "done":
        with suppress(InputError):  # the page shows the message
            files |= stage_files(Stage.WHAT_IF, inputs, project.plan)
    return zip_bytes(files)


def _inside(stage: Stage, files: Files) -> Files:
    return {f"{stage.title}/{name}": content for name, content in files.items()}


def _record(stage: Stage, inputs: TravelInputs, options: TravelOptions, files: Iterable[str]) -> bytes:
    said = report(stage, inputs, options, Units.KILOMETERS)
    record = {
        "stage": stage.title,
        "settings": {own.title: options.of_stage(own) for own in Stage if own <= stage},
        "results": figures(Stage.SETUP, inputs, options) | figures(stage, inputs, options),
        "finding": said.sentence,
        "warnings": said.warnings,
        "notes": said.notes,
        "files": sorted(files),
    }
    return to_json(record, indent=1, inf_nan_mode="null")


class StageResult(NamedTuple):
    stage: Stage
    report: Finding
    figures: dict[str, Any]  # for a program
    files: Callable[[], Files]


def run_stages(
    inputs: TravelInputs, options: TravelOptions, stages: Iterable[Stage]
) -> Iterator[StageResult]:
    """The set-up, the stages and any what-if, each as soon as it ends."""
    for stage in [Stage.SETUP, *stages, *[Stage.WHAT_IF] * options.asks_what_if]:
        files = dict if stage is Stage.SETUP else partial(stage_files, stage, inputs, options)
        said = report(stage, inputs, options, Units.KILOMETERS)
        yield StageResult(stage, said, figures(stage, inputs, options), files)
