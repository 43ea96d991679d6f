"""Profiles and diagnostics, from a series and its background. Pages, commands and scripts all come here."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analytics.core import sql
from analytics.core.arrays import Floats, Ints
from analytics.core.words import counted, listed, percent
from analytics.errors import InputError
from analytics.profile.methods import screening
from analytics.profile.methods.area import SearchArea, evenly
from analytics.profile.methods.diagnostics import Diagnosis, score_series
from analytics.profile.methods.origins import accumulator
from analytics.profile.methods.profile import Profile
from analytics.profile.methods.profiler import Profiler
from analytics.profile.methods.trips import FEWEST_OFFENDERS, SHORTEST_SERIES, Series
from analytics.profile.options import AUTOMATIC, FROM_MATRIX, MethodOptions, ProfileOptions
from analytics.profile.run.inputs import (
    PlacedTrips,
    ProfileInputs,
    offenders_named,
    placed_trips,
    profiler_for,
    trip_places,
    with_zones,
)
from analytics.spatial.projection import Projection
from analytics.spatial.zones import Zones
from analytics.store.series import Crimes

ONE_ADDRESS_M = 10.0
WIDEST_SERIES_M = 400_000.0
MOST_SERIES_SCORED, DIAGNOSTIC_CELLS = 400, 9000
_NOTHING = ProfileInputs()
_CONDITIONAL = set(FROM_MATRIX) - {"general"}


@dataclass(frozen=True, eq=False)
class PreparedSeries:
    """A series with all that may inform its profile. Its methods share their calibrations."""

    profiler: Profiler
    series: Series
    used: Ints
    zones: Zones | None
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    own_cases: tuple[str, ...]  # a warning that names solved offenders, and so stays out of a bulletin

    def profile(self, method: str = "auto") -> Profile:
        warnings = (*self.warnings, *self.own_cases)
        try:
            self._require_grounds(method)
            area = self.profiler.area_for(self.series.xy, method)
            surface = self.profiler.surfaces(self.series, area, [method])[method]
        except InputError as error:
            # What was set aside is often the cause.
            raise InputError(" ".join([*warnings, str(error)])) from None
        if not np.ptp(surface.density) > 1e-9 * surface.density.max():
            raise InputError(
                "With these settings every place gets the same score, so there is nothing to rank. "
                "Choose a decay or bandwidth that suits the distances between these crimes, or the automatic method."
            )
        result = Profile(method, self.profiler, self.series, self.used, surface, self.zones, (), self.notes)
        return replace(result, warnings=(*warnings, *_warnings(result)))

    def _require_grounds(self, method: str) -> None:
        profiler, crimes = self.profiler, self.series.xy
        if profiler.training is None and (method == "auto" or profiler.zones is None):
            # Without solved cases, only the crimes' own spread says how far this offender travels.
            remedy = f"Add more crimes, or the solved cases of at least {FEWEST_OFFENDERS} offenders."
            if len(crimes) < SHORTEST_SERIES:
                raise InputError(
                    f"Without solved cases a profile needs three crimes, and this series has {len(crimes)}. {remedy}"
                )
            if profiler.model.spread_m(crimes) < ONE_ADDRESS_M:
                raise InputError(
                    f"The crimes are all at about one address, which cannot show how far the offender travels. {remedy}"
                )
        if (
            method in _CONDITIONAL
            and profiler.solved
            and not accumulator(profiler.solved, self.series.zones).any()
        ):
            raise InputError(
                "No solved trip ends in the zones of these crimes, so the matrix says nothing about them. "
                "Use larger zones, more solved cases, or the automatic method."
            )


def prepare(
    crimes: Crimes,
    inputs: ProfileInputs = _NOTHING,
    options: MethodOptions = AUTOMATIC,
    off: Collection[int] = (),
) -> PreparedSeries:
    """Screen a series and its background. `off` holds the positions of crimes that are switched off."""
    lonlat = np.array([(crime.lon, crime.lat) for crime in crimes], float).reshape(-1, 2)
    used, warnings = _usable(crimes, lonlat, off)
    projection = Projection.around(*lonlat[used].T)
    xy = projection.to_meters(*lonlat[used].T)
    inputs, set_aside = _local(inputs, xy, projection)
    warnings += set_aside
    solved, zones, notes, own_cases = None, inputs.zones, [], []
    if inputs.trips:
        cases = placed_trips(inputs.trips, inputs, projection)
        own = _own_offenders(crimes, projection.to_meters(*lonlat.T), cases)
        solved, zones, notes = cases.solved.without(own), cases.zones, cases.notes
        if len(own):
            names = offenders_named(cases, own)
            own_cases.append(
                f"The solved cases have crimes with the same case number or place as this series. All the cases of "
                f"{counted(len(own), 'offender')}{f' ({listed(names)})' if names else ''} were left out, "
                "so that a known home does not shape the profile."
            )
        if not solved.enough:
            warnings.append(f"There are under {FEWEST_OFFENDERS} solved offenders, too few to calibrate on.")
    in_zones = zones.locate(*lonlat[used].T) if zones else np.full(len(used), -1)
    profiler = profiler_for(inputs, solved, options, projection, xy)
    return PreparedSeries(
        profiler, Series(xy, in_zones), used, zones, tuple(warnings), tuple(notes), tuple(own_cases)
    )


def diagnose(inputs: ProfileInputs, options: MethodOptions = AUTOMATIC) -> Diagnosis:
    """Score every method on the solved offenders who have three or more crimes."""
    cases, profiler = calibrate(inputs, options)
    warnings = []
    if cases.solved.at_centers and not profiler.zones:
        # A grid would find each home in the one cell at its zone's center, and so flatter every method.
        cases, profiler = calibrate(with_zones(inputs, cases), replace(options, over_zones=True))
        warnings.append(
            "The homes stand at the centers of zones, so whole zones were searched, not grid cells."
        )
    solved, notes = cases.solved, list(cases.notes)
    if not solved.named.any():
        raise InputError(
            "The solved cases name no offenders, so they hold no series. Add an offender_id column."
        )
    series = solved.series()
    if profiler.zones and (outside := sum(case.home_zone < 0 for case in series)):
        series = [case for case in series if case.home_zone >= 0]
        warnings.append(
            f"{counted(outside, 'series', 'series')} whose offender lived outside the zones cannot be scored."
        )
    if len(series) < 3:
        raise InputError(
            f"The solved cases hold {counted(len(series), 'offender')} with three or more crimes. "
            f"Comparing methods needs at least 3, and better {FEWEST_OFFENDERS} or more. Add more cases."
        )
    if len(series) < FEWEST_OFFENDERS:
        warnings.append(
            f"With under {FEWEST_OFFENDERS} series, the differences between methods are mostly chance."
        )
    if len(series) > MOST_SERIES_SCORED:
        notes.append(f"An even sample of {MOST_SERIES_SCORED} of the {len(series):,} series was scored.")
        series = [series[at] for at in evenly(len(series), MOST_SERIES_SCORED)]
    area = profiler.zones or SearchArea.between(
        profiler.projection, *solved.bounds, options.cells or DIAGNOSTIC_CELLS
    )
    scores = score_series(profiler, solved, series, area)
    scored = cases.rows[cases.rows.number.isin(scores.offender)]
    about = sql.query("profile/crime_types", {"trips": scored}).set_index("number").reindex(scores.offender)
    names = about.name.astype(object).fillna("Unnamed " + about.index.to_series().astype(str))
    scores = scores.assign(offender=names.to_numpy(), crime_type=about.crime_type.to_numpy())
    return Diagnosis(scores, area, tuple(warnings), tuple(notes))


def calibrate(inputs: ProfileInputs, options: MethodOptions = AUTOMATIC) -> tuple[PlacedTrips, Profiler]:
    """All the solved cases, and a profiler that learns from them."""
    if inputs.trips is None:
        raise InputError(
            "This needs solved cases: for each, the offender's home and the crime. Upload them first."
        )
    projection = Projection.around(*trip_places(inputs.trips, inputs.zones).T)
    cases = placed_trips(inputs.trips, inputs, projection)
    return cases, profiler_for(inputs, cases.solved, options, projection, cases.solved.crime)


def _usable(crimes: Crimes, lonlat: Floats, off: Collection[int]) -> tuple[Ints, list[str]]:
    """The positions of the crimes that are on, located and not strays, and what to say about the others."""

    def left_out(positions: Ints, reason: str) -> list[str]:
        names = [crimes[at].id or f"crime {at + 1}" for at in positions]
        return [f"Left out {listed(names)}, {reason}."] if names else []

    on = np.array([at for at in range(len(crimes)) if at not in off], np.intp)
    blank = np.isnan(lonlat[on]).any(axis=1)
    located = on[~blank]
    if not len(located):
        raise InputError(
            "The series has no crime with coordinates that is switched on. Add some, or switch them on."
        )
    xy = Projection.around(*lonlat[located].T).to_meters(*lonlat[located].T)
    stray = screening.outlying_crimes(xy)
    if np.ptp(xy[~stray], axis=0).max() > WIDEST_SERIES_M:
        raise InputError(
            f"The crimes lie more than {WIDEST_SERIES_M / 1000:.0f} km apart, too far for one profile. "
            "Check their coordinates, or profile each area's crimes separately."
        )
    warnings = left_out(on[blank], "for want of coordinates")
    return located[~stray], warnings + left_out(located[stray], "as far away from the rest of the series")


def _local(inputs: ProfileInputs, crimes: Floats, projection: Projection) -> tuple[ProfileInputs, list[str]]:
    """The background without what belongs to another area."""
    trips, zones, warnings = inputs.trips, inputs.zones, []
    places = trip_places(trips, zones) if trips else None
    if zones and (zones.locate(*projection.to_degrees(crimes).T) < 0).all():
        zones = None
        warnings.append("None of the crimes is inside the zones, so the zones were not used.")
    if trips and places is not None:
        needs_zones = trips.rows.home_lon.isna().all() or trips.rows.crime_lon.isna().all()
        if (needs_zones and not zones) or screening.elsewhere(crimes, projection.to_meters(*places.T)):
            trips = None
            warnings.append("The solved cases are from another area than this series, so they were not used.")
    return replace(inputs, trips=trips, zones=zones), warnings


def _own_offenders(crimes: Crimes, xy: Floats, cases: PlacedTrips) -> Ints:
    """Crimes that are switched off count too: they still belong to the series."""
    ids = pd.Series([crime.id for crime in crimes], dtype="str")
    numbers, wanted = (column.str.upper().str.lstrip("0") for column in (cases.rows.case_id, ids))
    same_case = np.array(numbers.isin(wanted.dropna()))
    # Different numbers mean different cases only if both files write real case numbers, in the same way.
    forms, wanted_forms = (column.str.replace(r"\d", "9", regex=True) for column in (numbers, wanted))
    comparable = bool((wanted.str.len() >= 5).all()) and wanted_forms.nunique() == 1
    other_case = np.array(forms.isin(wanted_forms)) & comparable & ~same_case
    return screening.same_offenders(xy[np.isfinite(xy).all(axis=1)], cases.solved, same_case, other_case)


def _warnings(profile: Profile) -> list[str]:
    """What the reader must know about this method's result."""
    doubts = []
    profiler, area = profile.profiler, profile.surface.area
    if profile.method == "auto" and not profile.coverage:
        doubts.append(
            "These search areas are not yet checked on local cases, so their percentages are a rough guide. "
            f"That needs the solved series of at least {FEWEST_OFFENDERS} offenders."
        )
        if profiler.training is None:
            doubts[-1] += (
                " Their size follows the crimes' spread, so they are too small if the offender commutes."
            )
    elif profile.method == "auto" and not profile.is_probability:
        doubts.append(
            "On the solved series, these search areas held too few homes. Read them as a ranking only."
        )
    if profile.method in _CONDITIONAL and profiler.solved:
        silent = sum(not accumulator(profiler.solved, zone).any() for zone in profile.series.zones[:, None])
        if silent:
            doubts.append(
                f"No solved trip ends in the zone of {silent} of the crimes, so the matrix ignores those."
            )
    if area.grid and profile.method != "auto":
        west, south, east, north = area.grid.bounds_m
        x, y = profile.surface.best_guess
        if min(x - west, east - x, y - south, north - y) < area.grid.cell_m:
            doubts.append(
                "The peak is at the edge of the map, so these settings do not suit a series of this size."
            )
    if area.grid is None and (solved := profiler.training):
        away = float(np.average(solved.home_zone < 0, weights=solved.trips))
        if away >= 0.01:
            doubts.append(
                f"Only homes inside the zones are ranked, and {percent(away)} of solved trips began outside."
            )
    return doubts


def profile(crimes: Crimes, inputs: ProfileInputs, options: ProfileOptions) -> Profile:
    return prepare(crimes, inputs, options).profile(options.method)
