"""Cut the roads into links that meet at shared end points and can all be driven to and from."""

import numpy as np
import pandas as pd
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sample_data.generate import land
from sample_data.generate.roads import Road
from sample_data.generate.sampling import Indices

SHORTEST_DEAD_END_M = 60


def build_links(roads: list[Road], rng: np.random.Generator) -> pd.DataFrame:
    """One row per link; `start_m` is how far along its road the link begins."""
    paved = [road.paved for road in roads]
    noded = shapely.line_merge(shapely.union_all(paved, grid_size=1))
    lines = np.array(sorted(shapely.get_parts(shapely.normalize(noded)), key=lambda line: list(line.coords)))
    middles = shapely.line_interpolate_point(lines, 0.5, normalized=True)
    nearest = shapely.STRtree(paved).query_nearest(middles, all_matches=False)[1]
    links = pd.DataFrame([_link(line, roads[i]) for line, i in zip(lines, nearest, strict=True)])

    # Parks interrupt the local streets, and the suburbs have gaps in their grids.
    gap = rng.random(len(links)) < 0.16 - 0.5 * land.urbanity(shapely.get_coordinates(middles))
    links = links[links["arterial"] | ~(gap | shapely.intersects(middles, land.PARKS))]
    return _reachable(_without_stubs(links)).reset_index(drop=True)


def _link(line: shapely.LineString, road: Road) -> dict[str, object]:
    start_m, end_m = road.course.project(shapely.points([line.coords[0], line.coords[-1]]))
    return {
        "name": road.name,
        "oneway": "yes" if road.oneway else "no",
        "speed_kmh": (50 if line.intersects(land.OLD_TOWN) else 65) if road.arterial else 40,
        "arterial": road.arterial,
        "start_m": min(start_m, end_m),
        "geometry": line if start_m < end_m else line.reverse(),
    }


def _end_nodes(links: pd.DataFrame) -> Indices:
    """Node numbers, with the links' starts in the first row and their ends in the second."""
    ends = shapely.get_coordinates(shapely.get_point(links["geometry"].to_numpy(), [[0], [-1]]))
    return np.unique(ends, axis=0, return_inverse=True)[1].reshape(2, -1)


def _without_stubs(links: pd.DataFrame) -> pd.DataFrame:
    nodes = _end_nodes(links)
    dead_end = (np.bincount(nodes.ravel())[nodes] == 1).any(axis=0)
    return links[~dead_end | (shapely.length(links["geometry"].to_numpy()) >= SHORTEST_DEAD_END_M)]


def _reachable(links: pd.DataFrame) -> pd.DataFrame:
    nodes = _end_nodes(links)
    tails, heads = np.hstack([nodes, nodes[::-1, (links["oneway"] == "no").to_numpy()]])
    graph = coo_array((np.ones(len(tails)), (tails, heads)), shape=(nodes.max() + 1,) * 2)
    _, component = connected_components(graph, connection="strong")
    return links[(component[nodes] == np.bincount(component).argmax()).all(axis=0)]
