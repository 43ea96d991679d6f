"""A briefing: chosen findings, kept as recipes, so that each printing has the latest data."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Self

from pydantic import TypeAdapter

from analytics import words
from analytics.analyses import forecast, overview
from analytics.analyses.context import Context, Filter
from analytics.analyses.findings import Analysis, analysis_named
from analytics.analyses.gated import selection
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

    @cached_property
    def id(self) -> str:
        """The same for the same finding, filter and options."""
        return hashlib.sha256(repr((self.analysis, self.filter, self.options)).encode()).hexdigest()[:16]

    @property
    def title(self) -> str:
        return analysis_named(self.analysis).title

    def source(self, workspace: Workspace, detail: bool) -> str:
        """The dataset and filter in words, for the findings that come from incidents."""
        context = Context(workspace, self.filter, detail)
        if self.filter.dataset is None or context.dataset is None:
            return ""
        with suppress(InputError):
            return f"Source: {context.dataset.name}. Filter: {selection(context)}."
        return f"Source: {context.dataset.name}."

    def section(self, workspace: Workspace, detail: bool) -> Section:
        """One that can no longer be computed says why, in its place."""
        analysis = analysis_named(self.analysis)
        options = TypeAdapter(analysis.options_type).validate_python(self.options)
        try:
            finding = analysis(Context(workspace, self.filter, detail), options)
        except InputError as error:
            finding = Finding("Left out.", warnings=[str(error)])
        return Section(self.title, finding, self.source(workspace, detail), self.note)


@dataclass(frozen=True)
class Briefing:
    title: str = "Crime briefing"
    note: str = ""
    entries: tuple[Entry, ...] = ()

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in self.entries]

    def adding(self, entry: Entry) -> Self:
        return self if entry.id in self.ids else replace(self, entries=(*self.entries, entry))

    def without(self, entry: Entry) -> Self:
        return replace(self, entries=tuple(other for other in self.entries if other.id != entry.id))

    def noting(self, entry: Entry, note: str) -> Self:
        entries = (replace(other, note=note) if other.id == entry.id else other for other in self.entries)
        return replace(self, entries=tuple(entries))

    def moving(self, entry: Entry, at: int) -> Self:
        moved, others = [other for other in self.entries if other.id == entry.id], self.without(entry).entries
        return replace(self, entries=(*others[:at], *moved, *others[at:]))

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
    if (item := workspace.item(_KIND, _NAME)) is None:
        return standard_briefing(workspace)
    stored = TypeAdapter(Briefing).validate_python(item.meta)
    # Format 1 may hold a finding twice.
    briefing = replace(stored, entries=())
    for entry in stored.entries:
        notes = dict.fromkeys(other.note for other in stored.entries if other.id == entry.id and other.note)
        briefing = briefing.adding(replace(entry, note=" ".join(notes)))
    return briefing


def change_briefing(workspace: Workspace, change: Callable[[Briefing], Briefing]) -> None:
    """Change the briefing as it is stored now, so that two editors keep each other's changes."""
    with workspace.writing():
        changed = change(load_briefing(workspace))
        workspace.save(_KIND, _NAME, meta=TypeAdapter(Briefing).dump_python(changed, mode="json"))
