"""A project as its four folders of tables, GIS layers and settings."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from pydantic_core import to_json

from analytics.analyses.travel import difference, ends, flows, mode_split, observed, routes
from analytics.analyses.travel.project import Project, runnable
from analytics.analyses.travel.reports import report
from analytics.analyses.travel.sources import Sources
from analytics.errors import InputError
from analytics.travel.plan import STAGES, Plan, Stage
from analytics.units import Units
from analytics.views.exports import zip_bytes
from analytics.views.travel.files import Files

# Each has `summary` (figures for a program) and, after set-up, `files`.
REPORTS: Mapping[Stage, Any] = {
    Stage.SETUP: observed,
    Stage.GENERATION: ends,
    Stage.DISTRIBUTION: flows,
    Stage.SPLIT: mode_split,
    Stage.ASSIGNMENT: routes,
    Stage.WHAT_IF: difference,
}


def stage_files(stage: Stage, sources: Sources, plan: Plan) -> Files:
    """A stage's files, by their paths in the project. A what-if adds to two of the four folders."""
    if stage is Stage.WHAT_IF:
        parts = difference.files(sources, plan)
        parts["zones"]["what_if.json"] = _record(stage, sources, plan, [])
        return _inside(Stage.GENERATION, parts["zones"]) | _inside(Stage.ASSIGNMENT, parts.get("links", {}))
    files = REPORTS[stage].files(sources, plan)
    return _inside(stage, files | {"settings.json": _record(stage, sources, plan, files)})


def not_run(stage: Stage, reason: object) -> Files:
    return _inside(
        stage, {"settings.json": to_json({"stage": stage.title, "not_run": str(reason)}, indent=1)}
    )


def project_zip(project: Project, sources: Sources) -> bytes:
    """The stages that are done. The folder of any other says why it is empty."""
    files: Files = {}
    for stage in STAGES:
        state = project.state(stage, sources)
        if state == "done":
            files |= stage_files(stage, sources, project.plan)
        else:
            files |= not_run(
                stage, project.runs[stage].error if state == "failed" else f"This stage is {state}."
            )
    if project.plan.asks_what_if and project.state(runnable(sources)[-1], sources) == "done":
        with suppress(InputError):  # the page shows the message
            files |= stage_files(Stage.WHAT_IF, sources, project.plan)
    return zip_bytes(files)


def _inside(stage: Stage, files: Files) -> Files:
    return {f"{stage.title}/{name}": content for name, content in files.items()}


def _record(stage: Stage, sources: Sources, plan: Plan, files: Iterable[str]) -> bytes:
    said = report(stage, sources, plan, Units.KILOMETERS)
    record = {
        "stage": stage.title,
        "settings": {own.title: plan.of(own) for own in Stage if own <= stage},
        "results": observed.summary(sources, plan) | REPORTS[stage].summary(sources, plan),
        "finding": said.sentence,
        "warnings": said.warnings,
        "notes": said.notes,
        "files": sorted(files),
    }
    return to_json(record, indent=1, inf_nan_mode="null")
