"""Matrices and layers as the files of a project's folders."""

import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import shapely

from analytics.core.arrays import Floats
from analytics.render.exports import csv_bytes, defused, layer_files
from analytics.spatial.streets import batches
from analytics.store.trips import EXTERNAL
from analytics.travel.methods.distribution import top_pairs
from analytics.travel.methods.modes import shares
from analytics.travel.options import STAGES, Stage, TravelOptions
from analytics.travel.run import stages
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.scenario import what_if
from analytics.travel.views.figures import figures
from analytics.travel.views.maps import route_lines
from analytics.travel.views.streets import route_table

Files = dict[str, bytes]
LINES_IN_FILE = 200


def matrix_csv(ids: Sequence[str], trips: Floats, columns: Callable[[slice], Mapping[str, Floats]]) -> bytes:
    """ORIGIN, DEST and more for each cell that has trips. `columns` gives the values for some rows of the matrix.

    A matrix can have millions of cells, so it is written in parts, to seven digits.
    """
    names = pa.array(defused(pd.Series(ids)))
    file = io.BytesIO()
    file.write("\ufeff".encode())
    for rows in batches(len(trips), 10 * trips.shape[1]):
        origin, dest = np.nonzero(trips[rows])
        values = {name: part[origin, dest].astype(np.float32) for name, part in columns(rows).items()}
        table = pa.table({"ORIGIN": names.take(origin + rows.start), "DEST": names.take(dest), **values})
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=rows.start == 0))
    return file.getvalue()


def layer(stem: str, table: pd.DataFrame, shapes: Any) -> Files:
    """A table, and the same as GeoJSON and a shapefile."""
    import geopandas as gpd

    files = {f"{stem}.csv": csv_bytes(table)}
    if len(table):
        frame = gpd.GeoDataFrame(table.reset_index(drop=True), geometry=list(shapes), crs=4326)
        files |= layer_files(frame, f"{stem}.geojson") | layer_files(frame, f"{stem}.shp")
    return files


def generation_files(inputs: TravelInputs, options: TravelOptions) -> Files:
    generation, zones = stages.generate(inputs, options), stages.set_up(inputs, options).zones
    table = zone_table(inputs, options)
    made = layer("zones", table[:-1], zones.outlines) | {"zones.csv": csv_bytes(table)}
    fits = [s.regression.terms.assign(model=name) for name, s in generation.sides.items() if s.regression]
    return made | ({"coefficients.csv": csv_bytes(pd.concat(fits))} if fits else {})


def distribution_files(inputs: TravelInputs, options: TravelOptions) -> Files:
    setup, result = stages.set_up(inputs, options), stages.distribute(inputs, options)
    observed, zones = setup.matrix.dense(), setup.zones
    origin, dest = leading_pairs(observed, result.trips.inner, LINES_IN_FILE)
    ids, lonlat = np.array(zones.ids), np.column_stack([zones.lon, zones.lat])
    top = {"ORIGIN": ids[origin], "DEST": ids[dest], "FREQ": observed[origin, dest]}
    top["PREDTRIPS"] = result.trips.inner[origin, dest]
    lengths = result.comparison.lengths
    return {
        "observed.csv": csv_bytes(observed_table(inputs, options)),
        "predicted.csv": predicted_csv(inputs, options),
        "trip_lengths.csv": csv_bytes(
            lengths.assign(from_m=lengths.from_m / 1000).rename(columns={"from_m": "from_km"})
        ),
        **layer(
            "top_links",
            pd.DataFrame(top),
            shapely.linestrings(np.stack([lonlat[origin], lonlat[dest]], axis=1)),
        ),
    }


def split_files(inputs: TravelInputs, options: TravelOptions) -> Files:
    split, spread = stages.split(inputs, options), stages.distribute(inputs, options)
    zones, names = stages.set_up(inputs, options).zones, [curve.mode.upper() for curve in options.curves]

    def by_mode(rows: slice) -> dict[str, Floats]:
        return dict(
            zip(
                names, shares(spread.distance_m[rows], options.curves) * spread.trips.inner[rows], strict=True
            )
        )

    by_origin = pd.DataFrame({"ZONE": zones.ids, **dict(zip(names, split.origins, strict=True))})
    totals = pd.DataFrame(figures(Stage.SPLIT, inputs, options)["modes"]).T.reset_index(names="mode")
    return {
        "modes.csv": csv_bytes(totals),
        "trips_by_mode.csv": matrix_csv(zones.ids, spread.trips.inner, by_mode),
        **layer("modes_by_origin", by_origin, zones.outlines),
    }


