"""When a series strikes next.

Its shares of the weekdays and of the hours are (its own crimes + k × the usual share) / (n + k), with k = 4. Each
crime is spread over its time window, and its hours over their neighbors. With g gaps between its crimes, in no
particular order, the next lies within their range with a chance of (g − 1) / (g + 1).
Source: Beatlens's own rules.
"""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from scipy import ndimage

from analytics.core.arrays import Floats

USUAL_WORTH = 4


@dataclass(frozen=True, eq=False)
class Shares:
    """Of the seven weekdays or the 24 hours."""

    series: Floats
    usual: Floats


def shrunk(own: Floats, usual: Floats | None, blur: float = 0) -> Shares:
    """Without `usual` counts, all times are alike."""
    base = np.ones(len(own)) if usual is None or not usual.any() else usual
    own = ndimage.gaussian_filter1d(own, blur, mode="wrap") if blur else own
    return Shares((own + USUAL_WORTH * base / base.sum()) / (own.sum() + USUAL_WORTH), base / base.sum())


@dataclass(frozen=True)
class Gaps:
    """In days, between the days that had a crime."""

    last: date
    days: tuple[int, ...]

    @property
    def due(self) -> tuple[date, date]:
        return self.last + timedelta(min(self.days)), self.last + timedelta(max(self.days))

    @property
    def chance(self) -> float:
        return (len(self.days) - 1) / (len(self.days) + 1)


def gaps_between(days: list[date]) -> Gaps | None:
    """It takes three days to have a range."""
    distinct = sorted(set(days))
    gaps = np.diff([day.toordinal() for day in distinct])
    return Gaps(distinct[-1], tuple(gaps.tolist())) if len(gaps) > 1 else None
