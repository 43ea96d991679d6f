"""Solved cases: trips from a known home to a crime, and the origin-destination matrix that counts them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analytics.core.arrays import Flags, Floats, Ints
from analytics.profile.methods.area import evenly
from analytics.spatial.neighbors import nearest_distances

# Fewer offenders than this teach nothing reliable, and fewer series check nothing. It is Levine's minimum.
FEWEST_OFFENDERS = 10
SHORTEST_SERIES = 3
# How many offenders with one crime, with two, and with a series a calibration learns from.
SAMPLE = (60, 60, 200)


@dataclass(frozen=True, eq=False)
class Series:
    """One offender's crimes, each with its zone's position, or -1 outside the zones."""

    xy: Floats
    zones: Ints


@dataclass(frozen=True, eq=False)
class Case:
    """A series whose offender's home is known."""

    offender: int
    series: Series
    home: Floats
    home_zone: int


@dataclass(frozen=True, eq=False)
class SolvedTrips:
    """One entry for each record, in order of `offender`. A record of a matrix stands for several `trips`.

    Records whose offender is not `named` count as one offender if they share a home, but never as a series.
    """

    offender: Ints
    home: Floats
    crime: Floats
    home_zone: Ints
    crime_zone: Ints
    trips: Floats
    named: Flags
    zone_xy: Floats
    matrix: Any  # sparse: trips from each origin zone (row) to each destination zone (column)

    def without(self, offenders: Ints) -> Self:
        gone = np.isin(self.offender, offenders)
        kept = {
            name: getattr(self, name)[~gone]
            for name in ("offender", "home", "crime", "home_zone", "crime_zone", "trips", "named")
        }
        counted = self.in_matrix(np.flatnonzero(gone))
        cells = self.home_zone[counted], self.crime_zone[counted]
        theirs = sparse.csr_array((self.trips[counted], cells), shape=self.matrix.shape)
        return replace(self, matrix=(self.matrix - theirs).maximum(0), **kept)

    def in_matrix(self, records: Ints) -> Ints:
        """Those of the records that have both ends in the zones."""
        return np.asarray(records[(self.home_zone[records] >= 0) & (self.crime_zone[records] >= 0)])

    def records_of(self, offender: int) -> Ints:
        return np.arange(*np.searchsorted(self.offender, [offender, offender + 1]))

    @cached_property
    def firsts(self) -> Ints:
        """Each offender's first record."""
        return np.flatnonzero(np.diff(self.offender, prepend=-1))

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """How many linked crimes each offender has."""
        counts = np.diff(self.firsts, append=len(self.offender))
        return np.where(self.named[self.firsts], counts, 1)

    @cached_property
    def votes(self) -> Floats:
        """How many people each offender stands for."""
        return np.where(self.named[self.firsts], 1.0, np.add.reduceat(self.trips, self.firsts))

    @cached_property
    def typical_trip_m(self) -> float:
        """The median of the trips that leave home."""
        lengths = np.hypot(*(self.crime - self.home).T)
        away = lengths > 0
        if not away.any():
            return 1.0
        return float(np.quantile(lengths[away], 0.5, weights=self.trips[away], method="inverted_cdf"))

    @cached_property
    def resolution_m(self) -> float:
        """Half the usual gap between crime sites if the crimes stand at the centers of zones, and otherwise 0."""
        crimes = self.crime[evenly(len(self.crime), 2000)]
        sites = np.unique(crimes, axis=0)
        if not 1 < len(sites) < (len(crimes) / 2 if self.trips.max() <= 1 else np.inf):
            return 0.0
        return float(np.median(nearest_distances(sites)) / 2)

    @property
    def at_centers(self) -> bool:
        """Whether the homes too stand at the centers of zones, so that each is known only to be in its zone."""
        homes = self.home[self.firsts] @ (1, 1j)
        _, which, counts = np.unique(homes, return_inverse=True, return_counts=True)
        return bool(
            self.resolution_m and np.mean((counts[which] > 1) | np.isin(homes, self.crime @ (1, 1j))) > 0.5
        )

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The study area: a box around the crimes and homes, with a margin of one typical trip."""
        low, high = bounds_of(np.vstack([self.crime, self.home[self.firsts]]))
        return low - self.typical_trip_m, high + self.typical_trip_m

    @property
    def enough(self) -> bool:
        """Whether there are enough offenders to calibrate on."""
        return bool(len(self.offender) and self.votes.sum() >= FEWEST_OFFENDERS)

    def series(self) -> list[Case]:
        return [self._case(at) for at in np.flatnonzero(self.sizes >= SHORTEST_SERIES).tolist()]

    @cached_property
    def sample(self) -> list[Case]:
        """The offenders that a calibration learns from: enough for a few parameters, with series foremost."""
        if not self.named.any():
            # Records in proportion to their trips.
            running = np.cumsum(self.trips)
            count = min(sum(SAMPLE), len(running))
            records = np.searchsorted(running, (np.arange(count) + 0.5) / count * running[-1])
            return [self._case_of(records[at : at + 1]) for at in range(count)]
        groups = [np.flatnonzero(np.minimum(self.sizes, 3) == size) for size in (1, 2, 3)]
        spare = max(SAMPLE[2] - len(groups[2]), 0)
        quotas = SAMPLE[0] + spare, SAMPLE[1], SAMPLE[2]
        chosen = [group[evenly(len(group), most)] for group, most in zip(groups, quotas, strict=True)]
        return [self._case(at) for at in np.concatenate(chosen)]

    def _case(self, position: int) -> Case:
        return self._case_of(self.firsts[position] + np.arange(self.sizes[position]))

    def _case_of(self, records: Ints) -> Case:
        first = records[0]
        series = Series(self.crime[records], self.crime_zone[records])
        return Case(int(self.offender[first]), series, self.home[first], int(self.home_zone[first]))


def bounds_of(places: Floats) -> tuple[Floats, Floats]:
    """The corners of a box around these places, less the outermost few and any that lie far from the rest."""
    low, near_low, near_high, high = np.quantile(places, [0.005, 0.1, 0.9, 0.995], axis=0, method="nearest")
    reach = (near_high - near_low).max()
    return np.maximum(low, near_low - reach) - 1, np.minimum(high, near_high + reach) + 1
