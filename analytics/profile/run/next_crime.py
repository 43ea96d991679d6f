"""A series' next crime: where, from its places and the solved series, and when, from its days and hours."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import shapely

from analytics.analysis.series import alike, as_incidents, days_of, filed
from analytics.analysis.week import week_table
from analytics.core import schema, words
from analytics.core.arrays import Floats
from analytics.errors import InputError
from analytics.profile.methods import screening
from analytics.profile.methods.area import ProfileSurface, SearchArea, evenly
from analytics.profile.methods.next_place import NextPlace
from analytics.profile.methods.next_time import Gaps, Shares, gaps_between, shrunk
from analytics.profile.methods.profile import held_by
from analytics.profile.methods.trips import FEWEST_OFFENDERS, SolvedTrips, bounds_of
from analytics.profile.options import MethodOptions
from analytics.profile.run.inputs import ProfileInputs
from analytics.profile.run.profiles import PreparedSeries, prepare
from analytics.spatial.kernels import kde
from analytics.spatial.projection import Projection
from analytics.store.incidents import Incidents
from analytics.store.series import Crimes, crimes_in

NEXT_LEVELS = (0.25, 0.5, 0.8)
FEWEST_CRIMES, MOST_CRIMES, MOST_SOLVED_CRIMES, MOST_SOLVED_SERIES, MOST_USUAL = 2, 60, 10, 200, 20_000
CELLS, FITTING_CELLS = 90_000, 6_400
MARGIN_M, SMOOTHING_M = 2_500.0, 200.0


@dataclass(frozen=True, eq=False)
class NextCrime:
    prepared: PreparedSeries
    surface: ProfileSurface
    background: str  # what tells where such crimes happen anyway, if anything
    regions: tuple[float, ...]  # of the last crime of each solved series
    weekdays: Shares | None
    hours: Shares | None
    gaps: Gaps | None
    today: date | None  # the dataset's last day

    @cached_property
    def before(self) -> Floats:
        """For each cell or zone, the chance of all that rank above it."""
        return self.surface.searched(self.surface.density, ties=0)[1]

    @property
    def likeliest(self) -> Floats:
        """Longitude and latitude."""
        return np.asarray(self.prepared.profiler.projection.to_degrees(self.surface.best_guess)[0])

    @property
    def held(self) -> dict[float, float]:
        """The share of solved series' last crimes that each area held, if there are enough to tell."""
        return held_by(self.regions, NEXT_LEVELS)

    @property
    def is_overdue(self) -> bool:
        return bool(self.gaps and self.today and self.today > self.gaps.due[1])

    def size_m2(self, level: float) -> float:
        return float(self.surface.area.area_m2[self.before < level].sum())

    def outline(self, level: float) -> Any:
        """In degrees."""
        return self.surface.area.outline(self.before < level, self.prepared.zones)

    @property
    def rectangle(self) -> Any:
        """The mean ± one standard deviation, east to west and north to south, in degrees."""
        xy = self.prepared.series.xy
        mean, spread = xy.mean(axis=0), xy.std(axis=0, ddof=1)
        return self.prepared.profiler.projection.unproject(shapely.box(*mean - spread, *mean + spread))


def next_crime(
    crimes: Crimes, prepared: PreparedSeries, whole: Incidents | None, off: Collection[int] = ()
) -> NextCrime:
    """`whole` has the incidents that tell what is usual. Those of another city are passed over."""
    if len(prepared.used) < FEWEST_CRIMES:
        raise InputError(
            "One crime is no series to forecast from. Add at least one more that has coordinates."
        )
    rows, profiler = filed(crimes, whole), prepared.profiler
    xy = prepared.series.xy[np.argsort(rows["start"][prepared.used].to_numpy(), kind="stable")][-MOST_CRIMES:]
    usual = whole and alike(whole, rows)
    places = _usual_places(usual, profiler.projection)
    if not len(places) or screening.elsewhere(xy, places):
        usual, places = None, profiler.training.crime if profiler.training else np.empty((0, 2))
    model, regions = _calibrated(prepared, places)
    model = NextPlace.over(*_background(prepared, places, CELLS), model.weights)
    dated = rows[days_of(rows).notna() & ~rows.index.isin(off)]
    period = usual and usual.period()
    return NextCrime(
        prepared,
        model.surface(xy),
        _described(usual, len(places)),
        regions,
        *_times(dated, usual),
        gaps_between(list(dated["start"].dt.date)),
        period[1] if period else None,
    )


