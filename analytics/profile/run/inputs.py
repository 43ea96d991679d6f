"""What is known besides the series (solved cases, zones and streets), made ready for the methods."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from analytics.analysis.files import graph_from
from analytics.core import sql
from analytics.core.arrays import Floats, Ints
from analytics.core.log import say
from analytics.core.words import counted
from analytics.errors import InputError, Question
from analytics.profile.methods import journey
from analytics.profile.methods.area import SearchArea
from analytics.profile.methods.prior import Prior
from analytics.profile.methods.profiler import Profiler
from analytics.profile.methods.trips import SolvedTrips, bounds_of
from analytics.profile.options import MethodOptions
from analytics.reading import Source
from analytics.reading.options import ReadOptions, TripFileOptions
from analytics.reading.trips import Trips, read_trips
from analytics.reading.zones import read_zones
from analytics.spatial.projection import Projection
from analytics.spatial.streets import StreetGraph
from analytics.spatial.streets_index import FARTHEST_FROM_STREET_M
from analytics.spatial.zones import Zones
from analytics.store.trips import Placed, count_trips, place_trips

_DWELLINGS = (
    r"dwelling|housing.?units|household|residences|^homes$|^hu\d*$",
    r"^(total.?)?pop(ulation)?\W?\d*$",
)
# Zones made from a grid get about this many trips each, within these limits on their number.
TRIPS_PER_ZONE, FEWEST_ZONES, MOST_ZONES = 4, 25, 900


@dataclass(frozen=True, eq=False)
class ProfileInputs:
    trips: Trips | None = None
    zones: Zones | None = None
    streets: StreetGraph | None = None
    unknown_is_external: bool = False  # take a zone that only the trips name to be outside, rather than ask

    @classmethod
    def read(
        cls,
        trips: Source | None,
        zones: Source | None,
        streets: Source | None,
        reading: ReadOptions,
        roles: TripFileOptions,
    ) -> Self:
        others = replace(reading, sheets=())  # the sheets are those of the trips
        found = cls(
            None if trips is None else read_trips(trips, reading, roles.trip_columns),
            None if zones is None else read_zones(zones, others, roles.zone_columns, roles.area_unit),
            graph_from(streets, others),
            roles.unknown_external,
        )
        say(*(note for read in (found.trips, found.zones) if read for note in read.notes))
        return found


@dataclass(frozen=True, eq=False)
class PlacedTrips:
    """`rows` are the trips that can be used, one for each record of `solved`, with its offender's `number`."""

    solved: SolvedTrips
    rows: pd.DataFrame
    zones: Zones
    notes: list[str]


def trip_places(trips: Trips, zones: Zones | None) -> Floats:
    """The longitudes and latitudes of the solved crimes or, if they have none, of their zones."""
    places = trips.rows[["crime_lon", "crime_lat"]].dropna().to_numpy()
    if zones is None and not (len(places) and trips.rows.home_lon.notna().any()):
        raise InputError("The solved cases name zones, but give no coordinates. Add their zones file.")
    return places if len(places) or zones is None else np.column_stack([zones.lon, zones.lat])


def placed_trips(trips: Trips, inputs: ProfileInputs, projection: Projection) -> PlacedTrips:
    """An end that names only a zone stands at its center. With no zones, they are made from a grid."""
    rows, zones, notes = trips.rows, inputs.zones, []
    if zones:
        placed = place_trips(rows, zones, unknown_is_external=inputs.unknown_is_external)
        rows, notes = rows.assign(origin=placed.origin, dest=placed.dest), list(placed.notes)
        for end, zone in (("home", placed.origin), ("crime", placed.dest)):
            for axis, centers in (("lon", zones.lon), ("lat", zones.lat)):
                center = pd.Series(centers).reindex(zone).set_axis(rows.index)
                rows[f"{end}_{axis}"] = rows[f"{end}_{axis}"].fillna(center)
    usable = rows[rows.home_lon.notna() & rows.crime_lon.notna() & (rows.weight > 0)]
    if usable.empty:
        raise InputError("No solved case has both a home and a crime location. Export the cases with them.")
    if lost := round(rows.weight.sum() - usable.weight.sum()):
        notes.append(f"Left out {counted(lost, 'solved trip')} without a known home or crime location.")
    if ((usable.home_lon == usable.crime_lon) & (usable.home_lat == usable.crime_lat)).all():
        raise InputError(
            "In every solved case the home is at the crime's own place, which shows no journeys. "
            "Check that the home columns hold the offenders' addresses."
        )
    order = sql.query("profile/trips", {"trips": usable.assign(row=np.arange(len(usable)))})
    rows = usable.iloc[order["row"]].assign(number=order["number"].to_numpy())
    home, crime = (projection.to_meters(rows[f"{end}_lon"], rows[f"{end}_lat"]) for end in ("home", "crime"))
    if zones is None:
        zones = _grid_zones(np.vstack([home, crime]), rows.weight.sum(), projection)
        rows = rows.assign(
            origin=zones.locate(rows.home_lon, rows.home_lat),
            dest=zones.locate(rows.crime_lon, rows.crime_lat),
        )
    origin, dest, weight = rows.origin.to_numpy(), rows.dest.to_numpy(), rows.weight.to_numpy(float)
    cells = count_trips(Placed(origin, dest, weight, len(zones), ())).cells
    cells = cells[(cells.origin >= 0) & (cells.dest >= 0)]
    solved = SolvedTrips(
        rows.number.to_numpy(),
        home,
        crime,
        origin,
        dest,
        weight,
        named=rows.offender.notna().to_numpy(),
        zone_xy=projection.to_meters(zones.lon, zones.lat),
        matrix=sparse.csr_array((cells.freq, (cells.origin, cells.dest)), shape=(len(zones), len(zones))),
    )
    return PlacedTrips(solved, rows, zones, notes)


