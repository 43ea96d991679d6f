"""Numbers and dates as they are written in a sentence."""

import itertools
import re
from collections.abc import Iterable, Sequence
from datetime import date

WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 incident`, `1,200 incidents`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """`14%`, and `1.2%` where the decimal matters."""
    return f"{100 * share:.2g}%" if abs(share) < 0.0995 else f"{share:.0%}"


def day(when: date) -> str:
    """`Sep 4, 2016`, which no reader takes the wrong way round."""
    return f"{when:%b} {when.day}, {when.year}"


def days(first: date, last: date) -> str:
    """`Sep 4 to Sep 10, 2016`."""
    if first == last:
        return day(last)
    return f"{day(first).removesuffix(f', {last.year}')} to {day(last)}"


def hours(first: int, count: int) -> str:
    """`22:00 to 04:00`."""
    return f"{first:02}:00 to {(first + count) % 24:02}:00"


def listed(names: Sequence[str], most: int = 4, last: str = "and") -> str:
    """`A, B and C`, or `A, B, C and 5 more`. Names that have commas are parted by semicolons."""
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    between = "; " if any(", " in name for name in shown) else ", "
    return f" {last} ".join(filter(None, [between.join(shown[:-1]), *shown[-1:]]))


def either(names: Sequence[str], most: int = 4) -> str:
    return listed(names, most, "or")


def distinct(names: Iterable[str]) -> list[str]:
    """Those that repeat, in any letter case, get a number."""
    taken: dict[str, str] = {}
    for name in names:
        numbered = (f"{name} ({number})" if number > 1 else name for number in itertools.count(1))
        free = next(each for each in numbered if each.casefold() not in taken)
        taken[free.casefold()] = free
    return list(taken.values())


def natural(name: str) -> list[tuple[str, int]]:
    """A key by which Beat 2 sorts before Beat 10."""
    return [(text.casefold(), int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d{0,99})", name)]


def area(name: str) -> str:
    """`B05`, but `area 5`: in a sentence a bare number reads as a count."""
    return f"area {name}" if name.isdecimal() else name


def significant(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")


def short_number(value: float, digits: int = 2) -> str:
    return f"{significant(value, digits):,.10g}"


def amount(count: float) -> str:
    """`1,234`, `12` or `0.35`: modeled counts come in fractions."""
    return f"{count:,.0f}" if abs(count) >= 10 else short_number(count)


def signed(number: float) -> str:
    """`+12`, `−3` or `0`."""
    return f"{round(number):+,}".replace("-", "−") if round(number) else "0"
