"""What a map shows. `deck` draws it on a page, and `svg_map` on paper."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import ArrayLike
from PIL import Image
from scipy import ndimage

from analytics.core.arrays import Floats
from analytics.core.units import FOOT_M, Units
from analytics.render.base_map import AREA_INK, BaseMap
from analytics.render.colors import BLUE, Scale, rgb
from analytics.spatial.grid import Grid
from analytics.spatial.projection import EARTH_RADIUS_M, Bounds
from analytics.spatial.shapes import circle_bounds

# Past this many points a map is slow and unreadable: bin them into a Surface.
MOST_POINTS = 20_000
MOST_MARKS = 200
BITMAP_PIXELS = 900


@dataclass(frozen=True)
class Surface:
    """Values on a grid, drawn as smooth bands of color. It travels as one small image."""

    title: str
    grid: Grid
    values: Floats
    scale: Scale
    smooth: bool = True

    def bounds(self) -> Bounds:
        return self.grid.bounds()

    def image(self, longest: int = BITMAP_PIXELS) -> str:
        """A PNG data address, in Web Mercator, that fills `bounds()`. Its longer side has so many pixels."""
        west, south, east, north = self.bounds()
        (left, bottom), (right, top) = mercator(np.array([[west, south], [east, north]]))
        size = np.array([top - bottom, right - left])
        pixels = np.maximum(size / size.max() * longest, 2).astype(int)
        # Project a coarse mesh of pixel centers, and interpolate between its knots.
        half_y, half_x = size / pixels / 2
        x, y = np.meshgrid(
            np.linspace(left + half_x, right - half_x, 33), np.linspace(top - half_y, bottom + half_y, 33)
        )
        xy = self.grid.projection.to_meters(np.degrees(x.ravel()), np.degrees(np.arctan(np.sinh(y.ravel()))))
        column, row = ((xy - (self.grid.west_m, self.grid.south_m)) / self.grid.cell_m - 0.5).T
        at = np.array(
            [_stretched(_stretched(a.reshape(33, 33).T, pixels[1]).T, pixels[0]) for a in (row, column)]
        )
        values = ndimage.map_coordinates(
            self.values.astype(float), at, order=int(self.smooth), mode="nearest"
        )
        off_grid = (
            (at[0] < -0.5)
            | (at[0] > self.grid.rows - 0.5)
            | (at[1] < -0.5)
            | (at[1] > self.grid.columns - 0.5)
        )
        image = Image.fromarray((self.scale.bands(values) + 1).astype(np.uint8) * ~off_grid)
        palette = [[*rgb(color), 205] if color else [0, 0, 0, 0] for color in (None, *self.scale.colors)]
        image.putpalette([channel for color in palette for channel in color], "RGBA")
        png = io.BytesIO()
        image.save(png, "PNG", compress_level=3)
        return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


@dataclass(frozen=True)
class Features:
    """Points, lines or polygons (one of the three) in WGS84, in one color or colored by `values` on a `scale`."""

    title: str  # the legend's entry; empty for none
    geometry: Any  # shapely geometries: an array, a list or a GeoSeries
    color: str = BLUE
    values: ArrayLike | None = None
    scale: Scale | None = None
    size: ArrayLike = 2.0  # in pixels, for all or for each: a point's radius, or a line's or outline's width
    opacity: float = 1.0
    filled: bool = True  # a polygon that is not filled is outlined
    tips: Sequence[str] | None = None  # shown on hover
    labels: Sequence[str] | None = None  # written on the map

    def __post_init__(self) -> None:
        object.__setattr__(self, "geometry", np.asarray(self.geometry, dtype=object))

    @classmethod
    def points(
        cls, title: str, lon: ArrayLike, lat: ArrayLike, *, size: ArrayLike = 5.0, **style: Any
    ) -> Self:
        places = shapely.points(np.array(lon, float, ndmin=1), np.array(lat, float, ndmin=1))
        return cls(title, places, size=size, **style)

    @cached_property
    def dimension(self) -> int:
        """0 for points, 1 for lines, 2 for polygons."""
        return int(shapely.get_dimensions(self.geometry).max(initial=0))

    def bounds(self) -> Bounds:
        west, south, east, north = shapely.total_bounds(self.geometry)
        return west, south, east, north

    def colors(self) -> list[str | None]:
        """Each feature's color, or None for one that is not drawn."""
        if self.scale is None or self.values is None:
            return [self.color] * len(self.geometry)
        return [(*self.scale.colors, None)[band] for band in self.scale.bands(self.values)]

    def sizes(self) -> Floats:
        return np.broadcast_to(np.asarray(self.size, float), len(self.geometry))


Layer = Surface | Features | BaseMap


@dataclass(frozen=True)
class LegendEntry:
    title: str
    shape: str  # dot, line, dashes, outline or patch
    swatches: list[tuple[str, str]]  # color and label