def with_zones(inputs: ProfileInputs, cases: PlacedTrips) -> ProfileInputs:
    """For cases that stand at the centers of zones. With no zones file, each has the land that is nearest to it."""
    if inputs.zones or not inputs.trips:
        return inputs
    ends = (cases.rows[[f"{end}_lon", f"{end}_lat"]].to_numpy() for end in ("home", "crime"))
    lon, lat = np.unique(np.vstack([*ends]), axis=0).T
    zones = Zones(tuple(map(str, range(len(lon)))), lon, lat, pd.DataFrame(index=range(len(lon))))
    unnamed = inputs.trips.rows.assign(home_zone=None, crime_zone=None).astype(
        {"home_zone": "str", "crime_zone": "str"}
    )
    return replace(inputs, trips=replace(inputs.trips, rows=unnamed), zones=zones)


def offenders_named(cases: PlacedTrips, numbers: Ints) -> list[str]:
    return list(cases.rows.offender[cases.rows.number.isin(numbers)].dropna().unique())


def profiler_for(
    inputs: ProfileInputs,
    solved: SolvedTrips | None,
    options: MethodOptions,
    projection: Projection,
    crimes: Floats,
) -> Profiler:
    """`crimes`, in meters, are those that distances will be measured from."""
    zones, ranked, dwellings = inputs.zones, None, None
    if options.over_zones or options.prior == "dwellings":
        if zones is None:
            need = "Ranking zones" if options.over_zones else "A prior from dwellings"
            raise InputError(
                f"{need} needs a zones file that covers the crimes. Add one, or choose another setting."
            )
        if options.over_zones:
            ranked = SearchArea.of_zones(projection.to_meters(zones.lon, zones.lat), zones.area_m2)
        if options.prior == "dwellings":
            dwellings = _dwellings(zones, dwellings_column(zones, options.dwellings), projection)
    metric: journey.Metric = journey.manhattan if options.distance == "manhattan" else journey.direct
    if options.distance == "streets":
        metric = _street_metric(inputs.streets, projection, crimes)
    return Profiler(projection, options, solved, ranked, dwellings, metric)


def dwellings_column(zones: Zones, chosen: str | None = None) -> str:
    """The chosen column of the zones, or the one that counts dwellings or, failing that, people."""
    patterns = [f"^{re.escape(chosen)}$"] if chosen else _DWELLINGS
    found = (
        name for pattern in patterns for name in zones.attributes if re.search(pattern, name, re.IGNORECASE)
    )
    if (name := next(found, None)) is None:
        raise Question(
            f"The zones have no column {f'called “{chosen}”' if chosen else 'of dwellings'}. "
            f"Their numeric columns are: {', '.join(zones.attributes) or 'none'}.",
            "--dwellings",
        )
    return str(name)


def _dwellings(zones: Zones, column: str, projection: Projection) -> Prior:
    counts = zones.attributes[column].to_numpy(float)
    if (counts < 0).any() or not (counts > 0).any():
        raise InputError(
            f"The zones' “{column}” must be counts, from 0 up. Correct them, or choose another column."
        )
    centers, widths = projection.to_meters(zones.lon, zones.lat), np.sqrt(zones.area_m2)[:, None]
    area = SearchArea.between(
        projection, (centers - widths).min(axis=0), (centers + widths).max(axis=0), 60_000
    )
    per_m2 = counts / zones.area_m2
    # A blank is an unknown number, not an empty zone.
    per_m2 = np.append(np.nan_to_num(per_m2, nan=np.nanmedian(per_m2)), np.nan)
    assert area.grid
    return Prior.of_dwellings(area.grid, per_m2[zones.locate(*projection.to_degrees(area.xy).T)])


def _grid_zones(places: Floats, trips: float, projection: Projection) -> Zones:
    count = int(np.clip(trips / TRIPS_PER_ZONE, FEWEST_ZONES, MOST_ZONES))
    grid = SearchArea.between(projection, *bounds_of(places), count).grid
    assert grid
    return Zones.of_grid(grid, np.ones(grid.shape, bool))


def _street_metric(streets: StreetGraph | None, projection: Projection, crimes: Floats) -> journey.Metric:
    if streets is None:
        raise InputError(
            "Distance along the streets needs a street file. Add one, or choose another distance."
        )
    gap_m = streets.snap(streets.projection.to_meters(*projection.to_degrees(crimes[:2000]).T)).gap_m
    if np.median(gap_m) > FARTHEST_FROM_STREET_M:
        raise InputError(
            "Most of the crimes are far from these streets. Use this area's streets, or another distance."
        )
    return partial(_along, streets, projection)


def _along(streets: StreetGraph, projection: Projection, crimes: Floats, places: Floats) -> Floats:
    ends = (streets.projection.to_meters(*projection.to_degrees(xy).T) for xy in (crimes, places))
    return np.asarray(streets.distances(*ends))
