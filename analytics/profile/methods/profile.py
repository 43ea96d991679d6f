"""One series' profile by one method, and the questions that can be asked of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from analytics.core.arrays import Floats, Ints
from analytics.profile.methods.area import ProfileSurface
from analytics.profile.methods.origins import accumulator
from analytics.profile.methods.profiler import Profiler
from analytics.profile.methods.trips import FEWEST_OFFENDERS, Series
from analytics.profile.options import FROM_MATRIX, LEVELS, TOP_SHARES
from analytics.spatial.centers import Circle, canter_circle
from analytics.spatial.zones import Zones


@dataclass(frozen=True, eq=False)
class Profile:
    method: str
    profiler: Profiler
    series: Series
    used: Ints  # which of the crimes given are in `series`
    surface: ProfileSurface
    zones: Zones | None  # those of the matrix, which are also the ones ranked if the surface has no grid
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def best_guess(self) -> Floats:
        """Longitude and latitude."""
        return np.asarray(self.profiler.projection.to_degrees(self.surface.best_guess)[0])

    @property
    def circle(self) -> Circle:
        return canter_circle(self.series.xy)

    @property
    def coverage(self) -> dict[float, float]:
        """The share of solved series' homes that each search area held, if there are enough to tell."""
        return held_by(self.profiler.model.regions if self.method == "auto" else (), LEVELS)

    @property
    def is_probability(self) -> bool:
        """Whether the search areas were checked on solved series, and fell no further short than chance allows."""
        if not self.coverage:
            return False
        count = len(self.profiler.model.regions)
        return all(
            special.bdtr(round(held * count), count, level) > 0.002 for level, held in self.coverage.items()
        )

    @property
    def levels(self) -> tuple[float, ...]:
        return LEVELS if self.method == "auto" else TOP_SHARES

    @cached_property
    def before(self) -> Floats:
        """For each cell or zone, how much of what `levels` measures is searched before it."""
        area, mass = self.surface.searched(self.surface.density, ties=0)
        # Where the surface has ended, nothing is worth searching.
        return np.where(self.surface.density > 0, mass if self.method == "auto" else area, 1.0)

    def size_m2(self, level: float) -> float:
        return float(self.surface.area.area_m2[self.before < level].sum())

    def outline(self, level: float) -> Any:
        """A search area, in degrees."""
        return self.surface.area.outline(self.before < level, self.zones)

    def at(self, lon: Floats, lat: Floats) -> pd.DataFrame:
        """Each place's `score` per km², `hit_score` in percent, and `region`. One in a ranked zone has the zone's."""
        area, density = self.surface.area, np.full(len(lon), np.nan)
        known = np.flatnonzero(np.isfinite(lon) & np.isfinite(lat))
        xy = self.profiler.projection.to_meters(lon[known], lat[known])
        wider = self.profiler.surfaces(self.series, area.with_addresses(xy), [self.method])[self.method]
        density[known] = wider.density[len(area.xy) :]
        if self.zones and not area.grid:
            zone = self.zones.locate(lon, lat)
            density[zone >= 0] = wider.density[zone[zone >= 0]]
        searched, region = np.where(np.isnan(density), np.nan, wider.searched(density))
        return pd.DataFrame({"score": density * 1e6, "hit_score": 100 * searched, "region": region})

    def by_crimes_alone(self, xy: Floats) -> Floats:
        """These places' scores without what is known of where offenders live in general."""
        area, method = (
            self.surface.area.with_addresses(xy),
            "jtc" if self.method in FROM_MATRIX else self.method,
        )
        if method == "auto":
            return replace(self.profiler.model, prior=None).density(self.series.xy, area)[-len(xy) :]
        return self.profiler.surfaces(self.series, area, [method])[method].density[-len(xy) :]

    def shifts_m(self) -> Floats:
        """How far the best guess moves when each crime in turn is left out."""

        def without(crime: int) -> Floats:
            rest = Series(np.delete(self.series.xy, crime, axis=0), np.delete(self.series.zones, crime))
            return self.profiler.surfaces(rest, self.surface.area, [self.method])[self.method].best_guess

        moved = np.array([without(crime) for crime in range(len(self.used))])
        return np.asarray(np.hypot(*(moved - self.surface.best_guess).T))

    def accumulator(self) -> pd.DataFrame | None:
        """Levine's accumulator matrix: the trips from each zone to those of the crimes."""
        if not (self.zones and self.profiler.solved):
            return None
        trips = accumulator(self.profiler.solved, self.series.zones)
        lon, lat = self.zones.lon.round(6), self.zones.lat.round(6)
        return pd.DataFrame({"ORIGIN": self.zones.ids, "lon": lon, "lat": lat, "FREQ": trips})


def held_by(regions: Sequence[float], levels: Sequence[float]) -> dict[float, float]:
    """The share of solved series whose region is within each level, if there are enough to tell."""
    enough = len(regions) >= FEWEST_OFFENDERS
    return {level: float((np.array(regions) <= level).mean()) for level in levels if enough}
