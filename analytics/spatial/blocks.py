"""Streets as an officer knows them: blocks between cross streets, and the intersections where they meet.

Driveways, ramps and paths cut no street into blocks. The two sides of a divided road are one block, and junctions
within 30 m of each other are one intersection. Source: Beatlens's own.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from analytics.core.addresses import StreetAddress, street
from analytics.core.arrays import Floats, Ints
from analytics.spatial.streets import StreetGraph, arcs

ONE_INTERSECTION_M = 30.0
AT_INTERSECTION_M = 5.0
# A place is seldom on the highway or the driveway that happens to be nearest.
DETOUR_M = 40.0


class Road(IntEnum):
    HIGHWAY = 0
    MAIN = 1
    LOCAL = 2
    SERVICE = 3  # driveways, ramps, alleys and paths


@dataclass(frozen=True, eq=False)
class Blocks:
    """`places` has each block and then each intersection: its `street`, `name`, `length_m` and `shape`, in meters.

    A name that the streets do not give is "".
    """

    graph: StreetGraph
    places: pd.DataFrame
    block: Ints  # of each link
    road: Ints  # of each link
    corners: (
        pd.DataFrame
    )  # the junctions of the intersections: x, y, place, and the plain `names` that meet there

    @classmethod
    def of(cls, graph: StreetGraph, names: NDArray[Any], roads: Ints) -> Self:
        """`names` and `roads` are those of the street layer's rows."""
        links = pd.DataFrame({"street": names[graph.feature], "road": roads[graph.feature]}, dtype=object)
        links["name"] = links["street"].map({text: street(text).name for text in set(names)})
        ends = pd.concat([links.assign(node=nodes) for nodes in (graph.tail, graph.head)])
        ends = ends.rename_axis("link").reset_index().astype({"road": int})
        # At each junction, the streets that are worth naming: the main ones first, and highways last.
        naming = ends[(ends["name"] != "") & (ends["road"] != Road.SERVICE)]
        naming = naming.assign(order=(naming["road"] - 1) % 3).sort_values(["order", "street"])
        naming = naming.drop_duplicates(["node", "name"])
        turn = naming.groupby("node").cumcount()
        first, second = (
            naming[turn == at].set_index("node").reindex(ends["node"]).reset_index() for at in (0, 1)
        )
        ends["cross"] = first["street"].where(first["name"] != ends["name"], second["street"]).fillna("")
        degree = np.bincount(ends["node"])
        ends["dead"] = degree[ends["node"]] == 1
        block, blocks = _blocks(graph, ends)
        meeting = second["street"].notna() if len(naming) else degree[ends["node"]] > 2
        met = pd.DataFrame({"node": ends["node"], "one": first["street"], "other": second["street"]})[meeting]
        corners, intersections = _intersections(graph, met.drop_duplicates("node"), degree)
        corners["place"] += len(blocks)
        names_at = ends[meeting].groupby("node")["name"].agg(frozenset)
        corners["names"] = names_at.reindex(corners["node"]).to_numpy()
        places = pd.concat([blocks, intersections], ignore_index=True)
        return cls(graph, places, block, links["road"].to_numpy(int), corners)

    @property
    def count(self) -> int:
        """Of blocks. The places from this one on are intersections."""
        return int(self.block.max()) + 1

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.graph.lines)

    @cached_property
    def _names(self) -> NDArray[Any]:
        """Each link's, without type or direction."""
        return np.array([street(text).name for text in self.places["street"][: self.count]], object)[
            self.block
        ]

    def at(self, xy: Floats, addresses: list[StreetAddress], reach_m: float) -> Ints:
        """The place of each point, or −1 for one that is off the street.

        It is an intersection if its address is one, or if it lies on one. Otherwise it is the nearest block, of the
        street in its address if that is within reach.
        """
        found = self.nearest(
            xy, [each.streets[0].name if each.written else "" for each in addresses], reach_m
        )
        if len(self.corners) and len(xy):
            places, names = self.corners["place"].to_numpy(), self.corners["names"].to_numpy()
            tree = KDTree(self.corners[["x", "y"]].to_numpy())
            gap_m, corner = tree.query(xy)
            found = np.where(gap_m <= AT_INTERSECTION_M, places[corner], found)
            crossing = [at for at, each in enumerate(addresses) if len(each.written) == 2]
            for at, near in zip(crossing, tree.query_ball_point(xy[crossing], reach_m), strict=True):
                wanted = {each.name for each in addresses[at].streets}
                if near:
                    best = min(
                        near, key=lambda c: (len(wanted - names[c]), np.hypot(*(tree.data[c] - xy[at])))
                    )
                    found[at] = places[best]
        return found

    def nearest(self, xy: Floats, names: list[str], reach_m: float) -> Ints:
        """The block of each point, or −1. `names` are the streets that they prefer, as `Street.name` has them."""
        found, wanted = np.full(len(xy), -1), np.array(names, object)
        for start in range(0, len(xy), 50_000):
            points = shapely.points(xy[start : start + 50_000])
            point, link = self._tree.query(points, "dwithin", distance=reach_m)
            named = self._names[link]
            detour_m = DETOUR_M * np.isin(self.road[link], (Road.HIGHWAY, Road.SERVICE)) + reach_m * (
                named == ""
            )
            cost = shapely.distance(points[point], self.graph.lines[link])
            cost += np.where((named == wanted[start + point]) & (named != ""), 0, reach_m + detour_m)
            order = np.lexsort((link, cost, point))
            best = order[np.unique(point[order], return_index=True)[1]]
            found[start + point[best]] = self.block[link[best]]
        return found


