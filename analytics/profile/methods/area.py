"""Where a home might be, and a surface over those places.

A density is scaled so that Σ density × area = 1. A place's hit score is the share of the area that ranks
above it, with ties counted half.
Source: Levine (2007), CrimeStat Version 3.1 Update Notes, for the rescaling and the percentile searched.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely

from analytics.core.arrays import Flags, Floats, Ints
from analytics.spatial.contours import outline
from analytics.spatial.grid import Grid
from analytics.spatial.projection import Projection
from analytics.spatial.zones import Zones


@dataclass(frozen=True, eq=False)
class SearchArea:
    """Grid cells or zones. No distance to one counts as less than its floor, which is half its width."""

    xy: Floats
    area_m2: Floats
    floor_m: Floats
    grid: Grid | None = None

    @classmethod
    def of_zones(cls, xy: Floats, area_m2: Floats) -> Self:
        return cls(xy, area_m2, np.sqrt(area_m2) / 2)

    @classmethod
    def between(cls, projection: Projection, low: Floats, high: Floats, cells: int) -> Self:
        """About this many square cells, centered on the box between two corners."""
        size = np.maximum(high - low, (high - low).max() / 10)
        cell_m = float(np.sqrt(size.prod() / cells))
        counts = np.ceil(size / cell_m - 1e-6)
        west, south = (low + high - counts * cell_m) / 2
        grid = Grid(projection, float(west), float(south), cell_m, int(counts[1]), int(counts[0]))
        ones = np.ones(grid.rows * grid.columns)
        return cls(grid.centers(), ones * cell_m**2, ones * cell_m / 2, grid)

    def with_addresses(self, xy: Floats) -> Self:
        """These too, after the rest. Having no area, they get a score without changing any other."""
        return replace(
            self,
            xy=np.vstack([self.xy, xy]),
            area_m2=np.append(self.area_m2, np.zeros(len(xy))),
            floor_m=np.append(self.floor_m, np.full(len(xy), self.floor_m.min())),
        )

    def outline(self, chosen: Flags, zones: Zones | None) -> Any:
        """Of some of its cells or, without a grid, of these zones, in degrees."""
        if self.grid:
            return self.grid.projection.unproject(outline(self.grid, chosen))
        assert zones
        return shapely.union_all(zones.outlines[chosen])

    def scaled(self, values: Floats) -> Floats:
        """As a density whose shares of the cells or zones sum to 1. Values that are all 0 stay so."""
        return values / (values @ self.area_m2 or 1.0)


@dataclass(frozen=True, eq=False)
class ProfileSurface:
    """A density per square meter. The search goes from the highest place down."""

    area: SearchArea
    density: Floats
    best_guess: Floats

    @property
    def mass(self) -> Floats:
        """Each cell's or zone's share of the surface. They sum to 1."""
        return self.density * self.area.area_m2

    def searched(self, density: Floats, ties: float = 0.5) -> tuple[Floats, Floats]:
        """The shares of the area and of the surface that rank above places of this density."""
        falling, area, mass = self._ranking
        above, through = (np.searchsorted(falling, -density, side) for side in ("left", "right"))
        return (
            (1 - ties) * area[above] + ties * area[through],
            (1 - ties) * mass[above] + ties * mass[through],
        )

    @cached_property
    def _ranking(self) -> tuple[Floats, Floats, Floats]:
        order = np.argsort(-self.density)
        area, mass = (np.append(0, np.cumsum(each[order])) for each in (self.area.area_m2, self.mass))
        return -self.density[order], area / area[-1], mass / (mass[-1] or 1.0)


def evenly(count: int, most: int) -> Ints:
    """Up to `most` of the positions below `count`, evenly spaced: a sample that needs no seed."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
