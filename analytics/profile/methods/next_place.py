"""Where a series strikes next.

The chance of a place is a mixture. One part is the background b, where such crimes happen anyway. Each other part is
the mean, over the series' crimes, of b·exp(−d/w) scaled to sum to 1, for one of several widths w. The parts' weights
are fitted by EM to each solved crime, given its offender's earlier ones. The series' own crimes then move them.
Source: Beatlens's own model.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from analytics.core.arrays import Floats, Ints
from analytics.profile.methods.area import ProfileSurface, SearchArea
from analytics.profile.methods.journey import direct

WIDTHS_M = (100.0, 300.0, 900.0, 2_700.0, 8_100.0)
# The weights of the widths and then of the background, before any crime is known. They count as so many crimes.
USUAL_WEIGHTS, USUAL_WORTH = np.array([0.15, 0.2, 0.2, 0.1, 0.05, 0.3]), 10
# This much of the background is even, since a crime can happen where none has.
EVEN_SHARE = 0.3
EM_ROUNDS = 50


@dataclass(frozen=True, eq=False)
class NextPlace:
    area: SearchArea
    background: Floats  # each cell's or zone's share
    weights: Floats

    @classmethod
    def over(cls, area: SearchArea, counts: Floats, weights: Floats = USUAL_WEIGHTS) -> Self:
        """`counts` are the usual crimes in each cell or zone, and may all be 0."""
        shares = EVEN_SHARE * area.area_m2 / area.area_m2.sum() + (1 - EVEN_SHARE) * counts / (
            counts.sum() or 1
        )
        return cls(area, shares / shares.sum(), weights)

    def fitted(self, series: Sequence[Floats]) -> Floats:
        """The weights that suit these series. Each offender counts once."""
        chances = [self._chances(crimes) for crimes in series]
        votes = np.concatenate([np.full(len(each), 1 / len(each)) for each in chances])
        return _weights(np.vstack(chances), votes, self.weights)

    def surface(self, crimes: Floats) -> ProfileSurface:
        """`crimes` are in order, the oldest first."""
        parts = sum(map(self._parts, crimes), np.zeros(1)) / len(crimes)
        weights = _weights(self._chances(crimes), np.ones(len(crimes) - 1), self.weights)
        density = weights @ parts / self.area.area_m2
        return ProfileSurface(self.area, density, self.area.xy[density.argmax()])

    def region(self, crimes: Floats) -> float:
        """The chance of all the places that rank above the last crime's, had the others been all that was known."""
        surface = self.surface(crimes[:-1])
        return float(surface.searched(surface.density[self._nearest(crimes[-1:])])[1][0])

    def _parts(self, crime: Floats) -> Floats:
        apart_m = direct(crime[None], self.area.xy)[0]
        near = np.exp((apart_m.min() - apart_m) / np.array(WIDTHS_M)[:, None]) * self.background
        return np.vstack([near / near.sum(axis=1, keepdims=True), self.background])

    def _chances(self, crimes: Floats) -> Floats:
        """For each crime but the first, its chance under each part, given the crimes before it."""
        places, sums = self._nearest(crimes), np.zeros((len(crimes), len(self.weights)))
        for at, crime in enumerate(crimes[:-1], 1):
            sums[at:] += self._parts(crime)[:, places[at:]].T
        return sums[1:] / np.arange(1, len(crimes))[:, None]

    def _nearest(self, crimes: Floats) -> Ints:
        return np.asarray(direct(crimes, self.area.xy).argmin(axis=1))


def _weights(chances: Floats, votes: Floats, before: Floats) -> Floats:
    weights = before
    for _ in range(EM_ROUNDS):
        credit = chances * weights / (chances @ weights)[:, None]
        weights = (votes @ credit + USUAL_WORTH * before) / (votes.sum() + USUAL_WORTH)
    return weights
