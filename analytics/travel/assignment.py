"""Network assignment: all of a pair's trips take its shortest route."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from analytics.errors import InputError
from analytics.spatial.projection import Floats
from analytics.spatial.streets import Integers, StreetGraph, Way, arcs, batches
from analytics.travel.distribution import top_pairs

TOP_ROUTES = 20


@dataclass(frozen=True)
class Route:
    origin: int
    dest: int
    trips: float
    links: Integers  # in order of travel


@dataclass(frozen=True)
class Assignment:
    """Every trip is assigned, intrazonal or unreachable."""

    forward: Floats  # each link's load in the direction that it is drawn
    backward: Floats
    assigned: float
    intrazonal: float
    unreachable: tuple[Integers, Integers, Floats]  # origins, destinations and trips
    routes: tuple[Route, ...]
    gap_m: Floats  # from each zone's centroid to its junction

    @property
    def volume(self) -> Floats:
        return self.forward + self.backward

    @property
    def unassigned(self) -> float:
        return float(self.unreachable[2].sum())


def assign(graph: StreetGraph, way: Integers, cost: Floats, zone_xy: Floats, trips: Floats) -> Assignment:
    """Load the trips between zones onto links, each with its Way and its cost. Zones join at the nearest junction."""
    network = _Network(graph, way, cost)
    gap_m, nearest = KDTree(graph.nodes[network.nodes]).query(zone_xy)
    between = trips.copy()
    np.fill_diagonal(between, 0)
    load, lost = np.zeros(len(network.link)), np.zeros(trips.shape, bool)
    senders = np.flatnonzero(between.any(axis=1))
    for batch in batches(len(senders), len(network.nodes)):
        rows = senders[batch]
        reach, parent = dijkstra(network.matrix, indices=nearest[rows], return_predecessors=True)
        lost[rows] = np.isinf(reach[:, nearest])
        load += network.load(parent, nearest, np.where(lost[rows], 0, between[rows]))
    origin, dest = np.nonzero(lost & (between > 0))
    between[lost] = 0
    routes = [
        Route(int(o), int(d), float(between[o, d]), network.route(nearest[o], nearest[d]))
        for o, d in zip(*top_pairs(between, TOP_ROUTES), strict=True)
    ]
    forward, backward = (
        np.bincount(network.link[side], load[side], len(way)).astype(float)
        for side in (network.forward, ~network.forward)
    )
    return Assignment(
        forward,
        backward,
        float(between.sum()),
        float(np.trace(trips)),
        (origin, dest, trips[origin, dest]),
        tuple(routes),
        gap_m,
    )


class _Network:
    """The arcs that may be driven, sorted by their two nodes. Of parallel arcs, only the cheapest."""

    def __init__(self, graph: StreetGraph, way: Integers, cost: Floats) -> None:
        ahead, back = (
            np.flatnonzero((way == Way.BOTH) | (way == one)) for one in (Way.FORWARD, Way.BACKWARD)
        )
        link = np.r_[ahead, back]
        if not len(link):
            raise InputError(
                "Every street is closed. Check the one-way codes and the streets that you closed."
            )
        ends = np.r_[graph.tail[ahead], graph.head[back], graph.head[ahead], graph.tail[back]]
        self.nodes, node = np.unique(ends, return_inverse=True)
        tail, head = node.reshape(2, -1)
        key = tail * len(self.nodes) + head
        order = np.lexsort((cost[link], key))
        order = order[np.r_[True, np.diff(key[order]) > 0]]
        self.key, self.link = key[order], link[order]
        self.forward: NDArray[np.bool_] = order < len(ahead)
        self.matrix = arcs(tail[order], head[order], cost[self.link], len(self.nodes))

    def arc(self, tail: NDArray[np.integer], head: NDArray[np.integer]) -> Integers:
        return np.asarray(np.searchsorted(self.key, tail.astype(np.int64) * len(self.nodes) + head))

    def route(self, start: int, end: int) -> Integers:
        parent = dijkstra(self.matrix, indices=start, return_predecessors=True)[1]
        path = [end]
        while path[-1] != start:
            path.append(parent[path[-1]])
        nodes = np.array(path[::-1])
        return self.link[self.arc(nodes[:-1], nodes[1:])]

    def load(self, parent: NDArray[np.int32], ends: Integers, trips: Floats) -> Floats:
        """Each arc's trips, given a tree of shortest paths (a row of `parent`) for each row of `trips`.

        The arc into a node carries all that ends at or beyond it. Those sums take log(depth) passes, each of
        which hands a node's sum to an ancestor twice as far up as the last.
        """
        width, parent = parent.shape[1], parent.ravel()
        row, column = np.nonzero(trips)
        targets = row * width + ends[column]
        used = _on_the_way(parent, width, targets)
        # One more place, at the end, takes what is handed up past a root.
        place = np.empty(len(parent), np.int32)
        place[used] = np.arange(len(used))
        node, before = used % width, parent[used]
        inner = before >= 0
        above = np.full(len(used) + 1, len(used))
        above[:-1][inner] = place[(used - node + before)[inner]]
        beyond = np.bincount(place[targets], trips[row, column], len(above)).astype(float)
        while above.min() < len(used):
            beyond += np.bincount(above, beyond, len(above))
            beyond[-1] = 0
            above = above[above]
        return np.bincount(self.arc(before[inner], node[inner]), beyond[:-1][inner], len(self.link)).astype(
            float
        )


def _on_the_way(parent: NDArray[np.int32], width: int, targets: Integers) -> Integers:
    """The targets and their ancestors, in trees of `width` nodes laid end to end."""
    seen = np.zeros(len(parent), bool)
    while len(targets):
        seen[targets] = True
        targets = targets[parent[targets] >= 0]
        targets = targets - targets % width + parent[targets]
        targets = targets[~seen[targets]]
    return np.flatnonzero(seen)
