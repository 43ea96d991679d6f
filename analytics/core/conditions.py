"""A filter in words: each of its conditions, and all of them as a heading."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from analytics.core import words
from analytics.core.filter import NO_DATES, WEEKDAYS, Filter, point, terms
from analytics.core.schema import FILE_AREA, label
from analytics.core.units import Units


@dataclass(frozen=True)
class Wording:
    """How a reader is told of a filter."""

    units: Units = Units.KILOMETERS
    discreet: bool = False  # a link never reveals a search word or a circle's center
    untold: Collection[str] = ()  # nor, without detail, the values of these columns


@dataclass(frozen=True)
class Condition:
    text: str
    rest: Filter  # the filter without it


def conditions(filter: Filter, wording: Wording) -> list[Condition]:
    found = [Condition(text, rest) for text, rest in (*_main(filter), *_further(filter, wording))]
    if filter.also:
        for inner in conditions(replace(filter.also, geography=filter.geography), wording):
            rest = inner.rest.without("geography")
            found.append(Condition(inner.text, replace(filter, also=rest if rest.given else None)))
    return found


def heading(filter: Filter, dates: str, wording: Wording) -> str:
    """Such as `Burglary in B05, Nov 17 to Dec 14, 2025; Saturday or Sunday`. `dates` stand for the filter's."""
    first = words.listed(filter.offenses) or "All offenses"
    dates = dates or ", ".join(text for text, _ in _main(filter.without("offenses", "areas")))
    first += f" {_areas(filter)}" * bool(filter.areas) + f", {dates}" * bool(dates)
    rest = conditions(filter.without("offenses", "areas", *NO_DATES), wording)
    return "; ".join([first, *(each.text for each in rest)])


def _main(filter: Filter) -> Iterator[tuple[str, Filter]]:
    if filter.offenses:
        yield words.either(filter.offenses), filter.without("offenses")
    if filter.areas:
        yield _areas(filter), filter.without("areas")
    if filter.last_days:
        yield f"last {words.counted(filter.last_days, 'day')}", filter.without("last_days")
    if filter.first and filter.last:
        yield words.days(filter.first, filter.last), filter.without("first", "last")
    elif day := filter.first or filter.last:
        yield f"{'from' if filter.first else 'up to'} {words.day(day)}", filter.without("first", "last")


def _further(filter: Filter, wording: Wording) -> Iterator[tuple[str, Filter]]:
    windows = "possibly " * filter.any_part
    if filter.weekdays:
        days = [day for key, day in WEEKDAYS.items() if key in filter.weekdays]
        yield (
            f"{windows}on {words.either(days, 7)}",
            filter.without("weekdays", *["any_part"] * (not filter.hours)),
        )
    if filter.hours:
        hours = words.either([each.replace("-", " to ") for each in filter.hours])
        yield f"{windows}{hours}", filter.without("hours", *["any_part"] * (not filter.weekdays))
    for column in filter.without("also").columns:
        yield _column(column, filter.only_column(column), wording), filter.without_column(column)
    if filter.text:
        searches = [" and ".join(f"“{term}”" for term in terms(text)) for text in filter.text]
        sought = "chosen words" if wording.discreet else words.either(searches)
        yield f"with {sought}", filter.without("text")
    if filter.radius_m:
        center = "a chosen place" if wording.discreet else words.either([*map(_center, filter.near)])
        yield (
            f"within {wording.units.length(filter.radius_m)} of {center}",
            filter.without("near", "radius_m"),
        )
    if filter.inside:
        shape = "a chosen shape" if wording.discreet or not filter.shape_name else filter.shape_name
        yield f"inside {shape}", filter.without("inside", "shape_name")


def _areas(filter: Filter) -> str:
    if filter.geography in (None, FILE_AREA):
        return f"in {words.listed([*map(words.area, filter.areas)])}"
    return f"in {label(str(filter.geography))} {words.listed(filter.areas)}"


def _column(column: str, filter: Filter, wording: Wording) -> str:
    """The export's areas read the same whichever geography counts them."""
    if column in wording.untold:
        return f"{label(column)} is as chosen"
    names = tuple(value for _, value in filter.where)
    if column == FILE_AREA and all(names) and not filter.between:
        return _areas(Filter(areas=names))
    return f"{label(column)} is {_values(filter)}"


def _values(filter: Filter) -> str:
    ranges = (
        f"{low} to {high}" if low and high else f"{low} or more" if low else f"up to {high}"
        for _, low, high in filter.between
    )
    return words.either([*(value or "blank" for _, value in filter.where), *ranges])


def _center(center: str) -> str:
    return f"the point at latitude {at[1]:.5f}, longitude {at[0]:.5f}" if (at := point(center)) else center
