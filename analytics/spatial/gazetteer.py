"""Names for places, from the best source at hand: the streets, incidents' addresses, or the areas.

No name holds a house number.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from analytics.core import words
from analytics.core.addresses import StreetAddress, parse, street, titled
from analytics.core.arrays import Floats
from analytics.core.units import Units
from analytics.spatial.centerlines import Centerlines
from analytics.spatial.projection import Projection

HERE_M, NEAR_M, FARTHEST_M = 100.0, 300.0, 1_500.0
_COMPASS = "north northeast east southeast south southwest west northwest".split()  # noqa: SIM905
NO_SPOTS = pd.DataFrame(columns=["lon", "lat", "address", "area", "incidents"])


@dataclass(frozen=True)
class Gazetteer:
    """`spots` gives the incidents' places. With `fewest` over 1, only a plain block that has so many is named."""

    streets: Centerlines | None = None
    spots: Callable[[], pd.DataFrame] = lambda: NO_SPOTS
    areas: Callable[[], Mapping[str, Any]] = field(default=dict)
    units: Units = Units.KILOMETERS
    fewest: int = 1

    def name(self, lonlat: ArrayLike) -> str:
        return self.names(lonlat)[0]

    def names(self, lonlat: ArrayLike, addresses: Sequence[object] | None = None) -> list[str]:
        """For each place. Its own address, where it has one, tells which street it is on."""
        places = np.asarray(lonlat, float).reshape(-1, 2)
        texts = [None] * len(places) if addresses is None else addresses
        parsed = [parse(text) if isinstance(text, str) else StreetAddress() for text in texts]
        return [
            by_streets or (own.block if _is_exact(own) else self._by_incidents(place) or self._by_area(place))
            for by_streets, own, place in zip(self._by_streets(places, parsed), parsed, places, strict=True)
        ]

    def near(self, lonlat: ArrayLike, reach_m: float) -> str:
        """For the middle of something wide: an intersection within reach of it, or else its own name."""
        return self._corner(np.asarray(lonlat, float), reach_m) or self.name(lonlat)

    def place_names(self, numbers: Sequence[int], lonlat: Floats) -> list[str]:
        """For some of the streets' blocks and intersections, whose middles these are."""
        named = zip(numbers, lonlat, strict=True)
        return [
            self._place_name(at, place) or self._by_incidents(place) or self._by_area(place)
            for at, place in named
        ]

    def reach(self, shape: Any) -> str:
        """`north to Oak St, east to…`, as far as streets are known at a shape's edges."""
        corners = shapely.get_coordinates(shape)
        ends = corners[
            [corners[:, 1].argmax(), corners[:, 0].argmax(), corners[:, 1].argmin(), corners[:, 0].argmin()]
        ]
        named = zip(_COMPASS[::2], map(self._landmark, ends), strict=True)
        return words.listed([f"{way} to {name}" for way, name in named if name])

    def _landmark(self, place: Floats, on: str = "") -> str:
        """The nearest intersection or block."""
        if corner := self._corner(place, NEAR_M, on):
            return corner
        near = self._nearby(place, NEAR_M)
        return in_a_sentence(near["block"].iloc[0]) if len(near) else ""

    def _corner(self, place: Floats, reach_m: float, on: str = "") -> str:
        """The nearest intersection. On a street, the nearest that crosses it comes first, from twice as far."""
        if self.streets and len((blocks := self.streets.blocks).corners):
            offsets = blocks.corners[["x", "y"]].to_numpy() - self.streets.projection.to_meters(*place)
            gap_m, own = np.hypot(*offsets.T), street(on).name
            near = blocks.corners.assign(gap_m=gap_m)[gap_m <= 2 * reach_m].sort_values("gap_m")
            crossing = near[np.array([own in names for names in near["names"]], bool)]
            for at in [*crossing["place"][:1], *near["place"][near["gap_m"] <= reach_m][:1]]:
                if name := blocks.places["name"][at]:
                    return " & ".join(part for part in name.split(" & ") if street(part).name != own)
        return ""

    def _place_name(self, at: int, place: Floats) -> str:
        """A street that nothing crosses is found by what is near it."""
        assert self.streets
        alone, name = (self.streets.blocks.places[column][at] for column in ("street", "name"))
        landmark = name and name == alone and self._landmark(place, name)
        return f"{name} near {landmark}" if landmark else str(name)

    def _by_streets(self, lonlat: Floats, addresses: list[StreetAddress]) -> list[str]:
        if not (self.streets and len(lonlat) and any(self.streets.names)):
            return [""] * len(lonlat)
        blocks, xy = self.streets.blocks, self.streets.projection.to_meters(*lonlat.T)
        names = []
        for at, here, place, own in zip(blocks.at(xy, addresses, NEAR_M), xy, lonlat, addresses, strict=True):
            if at < 0 or not (name := self._place_name(at, place)):
                names.append("")
                continue
            on, shape = street(blocks.places["street"][at]).name, blocks.places["shape"][at]
            offset = here - shapely.get_coordinates(shapely.shortest_line(shape, shapely.Point(here)))[0]
            is_on_it = np.hypot(*offset) <= HERE_M or any(each.name == on for each in own.streets)
            names.append(name if is_on_it else f"{self._bearing(offset)} of {name}")
        return names

    def _by_incidents(self, place: Floats) -> str:
        if (near := self._nearby(place, HERE_M)).empty:
            near = self._nearby(place, FARTHEST_M)
            if near.empty:
                return ""
            block = near["block"].iloc[0]
            offset = -Projection(*place).to_meters(*near[near["block"] == block][["lon", "lat"]].mean())[0]
            return f"{self._bearing(offset)} of {in_a_sentence(block)}"
        blocks = near.groupby(["exact", "block"])["incidents"].sum().reset_index()
        best, *rest = blocks.sort_values(["exact", "incidents"], ascending=False, kind="stable").itertuples()
        return str(best.block if best.exact or not rest else f"{best.block} near {rest[0].block}")

    def _nearby(self, place: Floats, reach_m: float) -> pd.DataFrame:
        """The spots that may lend a name, the nearest first, each with its `block`, which may be `exact`."""
        if (spots := self._within(place, reach_m).dropna(subset="address")).empty:
            return spots
        parsed = [*map(parse, spots["address"])]
        usable = [each.is_plain if self.fewest > 1 else bool(each.written) for each in parsed]
        spots = spots.assign(block=[each.block for each in parsed], exact=[*map(_is_exact, parsed)])[
            np.array(usable, bool)
        ]
        return spots[spots.groupby("block")["incidents"].transform("sum") >= self.fewest]

    def _within(self, place: Floats, reach_m: float) -> pd.DataFrame:
        if (spots := self._spots).empty:
            return spots
        projection, tree = self._index
        gap_m, at = tree.query(projection.to_meters(*place)[0], k=2_000, distance_upper_bound=reach_m)
        return spots.iloc[at[np.isfinite(gap_m)]]

    @cached_property
    def _spots(self) -> pd.DataFrame:
        return self.spots()

    @cached_property
    def _index(self) -> tuple[Projection, KDTree]:
        projection = Projection.around(self._spots["lon"], self._spots["lat"])
        return projection, KDTree(
            projection.to_meters(self._spots["lon"], self._spots["lat"]), balanced_tree=False
        )

    @cached_property
    def _areas(self) -> Mapping[str, Any]:
        return self.areas()

    def _by_area(self, place: Floats) -> str:
        around = [name for name, shape in self._areas.items() if shapely.intersects_xy(shape, *place)]
        near = self._within(place, NEAR_M)["area"].dropna()
        if around:
            area, middle = around[0], shapely.get_coordinates(self._areas[around[0]].centroid)[0]
        elif len(near) and len(own := self._spots[self._spots["area"] == near.iloc[0]]) >= self.fewest:
            area, middle = near.iloc[0], own[["lon", "lat"]].mean().to_numpy()
        else:
            return f"Latitude {place[1]:.5f}, longitude {place[0]:.5f}"
        offset = Projection(*middle).to_meters(*place)[0]
        way = "The" if np.hypot(*offset) <= HERE_M else f"{self._bearing(offset)} of the"
        return f"{way} middle of {words.area(titled(area) if area.isalpha() else area)}"

    def _bearing(self, offset: Floats) -> str:
        way = _COMPASS[round(np.degrees(np.arctan2(*offset)) / 45) % 8]
        # Any finer, and it would point back to one incident.
        return f"{self.units.distance(max(round(float(np.hypot(*offset)), -2), HERE_M))} {way}"


def _is_exact(address: StreetAddress) -> bool:
    return address.low is not None or len(address.written) == 2


def in_a_sentence(name: str) -> str:
    """`the 800 block of Oak St`, and `a spot 500 ft north of` it."""
    if re.match(r"[\d–]+ block of ", name):
        return f"the {name}"
    if re.match(r"[\d.,]+ (ft|mi|m|km) ", name):
        return f"a spot {name}"
    return re.sub("^(The middle|Latitude) ", lambda found: found[0].lower(), name)
