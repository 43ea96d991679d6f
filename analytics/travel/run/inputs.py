"""What a travel project starts from, and its set-up: zones, the observed matrix and the street graph."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from analytics.analysis.files import layer_from
from analytics.core.arrays import Flags
from analytics.core.cache import cached
from analytics.core.words import listed
from analytics.errors import InputError, Question
from analytics.reading import Source
from analytics.reading.options import FileOptions, ReadOptions, TripFileOptions
from analytics.reading.streets import Streets
from analytics.reading.trips import Trips, read_trips
from analytics.reading.zones import read_zones
from analytics.spatial.gazetteer import Gazetteer
from analytics.spatial.streets import StreetGraph
from analytics.spatial.zones import OUTSIDE, Zones
from analytics.store.items import Item
from analytics.store.layers import layer_of, load_centerlines, load_layer
from analytics.store.trips import TripMatrix, count_trips, grid_zones, load_trips, load_zones, place_trips
from analytics.store.workspace import Workspace
from analytics.travel.methods.generation import ZoneTrips
from analytics.travel.options import MOST_ZONES, NONE, Stage, TravelOptions

GRID_M = 1_000.0
UNNAMED = "Unnamed line "


@dataclass(frozen=True)
class TravelInputs:
    """Each is a workspace's item, or what the reader made of a file. Without zones, a grid is generated."""

    trips: Item | Trips
    zones: Item | Zones | None = None
    streets: Item | Streets | None = None
    factors: Item | None = None  # places that are counted into a grid's attributes

    @classmethod
    def stored(cls, workspace: Workspace, options: TravelOptions) -> Self:
        def named(kind: str, latest: Item | None) -> Item | None:
            if (name := getattr(options, kind)) in (None, NONE):
                return None if name else latest
            if (item := workspace.item(kind, name)) is None:
                raise InputError(
                    f"The {kind} “{name}” are no longer in this workspace. Choose others under Set-up."
                )
            return item

        if (trips := named("trips", workspace.item("trips"))) is None:
            raise InputError(
                "Travel demand needs solved cases, each with a home and a crime. Upload them on this page."
            )
        city = next(iter(trips.datasets), None)
        layers = (named(kind, layer_of(workspace, kind, city)) for kind in ("streets", "factors"))
        return cls(trips, named("zones", workspace.item("zones")), *layers)

    @classmethod
    def read(
        cls,
        trips: Source,
        zones: Source | None,
        streets: Source | None,
        reading: FileOptions,
        roles: TripFileOptions,
    ) -> Self:
        answers = ReadOptions(**vars(reading))
        others = replace(answers, sheets=())  # the sheets are those of the trips
        return cls(
            read_trips(trips, answers, roles.trip_columns),
            None if zones is None else read_zones(zones, others, roles.zone_columns, roles.area_unit),
            None if streets is None else Streets(layer_from(streets, others)),
        )

    def used(self, stage: Stage, options: TravelOptions) -> Self:
        """Only those that can affect a stage."""
        if options.grid_m is not None or self.zones is None:
            return replace(self, zones=None)
        routed = stage >= Stage.ASSIGNMENT or (stage >= Stage.DISTRIBUTION and options.distance == "streets")
        return replace(self, streets=self.streets if routed else None, factors=None)

    def grid_m(self, options: TravelOptions) -> float | None:
        """The size of the squares, unless the zones are a file's."""
        return None if self.used(Stage.SETUP, options).zones else options.grid_m or GRID_M

    def trip_rows(self) -> Trips:
        return load_trips(self.trips) if isinstance(self.trips, Item) else self.trips

    def street_layer(self) -> Streets:
        if self.streets is None:
            raise Question(
                "This needs a street file. Add one on the Data page, under Map layers.", "--streets"
            )
        return _layer(self.streets)

    def link_names(self) -> NDArray[np.object_]:
        return np.asarray(self.street_layer().names().to_numpy(object)[self.graph().feature])

    def link_labels(self) -> NDArray[np.object_]:
        """Their names or, for lines without one, their numbers in the street file."""
        names, lines = self.link_names(), (self.graph().feature + 1).astype(str).astype(object)
        return np.where(names == "", UNNAMED + lines, names)

    def block_names(self, links: Any) -> list[str]:
        """Such as `Oak St from 1st Ave to 2nd Ave`, for some links of stored streets."""
        assert isinstance(self.streets, Item)
        streets, graph = load_centerlines(self.streets), self.graph()
        middles = shapely.line_interpolate_point(graph.lines[links], 0.5, normalized=True)
        lonlat = graph.projection.to_degrees(shapely.get_coordinates(middles))
        blocks = streets.blocks.nearest(streets.projection.to_meters(*lonlat.T), [""] * len(lonlat), 1)
        return Gazetteer(streets).place_names(blocks.tolist(), lonlat)

    def graph(self) -> StreetGraph:
        return _graph(self.streets or self.street_layer())


