"""A map as SVG, for paper."""

from collections.abc import Callable
from typing import Any

import numpy as np
import shapely

from analytics.core.arrays import Floats
from analytics.core.units import Units
from analytics.render.base_map import AREA_INK, PENS, BaseMap
from analytics.render.maps import Features, Map, Surface, mercator
from analytics.render.svg_labels import Labels

WIDTH, HEIGHT = 900, 600
CLOSE_ZOOM = 14.5

ToPixels = Callable[[Floats], Floats]


def svg_map(map: Map, units: Units, width: int = WIDTH, height: int = HEIGHT) -> str:
    corners, frame = mercator(np.reshape(map.bounds(), (2, 2))), shapely.box(0, 0, width, height)
    scale = 0.9 * np.min((width, height) / np.ptp(corners, axis=0))
    zoom, labels = np.log2(scale * 2 * np.pi / 512), Labels(frame)

    def pixels(lonlat: Floats) -> Floats:
        return np.asarray(
            ((mercator(lonlat) - corners.mean(axis=0)) * (scale, -scale) + (width / 2, height / 2)).round(1)
        )

    own = [layer for layer in map.drawn() if not isinstance(layer, BaseMap)]
    # Streets lie over what is shaded, and under what is marked.
    shaded = [isinstance(layer, Surface) or (layer.dimension == 2 and layer.filled) for layer in own]
    parts = [
        _image(layer, pixels) if isinstance(layer, Surface) else _shapes(layer, pixels, frame)
        for layer in own
    ]
    seen = [row for base in map.bases() for row in _in_view(base, pixels, frame, zoom)]
    parts.insert(max((at + 1 for at, each in enumerate(shaded) if each), default=0), _base(seen, zoom))
    bar, length = map.scale_bar(units)
    corner = pixels(bar) - pixels(bar)[1] + (8, height - 6)
    parts.append(f'<path d="{_path(corner)}" fill="none" stroke="#222" stroke-width="1.5"/>')
    labels.beside(length, corner[[1, 2]].mean(axis=0), 11)
    marked = [(pixels(np.array([place]))[0], label) for place, label in map.labels()]
    labels.taken += [
        shapely.box(*at - 4, *at + 4) for at in [*pixels(map.marks()), *(at for at, _ in marked)]
    ]
    for at, label in marked:
        labels.beside(label, at, 16, gap=5)

    def importance(row: tuple[str, str, Any]) -> tuple[float, ...]:
        """Close up, the streets in the middle are the ones that the map is about."""
        away = row[2].distance(frame.centroid) // 20 if zoom >= CLOSE_ZOOM else 0
        return not (row[2].length or PENS[row[0]].dashed), away, list(PENS).index(row[0]), -row[2].length

    named: set[str] = set()
    for pen, name, shape in sorted(seen, key=importance):
        if not name or zoom < PENS[pen].named_from or (name in named and not shape.length):
            continue
        if shape.length:
            named |= {name} if labels.along(name, shape, 11) else set()
        else:
            style = (13, AREA_INK, True) if PENS[pen].dashed else (11, "#23272e", False)
            labels.beside(name, shapely.get_coordinates(shape)[0], *style, gap=0)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" '
        f'stroke-linejoin="round" role="img" aria-label="Map">{"".join(parts)}{labels}</svg>'
    )


def _in_view(base: BaseMap, pixels: ToPixels, frame: Any, zoom: float) -> list[tuple[str, str, Any]]:
    """The pen, name and shape of what shows at this zoom."""
    shown = np.flatnonzero([PENS[pen].drawn_from <= zoom for pen in base.pens])
    shapes = shapely.simplify(
        shapely.clip_by_rect(shapely.transform(base.geometry[shown], pixels), *frame.bounds), 0.3
    )
    return [
        row for row in zip(base.pens[shown], base.names[shown], shapes, strict=True) if not row[2].is_empty
    ]


def _base(seen: list[tuple[str, str, Any]], zoom: float) -> str:
    elements = []
    for name, pen in reversed(PENS.items()):
        if lines := "".join(_outline(shape) for own, _, shape in seen if own == name and shape.length):
            paint = f'stroke="#69717d" stroke-width="{pen.width * 2 ** ((zoom - 12) / 3):.2f}"'
            paint = (
                f'stroke="{AREA_INK}" stroke-width="{pen.width}" stroke-dasharray="5 3"'
                if pen.dashed
                else paint
            )
            elements.append(f'<path d="{lines}" fill="none" {paint} opacity="{pen.opacity}"/>')
    return "".join(elements)


def _image(surface: Surface, pixels: ToPixels) -> str:
    (left, bottom), (right, top) = pixels(np.reshape(surface.bounds(), (2, 2)))
    return (
        f'<image x="{left}" y="{top}" width="{right - left:.1f}" height="{bottom - top:.1f}" '
        f'preserveAspectRatio="none" href="{surface.image()}"/>'
    )


def _shapes(layer: Features, pixels: ToPixels, frame: Any) -> str:
    """Features of one color and size share a path. A point is a speck, since a PDF drops a line of no length."""
    shapes = shapely.transform(layer.geometry, pixels)
    on_paper = shapely.intersects(shapely.envelope(shapes), frame)
    filled = layer.dimension == 2 and layer.filled
    paths: dict[tuple[str, float], list[str]] = {}
    for shape, color, size, shown in zip(
        shapes, layer.colors(), layer.sizes().round(1), on_paper, strict=True
    ):
        if color and shown:
            paths.setdefault((color, size), []).append(_outline(shape))
    elements = []
    for (color, size), outlines in paths.items():
        width = 2 * size if layer.dimension == 0 else size
        paint = f'fill="none" stroke="{color}" stroke-width="{width}" stroke-linecap="round"'
        if filled:
            paint = f'fill="{color}" fill-rule="evenodd" stroke="#888" stroke-width="0.5"'
        elements.append(f'<path d="{"".join(outlines)}" {paint} opacity="{layer.opacity}"/>')
    return "".join(elements)


def _outline(shape: Any) -> str:
    lines = shapely.get_parts(shape.boundary if shapely.get_dimensions(shape) == 2 else shape)
    return "".join(_path(shapely.get_coordinates(line)) for line in lines)


def _path(points: Floats) -> str:
    return (
        "M"
        + " ".join(f"{x:g} {y:g}" for x, y in points.round(1).tolist())
        + ("l.01 .01" if len(points) == 1 else "")
    )
