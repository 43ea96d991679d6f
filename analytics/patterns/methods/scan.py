"""The prospective space-time permutation scan.

A circle with c of the N incidents in the last d days expects e = (its incidents) × (those days' incidents) / N. Where
c > e, it scores LLR = c·ln(c/e) + (N−c)·ln((N−c)/(N−e)). Its p is the rank of that among the largest scores of
files with shuffled dates, which allows for every circle and window that was tried.
Source: Kulldorff and others (2005), checked against SaTScan's output for its New York fever sample.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from analytics.core.arrays import Flags, Floats, Ints
from analytics.patterns.methods.circles import Circles
from analytics.spatial.kernels import near_pairs

# So many circles and shuffles are counted at once, which keeps the work in the processor's cache.
CIRCLES_AT_ONCE, SHUFFLES_AT_ONCE = 2048, 256


@dataclass(frozen=True, eq=False)
class Cluster:
    center: Floats
    radius_m: float
    days: int
    score: float = 0.0

    def overlaps(self, other: "Cluster") -> bool:
        return math.dist(self.center, other.center) <= self.radius_m + other.radius_m


@dataclass(frozen=True, eq=False)
class Scan:
    """One offense's incidents. An incident of the last day has an `age` of 0."""

    age: Ints
    circles: Circles
    windows: Sequence[int]
    fewest: int

    def among(self, kept: Flags) -> Self:
        circles = replace(self.circles, members=self.circles.members[:, kept])
        return replace(self, age=self.age[kept], circles=circles)

    def ranked(self) -> Iterator[Cluster]:
        """The clusters that do not overlap a stronger one, the strongest first."""
        circles, recent = self.circles, self.age[:, None] < np.array(self.windows)
        counts = circles.members @ recent.astype(np.int32)
        scores = self._score(counts, circles.totals[:, None] * recent.mean(axis=0))
        best, window = scores.max(axis=1), scores.argmax(axis=1)
        left = np.flatnonzero(best > 0)
        while len(left):
            at = left[best[left].argmax()]
            yield Cluster(
                circles.centers[at], float(circles.radii_m[at]), self.windows[window[at]], float(best[at])
            )
            apart_m = np.hypot(*(circles.centers[left] - circles.centers[at]).T)
            left = left[apart_m > circles.radii_m[left] + circles.radii_m[at]]

    def by_chance(self, shuffles: int, rng: np.random.Generator) -> Floats:
        """The largest score of each shuffle.

        Only the recent dates move, and no circle's total changes. So one product of matrices counts many shuffles.
        """
        recent = np.sort(self.age[self.age < max(self.windows)])
        starts = range(0, len(self.circles.radii_m), CIRCLES_AT_ONCE)
        parts = [self.circles[at : at + CIRCLES_AT_ONCE] for at in starts]
        largest = np.zeros(shuffles)
        for best in np.split(largest, range(SHUFFLES_AT_ONCE, shuffles, SHUFFLES_AT_ONCE)):
            ages = np.full((len(best), len(self.age)), 255, np.uint8)
            for shuffle in ages:
                shuffle[rng.choice(len(self.age), len(recent), replace=False)] = recent
            ages = np.ascontiguousarray(ages.T)
            for days in self.windows:
                self._raise(best, parts, ages < days, float(np.mean(self.age < days)))
        return largest

    def _raise(self, best: Floats, parts: Sequence[Circles], recent: Flags, share: float) -> None:
        """Raise each shuffle's best score to that of these circles, given which incidents are recent in it."""
        as_counts = cache(recent.astype)
        for part in parts:
            expected = part.totals * share
            # The smallest type that no count will pass, short of a chance of one in a trillion.
            kind = np.min_scalar_type(int(expected.max() + 8 * np.sqrt(expected.max()) + 20))
            counts = part.members @ as_counts(kind)
            # A score is at most (c − e)² / 2e(1 − share), so lower counts cannot raise any shuffle's.
            needed = expected + np.sqrt(2 * best.min() * expected * (1 - share))
            high = np.flatnonzero(counts > np.maximum(needed, self.fewest - 1).astype(kind)[:, None])
            circle, shuffle = np.divmod(high, len(best))
            np.maximum.at(best, shuffle, self._score(counts.ravel()[high], expected[circle]))

    def _score(self, count: Any, expected: Any) -> Floats:
        return llr(count, expected, len(self.age), self.fewest)


def llr(count: Any, expected: Any, total: int, fewest: int) -> Floats:
    count = np.asarray(count, float)
    score = special.rel_entr(count, expected) + special.rel_entr(total - count, total - expected)
    return np.where((count > expected) & (count >= fewest), score, 0.0)


def within(xy: Floats, center: Floats, radius_m: float) -> Flags:
    return np.asarray(np.hypot(*(xy - center).T) <= radius_m + 1e-6)


def first_reports(xy: Floats, age: Ints, apart_m: float) -> Flags:
    """One report of each event, which is those of one day that lie this near each other, or in a chain of such."""
    if not apart_m:
        return np.ones(len(xy), bool)
    side_by_side = xy + np.outer(age, (np.ptp(xy[:, 0]) + 2 * apart_m, 0))
    i, j, _ = near_pairs(side_by_side, apart_m)
    event = connected_components(sparse.coo_array((np.ones(len(i)), (i, j)), (len(xy),) * 2))[1]
    return np.isin(np.arange(len(xy)), np.unique(event, return_index=True)[1])


def p_value(score: float, by_chance: Floats) -> float:
    return float((1 + np.count_nonzero(by_chance >= score - 1e-9)) / (1 + len(by_chance)))
