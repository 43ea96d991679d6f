"""Which days an export covers, and on which of them its reports are not all in."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analytics.spatial.projection import Floats

LATEST_DAYS = 14
USUAL_WEEKS = 8
MISSING_IN_A_GAP = 20


@dataclass(frozen=True)
class Coverage:
    """The import report, the Overview and the forecasts all go by this."""

    first: date
    last: date
    gaps: tuple[tuple[date, date], ...]  # each one's first and last day, the longest first
    late_days: int

    @classmethod
    def of(cls, days: np.ndarray, counts: np.ndarray, by_month: bool) -> Self | None:
        """From the ascending days that have incidents, as datetime64[D], and how many each has."""
        if not len(days):
            return None
        inside = _covered(days, counts)
        steps = days[inside].astype("datetime64[M]" if by_month else "datetime64[D]")
        series = np.bincount((steps - steps[0]).astype(int), counts[inside]).astype(float)

        def span(start: int, end: int) -> tuple[date, date]:
            first, after = (steps[0] + np.array([start, end])).astype("datetime64[D]")
            return first.item(), (after - 1).item()

        edges = np.flatnonzero(np.diff(gap_days(series, 1 if by_month else 7), prepend=False, append=False))
        gaps = sorted((span(*pair) for pair in edges.reshape(-1, 2)), key=lambda gap: gap[0] - gap[1])
        return cls(*span(0, len(series)), tuple(gaps), 0 if by_month else late_days(series))


def late_days(daily: Floats) -> int:
    """How many of the last days fall so far short of their weekdays' usual counts that reports must be missing.

    An export has no trace of what is still to be reported, so this cannot tell that from a sudden real fall.
    """
    weeks = min(USUAL_WEEKS, (len(daily) - LATEST_DAYS) // 7)
    if weeks < 2:
        return 0
    usual = daily[-LATEST_DAYS - 7 * weeks : -LATEST_DAYS].reshape(weeks, 7).mean(axis=0)
    seen, expected = np.cumsum(daily[::-1][:LATEST_DAYS]), np.cumsum(np.tile(usual, 2)[::-1])
    shortfall = 2 * (np.sqrt(expected + 3 / 8) - np.sqrt(seen + 3 / 8))  # 3/8 keeps it fair to small counts
    days = int(np.argmax(shortfall))
    # Late reports leave the very last days the emptiest. A dip that has already recovered is something else.
    still_low = daily[-1] < 0.85 * usual[-1]
    return days + 1 if shortfall[days] > 3 and seen[days] < 0.75 * expected[days] and still_low else 0


def gap_days(daily: Floats, cycle: int = 7) -> NDArray[np.bool_]:
    """Which days lie in a run without incidents that is far too long for chance, such as a missed export."""
    weekday = np.arange(len(daily)) % cycle
    usual = (np.bincount(weekday, daily) / np.bincount(weekday))[weekday]
    run = np.cumsum(daily > 0)
    return np.asarray((daily == 0) & (np.bincount(run, usual * (daily == 0))[run] >= MISSING_IN_A_GAP))


def _covered(days: np.ndarray, counts: np.ndarray) -> slice:
    """The days within the period that the export was made for.

    Old crimes reported late trickle in before that period, and a mistyped year can land after it.
    """
    number = (days - days[0]).astype(int)
    total = np.cumsum(counts)
    low, high = np.searchsorted(total, [total[-1] / 4, total[-1] * 3 / 4])
    usual = counts[low : high + 1].sum() / (number[high] - number[low] + 1)
    long_gap = max(14, 10 / usual)

    # It starts where the running count stops falling behind a fifth of the usual rate.
    behind = (total - counts) - usual / 5 * number
    first = int(np.argmin(behind[: low + 1]))
    if behind[first] > -2:  # no more than chance
        first = 0
    # It ends at a long gap with no more than a day's worth of incidents after it.
    ends = (np.diff(number) > long_gap) & (total[-1] - total[:-1] <= max(3, usual))
    last = next((int(at) for at in np.flatnonzero(ends) if at >= high), len(days) - 1)
    return slice(first, last + 1)
