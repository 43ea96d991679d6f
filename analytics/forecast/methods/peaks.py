"""When one place is busiest, within a shift.

A peak is clear if its share passes a binomial test against an even spread at 5%, allowing for the hours or days that
it was chosen among. The hours after midnight belong to the day on which their shift began. Source: Beatlens's own.
"""

from dataclasses import dataclass
from math import comb

import numpy as np
from scipy import stats

from analytics.core.arrays import Floats

FEWEST, BUSY_DAYS = 5, 2


@dataclass(frozen=True)
class Peak:
    at: tuple[int, ...]  # the first hour and the one after the last, or weekdays from Monday as 0
    share: float
    clear: bool


def peaks(week: Floats, shift: tuple[int, int] | None) -> tuple[Peak, Peak] | None:
    """Of the hours and of the days, from a 7 × 24 array. There are none with too few incidents."""
    first, end = shift or (0, 24)
    length = (end - first) % 24 or 24
    worked = np.roll(week.ravel(), -first).reshape(7, 24)[:, :length]
    if (total := worked.sum()) < FEWEST - 0.5:
        return None

    def peak(at: tuple[int, ...], count: float, even: float, choices: int) -> Peak:
        return Peak(
            at,
            float(count / total),
            bool(stats.binom.sf(round(count) - 1, round(total), even) * choices < 0.05),
        )

    width, by_hour = min(4, max(length // 3 + (length > 6), 1)), worked.sum(axis=0)
    runs = np.convolve(np.tile(by_hour, 2)[: length + (width - 1) * (shift is None)], np.ones(width), "valid")
    start, by_day = first + int(runs.round(9).argmax()), worked.sum(axis=1)
    days = np.sort(np.argsort(-by_day.round(9), kind="stable")[:BUSY_DAYS])
    days = days[by_day[days] > 0]
    return (
        peak((start % 24, (start + width) % 24), runs.max(), width / length, len(runs)),
        peak(tuple(days.tolist()), by_day[days].sum(), BUSY_DAYS / 7, comb(7, BUSY_DAYS)),
    )