def _groups(one: Any, other: Any, count: int) -> Ints:
    pairs = arcs(np.asarray(one, int), np.asarray(other, int), np.ones(len(one)), count)
    return np.asarray(connected_components(pairs)[1])


def _blocks(graph: StreetGraph, ends: pd.DataFrame) -> tuple[Ints, pd.DataFrame]:
    same = ends.groupby(["node", "street"])["link"]
    through = (same.transform("size") == 2) & (ends["cross"] == "")
    run = _groups(ends["link"][through], same.transform("first")[through], len(graph.lines))
    stops = ends[~through].assign(run=lambda rows: run[rows["link"]]).sort_values("cross", ascending=False)
    runs = stops.groupby("run").agg(start=("cross", "last"), end=("cross", "first"), dead=("dead", "any"))
    runs = runs.reindex(range(run.max() + 1)).fillna({"start": "", "end": "", "dead": False})
    a_link = np.unique(run, return_index=True)[1]
    runs["street"] = ends["street"].to_numpy()[a_link]
    # Streets of the same names in two towns are not the two sides of one.
    square = (graph.nodes[graph.tail[a_link]] // 5_000) @ (1, 1_000_003)
    runs["apart"] = np.where((runs["start"] != "") & (runs["street"] != ""), square, runs.index + 0.5)
    merged = runs.groupby(["street", "start", "end", "apart"]).ngroup().to_numpy()
    blocks = runs.iloc[np.unique(merged, return_index=True)[1]].reset_index(drop=True)
    block = merged[run]
    order = np.argsort(block, kind="stable")
    blocks["shape"] = shapely.multilinestrings(graph.lines[order], indices=block[order])
    blocks["length_m"] = np.bincount(block, graph.length_m)
    blocks["name"] = [*map(_block_name, *(blocks[key] for key in ("street", "start", "end", "dead")))]
    return block, blocks[["street", "name", "length_m", "shape"]]


def _block_name(name: str, start: str, end: str, dead: bool) -> str:
    if not (name and end):
        return name
    if start and start != end:
        return f"{name} from {start} to {end}"
    return f"{name} from {end} to its end" if dead else f"{name} near {end}"


def _intersections(graph: StreetGraph, met: pd.DataFrame, degree: Ints) -> tuple[pd.DataFrame, pd.DataFrame]:
    xy = graph.nodes[met["node"]]
    close = KDTree(xy).query_pairs(ONE_INTERSECTION_M, output_type="ndarray")
    corners = met.assign(
        x=xy[:, 0], y=xy[:, 1], place=_groups(close[:, 0], close[:, 1], len(met)), arms=degree[met["node"]]
    ).sort_values("arms", ascending=False, kind="stable")
    found = corners.groupby("place").agg(
        {"one": "first", "other": "first", "x": "mean", "y": "mean", "arms": "max"}
    )
    columns = {
        "street": found["one"].fillna(""),
        "name": (found["one"] + " & " + found["other"]).fillna(""),
        "length_m": found["arms"] * AT_INTERSECTION_M,
        "shape": shapely.points(found[["x", "y"]].to_numpy()),
    }
    return corners[["node", "x", "y", "place"]].reset_index(drop=True), pd.DataFrame(columns)
