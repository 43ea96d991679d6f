"""Places like the targets: their own shapes, laid over other parts of the city.

Each copy lies so that an earlier incident, drawn at random, falls anywhere within it. So busy places, which are those
that commanders choose, get most of the copies. None touches a target or its buffer.
Source: Beatlens's own.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import shapely
from scipy import sparse

from analytics.core.arrays import Floats, Ints

COPIES, FEWEST_OF_A_SHAPE = 3_000, 8
# For the copies, incidents are snapped to cells of which about so many span a shape.
CELLS_ACROSS = 10


@dataclass(frozen=True)
class RunningCounts:
    """Column d has each place's incidents before day d."""

    counts: Floats
    areas_m2: Floats

    def between(self, first: int, end: int) -> Floats:
        return self.counts[:, end] - self.counts[:, first]


@dataclass(frozen=True)
class Compared:
    own: RunningCounts  # the separate parts of the shape
    copies: RunningCounts
    pooled: RunningCounts  # one row: the incidents that lie in any copy, each counted once


def compared(
    shape: Any, avoided: Any, xy: Floats, day: Ints, start: int, end: int, rng: np.random.Generator
) -> Compared:
    """Days count from 0 until before `end`. Only those before `start` decide where the copies lie."""
    parts = shapely.get_parts(shape)
    areas_m2, inside = shapely.area(parts), shapely.intersects_xy(shape, *xy.T)
    away = ~shapely.intersects_xy(avoided, *xy.T)
    own = _counted(parts, xy[inside], day[inside], end)[0]
    xy, day = xy[away], day[away]
    anchors = xy[day < start]
    each = max(COPIES // len(parts), FEWEST_OF_A_SHAPE) if len(anchors) else 0
    cells_m, covered = 2 ** np.log2(areas_m2**0.5 / CELLS_ACROSS).round(), np.zeros(len(xy), bool)
    counts, sizes = list[Floats](), list[Floats]()
    for cell_m in np.unique(cells_m):
        outlines = shapely.simplify(parts[cells_m == cell_m], cell_m / 2)
        laid = np.concatenate([_laid(part, rng.choice(anchors, each), rng) for part in outlines])
        laid = laid[~shapely.intersects(avoided, laid)]
        found, held = _counted(laid, (xy / cell_m).round() * cell_m, day, end)
        counts, sizes, covered = [*counts, found], [*sizes, shapely.area(laid)], covered | held
    pooled = np.r_[0, np.bincount(day[covered], minlength=end).cumsum()]
    return Compared(
        RunningCounts(own, areas_m2),
        RunningCounts(np.vstack(counts), np.concatenate(sizes)),
        RunningCounts(pooled[None], np.ones(1)),
    )


def _laid(part: Any, anchors: Floats, rng: np.random.Generator) -> Any:
    """A copy on each anchor."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(part))
    chosen = rng.choice(triangles, len(anchors), p=shapely.area(triangles) / shapely.area(triangles).sum())
    corners = shapely.get_coordinates(chosen).reshape(-1, 4, 2)[:, :3]
    within = (rng.dirichlet(np.ones(3), len(anchors))[:, :, None] * corners).sum(axis=1)
    shifts = np.repeat(anchors - within, shapely.get_num_coordinates(part), axis=0)
    return shapely.transform(np.full(len(anchors), part), lambda xy: xy + shifts)


def _counted(shapes: Any, xy: Floats, day: Ints, end: int) -> tuple[Floats, Any]:
    """Each shape's running count, and which incidents lie in any."""
    place, spots = pd.factorize(xy[:, 0] + 1j * xy[:, 1])
    shape, spot = shapely.STRtree(shapely.points(spots.real, spots.imag)).query(shapes, "intersects")
    holds = sparse.csr_array((np.ones(len(shape)), (shape, spot)), (len(shapes), len(spots)))
    daily = sparse.csr_array((np.ones(len(day)), (place, day + 1)), (len(spots), end + 1))
    return (holds @ daily).toarray().cumsum(axis=1), np.isin(place, spot)
