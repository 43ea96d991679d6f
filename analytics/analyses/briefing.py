"""A briefing: chosen findings, kept as recipes, so that each printing has the latest data."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Self

from pydantic import TypeAdapter

from analytics import words
from analytics.analyses import forecast, overview
from analytics.analyses.context import Context, Filter
from analytics.analyses.findings import Analysis, analysis_named
from analytics.errors import InputError
from analytics.store.workspace import Workspace
from analytics.views.briefing import Section, briefing_html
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

    @property
    def title(self) -> str:
        return analysis_named(self.analysis).title

    def source(self, workspace: Workspace) -> str:
        """The dataset and filter in words, for the findings that come from incidents."""
        context = Context(workspace, self.filter)
        if self.filter.dataset is None or context.dataset is None:
            return ""
        return f"Source: {context.dataset.name}. Filter: {context.selection()}."

    def section(self, workspace: Workspace, detail: bool) -> Section:
        """One that can no longer be computed says why, in its place."""
        analysis = analysis_named(self.analysis)
        options = TypeAdapter(analysis.options_type).validate_python(self.options)
        try:
            finding = analysis(Context(workspace, self.filter, detail), options)
        except InputError as error:
            finding = Finding("Left out.", warnings=[str(error)])
        return Section(self.title, finding, self.source(workspace), self.note)


@dataclass(frozen=True)
class Briefing:
    title: str = "Crime briefing"
    note: str = ""
    entries: tuple[Entry, ...] = ()

    def html(self, workspace: Workspace, *, detail: bool = True) -> str:
        subtitle = f"{workspace.name}. Prepared with Beatlens on {words.day(date.today())}."
        sections = [entry.section(workspace, detail) for entry in self.entries]
        return briefing_html(self.title, subtitle, self.note, sections, Context(workspace).units)


def standard_briefing(workspace: Workspace, offenses: tuple[str, ...] = ()) -> Briefing:
    """The usual weekly report, with the parts that the latest dataset can support."""
    item = workspace.item("dataset")
    if item is None:
        return Briefing()
    everything, lately = Filter(item.name, offenses), Filter(item.name, offenses, period="28-days")
    has = Context(workspace, everything).incidents.summary()
    daily, usual = has.dated and not has.by_month, overview.OverviewOptions()
    parts = [
        (daily, overview.headline, everything, usual),
        (daily, overview.table, everything, usual),
        (daily and has.in_areas, overview.table, everything, overview.OverviewOptions("area")),
        (has.dated, overview.weekly, everything, usual),
        (has.located, overview.density, lately if daily else everything, usual),
        (daily and has.located, forecast.hot_spots, everything, forecast.ForecastOptions()),
    ]
    return Briefing(entries=tuple(Entry.of(*part) for possible, *part in parts if possible))  # type: ignore[arg-type]


def load_briefing(workspace: Workspace) -> Briefing:
    """The workspace's own or, until someone changes it, the standard one."""
    item = workspace.item(_KIND, _NAME)
    return TypeAdapter(Briefing).validate_python(item.meta) if item else standard_briefing(workspace)


def save_briefing(workspace: Workspace, briefing: Briefing) -> None:
    workspace.save(_KIND, _NAME, meta=TypeAdapter(Briefing).dump_python(briefing, mode="json"))
