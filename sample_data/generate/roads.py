"""Draw the roads: arterials first, then a grid of local streets in each neighborhood that they enclose."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import affinity

from sample_data.generate import land
from sample_data.generate.names import street_names

# Lines run this far past the road where they end, so that the two are sure to cross.
OVERSHOOT_M = 3
MILE_M = 1600
NORTH_SOUTH = ["Westgate", "Quarry", "Mill", "Summit", "College", "Fairground", "Eastgate"]
EAST_WEST = ["Southfield", "Depot", "Prairie", "Orchard", "Highland"]
BRIDGES = {"Quarry Rd", "Fairground Rd", "Main St", "Ferry Blvd", "Foundry Blvd"}


@dataclass(frozen=True)
class Road:
    name: str
    course: shapely.LineString  # Sets the house numbers and the direction of one-way traffic.
    paved: shapely.Geometry  # The stretches of the course that were built.
    arterial: bool
    oneway: bool = False


def draw_roads(rng: np.random.Generator) -> list[Road]:
    arterials = list(_arterials())
    names = iter(street_names(rng))
    old_town = land.OLD_TOWN.difference(land.FLOODPLAIN)
    south_bank, north_bank = sorted(old_town.geoms, key=lambda bank: bank.centroid.y)
    streets = [
        *_grid(north_bank, land.OLD_TOWN_DEGREES, (3100 / 26, 130), names, oneway_m=270),
        *_grid(south_bank, land.OLD_TOWN_DEGREES, (3100 / 20, 190), names),
    ]
    for area in _neighborhoods(arterials):
        remoteness = min(area.centroid.distance(shapely.Point(land.DOWNTOWN)) / 5000, 1)
        block_m = 145 + 75 * remoteness
        suburb = remoteness > 0.65 and rng.random() < 0.65
        degrees = rng.choice([0, 90]) + (rng.choice([-28, -14, 0, 17, 35]) if suburb else 0)
        streets += _grid(area, degrees, (block_m, 1.7 * block_m), names, bend_m=55 if suburb else 0)
    # A street that would run on top of an arterial, or right beside one, is left out.
    verge = shapely.union_all([road.paved for road in arterials]).buffer(55)
    return arterials + [s for s in streets if s.paved.intersection(verge).length < 0.7 * s.paved.length]


def _arterials() -> Iterator[Road]:
    def road(name: str, course: shapely.LineString, avoid: shapely.Polygon | None = None) -> Road:
        paved = course.intersection(land.BOUNDARY.buffer(-OVERSHOOT_M, join_style="mitre"))
        if avoid is not None:
            paved = paved.difference(avoid.buffer(-OVERSHOOT_M))
        if name not in BRIDGES:
            paved = paved.difference(land.FLOODPLAIN.buffer(-OVERSHOOT_M))
        return Road(name, course, paved, arterial=True)

    for i, name in enumerate(NORTH_SOUTH, start=-3):
        yield road(f"{name} Rd", shapely.LineString([(i * MILE_M, -4600), (i * MILE_M, 4600)]), land.OLD_TOWN)
    for i, name in enumerate(EAST_WEST, start=-2):
        yield road(f"{name} Rd", shapely.LineString([(-6100, i * MILE_M), (6100, i * MILE_M)]), land.OLD_TOWN)

    corners = shapely.get_coordinates(land.OLD_TOWN)
    for i, name in enumerate(["Foundry Blvd", "Crown Blvd", "Ferry Blvd", "Railroad Blvd"]):
        yield road(name, shapely.LineString(corners[i : i + 2]))
    for name, start, end in [
        ("Main St", (300, -1750 - OVERSHOOT_M), (300, 5000)),
        ("Market St", (-1250 - OVERSHOOT_M, 520), (1850 + OVERSHOOT_M, 520)),
    ]:
        yield road(name, affinity.rotate(shapely.LineString([start, end]), land.OLD_TOWN_DEGREES, (0, 0)))
    yield road("Stagecoach Pike", shapely.LineString([corners[3], (-3200, -3200), (-3900, -3900)]))

    for name, side in [("North River Pkwy", 1), ("South River Pkwy", -1)]:
        course = land.RIVER.offset_curve(side * land.RIVER_HALF_WIDTH_M)
        yield road(name, course)


def _neighborhoods(arterials: list[Road]) -> list[shapely.Polygon]:
    """The areas outside the old town that arterials enclose, from west to east."""
    edges = [road.course for road in arterials if road.name.endswith("Rd")]
    outskirts = land.BOUNDARY.difference(land.OLD_TOWN).difference(land.FLOODPLAIN)
    faces = shapely.polygonize([shapely.union_all([*edges, outskirts.boundary])]).geoms
    areas = [face for face in faces if face.area > 90_000 and outskirts.contains(face.point_on_surface())]
    return sorted(areas, key=lambda area: (round(area.centroid.x), round(area.centroid.y)))


def _grid(
    area: shapely.Polygon,
    degrees: float,
    block_m: tuple[float, float],
    names: Iterator[str],
    *,
    bend_m: float = 0,
    oneway_m: float = 0,
) -> Iterator[Road]:
    """Streets across `area`, winding by `bend_m`, and one-way by turns within `oneway_m` of downtown."""
    limits = area.buffer(OVERSHOOT_M).intersection(land.BOUNDARY.buffer(-70, join_style="mitre"))
    for turn, spacing_m in zip((0, 90), block_m, strict=True):
        left, bottom, right, top = affinity.rotate(area, -degrees - turn, (0, 0)).bounds
        along = np.linspace(bottom - 20, top + 20, int((top - bottom) / 70) + 2 if bend_m else 2)
        count = max(round((right - left) / spacing_m), 1)
        for i, across in enumerate(np.linspace(left, right, count + 1)[1:-1]):
            points = np.column_stack([across + bend_m * np.sin(along / 210 + across / 700), along])
            course = affinity.rotate(shapely.LineString(points[:: (-1) ** i]), degrees + turn, (0, 0))
            paved = course.intersection(limits)
            if paved.length > 120:
                oneway = course.distance(shapely.Point(land.DOWNTOWN)) < oneway_m
                yield Road(next(names), course, paved, arterial=False, oneway=oneway)
