"""Grow zones out of city blocks, and beats out of zones, so that their borders follow the streets."""

from collections import Counter

import numpy as np
import pandas as pd
import shapely

from sample_data.generate import land

ZONES = 80
BEATS = 20


def draw_districts(links: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The zones and the beats. Each set tiles the city."""
    arterials = shapely.union_all(
        links.loc[links["arterial"] & ~links["name"].str.contains("River"), "geometry"]
    )
    # Streets stop short of the limits, so spokes from their ends part the land around the edge of town.
    ends = shapely.get_parts(shapely.multilinestrings(links["geometry"].to_numpy()).boundary)
    spokes = shapely.shortest_line(ends[shapely.dwithin(ends, land.BOUNDARY.exterior, 80)], _beyond_limits())
    edges = shapely.union_all([*links["geometry"], *spokes, land.RIVER, land.BOUNDARY.exterior], grid_size=1)
    blocks = [b for b in shapely.polygonize([edges]).geoms if land.BOUNDARY.contains(b.point_on_surface())]
    zones = _merge(_north_to_south(blocks), ZONES, arterials)
    beats = _merge(zones, BEATS, arterials)
    return _table("zone", "Z", zones), _table("beat", "B", beats)


def _beyond_limits() -> shapely.LinearRing:
    return land.BOUNDARY.buffer(5, join_style="mitre").exterior


def _merge(parts: list[shapely.Polygon], count: int, arterials: shapely.Geometry) -> list[shapely.Polygon]:
    """Join the lightest area to the neighbor that suits it best, until `count` are left."""
    centers = shapely.get_coordinates(shapely.centroid(parts))
    weights = dict(enumerate(np.ceil(shapely.area(parts) * (0.2 + land.urbanity(centers)))))
    members = {i: [part] for i, part in enumerate(parts)}
    ties = _ties(parts, arterials)
    while len(members) > count:
        light = min(weights, key=weights.__getitem__)
        # Light and near neighbors come first, which keeps the areas even and compact.
        suits = {
            other: tie / weights[other] / np.sum((centers[other] - centers[light]) ** 2)
            for other, tie in sorted(ties[light].items())
        }
        host = max(suits, key=suits.__getitem__)
        pair = [host, light]
        centers[host] = np.average(centers[pair], axis=0, weights=[weights[i] for i in pair])
        weights[host] += weights.pop(light)
        members[host] += members.pop(light)
        for other, tie in ties.pop(light).items():
            del ties[other][light]
            if other != host:
                ties[host][other] += tie
                ties[other][host] += tie
    return _north_to_south([shapely.union_all(group) for group in members.values()])


def _ties(parts: list[shapely.Polygon], arterials: shapely.Geometry) -> dict[int, Counter[int]]:
    """How strongly neighbors belong together: their common border, which counts for less along a barrier."""
    shapes = np.array(parts)
    first, second = shapely.STRtree(shapes).query(shapes, predicate="intersects")
    first, second = first[first < second], second[first < second]
    borders = shapely.intersection(shapes[first], shapes[second])
    strengths = np.rint(shapely.length(borders)) * 1000
    for barrier, divisor in [(arterials, 4), (land.RIVER, 250)]:
        strip = barrier.buffer(2)
        shapely.prepare(strip)
        strengths[shapely.contains(strip, borders)] /= divisor
    ties: dict[int, Counter[int]] = {i: Counter() for i in range(len(parts))}
    for a, b, strength in zip(first, second, strengths, strict=True):
        if strength:
            ties[a][b] = ties[b][a] = int(strength)
    return ties


def _north_to_south(areas: list[shapely.Polygon]) -> list[shapely.Polygon]:
    """In reading order: bands from north to south, each from west to east."""
    return sorted(
        areas, key=lambda a: (-round(a.centroid.y / 2000), round(a.centroid.x), round(a.centroid.y))
    )


def _table(column: str, prefix: str, areas: list[shapely.Polygon]) -> pd.DataFrame:
    names = [f"{prefix}{number:02}" for number in range(1, len(areas) + 1)]
    return pd.DataFrame({column: names, "geometry": shapely.normalize(areas)})
