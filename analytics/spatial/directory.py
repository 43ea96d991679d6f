"""Where house numbers and intersections lie, by one source: centerlines' ranges, or points that have addresses.

A number is interpolated along its range, and set back on its side. A block lies at the middle of the numbers that it
really has, and a rounded number at the first, where agencies' own geocoders put it.
An address is placed only if all that fit it lie together.
Source: Beatlens's own rules.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from analytics.core.addresses import Street, StreetAddress
from analytics.core.arrays import Floats
from analytics.spatial.projection import Projection

SETBACK_M, CORNER_M = 10.0, 15.0  # houses stand back from the street, and from its ends
# What fits a house or an intersection must lie this close together, and what fits a block.
ONE_PLACE_M, ONE_BLOCK_M = 200.0, 800.0
NUMBERS_PAST = 20  # a range may lack the last houses of its hundred
WIDEST_RANGE = 5_000

NO_STREET, NO_NUMBER, NO_MEETING = "unknown street", "no such number", "streets do not meet"
SEVERAL, OTHER_TOWN = "fits several places", "another town"


class AddressRange(NamedTuple):
    """A range of numbers, as its line is drawn, or a point."""

    first: int
    last: int
    shape: Any  # in meters
    side: int = 0  # 1 is left and −1 right
    weight: int = 1
    towns: Collection[str] = ()


Crossings = Callable[[Street, Street], list[AddressRange]]


@dataclass(frozen=True, eq=False)
class Directory:
    """`share` is how much of what fits an address must agree."""

    projection: Projection
    streets: Collection[Street]
    entries: Mapping[Hashable, list[AddressRange]]  # by street and hundred, or by a pair of streets
    crossings: Crossings | None = None  # where `entries` has no pairs
    share: float = 1.0
    whole: bool = True  # it has all the streets, so the only one like a name is the one meant
    _alike: dict[Street, tuple[list[Street], bool]] = field(default_factory=dict)

    @classmethod
    def of_points(cls, addresses: Sequence[StreetAddress], lonlat: Floats, weights: Any = 1) -> Self:
        projection, entries = Projection.around(*lonlat.T), defaultdict[Hashable, list[AddressRange]](list)
        counts = np.broadcast_to(weights, len(addresses)).tolist()
        shapes = shapely.points(projection.to_meters(*lonlat.T))
        for each, shape, weight in zip(addresses, shapes, counts, strict=True):
            entry = AddressRange(each.low or 0, each.high or 0, shape, 0, weight, (each.town,))
            if len(each.written) == 2:
                entries[frozenset(each.streets)].append(entry)
            elif each.low is not None:
                enter(entries, each.streets, entry)
        streets = {one for each in addresses for one in each.streets}
        return cls(projection, streets, entries)

    def place(self, addresses: Sequence[StreetAddress], *, same: bool, home: str) -> pd.DataFrame:
        """The `lon` and `lat` of each, whether it took a `near` spelling, and otherwise the `reason`.

        With `same`, only that very number counts. `home` is the town that an entry without one lies in.
        """
        reasons, near, rows, shapes = [], [], [], []
        for at, address in enumerate(addresses):
            streets = [*map(self._like, address.streets)]
            fitting = self._fitting(address, [alike for alike, _ in streets], same)
            local = self._in_town(fitting, address.town, home)
            missing = NO_MEETING if len(streets) == 2 else NO_NUMBER
            known = all(alike for alike, _ in streets)
            reasons.append(SEVERAL if local else OTHER_TOWN if fitting else missing if known else NO_STREET)
            near.append(any(guessed for _, guessed in streets))
            rows += [(at, *row) for row in _positions(address, local)]
            shapes += [each.shape for each in local]
        found = pd.DataFrame({"lon": np.nan, "lat": np.nan, "near": near, "reason": reasons})
        if rows:
            sure, xy = self._agreed(np.array(shapes, object), *np.array(rows).T)
            found.loc[sure, ["lon", "lat"]], found.loc[sure, "reason"] = self.projection.to_degrees(xy), ""
        return found

    def _fitting(self, address: StreetAddress, streets: list[list[Street]], same: bool) -> list[AddressRange]:
        if address.low is None or address.high is None:
            crossings = self.crossings or (lambda *pair: self.entries.get(frozenset(pair), []))
            return [
                each for one, other in product(*streets) if one != other for each in crossings(one, other)
            ]
        low, high = address.low, min(address.high, address.low + WIDEST_RANGE)
        hundreds = product(streets[0], range(low // 100, high // 100 + 1))
        nearby = [each for key in hundreds for each in self.entries.get(key, ())]
        if same:
            return [each for each in nearby if each.first == low]
        inside = [each for each in nearby if _gap(each, low, high) == 0]
        if low < high:
            return inside
        on_its_side = [each for each in inside if low % 2 in (each.first % 2, each.last % 2)]
        beside = (each for each in nearby if each.side and _gap(each, low, high) <= NUMBERS_PAST)
        return on_its_side or inside or list(beside)

    def _in_town(self, entries: list[AddressRange], town: str, home: str) -> list[AddressRange]:
        if town in self._towns:
            return [each for each in entries if town in each.towns]
        return entries if town in ("", home) else []

    @cached_property
    def _towns(self) -> set[str]:
        return {town for entries in self.entries.values() for each in entries for town in each.towns} - {""}

    @cached_property
    def _by_name(self) -> dict[str, list[Street]]:
        found = defaultdict(list)
        for each in self.streets:
            found[each.name].append(each)
        return dict(found)

    def _like(self, street: Street) -> tuple[list[Street], bool]:
        """The streets that this may be, and whether that took a near spelling."""
        if not self.whole:
            return [street] * (street in self.streets), False
        if street not in self._alike:
            misspelled = street.name not in self._by_name
            named = self._by_name.get(self._respelled(street.name) if misspelled else street.name, [])
            typed = [each for each in named if not street.type or each.type in (street.type, "")]
            # A direction that either leaves out may be any, but North Main is never South Main.
            alike = [each for each in typed if each.directions >= street.directions]
            if not any(each.directions for each in typed):
                alike = typed
            self._alike[street] = [street] if street in self.streets else alike, misspelled
        return self._alike[street]

    def _respelled(self, name: str) -> str:
        """The only name that is a slip away. 12th is no slip for 13th, nor Oak for Oaks."""
        from rapidfuzz import distance, process

        if len(name) < 5 or re.search(r"\d", name):
            return ""
        slips = 1 + (len(name) >= 10)
        near = process.extract(
            name, self._by_name.keys(), scorer=distance.OSA.distance, score_cutoff=slips, limit=2
        )
        return str(near[0][0]) if len(near) == 1 else ""

    def _agreed(
        self,
        shapes: Any,
        owner: Any,
        along: Floats,
        side: Floats,
        weight: Floats,
        gap: Floats,
        reach_m: Floats,
    ) -> tuple[NDArray[Any], Floats]:
        """The addresses whose entries agree, and where the best of each lies."""
        owner, xy = owner.astype(int), _points(shapes, along, side)
        order = np.lexsort((-weight, gap, owner))
        owners, first = np.unique(owner[order], return_index=True)
        best, turn = order[first], np.searchsorted(owners, owner)
        close = np.hypot(*(xy - xy[best][turn]).T) <= reach_m
        sure = np.bincount(turn, weight * close) >= self.share * np.bincount(turn, weight)
        return owners[sure], xy[best][sure]


def enter(
    entries: dict[Hashable, list[AddressRange]], streets: Iterable[Street], entry: AddressRange
) -> None:
    """Under each of its street's names, and each hundred that it reaches into."""
    low, high = sorted(entry[:2])
    if high - low <= WIDEST_RANGE:
        for key in product(streets, range(low // 100, high // 100 + 1)):
            entries[key].append(entry)


def _gap(entry: AddressRange, low: float, high: float) -> float:
    first, last = entry[:2]
    return max(first - high, low - last, 0) if first <= last else max(last - high, low - first, 0)


def _positions(address: StreetAddress, entries: list[AddressRange]) -> Iterable[tuple[float, ...]]:
    """For each entry, the columns of `Directory._agreed`."""
    low, high = address.low or 0, address.high or 0
    number: float = low
    if low < high and entries:
        ends = [end for each in entries for end in each[:2]]
        first = max(low, min(ends))
        number = first if address.rounded else (first + min(high, max(ends))) / 2
    for each in entries:
        along = (number - each.first) / (each.last - each.first) if each.first != each.last else 0.5
        is_block = low < high or (each.first != each.last and not each.side)
        reach_m = ONE_BLOCK_M if is_block else ONE_PLACE_M
        yield along, each.side * (low == high), each.weight, _gap(each, number, number), reach_m


def _points(shapes: NDArray[Any], along: Floats, side: Floats) -> Floats:
    is_line, xy = shapely.get_dimensions(shapes) == 1, np.empty((len(shapes), 2))
    xy[~is_line] = shapely.get_coordinates(shapes[~is_line])
    lines = shapes[is_line]
    length_m = shapely.length(lines)
    corner_m = np.minimum(CORNER_M, length_m / 2)
    at_m = corner_m + np.clip(along[is_line], 0, 1) * (length_m - 2 * corner_m)
    here, ahead = (
        shapely.get_coordinates(shapely.line_interpolate_point(lines, at_m + step)) for step in (0, 1)
    )
    xy[is_line] = here + (ahead - here)[:, ::-1] * (-SETBACK_M, SETBACK_M) * side[is_line, None]
    return xy
