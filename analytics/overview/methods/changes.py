"""Recent periods against earlier ones, and which changes are beyond chance.

A change is flagged when |2·(√now − √before)| > 3 and now + before ≥ 6. Both counts vary, so the score's
variance is 2, and among m comparisons the limit is max(3, √2·Φ⁻¹(1 − 0.025/m)). The 6 and that limit are ours.
Source: Wheeler, "Testing changes in short run crime patterns: The Poisson e-test", on the Poisson z-score.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analytics.core.arrays import Ints
from analytics.core.calendar import Span

BEYOND_CHANCE = 3.0
# Under this the square-root rule fails: 3 against 0 passes it, and happens by chance one time in four.
FEWEST_TO_FLAG = 6
USUAL_YEARS = 5


@dataclass(frozen=True)
class Period:
    """A span and what it is compared with. One that the data does not cover whole is None."""

    name: str
    before_name: str
    now: Span | None
    before: Span | None
    last_year_name: str = ""  # none for a period of the user's own
    last_year: Span | None = None
    years: tuple[Span, ...] = ()  # the same in each of the five years before, if the data has them all

    def spans(self) -> dict[str, Span]:
        """Those that the data covers, by their column's header."""
        named = {self.name: self.now, self.before_name: self.before, self.last_year_name: self.last_year}
        return {name: span for name, span in named.items() if span and self.now}

    def earlier(self, last_year: bool) -> str | None:
        """The header of what a sheet compares it with, if the data covers that."""
        yearly = self.last_year_name and (last_year or not self.before_name)
        name = self.last_year_name if yearly else self.before_name
        return name if name in self.spans() else None


def periods(first: date, last: date) -> list[Period]:
    """The last 7 days, 28 days and year to date, for data that runs from `first` to `last`."""

    def period(name: str, short: str, before: Span | None, yearly: list[Span]) -> Period:
        earlier, now, *years = (span if span and span[0] >= first else None for span in (before, *yearly))
        usual = tuple(yearly[1:]) if all(years) else ()
        return Period(
            name, f"Prior {short}" * bool(before), now, earlier, f"{short}, last year", years[0], usual
        )

    def back(days: int, length: int) -> Span:
        return last - timedelta(days + length - 1), last - timedelta(days)

    # 52 weeks back keeps the weekdays. The year to date goes by the calendar, and February 29 becomes the 28th.
    ago = range(USUAL_YEARS + 1)
    weeks = [
        period(f"{n} days", str(n), back(n, n), [back(364 * years, n) for years in ago]) for n in (7, 28)
    ]
    ends = [(pd.Timestamp(last) - pd.DateOffset(years=years)).date() for years in ago]
    return [*weeks, period("Year to date", "YTD", None, [(date(end.year, 1, 1), end) for end in ends])]


def direction(now: ArrayLike, before: ArrayLike, limit: float = BEYOND_CHANCE) -> Ints:
    """1 for a rise beyond chance, −1 for such a fall, else 0: whether 2·(√now − √before) is past ±3."""
    now, before = np.asarray(now, float), np.asarray(before, float)
    score = 2 * (np.sqrt(now) - np.sqrt(before))
    beyond = (np.abs(score) > limit) & (now + before >= FEWEST_TO_FLAG)
    return np.where(beyond, np.sign(score), 0).astype(int)


def limit_among(comparisons: int) -> float:
    """The score that chance would pass in none of this many comparisons, 19 times in 20. Its variance is 2."""
    return max(BEYOND_CHANCE, 2**0.5 * NormalDist().inv_cdf(1 - 0.025 / max(comparisons, 1)))