def next_from_files(series: Incidents, inputs: ProfileInputs, whole: Incidents | None) -> NextCrime:
    """Someone who names zones wants them ranked."""
    crimes = crimes_in(series)
    return next_crime(crimes, prepare(crimes, inputs, MethodOptions(over_zones=bool(inputs.zones))), whole)


def _usual_places(usual: Incidents | None, projection: Projection) -> Floats:
    if not (usual and usual.summary().located):
        return np.empty((0, 2))
    return projection.to_meters(*usual.located()[["lon", "lat"]][-MOST_USUAL:].to_numpy().T)


def _background(prepared: PreparedSeries, places: Floats, cells: int) -> tuple[SearchArea, Floats]:
    """The places to rank, and the usual crimes in each."""
    profiler, xy = prepared.profiler, prepared.series.xy
    if profiler.zones and prepared.zones:
        zone = prepared.zones.locate(*profiler.projection.to_degrees(places).T)
        return profiler.zones, np.bincount(zone[zone >= 0], minlength=len(prepared.zones)).astype(float)
    margin_m = max(MARGIN_M, np.ptp(xy, axis=0).max() / 2)
    corners = np.vstack([xy - margin_m, xy + margin_m, *(bounds_of(places) if len(places) else ())])
    area = SearchArea.between(profiler.projection, corners.min(axis=0), corners.max(axis=0), cells)
    assert area.grid
    return area, kde(
        area.grid, places, max(SMOOTHING_M, profiler.training.resolution_m if profiler.training else 0)
    ).ravel()


def _calibrated(prepared: PreparedSeries, places: Floats) -> tuple[NextPlace, tuple[float, ...]]:
    """A coarse model that is fitted to the solved series, and how it does on the last crime of each."""
    model = NextPlace.over(*_background(prepared, places, FITTING_CELLS))
    if len(series := _solved_series(prepared.profiler.training)) < FEWEST_OFFENDERS:
        return model, ()
    model = NextPlace(model.area, model.background, model.fitted(series))
    return model, tuple(model.region(crimes) for crimes in series if len(crimes) > FEWEST_CRIMES)


def _solved_series(solved: SolvedTrips | None) -> list[Floats]:
    if solved is None:
        return []
    offenders = solved.offender[solved.firsts[solved.sizes > 1]]
    some = offenders[evenly(len(offenders), MOST_SOLVED_SERIES)]
    # Their records are in order of place, which would make each crime the neighbor of the one before.
    rng = np.random.default_rng(0)
    return [rng.permutation(solved.crime[solved.records_of(each)])[:MOST_SOLVED_CRIMES] for each in some]


def _described(usual: Incidents | None, count: int) -> str:
    if usual is None:
        return words.counted(count, "solved crime") if count else ""
    offenses = usual.filter.offenses
    return words.counted(count, "incident") + (f" of {words.either(offenses)}" if offenses else "")


def _times(dated: pd.DataFrame, usual: Incidents | None) -> tuple[Shares | None, Shares | None]:
    if dated.empty:
        return None, None
    (days, hours), (usual_days, usual_hours) = (
        _week(as_incidents(dated)),
        _week(usual) if usual else (None, None),
    )
    return shrunk(days, usual_days), None if hours is None else shrunk(hours, usual_hours, blur=1)


def _week(incidents: Incidents) -> tuple[Floats, Floats | None]:
    """Incidents by weekday and, if most have a time of day, by hour."""
    if (summary := incidents.summary()).timed > summary.dated / 2:
        week = week_table(incidents).to_numpy()
        return week.sum(axis=1), week.sum(axis=0)
    counted = incidents.query("incidents/counted", schema.WEEKDAY).set_index("value")["incidents"]
    return counted.reindex(words.WEEKDAYS, fill_value=0).to_numpy(float), None
