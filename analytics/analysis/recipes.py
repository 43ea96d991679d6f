"""A briefing: chosen findings, kept as recipes, so that each printing has the latest data."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from pydantic import TypeAdapter

from analytics.analysis.context import Context
from analytics.analysis.gated import selection
from analytics.analysis.register import Analysis, analysis_named
from analytics.analysis.series import SeriesChoice
from analytics.core.filter import NO_DATES, Filter
from analytics.core.options import Options
from analytics.errors import InputError
from analytics.store.incidents.lookup import usual_geography
from analytics.store.series import KIND as SERIES
from analytics.store.series import text_of
from analytics.store.workspace import Workspace

_KIND, _NAME = "briefing", "Briefing"
HANDLING = "For law enforcement use only. Not for release to the public."


@dataclass(frozen=True)
class Entry:
    finding: str  # its id
    filter: Filter
    options: dict[str, Any]  # as JSON
    note: str = ""

    @classmethod
    def of(cls, analysis: Analysis[Any], filter: Filter, options: Options) -> Self:
        return cls(analysis.id, filter, TypeAdapter(analysis.model).dump_python(options, mode="json"))

    @property
    def analysis(self) -> Analysis[Any]:
        return analysis_named(self.finding)

    @cached_property
    def id(self) -> str:
        """The same for the same finding, filter and options, whether or not their defaults are written out."""
        options: object = self.options
        with suppress(InputError):  # its section says what is wrong
            options = self.analysis.model.of(self.options)
        # It reaches the browser. Python's hash is keyed anew at each start, so no guess at a search word can be tested.
        return f"{hash(repr((self.finding, self.filter, options))) % 2**64:x}"

    def source(self, workspace: Workspace, detail: bool) -> str:
        """The dataset and filter in words, for the findings that come from incidents."""
        context = Context(workspace, self.filter, detail)
        if self.filter.dataset is None or context.dataset is None:
            return ""
        with suppress(InputError):
            return f"Source: {context.dataset.name}. Filter: {selection(context)}."
        return f"Source: {context.dataset.name}."


@dataclass(frozen=True)
class Briefing:
    title: str = "Crime briefing"
    note: str = ""
    entries: tuple[Entry, ...] = ()
    handling: str = ""  # a notice on every page
    compact: bool = False  # for a page or two: small maps, short tables, and no charts or sources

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

    def narrowed(self, filter: Filter) -> Self:
        """With further conditions on every finding that is of incidents. Its dates take the place of theirs."""
        dropped = NO_DATES if filter.given.keys() & NO_DATES.keys() else ()
        entries = (
            replace(each, filter=each.filter.without(*dropped).narrowed(filter))
            if each.analysis.filtered
            else each
            for each in self.entries
        )
        return replace(self, entries=tuple(entries))

    def moving(self, entry: Entry, at: int) -> Self:
        moved, others = [other for other in self.entries if other.id == entry.id], self.without(entry).entries
        return replace(self, entries=(*others[:at], *moved, *others[at:]))


def standard_briefing(workspace: Workspace, filter: Filter = Filter()) -> Briefing:
    """The usual weekly report, with the parts that the latest dataset can support."""
    item = workspace.item("dataset", filter.dataset)
    if item is None:
        return Briefing()
    geography = filter.geography or usual_geography(Context(workspace, filter).whole)
    everything = replace(filter, dataset=item.name, geography=geography)
    lately = everything if filter.given.keys() & NO_DATES.keys() else replace(everything, last_days=28)
    has = Context(workspace, everything).incidents.summary()
    daily = has.dated and not has.by_month
    parts = [
        (daily, Entry("overview.headline", everything, {})),
        (daily and has.located, Entry("patterns.alerts", everything, {})),
        (daily, Entry("overview.table", everything, {})),
        (daily and has.in_areas, Entry("overview.table", everything, {"by": "area"})),
        (has.dated, Entry("overview.weekly", everything, {})),
        (has.located, Entry("overview.density", lately if daily else everything, {})),
        (daily and has.located, Entry("forecast.hot_spots", everything, {})),
    ]
    return Briefing(entries=tuple(entry for possible, entry in parts if possible))


def bulletin(
    context: Context, series: SeriesChoice, title: str = "", columns: Sequence[str] = ()
) -> Briefing:
    """A series, with where and when it may strike next. A saved one brings its name and the analyst's text."""
    item = context.workspace.item(SERIES, series.name) if series.name else None
    data, chosen = (
        Filter(dataset=context.filter.dataset),
        {"series": TypeAdapter(SeriesChoice).dump_python(series, mode="json")},
    )
    entries = (
        Entry("patterns.series", data, chosen | {"columns": columns}),
        Entry("profile.next_crime", data, chosen),
    )
    handling = context.workspace.preferences().get("handling", HANDLING)
    return Briefing(
        ": ".join(filter(None, ["Crime bulletin", item.name if item else title])),
        text_of(item) if item else "",
        entries,
        handling,
        compact=True,
    )


def agency_of(workspace: Workspace) -> str:
    return str(workspace.preferences().get("agency") or workspace.name)


def load_briefing(workspace: Workspace) -> Briefing:
    """The workspace's own or, until someone changes it, the standard one."""
    if (item := workspace.item(_KIND, _NAME)) is None:
        return standard_briefing(workspace)
    return TypeAdapter(Briefing).validate_python(item.meta)


def change_briefing(workspace: Workspace, change: Callable[[Briefing], Briefing]) -> None:
    """Change the briefing as it is stored now, so that two editors keep each other's changes."""
    with workspace.writing():
        changed = change(load_briefing(workspace))
        workspace.save(_KIND, _NAME, meta=TypeAdapter(Briefing).dump_python(changed, mode="json"))
