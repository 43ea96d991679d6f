"""A map as a pydeck chart."""

from typing import Any

import numpy as np
import pydeck
import shapely
from pydeck.bindings.json_tools import serialize
from pydeck.types import String

from analytics.core.units import Units
from analytics.render.colors import rgb
from analytics.render.maps import BITMAP_PIXELS, Features, Map, Surface, mercator

HEIGHT = 540
_NARROWEST = 590  # a tablet's width, which the view must fit since the server cannot know the real one


class _CompactDeck(pydeck.Deck):  # type: ignore[misc]
    def to_json(self) -> str:
        # pydeck's indented JSON is four times the size.
        return str(serialize(self, compact=True))


def deck(map: Map, units: Units, style: str, *, dark: bool = False, height: int = HEIGHT) -> pydeck.Deck:
    """`style` is from `map_style`, and has the base map and the labels. Without it, Streamlit would fetch Carto's.

    Layer i, drawn or not, has the id `i-Class`: if an id's class changes, deck.gl fails and keeps the old map.
    """
    ink, paper = ([235, 235, 235], [14, 17, 23]) if dark else ([30, 30, 30], [255] * 3)
    layers = [
        _bitmap(i, layer, height) if isinstance(layer, Surface) else _vectors(i, layer)
        for i, layer in enumerate([*map.backdrop, *map.layers])
        if isinstance(layer, Surface) or (isinstance(layer, Features) and len(layer.geometry))
    ]
    bar, bar_label = map.scale_bar(units)
    labels = [{"p": bar[[0, 3]].mean(axis=0).tolist(), "t": bar_label}]
    layers += [
        pydeck.Layer(
            "PathLayer", [{"p": bar.tolist()}], id="scale", get_path="p", get_color=ink, width_min_pixels=1.5,
            width_max_pixels=1.5, pickable=False,
        ),
        pydeck.Layer(
            "TextLayer", labels, id="labels", get_position="p", get_text="t", get_size=12, get_color=ink,
            get_pixel_offset=[0, -12], font_family=String("sans-serif"), character_set=String("auto"),
            background=True, get_background_color=[*paper, 190], background_padding=[2, 0], pickable=False,
        ),
    ]  # fmt: skip
    return _CompactDeck(
        layers,
        initial_view_state=_view(map, height),
        map_provider="maplibre",
        map_style=style,
        tooltip={"text": "{t}"},
    )


def position_of(layer_id: str) -> int:
    return int(layer_id.partition("-")[0])


def _view(map: Map, height: int) -> pydeck.ViewState:
    west, south, east, north = map.bounds()
    corners = mercator(np.array([[west, south], [east, north]]))
    pixels_per_radian = 0.92 * np.min((_NARROWEST, height) / np.ptp(corners, axis=0))
    return pydeck.ViewState(
        longitude=float(west + east) / 2,
        latitude=float(np.degrees(np.arctan(np.sinh(corners[:, 1].mean())))),
        zoom=float(np.log2(pixels_per_radian * 2 * np.pi / 512)),
    )


def _bitmap(position: int, surface: Surface, height: int) -> pydeck.Layer:
    return pydeck.Layer(
        "BitmapLayer",
        id=f"{position}-BitmapLayer",
        image=String(surface.image(BITMAP_PIXELS * height // HEIGHT)),
        bounds=list(surface.bounds()),
        pickable=False,
    )


def _vectors(position: int, layer: Features) -> pydeck.Layer:
    filled, alpha = layer.dimension == 2 and layer.filled, round(255 * layer.opacity)
    sizes, uniform_size, tips = layer.sizes(), np.ndim(layer.size) == 0, layer.tips is not None
    records = _records(layer, alpha)
    color = "c" if layer.scale else [*rgb(layer.color), alpha]
    size = sizes[0] if uniform_size else "s"
    pixels = String("pixels")
    if layer.dimension == 0:
        kind, style = "ScatterplotLayer", {"get_position": "p", "get_radius": size, "radius_units": pixels}
        style |= {"get_fill_color": color, "stroked": bool(sizes.max() >= 4), "get_line_color": [255] * 3}
        style |= {"line_width_units": pixels}
    elif filled:
        kind, style = "PolygonLayer", {"get_polygon": "p", "get_fill_color": color}
        style |= {"get_line_color": [128, 128, 128, 160], "get_line_width": 0.7, "line_width_units": pixels}
    elif layer.dimension == 2 and tips:
        # A clear fill lets the pointer find an outline's tip anywhere inside it.
        rings = [record | {"p": [record["p"]]} for record in records]
        kind, records = "PolygonLayer", rings
        style = {"get_polygon": "p", "get_fill_color": [0, 0, 0, 1], "get_line_color": color}
        style |= {"get_line_width": size, "line_width_units": pixels}
    else:
        kind, style = (
            "PathLayer",
            {"get_path": "p", "get_color": color, "get_width": size, "width_units": pixels},
        )
        style |= {"joint_rounded": True, "cap_rounded": True}
    return pydeck.Layer(kind, records, id=f"{position}-{kind}", pickable=tips, **style)


def _records(layer: Features, alpha: int) -> list[dict[str, Any]]:
    """Each has the place `p`, and only if they differ the color `c`, size `s`, tip `t` and index `i`."""
    if layer.dimension == 0:
        points, owners = shapely.get_coordinates(layer.geometry, return_index=True)
        places = points.round(5).tolist()
    elif layer.dimension == 2 and layer.filled:
        parts, owners = shapely.get_parts(layer.geometry, return_index=True)
        places = [_lines(shapely.get_rings(part)) for part in parts]
    else:
        lines = shapely.boundary(layer.geometry) if layer.dimension == 2 else layer.geometry
        parts, owners = shapely.get_parts(lines, return_index=True)
        places = _lines(parts)
    if not (layer.scale or np.ndim(layer.size) or layer.tips is not None):
        return [{"p": place} for place in places if place]
    colors, sizes, sized, records = layer.colors(), layer.sizes(), np.ndim(layer.size), []
    tips = None if layer.tips is None else list(layer.tips)
    for place, owner in zip(places, owners.tolist(), strict=True):
        if place and (own_color := colors[owner]):
            record: dict[str, Any] = {"p": place}
            record |= {"c": [*rgb(own_color), alpha]} if layer.scale else {}
            record |= {"s": round(sizes[owner], 1)} if sized else {}
            record |= {"t": _text(tips[owner]), "i": owner} if tips else {}
            records.append(record)
    return records


def _lines(parts: Any) -> list[list[list[float]]]:
    """Each part's points, to about a meter."""
    points = shapely.get_coordinates(parts).round(5).tolist()
    ends = np.cumsum(shapely.get_num_coordinates(parts)).tolist()
    return [points[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _text(text: object) -> str:
    # deck.gl would run a value that starts with @@ as an expression.
    return str(text).replace("@@", "@\u200b@")
