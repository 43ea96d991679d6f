"""The one filter. `conditions` puts it into words, and `store.incidents.compiled` into SQL."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any, Self

from analytics.core import words
from analytics.core.calendar import Span
from analytics.core.options import Options, option, options_of
from analytics.core.schema import AREA, FILE_AREA, OFFENSE
from analytics.errors import InputError, Question

WEEKDAYS = {day[:3].lower(): day for day in words.WEEKDAYS}
DAY_MINUTES = 24 * 60
LARGEST_RADIUS_M = 100_000
NO_DATES: Mapping[str, Any] = {"first": None, "last": None, "last_days": None}
_CLOCK = r"(\d{1,2})(?::?([0-5]\d))?\s*(?:([ap])\.?m?\.?)?"
_POINT = re.compile(r"\s*([-+]?\d{1,3}(?:\.\d*)?)\s*,\s*([-+]?\d{1,3}(?:\.\d*)?)\s*")
# Conditions that take several fields. Each field of the other conditions stands alone.
_TOGETHER = (("hours", "weekdays", "any_part"), ("near", "radius_m"), ("inside", "shape_name"))


class Filter(Options):
    """Different conditions must all hold. The values of one option, or of one column, are alternatives."""

    group = "The filter"

    dataset: str | None = option(None, "Dataset", "In a workspace.", unset="The latest", page_only=True)
    offenses: tuple[str, ...] = option((), "Offenses", "Keep this offense.", flag="offense", unset="All")
    areas: tuple[str, ...] = option((), "Areas", "Keep this area.", flag="area", unset="All")
    geography: str | None = option(
        None, "Geography", "The column or layer that names the areas.", unset="The export's area column"
    )
    first: date | None = option(None, "From", "The first day.", flag="from", unset="Any")
    last: date | None = option(None, "To", "The last day.", flag="to", unset="Any")
    last_days: int | None = option(
        None, "Last days", "So many days, up to the data's last.", within=(1, 36_500), unset="Any"
    )
    hours: tuple[str, ...] = option(
        (), "Hours", "Such as 22-6, for a start from 22:00 until before 06:00.", unset="Any"
    )
    weekdays: tuple[str, ...] = option(
        (), "Weekdays", "A start on this calendar day.", choices=WEEKDAYS, flag="weekday", unset="Any"
    )
    any_part: bool = option(
        False, "Any part of the time window", "Hours and weekdays match any time from the start to the end."
    )
    where: tuple[tuple[str, str], ...] = option(
        (), "Values", "A value in any column. No value means a blank.", form="COLUMN=VALUE", unset="Any"
    )
    between: tuple[tuple[str, str, str], ...] = option(
        (), "Ranges", "Numbers or dates, with both ends included. One end may be left out.",
        form="COLUMN=LOW..HIGH", unset="Any",
    )  # fmt: skip
    text: tuple[str, ...] = option(
        (), "Words", "All these words, in any columns. Quotation marks keep a phrase together.", unset="Any"
    )
    near: tuple[str, ...] = option(
        (), "Near", "A circle's center: an address in the data, a case number, or LON,LAT.", unset="Anywhere"
    )
    radius_m: float | None = option(
        None, "Radius", "Of that circle.", within=(1, LARGEST_RADIUS_M), unset="None"
    )
    inside: tuple[str, ...] = option((), "Inside", "A file of polygons, or one as WKT.", unset="Anywhere")
    shape_name: str | None = option(None, "Shape", "What to call the polygons.", page_only=True)
    also: "Filter | None" = option(None, "Also", "Further conditions of the same kinds.", page_only=True)

    def __post_init__(self) -> None:
        for name, tidy in (("where", _pairs), ("between", _ranges), ("near", _centers), ("weekdays", _days)):
            with suppress(TypeError, ValueError):  # the model then says what is wrong
                object.__setattr__(self, name, tidy(given) if (given := getattr(self, name)) else ())
        super().__post_init__()
        object.__setattr__(self, "hours", tuple(dict.fromkeys(map(_clock_range, self.hours))))
        if self.first and self.last and self.first > self.last:
            raise InputError(
                f"The first day, {words.day(self.first)}, is after the last, {words.day(self.last)}. "
                "Change one of them."
            )
        if bool(self.near) != bool(self.radius_m):
            raise Question(
                "A circle needs both a center and a radius.", "--radius" if self.near else "--near"
            )
        if not all(map(terms, self.text)):
            raise Question("There are no words to search for.", "--text")
        if open_ended := [column for column, low, high in self.between if not (low or high)]:
            raise Question(f"The range of “{open_ended[0]}” needs at least one end.", "--between")

    @property
    def given(self) -> dict[str, Any]:
        """The fields that are not at their defaults."""
        defaults = options_of(type(self))
        return {name: value for name, value in vars(self).items() if value != defaults[name].default}

    @property
    def parts(self) -> list["Filter"]:
        return [self, *(self.also.parts if self.also else ())]

    @property
    def columns(self) -> list[str]:
        """Those whose values or range it asks for."""
        asked = (each[0] for part in self.parts for each in (*part.where, *part.between))
        return list(dict.fromkeys(asked))

    def without(self, *names: str) -> Self:
        return replace(self, **{name: options_of(type(self))[name].default for name in names})

    def without_column(self, column: str) -> Self:
        where = tuple(each for each in self.where if each[0] != column)
        return replace(self, where=where, between=tuple(each for each in self.between if each[0] != column))

    def only_column(self, column: str) -> "Filter":
        where = tuple(each for each in self.where if each[0] == column)
        return Filter(where=where, between=tuple(each for each in self.between if each[0] == column))

    def during(self, span: Span) -> Self:
        """With these dates in place of its own."""
        return replace(self, first=span[0], last=span[1], last_days=None)

    def having(self, column: str, *values: object) -> Self:
        """Those of its incidents that have one of these values in a column. None is a blank."""
        texts = tuple("" if value is None else str(value) for value in values)
        if column in (OFFENSE, AREA) and all(texts):
            return self.narrowed(Filter.of({"offenses" if column == OFFENSE else "areas": texts}))
        return self.narrowed(Filter(where=tuple((column, text) for text in texts)))

    def narrowed(self, more: "Filter") -> Self:
        """Both filters at once. Where `more` asks the same thing differently, this one's goes under `also`."""
        own = self.counted_by(more.geography or self.geography)
        new, kept = more.given, dict[str, Any]()
        for name, narrower in (("first", max), ("last", min), ("last_days", min)):
            if name in new and name in own.given:
                new[name] = narrower(new[name], own.given[name])
        for names in (*_TOGETHER, ("offenses",), ("areas",), ("text",)):
            if new.keys() & names and own.given.keys() & names:
                if len(names) > 1 or not _among(new[names[0]], own.given[names[0]]):
                    kept |= {name: getattr(own, name) for name in names}
                own = own.without(*names)
        for column in dict.fromkeys(each[0] for each in (*more.where, *more.between)):
            before, after = own.only_column(column), more.only_column(column)
            if after.between or not _among(after.where, before.where):
                kept |= {name: kept.get(name, ()) + values for name, values in before.given.items()}
            own = own.without_column(column)
        new |= {"where": own.where + more.where, "between": own.between + more.between}
        joined = self.of(own.given | new | {"also": Filter(**kept, also=own.also) if kept else own.also})
        return joined.narrowed(more.also) if more.also else joined

    def redated(self, more: "Filter") -> Self:
        """Both filters at once, but with any dates of `more` in place of its own."""
        return self.without(*(NO_DATES if more.given.keys() & NO_DATES.keys() else ())).narrowed(more)

    def counted_by(self, geography: str | None) -> Self:
        """The same incidents under another geography: the chosen areas become values of the old one's column."""
        old = self.geography or FILE_AREA
        if (geography or FILE_AREA) == old:
            return replace(self, geography=geography)
        plain = replace(self, geography=geography, areas=(), also=None).without_column(AREA)
        by_area = self.only_column(AREA)
        moved = [
            Filter(where=tuple((old, name) for name in self.areas)),
            Filter(
                where=tuple((old, value) for _, value in by_area.where),
                between=tuple((old, low, high) for _, low, high in by_area.between),
            ),
        ]
        if self.also:
            moved.append(replace(self.also, geography=self.geography).counted_by(geography))
        for each in moved:
            plain = plain.narrowed(each)
        return plain


