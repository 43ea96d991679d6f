"""A project: a plan, and what each stage was last run with, which tells the done from the stale."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, Self

from pydantic import TypeAdapter

from analytics.errors import InputError
from analytics.store import trash
from analytics.store.items import Item
from analytics.store.workspace import Workspace
from analytics.travel.options import Stage, TravelOptions
from analytics.travel.run.inputs import GRID_M, TravelInputs
from analytics.travel.run.stages import STEPS

KIND = "travel"

State = Literal["done", "stale", "failed", "not run"]


@dataclass(frozen=True)
class Run:
    plan: TravelOptions
    data: tuple[str, ...]  # the digests of the stored items that the stage used
    error: str | None = None

    @classmethod
    def of(cls, stage: Stage, inputs: TravelInputs, plan: TravelOptions) -> Self:
        used = vars(inputs.used(stage, plan)).values()
        return cls(plan.through(stage), tuple(item.digest for item in used if isinstance(item, Item)))


@dataclass(frozen=True)
class Project:
    plan: TravelOptions = field(default_factory=TravelOptions)
    runs: dict[Stage, Run] = field(default_factory=dict)

    def state(self, stage: Stage, inputs: TravelInputs) -> State:
        run = self.runs.get(stage)
        if run is None:
            return "not run"
        if replace(run, error=None) != Run.of(stage, inputs, self.plan):
            return "stale"
        return "failed" if run.error else "done"

    def last_result(self, stage: Stage, workspace: Workspace) -> TravelOptions | None:
        """The plan that gives a stage's last result again, unless it failed or its data has been deleted."""
        if (run := self.runs.get(stage)) is None or run.error:
            return None
        stored = (item for kind in ("trips", "zones", "streets", "factors") for item in workspace.items(kind))
        names: dict[str, Any] = {item.kind: item.name for item in stored if item.digest in run.data}
        plan = replace(run.plan, **names, grid_m=run.plan.grid_m or (None if "zones" in names else GRID_M))
        with suppress(InputError):
            if Run.of(stage, TravelInputs.stored(workspace, plan), plan).data == run.data:
                return plan
        return None

    def run(self, inputs: TravelInputs, stage: Stage) -> Self:
        """Run one stage, and note how it went. The others keep what they had."""
        run = Run.of(stage, inputs, self.plan)
        try:
            STEPS[stage](inputs, self.plan)
        except InputError as error:
            run = replace(run, error=str(error))
        return replace(self, runs=self.runs | {stage: run})

    def run_all(self, inputs: TravelInputs) -> Self:
        """Up to the first stage that fails."""
        project = self
        for stage in runnable(inputs):
            if (project := project.run(inputs, stage)).runs[stage].error:
                break
        return project


_JSON = TypeAdapter(Project)


def runnable(inputs: TravelInputs) -> list[Stage]:
    return [stage for stage in STEPS if inputs.streets or stage is not Stage.ASSIGNMENT]


def project_names(workspace: Workspace) -> list[str]:
    """The latest saved first."""
    return [item.name for item in workspace.items(KIND)]


def save_project(workspace: Workspace, name: str, project: Project, *, is_open: bool = False) -> str:
    """Returns the name as it is kept. Another project of that name, unless it `is_open`, goes to the trash."""
    save = workspace.save if is_open else partial(trash.replace, workspace)
    item = save(KIND, name, {}, _JSON.dump_python(project, mode="json"))
    workspace.log("Saved", f"Travel project: {item.name}")
    return item.name


def load_project(workspace: Workspace, name: str) -> Project | None:
    item = workspace.item(KIND, name)
    return _JSON.validate_python(item.meta) if item else None
