"""A briefing: chosen findings, kept as recipes, so that each printing has the latest data."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import TypeAdapter

from analytics.analyses.context import Context, Filter
from analytics.analyses.findings import Analysis, analysis_named
from analytics.store.workspace import Workspace
from analytics.views.finding import Finding

_KIND, _NAME = "briefing", "Briefing"


@dataclass(frozen=True)
class Entry:
    analysis: str
    filter: Filter
    options: Any  # as JSON
    note: str = ""

    @classmethod
    def of(cls, analysis: Analysis[Any], filter: Filter, options: object) -> Self:
        return cls(analysis.key, filter, TypeAdapter(analysis.options_type).dump_python(options, mode="json"))

    def compute(self, context: Context) -> Finding:
        analysis = analysis_named(self.analysis)
        return analysis(context, TypeAdapter(analysis.options_type).validate_python(self.options))


@dataclass(frozen=True)
class Briefing:
    title: str = "Weekly crime briefing"
    note: str = ""
    entries: tuple[Entry, ...] = ()


def load_briefing(workspace: Workspace) -> Briefing | None:
    item = workspace.item(_KIND, _NAME)
    return TypeAdapter(Briefing).validate_python(item.meta) if item else None


def save_briefing(workspace: Workspace, briefing: Briefing) -> None:
    workspace.save(_KIND, _NAME, meta=TypeAdapter(Briefing).dump_python(briefing, mode="json"))