def terms(text: str) -> list[str]:
    """A search's words, and its phrases in quotation marks."""
    found = (phrase or word.strip(",;") for phrase, word in re.findall(r'["“]([^"”]*)["”]|([^\s"“”]+)', text))
    return [" ".join(term.split()) for term in found if term.strip()]


def minutes(hours: str) -> tuple[int, int]:
    """The minute of the day at which a range such as 22-6 begins, and how many minutes it lasts."""
    found = re.fullmatch(rf"\s*{_CLOCK}\s*(?:[-–]|to)\s*{_CLOCK}\s*", hours, re.I)
    ends = [_minute(*found.groups()[at : at + 3]) for at in (0, 3)] if found else []
    if not ends or max(ends) > DAY_MINUTES or ends[0] == ends[1]:
        raise Question(
            f"Hours run from one time to another, such as 22-6 or 14:30-18, not “{hours}”.", "--hours"
        )
    return ends[0] % DAY_MINUTES, (ends[1] - ends[0]) % DAY_MINUTES or DAY_MINUTES


def point(center: str) -> tuple[float, float] | None:
    """The longitude and latitude, if that is how a center is written."""
    found = _POINT.fullmatch(center)
    return (float(found[1]), float(found[2])) if found else None


def _minute(hour: str, minute: str | None, half: str | None) -> int:
    whole = int(hour) % 12 + 12 * (half.lower() == "p") if half and int(hour) <= 12 else int(hour)
    return 60 * whole + int(minute or 0)


def _clock_range(hours: str) -> str:
    first, length = minutes(hours)
    ends = first, (first + length - 1) % DAY_MINUTES + 1
    return "-".join(f"{end // 60:02}:{end % 60:02}" for end in ends)


def _among(values: Iterable[object], others: Iterable[object]) -> bool:
    return {repr(value).lower() for value in values} <= {repr(other).lower() for other in others}


# What Python programs give, besides what every model of options takes.


def _pairs(given: Any) -> Any:
    if not isinstance(given, Mapping):
        return given
    lists = {
        column: each if isinstance(each, list | tuple | set) else [each] for column, each in given.items()
    }
    return [(column, _text(value)) for column, values in lists.items() for value in values]


def _ranges(given: Any) -> Any:
    return (
        [(name, *map(_text, ends)) for name, ends in given.items()] if isinstance(given, Mapping) else given
    )


def _centers(given: Any) -> Any:
    several = [given] if isinstance(given, str) or isinstance(given[0], int | float) else given
    return [each if isinstance(each, str) else ",".join(f"{axis:.7f}" for axis in each) for each in several]


def _days(given: Any) -> Any:
    short = {day.lower(): key for key, day in WEEKDAYS.items()}
    return [short.get(str(day).lower(), day) for day in ([given] if isinstance(given, str) else given)]


def _text(value: object) -> str:
    return "" if value is None else str(value)
