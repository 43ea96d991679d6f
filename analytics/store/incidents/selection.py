"""A selection of incidents, from a stored dataset or a file just read. Every analysis starts from one."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from analytics.core import schema, words
from analytics.core.arrays import Ints
from analytics.core.cache import cached
from analytics.core.calendar import Calendar, Span, day_number
from analytics.core.conditions import Wording, conditions
from analytics.core.filter import NO_DATES, Filter, terms
from analytics.errors import InputError
from analytics.reading import Reading
from analytics.store.incidents.compiled import Centers, Query, compiled, order_by, searched
from analytics.store.incidents.source import OWN, IncidentSource
from analytics.store.items import Item

COMMONEST = 1_000


@dataclass(frozen=True)
class IncidentCounts:
    """How many of the selected incidents have each thing that an analysis may need."""

    incidents: int
    located: int
    dated: int
    timed: int
    month_only: int
    in_areas: int
    addressed: int

    @property
    def by_month(self) -> bool:
        """Whether the data gives only the month, as police.uk's does."""
        return self.month_only > self.dated / 2


@dataclass(frozen=True)
class Incidents:
    """Equal selections give equal answers, so one is a cache key.

    Its filter names columns by their keys, and has no `last_days`: `lookup.selected` makes it so.
    """

    source: IncidentSource
    filter: Filter = Filter()
    centers: Centers = ()  # the longitude and latitude of each of the filter's
    wording: Wording = field(default=Wording(), compare=False)

    @classmethod
    def of(cls, source: Item | Reading | Path | pa.Table) -> Self:
        """All the incidents of a stored dataset, a file just read, or rows of `schema.ROWS`."""
        return cls(IncidentSource.of(source))

    @property
    def cache_key(self) -> Hashable:
        return self.source.cache_key, self.filter, self.centers

    def but(self, **conditions: Any) -> Self:
        """With these fields of the filter changed."""
        return self.under(replace(self.filter, **conditions))

    def under(self, filter: Filter) -> Self:
        return replace(self, filter=filter, centers=self.centers if any(p.near for p in filter.parts) else ())

    def everything(self) -> Self:
        return self.under(Filter(geography=self.filter.geography))

    def all_dates(self) -> Self:
        return self.but(**NO_DATES)

    @property
    def is_local(self) -> bool:
        """Whether the filter keeps only a part of the city."""
        columns = map(self.source.column, self.filter.columns)
        placed = any(
            each.names_areas or each.key in (schema.ADDRESS, schema.LON, schema.LAT) for each in columns
        )
        return placed or any(part.areas or part.near or part.inside for part in self.filter.parts)

    def query(self, name: str, *columns: str, **parameters: Hashable) -> pd.DataFrame:
        """Run sql/<name>.sql, which sees the tables of sql/incidents/selected.sql, with these columns as k0, k1…

        Tuples are bound as lists.
        """
        return _query(self, name, *columns, **parameters).copy(deep=False)

    def fetch(self, name: str, *columns: str, **parameters: Hashable) -> pd.DataFrame:
        """As `query`, but not cached."""
        bound = {key: list(value) if isinstance(value, tuple) else value for key, value in parameters.items()}
        return self.compiled().run(name, columns, bound, DuckDBPyRelation.df)

    def rows(self, columns: Sequence[str], records: Ints | None = None) -> pa.Table:
        """The rows that pass or, whatever the filter, those of some records. They are not cached."""
        query = (self if records is None else self.everything()).compiled()
        if records is not None:
            query.keep(pa.table({"record": records}))
        return query.run("incidents/rows", columns, {}, DuckDBPyRelation.to_arrow_table)

    def ordered(self, column: str, descending: bool, skip: int, most: int | None) -> pd.DataFrame:
        """The `incident` and `record` of a stretch of the incidents, sorted by a column. Blanks come last."""
        return _ordered(self, column, descending, skip, most)

    def compiled(self) -> Query:
        return compiled(self.source, self.filter, self.centers)

    def summary(self) -> IncidentCounts:
        return _summary(self)

    def offense_names(self) -> list[str]:
        """The commonest first."""
        return list(self.query("incidents/per_offense")["offense"])

    def area_names(self) -> list[str]:
        return sorted(self.query("incidents/per_area")["area"], key=words.natural)

    def located(self) -> pd.DataFrame:
        """`lon`, `lat` and `start` of the mapped incidents, oldest first. It is an error if there are none."""
        self.require_places()
        return self.query("incidents/located")

    def daily(self) -> tuple[Ints, Ints]:
        """The days that have any of these incidents, and how many each has."""
        rows = self.query("incidents/per_day")
        return rows["day"].to_numpy(np.int64), rows["incidents"].to_numpy(np.int64)

    def calendar(self) -> Calendar | None:
        """The whole dataset's, or None if it has no dates. Days that lack one of the filter's columns are unknown."""
        calendar = _calendar(Incidents(self.source))
        for first, last in self.partial_columns().values():
            calendar = calendar and calendar.since(day_number(first)).before(day_number(last) + 1)
        return calendar if calendar and len(calendar.days) else None

    def period(self) -> Span | None:
        """The first and last day of that calendar."""
        return calendar.period if (calendar := self.calendar()) else None

    def partial_columns(self) -> dict[str, Span]:
        """The columns that the filter rests on and that are filled for only part of the time, with that time."""
        whole = Incidents(self.source)
        spans = {key: _filled(whole, key) for key in self._own_columns()}
        return {key: span for key, span in spans.items() if span and span != whole.period()}

    def _own_columns(self) -> Iterator[str]:
        for key in filter(None, [*self.filter.columns, self.filter.geography]):
            yield from [key] if self.source.column(key).table == OWN else []
        for term in (term for part in self.filter.parts for text in part.text for term in terms(text)):
            for each in searched(self.source, term):
                if (
                    each.uneven
                    and not each.role
                    and len(Incidents(self.source).nearest(each.key, term, True))
                ):
                    yield each.key

    def nearest(self, column: str, text: str, holding: bool = False) -> list[str]:
        """A column's values that are most like a text or, with `holding`, that have it in them."""
        return list(self.query("incidents/nearest", column, text=text, holding=holding)["value"])

    def emptied(self) -> str | None:
        """Why there are none, if there are none: which condition left nothing."""
        kept, culprit = self, None
        while not (left := kept.summary().incidents) and (found := conditions(kept.filter, self.wording)):
            kept, culprit = kept.under(found[-1].rest), found[-1].text
        if not left:
            return "There are no incidents here. Import an export that has some."
        before = (
            "that pass the conditions before it" if conditions(kept.filter, self.wording) else "in the data"
        )
        return culprit and (
            f"No incidents match. The condition “{culprit}” leaves none of the {left:,} {before}. "
            "Remove it, or widen it."
        )

    def require_any(self) -> None:
        if not self.summary().incidents:
            raise InputError(" ".join([str(self.emptied()), *self.unknown_values()]))

    def commonest(self, column: str) -> list[str]:
        return list(self.query("incidents/values", column, most=COMMONEST)["value"])

    def unknown_values(self) -> Iterator[str]:
        """A message for each of the filter's values that no incident at all has. A viewer is told of none."""
        whole = self.everything()
        for part in () if self.wording.discreet else self.filter.parts:
            named = [(schema.OFFENSE, name) for name in part.offenses] + [
                (schema.AREA, name) for name in part.areas
            ]
            for column, value in (*named, *part.where):
                known = {text.lower() for text in ("", *whole.commonest(column))}
                if value.lower() not in known and not whole.but(where=[(column, value)]).summary().incidents:
                    what = {schema.OFFENSE: "offense", schema.AREA: "area"}.get(column)
                    lack = (
                        f"The data has no {what}"
                        if what
                        else f"The column “{schema.label(column)}” has no value"
                    )
                    nearest = "; ".join(whole.nearest(column, value))
                    yield f"{lack} “{value}”. " + (
                        f"The nearest are: {nearest}." if nearest else "That column is empty."
                    )

    def require_places(self) -> None:
        self.require_any()
        if not self.everything().summary().located:
            raise InputError(
                "This needs coordinates, and the data has none. "
                + (
                    "To place its addresses, add the city's streets on the Data page, where Addresses says how it went."
                    if self.everything().summary().addressed
                    else "Use an export with longitude and latitude, or with x and y."
                )
            )
        if not self.summary().located:
            raise InputError(
                "None of the selected incidents has coordinates. Choose other offenses or dates."
            )

    def require_days(self) -> None:
        self.require_any()
        summary = self.summary()
        if not summary.dated:
            raise InputError(
                "This needs dates, and these incidents have none. Use an export with the date of each incident."
            )
        if summary.by_month:
            raise InputError(
                "This needs the day of each incident, and the data gives only months. "
                "Use an export with full dates."
            )


_query = cached(Incidents.fetch)


@cached
def _summary(incidents: Incidents) -> IncidentCounts:
    return IncidentCounts(
        *incidents.compiled().run("incidents/summary", (), {}, DuckDBPyRelation.fetchall)[0]
    )


@cached
def _ordered(
    incidents: Incidents, column: str, descending: bool, skip: int, most: int | None
) -> pd.DataFrame:
    tail = f"{order_by(incidents.source.column(column), descending)} LIMIT $most OFFSET $skip"
    found = incidents.compiled().run(
        "incidents/sortable", [column], {"most": most, "skip": skip}, DuckDBPyRelation.df, tail
    )
    return found[["incident", "record"]]


@cached
def _calendar(whole: Incidents) -> Calendar | None:
    return Calendar(*whole.daily(), whole.summary().by_month) if whole.summary().dated else None


@cached
def _filled(whole: Incidents, column: str) -> Span | None:
    days, counts = whole.query("incidents/filled_per_day", column).to_numpy(np.int64).T
    return calendar.published(days, counts) if (calendar := whole.calendar()) and len(days) else None