def assignment_files(inputs: TravelInputs, options: TravelOptions) -> Files:
    loads, graph = stages.assign(inputs, options).loads, inputs.graph()
    zones = stages.set_up(inputs, options).zones
    lost = np.zeros((len(zones), len(zones)))
    lost[loads.unreachable[:2]] = loads.unreachable[2]
    drawn = route_lines(graph, [route.links for route in loads.routes])
    return {
        **layer(
            "VOL", link_table(inputs, loads.forward, loads.backward), graph.projection.unproject(graph.lines)
        ),
        **layer("top_routes", route_table(inputs, options), drawn),
        "unreachable.csv": matrix_csv(zones.ids, lost, lambda rows: {"TRIPS": lost[rows]}),
    }


def what_if_files(inputs: TravelInputs, options: TravelOptions) -> dict[str, Files]:
    """The zones' files and the links', which belong in different folders."""
    made = {"zones": {"what_if_zones.csv": csv_bytes(changed_zones(inputs, options))}}
    if what_if(inputs, options).routing:
        graph = inputs.graph()
        made["links"] = layer(
            "what_if_VOL", changed_links(inputs, options), graph.projection.unproject(graph.lines)
        )
    return made


def zone_table(inputs: TravelInputs, options: TravelOptions) -> pd.DataFrame:
    """The last row is everywhere outside, with which the two balanced columns have the same sum."""
    generation, setup = stages.generate(inputs, options), stages.set_up(inputs, options)
    table = pd.DataFrame({"ZONE": [*setup.zones.ids, EXTERNAL]})
    for names, side, balanced, seen, external in (
        (("ORIGINS", "PREDORIG", "RESIDORIG", "ADJORIGINS"), generation.origins, generation.adj_origins,
         setup.matrix.inbound().sum(), generation.inbound),
        (("DEST", "PREDDEST", "RESIDDEST", "ADJDEST"), generation.destinations, generation.adj_dest,
         setup.matrix.outbound().sum(), generation.outbound),
    ):  # fmt: skip
        observed, predicted = np.r_[side.observed, seen], np.r_[side.predicted, external]
        table[list(names)] = np.column_stack(
            [observed, predicted, observed - predicted, np.r_[balanced, external]]
        )
    return table


def observed_table(inputs: TravelInputs, options: TravelOptions) -> pd.DataFrame:
    setup = stages.set_up(inputs, options)
    return setup.matrix.table(setup.zones)


def leading_pairs(observed: Floats, predicted: Floats, count: int) -> tuple[Any, Any]:
    """The pairs among the largest of either matrix, by their predicted trips."""
    origin, dest = np.unique(np.hstack([top_pairs(observed, count), top_pairs(predicted, count)]), axis=1)
    order = np.argsort(-predicted[origin, dest], kind="stable")
    return origin[order], dest[order]


def predicted_csv(inputs: TravelInputs, options: TravelOptions) -> bytes:
    trips, zones = stages.distribute(inputs, options).trips, stages.set_up(inputs, options).zones
    whole = np.block([[trips.inner, trips.outbound[:, None]], [trips.inbound, 0]])
    return matrix_csv([*zones.ids, EXTERNAL], whole, lambda rows: {"PREDTRIPS": whole[rows]})


def link_table(inputs: TravelInputs, forward: Floats, backward: Floats) -> pd.DataFrame:
    graph = inputs.graph()
    return pd.DataFrame(
        {
            "FEATURE": graph.feature + 1,
            "NAME": inputs.link_names(),
            "LENGTH_M": graph.length_m.round(1),
            "VOL": forward + backward,
            "VOL_FT": forward,
            "VOL_TF": backward,
        }
    )


def changed_zones(inputs: TravelInputs, options: TravelOptions) -> pd.DataFrame:
    before, after = stages.generate(inputs, options), what_if(inputs, options).generation
    return pd.DataFrame(
        {
            "ZONE": stages.set_up(inputs, options).zones.ids,
            "ADJORIGINS": before.adj_origins,
            "NEWORIGINS": after.adj_origins,
            "ADJDEST": before.adj_dest,
            "NEWDEST": after.adj_dest,
        }
    )


def changed_links(inputs: TravelInputs, options: TravelOptions) -> pd.DataFrame:
    before, after = stages.assign(inputs, options).loads, what_if(inputs, options)
    assert after.routing
    table = link_table(inputs, before.forward, before.backward).drop(columns=["VOL_FT", "VOL_TF"])
    volume = after.routing.loads.volume
    return table.assign(NEWVOL=volume, CHANGE=volume - before.volume, CLOSED=after.closed.astype(int))


STAGE_FILES = dict(
    zip(STAGES, (generation_files, distribution_files, split_files, assignment_files), strict=True)
)
