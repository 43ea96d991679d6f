"""A briefing: chosen findings, kept as recipes, so that each printing has the latest data."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from pydantic import TypeAdapter

from analytics.analysis.context import Context
from analytics.analysis.gated import selection
from analytics.analysis.register import Analysis, analysis_named
from analytics.core.filter import Filter
from analytics.core.options import Options
from analytics.errors import InputError
from analytics.store.workspace import Workspace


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

    @property
    def title(self) -> str:
        """With what tells it apart from another of the same finding."""
        which = self.options.get("name") or (self.options.get("by") and f"by {self.options['by']}")
        has_which = self.finding in ("overview.table", "operations.result")
        return f"{self.analysis.title} ({which})" if which and has_which else self.analysis.title

    def selection(self, workspace: Workspace, detail: bool) -> str:
        """The filter in words, for a finding of incidents whose filter still holds."""
        with suppress(InputError):
            return selection(Context(workspace, self.filter, detail)) if self.analysis.filtered else ""
        return ""


@dataclass(frozen=True)
class Briefing:
    title: str = "Crime briefing"
    note: str = ""
    entries: tuple[Entry, ...] = ()
    handling: str = ""  # a notice on every page
    compact: bool = False  # for a page or two: small maps, short tables, and no charts or appendix
    filter: Filter = Filter()  # for all its findings of incidents
    each_area: bool = False  # of the filter's geography
    detail: bool = True

    @property
    def dataset(self) -> str | None:
        own = (entry.filter.dataset for entry in self.entries if entry.analysis.filtered)
        return self.filter.dataset or next(own, None)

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
        """With further conditions on every finding that is of incidents. Each still counts by its own areas."""

        def within(entry: Entry) -> Entry:
            return replace(entry, filter=entry.filter.redated(filter.counted_by(entry.filter.geography)))

        return replace(
            self, entries=tuple(within(each) if each.analysis.filtered else each for each in self.entries)
        )

    def moving(self, entry: Entry, at: int) -> Self:
        moved, others = [other for other in self.entries if other.id == entry.id], self.without(entry).entries
        return replace(self, entries=(*others[:at], *moved, *others[at:]))