@dataclass(frozen=True)
class Map:
    """Layers, bottom first, over a backdrop. The view fits `focus` or, without one, the layers."""

    layers: Sequence[Layer]
    backdrop: Sequence[Layer] = field(default_factory=tuple)
    focus: Bounds | None = None

    def drawn(self) -> list[Layer]:
        layers = [*self.backdrop, *self.layers]
        return [layer for layer in layers if isinstance(layer, Surface) or len(layer.geometry)]

    def bounds(self) -> Bounds:
        """At least a few blocks wide."""
        own = [layer for layer in self.drawn() if any(layer is mine for mine in self.layers)]
        boxes = np.array([self.focus] if self.focus else [layer.bounds() for layer in own or self.drawn()])
        low, high = np.nanmin(boxes[:, :2], axis=0), np.nanmax(boxes[:, 2:], axis=0)
        middle, half = (low + high) / 2, np.maximum((high - low) / 2, 0.0018)
        (west, south), (east, north) = middle - half, middle + half
        return west, south, east, north

    def labels(self) -> list[tuple[list[float], str]]:
        """What is written on the map, and where. Where there is no room for all, the first are written."""
        return [
            (_middle(shape), str(label))
            for layer in reversed(self.drawn())
            if isinstance(layer, Features) and layer.labels is not None
            for shape, label in zip(layer.geometry, layer.labels, strict=True)
            if label
        ]

    def marks(self) -> Floats:
        """The places of its few, large dots, which no street's name may cover."""
        dots = (each for each in self.layers if isinstance(each, Features) and not each.dimension)
        few = [
            each.geometry for each in dots if len(each.geometry) <= MOST_MARKS and (each.sizes() >= 4).any()
        ]
        return np.asarray(shapely.get_coordinates(np.concatenate([np.empty(0, object), *few])))

    def bases(self) -> list[BaseMap]:
        return [layer for layer in self.drawn() if isinstance(layer, BaseMap)]

    def close_up(self, at: int, across_m: float) -> "Map":
        """On one feature of the top layer, and at least so wide. It loses its label, which would hide a street's."""
        *under, top = self.layers
        assert isinstance(top, Features)
        middle = top.geometry[at].envelope.centroid
        around = shapely.box(*circle_bounds(middle.x, middle.y, across_m / 2))
        west, south, east, north = shapely.total_bounds([top.geometry[at], around])
        labels = top.labels and [*top.labels[:at], "", *top.labels[at + 1 :]]
        return replace(self, layers=[*under, replace(top, labels=labels)], focus=(west, south, east, north))

    def legend(self) -> list[LegendEntry]:
        entries = []
        for layer in reversed(self.drawn()):
            if isinstance(layer, BaseMap):
                entries += [LegendEntry("", "dashes", [(AREA_INK, layer.title)])] * bool(layer.title)
                continue
            shape = "patch"
            if isinstance(layer, Features):
                shape = ("dot", "line", "patch" if layer.filled else "outline")[layer.dimension]
            if layer.scale:
                swatches = [
                    (c, text) for c, text in zip(layer.scale.colors, layer.scale.labels, strict=True) if c
                ]
                entries.append(LegendEntry(layer.title, shape, swatches))
            elif layer.title and isinstance(layer, Features):
                entries.append(LegendEntry("", shape, [(layer.color, layer.title)]))
        return entries

    def scale_bar(self, units: Units) -> tuple[Floats, str]:
        """A bar of round length under the map's lower left corner: its points in degrees, and its label."""
        west, south, east, north = self.bounds()
        meters_per_degree = np.radians(EARTH_RADIUS_M) * np.cos(np.radians(south))
        longest_m = max(east - west, north - south) * meters_per_degree / 4
        unit_m = FOOT_M if units is Units.MILES and longest_m < units.meters / 2 else units.meters
        power = 10 ** np.floor(np.log10(longest_m / unit_m))
        length_m = max(step for step in (1, 2, 5) if step * power <= longest_m / unit_m) * power * unit_m
        right, tick = west + length_m / meters_per_degree, (north - south) / 100
        bar = [
            [west, south - tick],
            [west, south - 2 * tick],
            [right, south - 2 * tick],
            [right, south - tick],
        ]
        label = f"{length_m / FOOT_M:,.0f} ft" if unit_m == FOOT_M else units.distance(length_m)
        return np.array(bar), label


def mercator(lonlat: Floats) -> Floats:
    """Web Mercator, in radians."""
    lon, lat = np.radians(lonlat).T
    return np.column_stack([lon, np.arcsinh(np.tan(lat))])


def _middle(shape: Any) -> list[float]:
    is_line = shapely.get_dimensions(shape) == 1
    return list((shape.interpolate(0.5, normalized=True) if is_line else shape.point_on_surface()).coords[0])


def _stretched(rows: Floats, count: int) -> Floats:
    """So many rows, interpolated between these."""
    at = np.linspace(0, len(rows) - 1, count)
    below = np.minimum(at.astype(int), len(rows) - 2)
    return np.asarray(rows[below] + (at - below)[:, None] * np.diff(rows, axis=0)[below])
