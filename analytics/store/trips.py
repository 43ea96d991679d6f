"""Solved trips and zones in a workspace, and the origin-destination matrix that they make together."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import shapely
from numpy.typing import NDArray

from analytics.core import sql
from analytics.core.arrays import Floats
from analytics.core.cache import cached
from analytics.core.words import counted, listed
from analytics.errors import InputError, Question
from analytics.reading.trips import Trips
from analytics.spatial.grid import Grid
from analytics.spatial.projection import Projection, outliers
from analytics.spatial.zones import OUTSIDE, Zones
from analytics.store import trash
from analytics.store.datasets import all_datasets
from analytics.store.datasets.extent import rows_extent
from analytics.store.datasets.placing import datasets_under
from analytics.store.items import Item
from analytics.store.workspace import Workspace, free_name

UNKNOWN = -2  # an end that the file does not give
EXTERNAL = "EXTERNAL"  # the name of everywhere outside the zones, in a trips file and in outputs
MOST_GRID_CELLS = 250_000


def add_trips(workspace: Workspace, name: str, trips: Trips) -> Item:
    meta = {"rows": len(trips.rows), "columns": dict(trips.columns), "notes": trips.notes}
    crimes = rows_extent(pa.table({axis: trips.rows[f"crime_{axis}"] for axis in ("lon", "lat")}))
    under = datasets_under(crimes, all_datasets(workspace)) if crimes else []
    item = trash.replace(workspace, "trips", name, {"trips": trips.rows}, meta, under)
    workspace.log("Imported", f"Solved cases: {name}")
    return item


def joined(stored: Trips, new: Trips) -> Trips:
    """Both sets of trips. A case of an offender that is in both is taken from the new one.

    Without case numbers, rows that agree in everything, exact places too, are repeats, one for one. Rows that only
    name zones may well agree by chance, so they are repeats only if the whole file is.
    """

    def keys(rows: pd.DataFrame) -> pd.Index:
        case = rows.case_id.str.upper().str.lstrip("0") + " " + rows.offender.fillna("").str.upper()
        whole = pd.util.hash_pandas_object(rows.astype("string"), index=False).astype("str")
        return pd.Index(case.fillna(whole + " " + whole.groupby(whole).cumcount().astype("str")))

    old, arriving = keys(stored.rows), keys(new.rows)
    telling = stored.rows.case_id.notna() | (stored.rows.home_lon.notna() & stored.rows.crime_lon.notna())
    repeated = old.isin(arriving) & (telling | arriving.isin(old).all())
    rows = pd.concat([stored.rows[~repeated], new.rows], ignore_index=True)
    return Trips(rows, new.columns, tuple(dict.fromkeys(stored.notes + new.notes)))


@cached
def load_trips(item: Item) -> Trips:
    return Trips(pd.read_parquet(item.files["trips"]), item.meta["columns"], tuple(item.meta["notes"]))


def add_zones(workspace: Workspace, name: str, zones: Zones) -> Item:
    item = trash.replace(
        workspace, "zones", name, zone_tables(zones), {"zones": len(zones), "notes": zones.notes}
    )
    workspace.log("Imported", f"Zones: {name}")
    return item


def zone_tables(zones: Zones) -> dict[str, pd.DataFrame]:
    places = pd.DataFrame({"id": zones.ids, "lon": zones.lon, "lat": zones.lat})
    if zones.polygons is not None:
        places["polygon"] = shapely.to_wkb(zones.polygons)
    if zones.given_area_m2 is not None:
        places["area_m2"] = zones.given_area_m2
    return {"zones": places} | ({"attributes": zones.attributes} if zones.attributes.shape[1] else {})


def zones_of(places: pd.DataFrame, attributes: pd.DataFrame | None, notes: Iterable[str]) -> Zones:
    """From `zone_tables`."""
    return Zones(
        tuple(places.id),
        places.lon.to_numpy(),
        places.lat.to_numpy(),
        places[[]] if attributes is None else attributes,
        shapely.from_wkb(places.polygon.to_numpy()) if "polygon" in places else None,
        places.area_m2.to_numpy() if "area_m2" in places else None,
        tuple(notes),
    )


@cached
def load_zones(item: Item) -> Zones:
    attributes = pd.read_parquet(item.files["attributes"]) if "attributes" in item.files else None
    return zones_of(pd.read_parquet(item.files["zones"]), attributes, item.meta["notes"])


def grid_zones(rows: pd.DataFrame, cell_m: float) -> Zones:
    """Square zones over the area of the crimes in `Trips.rows`. Homes beyond it are external."""
    crimes = rows[["crime_lon", "crime_lat"]].dropna().to_numpy()
    if not len(crimes):
        raise InputError(
            "A grid needs trips with coordinates, and these only name zones. Add their zones file."
        )
    projection = Projection.around(*crimes.T)
    xy = projection.to_meters(*crimes.T)
    xy = xy[~outliers(xy)]
    grid = Grid.covering(projection, xy, cell_m)
    if grid.rows * grid.columns > MOST_GRID_CELLS:
        raise InputError(
            f"That grid has more than the limit of {MOST_GRID_CELLS:,} cells. Choose larger cells."
        )
    return Zones.of_grid(
        grid, (grid.count(xy) > 0) | grid.inside(shapely.convex_hull(shapely.multipoints(xy)))
    )


@dataclass(frozen=True, eq=False)
class Placed:
    """For each trip row, the zone of its home and of its crime: a position in the zones, OUTSIDE or UNKNOWN."""

    origin: NDArray[np.int64]
    dest: NDArray[np.int64]
    weight: Floats
    zones: int
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class TripMatrix:
    """Observed trips. `cells` has origin, dest and freq for each pair with any; OUTSIDE marks an external end."""

    cells: pd.DataFrame
    zones: int

    def dense(self) -> Floats:
        """Trips between the zones, from row to column."""
        freq = np.zeros((self.zones, self.zones))
        inner = self.cells[(self.cells.origin >= 0) & (self.cells.dest >= 0)]
        freq[inner.origin, inner.dest] = inner.freq
        return freq

    def inbound(self) -> Floats:
        """Trips to each zone from homes outside all of them."""
        cells = self.cells[(self.cells.origin == OUTSIDE) & (self.cells.dest >= 0)]
        return np.bincount(cells.dest, cells.freq, self.zones).astype(float)

    def outbound(self) -> Floats:
        """Trips from each zone to crimes outside all of them."""
        cells = self.cells[(self.cells.origin >= 0) & (self.cells.dest == OUTSIDE)]
        return np.bincount(cells.origin, cells.freq, self.zones).astype(float)

    def table(self, zones: Zones) -> pd.DataFrame:
        """ORIGIN, DEST and FREQ by zone id, which `read_trips` reads back."""
        ids = np.array([*zones.ids, EXTERNAL], dtype=object)
        return pd.DataFrame(
            {"ORIGIN": ids[self.cells.origin], "DEST": ids[self.cells.dest], "FREQ": self.cells.freq}
        )


def place_trips(rows: pd.DataFrame, zones: Zones, *, unknown_is_external: bool = False) -> Placed:
    """Put both ends of `Trips.rows` in zones: by the zone that a row names, else by its coordinates.

    A name that is not among the zones, on a row without coordinates, is refused unless `unknown_is_external`.
    """
    (origin, home_notes), (dest, crime_notes) = (
        _place_end(rows, end, zones, unknown_is_external) for end in ("home", "crime")
    )
    if not ((origin >= 0) & (dest >= 0) & (rows.weight > 0)).any():
        raise InputError(
            "No trip has both its home and its crime in these zones. Check that the two files are for the same city."
        )
    return Placed(origin, dest, rows.weight.to_numpy(), len(zones), (*home_notes, *crime_notes))


def count_trips(placed: Placed, keep: Any = slice(None)) -> TripMatrix:
    """The matrix of all the placed trips, or of the rows that `keep` picks."""
    trips = pd.DataFrame(
        {"origin": placed.origin[keep], "dest": placed.dest[keep], "weight": placed.weight[keep]}
    )
    return TripMatrix(sql.query("trips/matrix", {"trips": trips}), placed.zones)


def _place_end(
    rows: pd.DataFrame, end: str, zones: Zones, unknown_is_external: bool
) -> tuple[NDArray[np.int64], list[str]]:
    names, lon, lat = (rows[f"{end}_{part}"] for part in ("zone", "lon", "lat"))
    by_name = _positions(names, zones)
    by_place = np.where(lon.notna(), zones.locate(lon, lat), UNKNOWN)
    notes = []
    both = names.notna().to_numpy() & (by_place != UNKNOWN) & ((by_name >= 0) | (by_place >= 0))
    if 2 * (by_name == by_place)[both].sum() < both.sum():
        # The trips may name beats while these zones are tracts, even under the same numbers.
        return by_place, [f"The trips’ {end} zones are of another kind, so their coordinates were used."]
    unknown = names.notna().to_numpy() & (by_name == UNKNOWN)
    if unknown.any():
        listed = names[unknown].unique()
        shown = ", ".join(listed[:5]) + (f" and {len(listed) - 5:,} more" if len(listed) > 5 else "")
        fact = f"The trips name unknown {end} zones on {counted(int(unknown.sum()), 'row')}: {shown}."
        lost = unknown & (by_place == UNKNOWN)
        if lost.any() and not unknown_is_external:
            raise Question(
                f"{fact} Correct them, add them to the zones or, if they are outside the study area, "
                f"rename them {EXTERNAL}.",
                "--unknown-external",
            )
        by_place[lost] = OUTSIDE
        notes.append(
            f"{fact} These {'count as external' if lost.any() else 'were placed by their coordinates'}."
        )
    return np.where(by_name == UNKNOWN, by_place, by_name), notes


def _positions(names: pd.Series, zones: Zones) -> NDArray[np.int64]:
    if names.isna().all():
        return np.full(len(names), UNKNOWN)
    tables = {
        "zones": pd.DataFrame({"id": zones.ids, "position": range(len(zones))}),
        "names": pd.DataFrame({"id": names.dropna().unique()}),
    }
    found = sql.query("trips/zone_names", tables).set_index("id").position.astype(float)
    found[found.isna() & found.index.str.upper().isin([EXTERNAL, "OUTSIDE"])] = OUTSIDE
    return np.asarray(names.map(found).fillna(UNKNOWN), dtype=np.int64)


def supersede(
    workspace: Workspace, earlier: Item | None, kind: str, name: str, add: Callable[[str], Item]
) -> str:
    """Store new trips or zones with `add`, and say what became of the earlier ones.

    Those go to the trash unless a saved project was run on them, since it would lose its results.
    """
    projects = {item.name: item.meta["runs"].values() for item in workspace.items("travel")}
    users = [
        own
        for own, runs in projects.items()
        if earlier and any(earlier.digest in run["data"] for run in runs)
    ]
    leaving = earlier.name if earlier and not users else None
    item = add(free_name(name, [other.name for other in workspace.items(kind) if other.name != leaving]))
    if earlier and leaving not in (None, item.name):
        trash.discard(workspace, earlier)
    fate = (
        f" The earlier one stays, for the results of {listed(users)}."
        if users
        else " The earlier one is in the trash."
    )
    return f"Now using the {item}.{fate if earlier else ''}"
