"""What a travel project starts from, and its set-up: zones, the observed matrix and the street graph."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from analytics.errors import InputError
from analytics.memory import remembered
from analytics.privacy import SMALLEST_CELL_M
from analytics.reading.streets import Streets
from analytics.reading.trips import Trips as TripRows
from analytics.spatial.streets import StreetGraph
from analytics.spatial.zones import OUTSIDE, Zones
from analytics.store.items import Item
from analytics.store.layers import load_layer
from analytics.store.trips import Matrix, count_trips, grid_zones, load_trips, load_zones, place_trips
from analytics.store.workspace import Workspace
from analytics.travel.generation import Trips
from analytics.travel.plan import MOST_ZONES, Plan, Stage, require_within
from analytics.words import listed

GRID_M = 1_000.0


@dataclass(frozen=True)
class Sources:
    """Each is a workspace's item, or what the reader made of a file. Without zones, a grid is generated."""

    trips: Item | TripRows
    zones: Item | Zones | None = None
    streets: Item | Streets | None = None
    factors: Item | None = None  # places that are counted into a grid's attributes

    @classmethod
    def stored(cls, workspace: Workspace, plan: Plan) -> Self:
        def named(kind: str, name: str | None) -> Item | None:
            item = workspace.item(kind, name)
            if name and item is None:
                raise InputError(
                    f"The {kind} “{name}” are no longer in this workspace. Choose others under Set-up."
                )
            return item

        trips = named("trips", plan.trips)
        if trips is None:
            raise InputError(
                "Travel demand needs solved cases, each with a home and a crime. Upload them on this page."
            )
        return cls(
            trips, named("zones", plan.zones), named("streets", plan.streets), workspace.item("factors")
        )

    def used(self, stage: Stage, plan: Plan) -> Self:
        """Only those that can affect a stage."""
        if plan.grid_m is not None or self.zones is None:
            return replace(self, zones=None)
        routed = stage >= Stage.ASSIGNMENT or (stage >= Stage.DISTRIBUTION and plan.distance == "streets")
        return replace(self, streets=self.streets if routed else None, factors=None)

    def trip_rows(self) -> TripRows:
        return load_trips(self.trips) if isinstance(self.trips, Item) else self.trips

    def street_layer(self) -> Streets:
        if self.streets is None:
            raise InputError("This needs a street file. Add one on the Data page, or with --streets.")
        return _layer(self.streets)

    def link_names(self) -> NDArray[np.object_]:
        return np.asarray(self.street_layer().names().to_numpy(object)[self.graph().feature])

    def graph(self) -> StreetGraph:
        return _graph(self.streets) if self.streets else _graph(self.street_layer())


@dataclass(frozen=True)
class Study:
    zones: Zones
    matrix: Matrix  # a crime in an origin-only zone counts as outside
    is_destination: NDArray[np.bool_]
    notes: tuple[str, ...]

    def observed(self) -> Trips:
        return Trips(self.matrix.dense(), self.matrix.inbound(), self.matrix.outbound())

    @property
    def beyond(self) -> float:
        """Trips with both ends outside the zones, which no stage can model."""
        cells = self.matrix.cells
        return float(cells.freq[(cells.origin == OUTSIDE) & (cells.dest == OUTSIDE)].sum())


def study(sources: Sources, plan: Plan) -> Study:
    """Place the trips in the zones, and count them."""
    trips, zones = sources.trip_rows(), _zones(sources, plan)
    is_destination = _destinations(zones, plan.destination_flag)
    placed = place_trips(trips.rows, zones, unknown_is_external=plan.unknown_external)
    placed = replace(
        placed, dest=np.where(np.isin(placed.dest, np.flatnonzero(~is_destination)), OUTSIDE, placed.dest)
    )
    matrix = count_trips(placed, _of_offenses(trips.rows.offense, plan.offenses))
    if not ((matrix.cells.origin >= 0) & (matrix.cells.dest >= 0)).any():
        raise InputError(
            "None of the chosen trips has both ends in the zones. Choose more offenses or zones."
        )
    return Study(zones, matrix, is_destination, (*trips.notes, *zones.notes, *placed.notes))


def _layer(streets: Item | Streets) -> Streets:
    return Streets(load_layer(streets), streets.meta["label"]) if isinstance(streets, Item) else streets


@remembered
def _graph(streets: Item | Streets) -> StreetGraph:
    return StreetGraph.of(_layer(streets).layer.geometry)


def _zones(sources: Sources, plan: Plan) -> Zones:
    if sources.zones is None:
        cell_m = GRID_M if plan.grid_m is None else plan.grid_m
        require_within("The grid's cell size, in meters,", cell_m, SMALLEST_CELL_M, 100_000)
        zones = grid_zones(sources.trip_rows().rows, cell_m)
    else:
        zones = load_zones(sources.zones) if isinstance(sources.zones, Item) else sources.zones
    if not 2 <= len(zones) <= MOST_ZONES:
        raise InputError(
            f"Travel demand takes from 2 zones to a limit of {MOST_ZONES:,}, not {len(zones):,}. "
            f"Use {'larger' if len(zones) > 2 else 'smaller'} zones."
        )
    return zones if sources.zones else replace(zones, attributes=_grid_attributes(zones, sources))


def _grid_attributes(zones: Zones, sources: Sources) -> pd.DataFrame:
    """Each square's kilometers of street, and its number of each kind of risk factor."""

    def total(shapes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        zone = zones.locate(*shapely.get_coordinates(shapely.centroid(shapes)).T)
        return np.bincount(zone + 1, weights, len(zones) + 1)[1:]

    attributes = pd.DataFrame(index=range(len(zones)))
    if sources.streets:
        graph = sources.graph()
        attributes["street_km"] = total(
            graph.projection.unproject(shapely.centroid(graph.lines)), graph.length_m / 1000
        )
    if sources.factors:
        layer, label = load_layer(sources.factors), sources.factors.meta["label"]
        for name, places in layer.groupby(label) if label else [(sources.factors.name, layer)]:
            attributes[name] = total(np.asarray(places.geometry), np.ones(len(places)))
    return attributes


def _destinations(zones: Zones, flag: str | None) -> NDArray[np.bool_]:
    if flag is None:
        return np.ones(len(zones), bool)
    if flag not in zones.attributes:
        raise InputError(
            f"The zones have no numeric attribute '{flag}'. They have: {', '.join(zones.attributes) or 'none'}."
        )
    return np.asarray(zones.attributes[flag].fillna(0) != 0)


def _of_offenses(offense: pd.Series, wanted: tuple[str, ...]) -> NDArray[np.bool_]:
    spelled = offense.str.casefold()
    for name in wanted:
        if not (spelled == name.casefold()).any():
            known = listed(sorted(offense.dropna().unique()), 12) or "no offenses"
            raise InputError(f"No trip has the offense '{name}'. The trips have {known}.")
    return np.asarray(
        spelled.isin([name.casefold() for name in wanted]) if wanted else np.ones(len(offense), bool)
    )
