"""Colors that color-blind readers can tell apart, on a light or a dark page and on paper."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.core.words import short_number, significant

# Okabe and Ito's palette.
BLUE, ORANGE, GREEN, RED, SKY, PINK, YELLOW = (
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#f0e442",
)  # fmt: skip
GRAY = "#8a919c"
CATEGORIES = (BLUE, ORANGE, GREEN, RED, SKY, PINK, YELLOW, GRAY)

# ColorBrewer's ramps.
HEAT = ("#fee391", "#fec44f", "#fe9929", "#e0550b", "#a32a06")
BLUES = ("#c6dbef", "#9ecae1", "#6baed6", "#3182bd", "#08519c")
FALL_TO_RISE = ("#2166ac", "#92c5de", "#e8e8e8", "#f4a582", "#b2182b")


def rgb(color: str) -> list[int]:
    return list(bytes.fromhex(color.removeprefix("#")))


def spread(ramp: Sequence[str], count: int) -> tuple[str, ...]:
    """`count` colors along a ramp, ending on its strongest."""
    stops = np.array([rgb(color) for color in ramp])
    at = np.linspace(len(ramp) - 1, 0, count)[::-1]
    mixed = np.column_stack([np.interp(at, range(len(ramp)), channel) for channel in stops.T])
    return tuple(f"#{bytes(color).hex()}" for color in mixed.round().astype(np.uint8))


@dataclass(frozen=True)
class Scale:
    """Bands of values. Band i starts at `starts[i]`; values under the first start are not drawn.

    A band whose color is None is left clear. For categories, number them and start a band at each number.
    """

    starts: tuple[float, ...]
    colors: tuple[str | None, ...]
    labels: tuple[str, ...]

    @classmethod
    def of(
        cls, starts: Sequence[float], ramp: Sequence[str] = HEAT, text: Callable[[float], str] = short_number
    ) -> Self:
        """Bands labeled with their ranges."""
        edges = sorted({float(start) for start in starts})
        labels = [f"{text(low)}–{text(high)}" for low, high in pairwise(edges)] + [f"{text(edges[-1])}+"]
        return cls(tuple(edges), spread(ramp, len(edges)), tuple(labels))

    @classmethod
    def of_statuses(cls, shown: Sequence[str], colors: Mapping[str, str], blank: str) -> Self:
        """A band for each, in order. `blank` labels the empty one."""
        labels = tuple(status.capitalize() or blank for status in shown)
        return cls(tuple(range(len(shown))), tuple(colors[status] for status in shown), labels)

    @classmethod
    def fitting(cls, values: ArrayLike, ramp: Sequence[str] = HEAT) -> Self:
        """Up to five bands with round limits that hold every value from the smallest up."""
        finite = np.asarray(values, float)
        finite = finite[np.isfinite(finite)] if np.isfinite(finite).any() else np.zeros(1)
        low = float(finite.min())
        # Where most are the smallest, as zeros often are, the bands must still tell the others apart.
        above = finite[finite > low]
        inner = [*map(significant, np.quantile(above, [0.3, 0.6, 0.8, 0.95]) if len(above) else ())]
        low = 0 if 0 < low < min(inner, default=0) / 100 else low  # or the legend would begin with 7.5e-05
        return cls.of([low, *(limit for limit in inner if limit > max(low, significant(low)))], ramp)

    def bands(self, values: ArrayLike) -> NDArray[np.intp]:
        """Each value's band, or -1 for none."""
        numbers = np.asarray(values, float)
        return np.where(np.isnan(numbers), -1, np.searchsorted(self.starts, numbers, side="right") - 1)
