"""Which days an export really covers. A day that it lacks is unknown, not free of crime."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from analytics.completeness import MISSING_IN_A_GAP, gap_days, late_days
from analytics.spatial.kernels import Ints
from analytics.spatial.projection import Floats

_EPOCH = date(1970, 1, 1)


def day_number(day: date) -> int:
    return (day - _EPOCH).days


def day_of(number: int) -> date:
    return _EPOCH + timedelta(int(number))


@dataclass(frozen=True)
class Calendar:
    """The days with any incident in the whole dataset, ascending, and how many each has."""

    days: Ints
    counts: Ints

    def before(self, day: int) -> Self:
        end = np.searchsorted(self.days, day)
        return type(self)(self.days[:end], self.counts[:end])

    @cached_property
    def recorded(self) -> Ints:
        """The days from the first to the last, without gaps in the export and without an unfinished end."""
        if not len(self.days):
            return self.days
        daily = np.bincount(self.days - self.days[0], self.counts).astype(float)
        thin = _thin(daily)
        first = int(thin.argmin())
        daily = daily[first:]
        missing = thin[first:] | gap_days(daily)
        missing[len(daily) - late_days(daily) :] = True
        return np.asarray(self.days[0] + first + np.flatnonzero(~missing))

    def covers(self, start: int, days: int) -> bool:
        """Whether a window has ended, with most of its days recorded."""
        inside = np.count_nonzero((self.recorded >= start) & (self.recorded < start + days))
        return bool(inside > days / 2 and start + days - 1 <= self.days[-1])


def _thin(daily: Floats) -> NDArray[np.bool_]:
    """Days in a stretch that holds under a tenth of its due: stray dates and late reports, but no export."""
    level = ndimage.uniform_filter1d(daily, 91)
    usual = np.quantile(level, 0.5, weights=daily, method="inverted_cdf")
    length = max(7, int(2 * MISSING_IN_A_GAP / usual)) | 1
    quiet = ndimage.uniform_filter1d(daily, length) < usual / 10
    return np.asarray(ndimage.maximum_filter1d(quiet, length))