@dataclass(frozen=True)
class Setup:
    zones: Zones
    matrix: TripMatrix  # a crime in an origin-only zone counts as outside
    is_destination: Flags
    notes: tuple[str, ...]

    def observed(self) -> ZoneTrips:
        return ZoneTrips(self.matrix.dense(), self.matrix.inbound(), self.matrix.outbound())

    @property
    def beyond(self) -> float:
        """Trips with both ends outside the zones, which no stage can model."""
        cells = self.matrix.cells
        return float(cells.freq[(cells.origin == OUTSIDE) & (cells.dest == OUTSIDE)].sum())


def setup(inputs: TravelInputs, options: TravelOptions) -> Setup:
    """Place the trips in the zones, and count them."""
    trips, zones = inputs.trip_rows(), _zones(inputs, options)
    is_destination = _destinations(zones, options.destination_flag)
    placed = place_trips(trips.rows, zones, unknown_is_external=options.unknown_external)
    placed = replace(
        placed, dest=np.where(np.isin(placed.dest, np.flatnonzero(~is_destination)), OUTSIDE, placed.dest)
    )
    matrix = count_trips(placed, _of_offenses(trips.rows.offense, options.offenses))
    if not ((matrix.cells.origin >= 0) & (matrix.cells.dest >= 0)).any():
        raise InputError(
            "None of the chosen trips has both ends in the zones. Choose more offenses or zones."
        )
    return Setup(zones, matrix, is_destination, (*trips.notes, *zones.notes, *placed.notes))


def _layer(streets: Item | Streets) -> Streets:
    return Streets(load_layer(streets), streets.meta["label"]) if isinstance(streets, Item) else streets


@cached
def _graph(streets: Item | Streets) -> StreetGraph:
    return StreetGraph.of(_layer(streets).layer.geometry)


def _zones(inputs: TravelInputs, options: TravelOptions) -> Zones:
    if inputs.zones is None:
        zones = grid_zones(inputs.trip_rows().rows, options.grid_m or GRID_M)
    else:
        zones = load_zones(inputs.zones) if isinstance(inputs.zones, Item) else inputs.zones
    if not 2 <= len(zones) <= MOST_ZONES:
        raise InputError(
            f"Travel demand takes from 2 zones to a limit of {MOST_ZONES:,}, not {len(zones):,}. "
            f"Use {'larger' if len(zones) > 2 else 'smaller'} zones."
        )
    return zones if inputs.zones else replace(zones, attributes=_grid_attributes(zones, inputs))


def _grid_attributes(zones: Zones, inputs: TravelInputs) -> pd.DataFrame:
    """Each square's kilometers of street, and its number of each kind of risk factor."""

    def total(shapes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        zone = zones.locate(*shapely.get_coordinates(shapely.centroid(shapes)).T)
        return np.bincount(zone + 1, weights, len(zones) + 1)[1:]

    attributes = pd.DataFrame(index=range(len(zones)))
    if inputs.streets:
        graph = inputs.graph()
        attributes["street_km"] = total(
            graph.projection.unproject(shapely.centroid(graph.lines)), graph.length_m / 1000
        )
    if inputs.factors:
        layer, label = load_layer(inputs.factors), inputs.factors.meta["label"]
        for name, places in layer.groupby(label) if label else [(inputs.factors.name, layer)]:
            attributes[name] = total(np.asarray(places.geometry), np.ones(len(places)))
    return attributes


def _destinations(zones: Zones, flag: str | None) -> Flags:
    if flag is None:
        return np.ones(len(zones), bool)
    if flag not in zones.attributes:
        raise InputError(
            f"The zones have no numeric attribute '{flag}'. They have: {', '.join(zones.attributes) or 'none'}."
        )
    return np.asarray(zones.attributes[flag].fillna(0) != 0)


def _of_offenses(offense: pd.Series, wanted: tuple[str, ...]) -> Flags:
    spelled = offense.str.casefold()
    for name in wanted:
        if not (spelled == name.casefold()).any():
            known = listed(sorted(offense.dropna().unique()), 12) or "no offenses"
            raise InputError(f"No trip has the offense '{name}'. The trips have {known}.")
    return np.asarray(
        spelled.isin([name.casefold() for name in wanted]) if wanted else np.ones(len(offense), bool)
    )
