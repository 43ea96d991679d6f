"""The circles that a scan tries. They depend on the places alone, so every shuffle of the dates tries the same ones.

`spaced` centers each size on a square lattice, so an incident lies in the same few circles however dense the city is.
`exhaustive` centers one on every place and widens it to each other place in turn, as SaTScan does.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from analytics.core.arrays import Floats, Ints
from analytics.errors import InputError

STEPS_PER_RADIUS = 2
MOST_MEMBERS = 20_000_000


@dataclass(frozen=True, eq=False)
class Circles:
    centers: Floats
    radii_m: Floats
    members: Any  # sparse: a row for each circle, with a 1 for each incident in it

    @property
    def totals(self) -> Ints:
        return np.asarray(np.diff(self.members.indptr))

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(self.centers[rows], self.radii_m[rows], self.members[rows])

    def off_center_m(self, xy: Floats) -> Floats:
        """How far the middle of each one's incidents lies from its center."""
        return np.asarray(np.hypot(*(self.members @ xy / self.totals[:, None] - self.centers).T))

    def distinct(self, xy: Floats, fewest: int) -> Self:
        """Those with enough incidents. Of circles that hold the same ones, the smallest and best centered stays."""
        kept = self[self.totals >= fewest]
        order = np.lexsort((kept.off_center_m(xy), kept.radii_m))
        fingerprints = kept.members @ np.random.default_rng(0).integers(2**40, size=len(xy))
        return kept[np.sort(order[np.unique(fingerprints[order], return_index=True)[1]])]


def spaced(xy: Floats, radii_m: Sequence[float]) -> Circles:
    reach = np.arange(1 - STEPS_PER_RADIUS, STEPS_PER_RADIUS + 1)
    around = np.array(np.meshgrid(reach, reach)).reshape(2, -1).T
    centers, members = [], []
    for radius_m in radii_m:
        steps = xy * STEPS_PER_RADIUS / radius_m
        corners = np.floor(steps).astype(np.int64)
        offsets = (steps - corners)[:, None] - around
        incident, which = np.nonzero(offsets[..., 0] ** 2 + offsets[..., 1] ** 2 <= STEPS_PER_RADIUS**2)
        knots = corners[incident] + around[which]
        _, first, circle = np.unique(knots @ (2**30, 1), return_index=True, return_inverse=True)
        centers.append(knots[first] * radius_m / STEPS_PER_RADIUS)
        members.append(_matrix(circle, incident, (len(first), len(xy))))
    sizes = np.repeat(np.asarray(radii_m, float), [*map(len, centers)])
    every = Circles(np.vstack(centers), sizes, sparse.vstack(members, "csr"))
    # A circle that only clips a neighborhood would be named for the empty land beside it.
    return every[every.off_center_m(xy) <= sizes / 2]


def exhaustive(xy: Floats, largest_m: float, further: Floats) -> Circles:
    """`further` places are centers too."""
    places, tree = np.unique(np.vstack([xy, further]), axis=0), KDTree(xy)
    if (tree.query_ball_point(places, largest_m, return_length=True).astype(float) ** 2).sum() > MOST_MEMBERS:
        raise InputError(
            "There are too many incidents to try every circle. Choose fewer, a smaller radius, or the usual circles."
        )
    centers, radii_m, members = [], [], []
    for place in places:
        near = np.array(tree.query_ball_point(place, largest_m), int)
        sizes = np.unique(apart_m := np.hypot(*(xy[near] - place).T))
        circle, incident = np.nonzero(apart_m <= sizes[:, None])
        centers.append(np.tile(place, (len(sizes), 1)))
        radii_m.append(sizes)
        members.append(_matrix(circle, near[incident], (len(sizes), len(xy))))
    return Circles(np.vstack(centers), np.concatenate(radii_m), sparse.vstack(members, "csr"))


def _matrix(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Any:
    return sparse.csr_array((np.ones(len(rows), np.uint8), (rows, columns)), shape)
