"""A street layer with all that it says of names and numbers."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from analytics.core.addresses import Street, street
from analytics.core.arrays import Ints
from analytics.spatial.blocks import Blocks
from analytics.spatial.directory import AddressRange, Directory, enter
from analytics.spatial.projection import Projection
from analytics.spatial.streets import StreetGraph


@dataclass(frozen=True, eq=False)
class Centerlines:
    """Each array has a value for each line. What is built from them is built when it is first needed."""

    lines: NDArray[Any]  # in WGS84
    names: NDArray[Any]  # as they are shown; "" for none
    spellings: list[tuple[str, ...]]  # those, and any other names
    towns: list[tuple[str, ...]]
    roads: Ints
    ranges: pd.DataFrame  # row, side, first, last
    credit: str = ""

    @property
    def limits(self) -> list[str]:
        """What these streets cannot be used for."""
        if not any(self.names):
            return [
                "These streets have no names. They are drawn, carry routes and give hot streets, but they cannot "
                "label a map, name a place or place an address."
            ]
        return [
            "These streets have no address ranges. They label maps, name places, carry routes and place intersections, "
            "but they cannot place a house number or a block: that takes centerlines with ranges, or address points."
        ] * self.ranges.empty

    @cached_property
    def projection(self) -> Projection:
        return Projection.around(*shapely.get_coordinates(self.lines).T)

    @cached_property
    def graph(self) -> StreetGraph:
        return StreetGraph.of(self.lines, self.projection)

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks.of(self.graph, self.names, self.roads)

    @cached_property
    def directory(self) -> Directory:
        entries, streets = defaultdict[Hashable, list[AddressRange]](list), self._streets
        lines = shapely.line_merge(self.projection.project(self.lines), directed=True).tolist()
        for row, side, first, last in self.ranges.itertuples(index=False, name=None):
            enter(entries, streets[row], AddressRange(first, last, lines[row], side, 1, self.towns[row]))
        return Directory(self.projection, set().union(*streets), entries, self._crossings)

    @cached_property
    def _streets(self) -> list[set[Street]]:
        streets = {texts: set(map(street, texts)) for texts in set(self.spellings)}
        return [streets[texts] for texts in self.spellings]

    @cached_property
    def _junctions(self) -> dict[Street, dict[int, set[int]]]:
        """Each street's, with the rows that end there."""
        found = defaultdict[Street, dict[int, set[int]]](lambda: defaultdict(set))
        for row, *nodes in np.column_stack([self.graph.feature, self.graph.tail, self.graph.head]).tolist():
            for each in self._streets[row]:
                for node in nodes:
                    found[each][node].add(row)
        return dict(found)

    def _crossings(self, one: Street, other: Street) -> list[AddressRange]:
        mine, theirs = (self._junctions.get(each, {}) for each in (one, other))
        # Two names of one street do not cross.
        shared = sorted(node for node in mine.keys() & theirs.keys() if mine[node] != theirs[node])
        return [
            AddressRange(0, 0, shapely.Point(self.graph.nodes[node]), towns=self.towns[min(mine[node])])
            for node in shared
        ]
