"""A project: a plan, and what each stage was last run with, which tells the done from the stale."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from pydantic import TypeAdapter

from analytics.analyses.travel.sources import Sources
from analytics.analyses.travel.stages import STEPS
from analytics.errors import InputError
from analytics.store.workspace import Item, Workspace
from analytics.travel.plan import Plan, Stage

KIND = "travel"

State = Literal["done", "stale", "failed", "not run"]


@dataclass(frozen=True)
class Run:
    plan: Plan
    data: tuple[str, ...]  # the digests of the stored items that the stage used
    error: str | None = None

    @classmethod
    def of(cls, stage: Stage, sources: Sources, plan: Plan) -> Self:
        used = vars(sources.used(stage, plan)).values()
        return cls(plan.through(stage), tuple(item.digest for item in used if isinstance(item, Item)))


@dataclass(frozen=True)
class Project:
    plan: Plan = field(default_factory=Plan)
    runs: dict[Stage, Run] = field(default_factory=dict)

    def state(self, stage: Stage, sources: Sources) -> State:
        run = self.runs.get(stage)
        if run is None:
            return "not run"
        if replace(run, error=None) != Run.of(stage, sources, self.plan):
            return "stale"
        return "failed" if run.error else "done"

    def last_result(self, stage: Stage, workspace: Workspace) -> Plan | None:
        """The plan that gives a stage's last result again, unless it failed or its data has been replaced."""
        run = self.runs.get(stage)
        try:
            return (
                run.plan
                if run and run == Run.of(stage, Sources.stored(workspace, run.plan), run.plan)
                else None
            )
        except InputError:
            return None

    def run(self, sources: Sources, stage: Stage) -> Self:
        """Run one stage, and note how it went. The others keep what they had."""
        run = Run.of(stage, sources, self.plan)
        try:
            STEPS[stage](sources, self.plan)
        except InputError as error:
            run = replace(run, error=str(error))
        return replace(self, runs=self.runs | {stage: run})


_JSON = TypeAdapter(Project)


def runnable(sources: Sources) -> list[Stage]:
    return [stage for stage in STEPS if sources.streets or stage is not Stage.ASSIGNMENT]


def project_names(workspace: Workspace) -> list[str]:
    """The latest saved first."""
    return [item.name for item in workspace.items(KIND)]


def save_project(workspace: Workspace, name: str, project: Project) -> str:
    """Returns the name as it is kept."""
    item = workspace.save(KIND, name, meta=_JSON.dump_python(project, mode="json"))
    workspace.log("Saved", f"Travel project: {item.name}")
    return item.name


def load_project(workspace: Workspace, name: str) -> Project | None:
    item = workspace.item(KIND, name)
    return _JSON.validate_python(item.meta) if item else None
