"""The rules that keep a viewing link from pointing to one home. `analysis.gate` applies them."""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analytics.core import words
from analytics.core.arrays import Flags, Floats
from analytics.errors import Withheld

T = TypeVar("T")

# A default viewer is shown a count only if it is at least this. Zeros go too, or a blank would mean "some".
SMALLEST_COUNT = 5
# A default viewer's maps are built from cells at least this wide.
SMALLEST_CELL_M = 250.0

FEW = f"fewer than {SMALLEST_COUNT}"
NOTE = f"This link leaves out counts under {SMALLEST_COUNT}, counts that would give those away, and exact places."


@dataclass(frozen=True)
class Gate:
    """Open, it lets everything through unchanged. It is closed for a default viewer."""

    closed: bool = False

    def is_few(self, counts: ArrayLike) -> Flags:
        return np.asarray(self.closed & (np.asarray(counts, float).round(6) < SMALLEST_COUNT))

    def require(self, count: float) -> None:
        """Show nothing of a selection that is itself a few incidents."""
        if self.is_few(count):
            raise Withheld(f"This link shows nothing here, since that would rest on {FEW} incidents.")

    def counts(self, counts: ArrayLike, *sums: ArrayLike, shown_elsewhere: ArrayLike = False) -> Floats:
        """The counts, with NaN for the small ones and for those that would give them back by subtraction.

        Each of `sums` labels the counts, and those with one label add up to a total that may be known. While the
        hidden part of a total is small, or is one count, the next smallest goes too.
        """
        given = np.asarray(counts, float)
        if not self.closed:
            return given
        values = np.nan_to_num(given.ravel())
        hidden = self.is_few(values)
        groups = [pd.factorize(np.broadcast_to(labels, given.shape).ravel())[0] for labels in sums]
        spared = np.broadcast_to(np.asarray(shown_elsewhere, bool), given.shape).ravel()
        before = -1
        while before < (before := int(hidden.sum())):
            for group in groups:
                secret = values * hidden
                total, parts = np.bincount(group, secret), np.bincount(group, secret > 1e-9)
                exposed = (parts == 1) | ((parts > 0) & self.is_few(total))
                others = np.flatnonzero(exposed[group] & ~hidden & ~spared)
                others = others[np.argsort(values[others], kind="stable")]
                hidden[others[np.unique(group[others], return_index=True)[1]]] = True
        return np.where(hidden.reshape(given.shape), np.nan, given)

    def remainder(self, count: int) -> int:
        """A count for a remark that is left unsaid at zero, such as how many incidents have no date."""
        return 0 if self.is_few(count) else count

    def steps(self, counts: ArrayLike) -> Floats:
        """Rounded down in steps, for counts that overlap so much that any two may differ by one incident."""
        given = np.asarray(counts, float)
        return np.trunc(given.round(6) / SMALLEST_COUNT) * SMALLEST_COUNT if self.closed else given

    def amount(self, count: float) -> str:
        """For a sentence. Closed, it is rounded, so that two sentences do not give a third count away."""
        if not self.closed:
            return words.amount(count)
        return (
            FEW
            if self.is_few(count)
            else f"about {words.amount(round(count / SMALLEST_COUNT) * SMALLEST_COUNT)}"
        )

    def percent(self, part: float, whole: float) -> str:
        if self.is_few(part):
            return f"under {words.percent(min(SMALLEST_COUNT / whole, 1))}"
        return words.percent(part / whole)

    def width_m(self, meters: float, least_m: float = SMALLEST_CELL_M) -> float:
        return max(meters, least_m) if self.closed else meters

    def detail(self, value: T) -> T | None:
        """Something that shows single incidents or exact places, and has no coarser form."""
        return None if self.closed else value


OPEN, CLOSED = Gate(), Gate(closed=True)


def count_text(count: Any, noun: str = "") -> str:
    """A count that may have been withheld as small, for a sentence."""
    if pd.isna(count):
        return f"{FEW} {noun}s" if noun else FEW
    return words.counted(count, noun) if noun else f"{count:,}"
