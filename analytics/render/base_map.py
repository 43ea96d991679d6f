"""The base map: streets by class, areas and their names. It serves many maps, and travels apart from them."""

import gzip
import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike, NDArray

from analytics.spatial.projection import Bounds

MOST_VERTICES, MAIN_TRACES = 400_000, 25


class Pen(NamedTuple):
    """Zooms are a web map's: a city fits at about 11, and a few blocks at 16."""

    width: float  # in pixels at zoom 12; it doubles every three zooms
    opacity: float
    drawn_from: float
    named_from: float
    dashed: bool = False


# The first are the most important.
PENS = {
    "boundary": Pen(1.8, 0.8, 0, 0, dashed=True),
    "area": Pen(1.2, 0.8, 0, 0, dashed=True),
    "highway": Pen(1.6, 0.45, 0, 11),
    "main": Pen(1.0, 0.55, 0, 10),
    "traced": Pen(0.8, 0.3, 0, 9),
    "glimpsed": Pen(0.8, 0.3, 0, 13),  # traced, but a lesser street
    "local": Pen(0.45, 0.45, 10.5, 13),
    "service": Pen(0.25, 0.35, 13.5, 14.5),
}
AREA_INK = "#8465a8"


@dataclass(frozen=True, eq=False)
class BaseMap:
    """Lines, whose names run along them, and points, which are only names. Each has one of `PENS`."""

    geometry: NDArray[Any]
    pens: NDArray[Any]
    names: NDArray[Any]
    title: str = ""  # the legend's entry, for areas
    credit: str = ""

    @classmethod
    def of_streets(cls, lines: ArrayLike, pens: ArrayLike, names: ArrayLike, credit: str = "") -> Self:
        """Each street's pieces are joined, so that its name has room."""
        parts, owner = shapely.get_parts(np.asarray(lines, object), return_index=True)
        rows = pd.DataFrame({"pen": pens, "name": names}).iloc[owner]
        rows = rows.assign(order=rows["pen"].map(list(PENS).index))
        street = rows.groupby(["order", "name"]).ngroup().to_numpy()
        order, first = np.argsort(street, kind="stable"), np.unique(street, return_index=True)[1]
        merged = _thinned(shapely.line_merge(shapely.multilinestrings(parts[order], indices=street[order])))
        kept = first[: len(merged)]
        return cls(
            merged, rows["pen"].to_numpy(object)[kept], rows["name"].to_numpy(object)[kept], "", credit
        )

    @classmethod
    def of_traces(cls, traces: pd.DataFrame) -> Self:
        """From `trace_streets`. A name stands at its street's middle where the line is too short for it."""
        pens = np.where(np.arange(len(traces)) < MAIN_TRACES, "traced", "glimpsed").astype(object)
        geometry = np.r_[traces["line"].to_numpy(), traces["middle"].to_numpy()]
        drawn = ~shapely.is_empty(geometry)
        return cls(
            geometry[drawn], np.tile(pens, 2)[drawn], np.tile(traces["name"].to_numpy(object), 2)[drawn]
        )

    @classmethod
    def of_areas(cls, shapes: ArrayLike, pen: str, names: list[str], title: str = "") -> Self:
        outlines = _thinned(shapely.boundary(np.asarray(shapes, object)))
        middles = shapely.point_on_surface(np.asarray(shapes, object)[: len(names)])
        geometry = np.r_[outlines, middles]
        return cls(
            geometry,
            np.full(len(geometry), pen, object),
            np.array([""] * len(outlines) + names, object),
            title,
        )

    def bounds(self) -> Bounds:
        west, south, east, north = shapely.total_bounds(self.geometry)
        return west, south, east, north

    @cached_property
    def packed(self) -> bytes:
        """As gzipped GeoJSON, to about a meter."""
        shapes = shapely.to_geojson(shapely.transform(self.geometry, lambda lonlat: lonlat.round(5)))
        features = (
            f'{{"type":"Feature","properties":{json.dumps({"pen": pen, "name": name})},"geometry":{shape}}}'
            for pen, name, shape in zip(self.pens, self.names, shapes, strict=True)
        )
        return gzip.compress(
            f'{{"type":"FeatureCollection","features":[{",".join(features)}]}}'.encode(), 6, mtime=0
        )

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.packed).hexdigest()[:32]


def _thinned(lines: NDArray[Any]) -> NDArray[Any]:
    """To what a browser draws quickly: simplified, and then without the last."""
    for degrees in (2e-5, 1e-4):
        lines = shapely.simplify(lines, degrees, preserve_topology=False)
        if (vertices := np.cumsum(shapely.get_num_coordinates(lines)))[-1:].sum() <= MOST_VERTICES:
            break
    return np.asarray(lines[vertices <= MOST_VERTICES])
