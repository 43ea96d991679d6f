"""The one calendar: which days an export really covers. A day that it lacks is unknown, not free of crime.

The import report, every comparison and every forecast go by it. Days are numbered from 1970.
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analytics.core.arrays import Flags, Floats, Ints

Span = tuple[date, date]  # the first and last day

LATEST_DAYS = 14
USUAL_WEEKS = 8
MISSING_IN_A_GAP = 20
THIN_SHARE = 0.1
# Fewer incidents than this show no start. Its first reports include some old crimes, up to this share of all.
FEWEST_FOR_A_START, REPORTED_LATE = 6, 0.05
_EPOCH = date(1970, 1, 1)


def day_number(day: date) -> int:
    return (day - _EPOCH).days


def day_of(number: int) -> date:
    return _EPOCH + timedelta(int(number))


def length(span: Span) -> int:
    return (span[1] - span[0]).days + 1


@dataclass(frozen=True, eq=False)
class Calendar:
    """The days with any incident, ascending, and how many each has.

    It is of all offenses and areas, since a real fall in a few of them looks just like missing reports.
    """

    days: Ints
    counts: Ints
    by_month: bool = False

    def before(self, day: int) -> Self:
        return replace(self, days=self.days[self.days < day], counts=self.counts[self.days < day])

    def since(self, day: int) -> Self:
        return replace(self, days=self.days[self.days >= day], counts=self.counts[self.days >= day])

    @property
    def period(self) -> Span:
        return day_of(self._kinds[0][0]), day_of(self._kinds[0][-1])

    @property
    def extent(self) -> Span:
        """The period, stretched to its strays."""
        return min(day_of(self.days[0]), self.period[0]), max(day_of(self.days[-1]), self.period[1])

    @property
    def strays(self) -> int:
        """The incidents outside the period: old crimes that were reported late, and mistyped years."""
        first, last = map(day_number, self.period)
        return int(self.counts[(self.days < first) | (self.days > last)].sum())

    @cached_property
    def recorded(self) -> Ints:
        """The days whose reports are all in."""
        return self.of_kind("recorded") if len(self.days) else self.days

    def of_kind(self, kind: str) -> Ints:
        """`recorded`, `late` (the last, still coming in), `gap` (empty) or `thin` (all but empty)."""
        days, kinds = self._kinds
        return np.asarray(days[kinds == kind])

    @property
    def gaps(self) -> list[Span]:
        """The longest first."""
        days = self.of_kind("gap")
        runs = [run for run in np.split(days, np.flatnonzero(np.diff(days) > 1) + 1) if len(run)]
        return [(day_of(run[0]), day_of(run[-1])) for run in sorted(runs, key=len, reverse=True)]

    def covers(self, start: int, days: int) -> bool:
        """Whether a window has ended, with most of its days recorded."""
        inside = np.count_nonzero((self.recorded >= start) & (self.recorded < start + days))
        return bool(inside > days / 2 and start + days - 1 <= self.days[-1])

    def published(self, days: Ints, counts: Ints) -> Span:
        """When an offense with these counts was published. One that really starts or stops looks the same."""
        recorded, (first, last) = self.recorded, self.period
        kept = np.isin(days, recorded) & (not self.by_month)
        daily = np.bincount(np.searchsorted(recorded, days[kept]), counts[kept], len(recorded)).astype(float)
        late, early = _lead_in(daily, FEWEST_FOR_A_START), _lead_in(daily[::-1], MISSING_IN_A_GAP)
        return day_of(recorded[late]) if late else first, day_of(recorded[-1 - early]) if early else last

    @cached_property
    def _kinds(self) -> tuple[Ints, NDArray[np.str_]]:
        inside = _covered(self.days, self.counts)
        steps = (
            self.days[inside].astype("datetime64[D]").astype(f"datetime64[{'M' if self.by_month else 'D'}]")
        )
        series = np.bincount((steps - steps[0]).astype(int), self.counts[inside]).astype(float)
        edges = (steps[0] + np.arange(len(series) + 1)).astype("datetime64[D]").astype(np.int64)
        found = {"gap": gap_days(series, 1 if self.by_month else 7)}
        if not self.by_month:
            thin = _thin(series)
            late = np.arange(len(series))[::-1] < late_days(series[int(thin.argmin()) :])
            found = {"late": late, **found, "thin": thin}
        kinds = np.select(list(found.values()), list(found), "recorded")
        return np.arange(edges[0], edges[-1]), kinds.repeat(np.diff(edges))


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


def gap_days(daily: Floats, cycle: int = 7) -> Flags:
    """Which days lie in a run without incidents that is far too long for chance, such as a missed export."""
    weekday = np.arange(len(daily)) % cycle
    usual = (np.bincount(weekday, daily) / np.bincount(weekday))[weekday]
    run = np.cumsum(daily > 0)
    return np.asarray((daily == 0) & (np.bincount(run, usual * (daily == 0))[run] >= MISSING_IN_A_GAP))


def _covered(days: Ints, counts: Ints) -> slice:
    """The days within the period that the export was made for.

    Old crimes reported late trickle in before that period, and a mistyped year can land after it.
    """
    number = days - days[0]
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


def _thin(daily: Floats) -> Flags:
    """Days in a stretch that holds under a tenth of its due: stray dates and late reports, but no export."""
    from scipy import ndimage  # the reader starts faster without it

    level = ndimage.uniform_filter1d(daily, 91)
    usual = np.quantile(level, 0.5, weights=daily, method="inverted_cdf")
    length = max(7, int(2 * MISSING_IN_A_GAP / usual)) | 1
    quiet = ndimage.uniform_filter1d(daily, length) < usual * THIN_SHARE
    return np.asarray(ndimage.maximum_filter1d(quiet, length))


def _lead_in(daily: Floats, fewest: int) -> int:
    """How many of the first days lie before a series really starts: a thin week or more, with `fewest` due."""
    at = np.flatnonzero(daily)
    before, total = (np.cumsum(daily) - daily)[at], daily.sum()
    if total < fewest:
        return 0
    at, before = at[before <= REPORTED_LATE * total], before[before <= REPORTED_LATE * total]
    due = at * (total - before[-1]) / (len(daily) - at[-1])
    best = int(np.argmax(due * THIN_SHARE - before))
    starts = at[best] >= 7 and due[best] >= fewest and before[best] <= due[best] * THIN_SHARE
    return int(at[best]) if starts else 0
