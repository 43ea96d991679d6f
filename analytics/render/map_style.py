"""The base map and every label as a Mapbox style, whose renderer keeps names apart at each zoom."""

import json
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

from analytics.core.units import Units
from analytics.render.base_map import AREA_INK, PENS, BaseMap, Pen
from analytics.render.maps import Map

Json = dict[str, Any]
_AROUND = ["bottom", "left", "right", "top", "bottom-left", "top-right", "bottom-right", "top-left"]


def map_style(map: Map, units: Units, address_of: Callable[[BaseMap], str], tiles: str, dark: bool) -> str:
    """As a data address. `tiles` take the place of our own streets."""
    ink, line, paper = ("#e6e8ec", "#aab1bc", "#0e1117") if dark else ("#23272e", "#69717d", "#ffffff")
    bases = {address_of(base): set(base.pens) for base in map.bases()}
    sources: Json = {address: {"type": "geojson", "data": address, "maxzoom": 16} for address in bases}
    lines, names = list[Json](), list[Json]()
    if tiles:  # paled, so that the data stands out
        sources["tiles"] = {"type": "raster", "tiles": [tiles], "tileSize": 256, "maxzoom": 19}
        lines.append({"type": "raster", "source": "tiles", "paint": {"raster-saturation": -0.7}})
    # A later layer's names win.
    for name, pen in reversed(PENS.items()):
        color = ("#c5aee3" if dark else AREA_INK) if pen.dashed else ink
        for address in (each for each, pens in bases.items() if name in pens and (pen.dashed or not tiles)):
            lines.append(_of(address, name, "LineString") | _line(pen, AREA_INK if pen.dashed else line))
            for shape, layout in _name_layouts(pen):
                names.append(
                    _of(address, name, shape) | _text(layout, color, paper) | {"minzoom": pen.named_from}
                )
    bar, _ = map.scale_bar(units)
    # Unseen letters keep the streets' names off the dots, and off the scale.
    sources["marks"] = _points(
        [*((at, "OO") for at in map.marks().tolist()), (bar.mean(axis=0).tolist(), "OOOO\nOOOO")]
    )
    names.append(
        {"source": "marks"}
        | _text({"text-size": 9, "text-allow-overlap": True}, "transparent", "transparent")
    )
    sources["labels"] = _points(map.labels())
    beside = {"text-variable-anchor": _AROUND, "text-radial-offset": 0.45, "symbol-sort-key": ["get", "turn"]}
    bold = {"text-font": ["bold"], "text-size": 15, "text-padding": 1.5}
    names.append({"source": "labels"} | _text(beside | bold, ink, paper))
    layers = [layer | {"id": f"{layer['source']} {at}"} for at, layer in enumerate(lines + names)]
    style = {"version": 8, "glyphs": "/glyphs/{fontstack}/{range}.pbf", "sources": sources, "layers": layers}
    return "data:application/json," + quote(json.dumps(style, separators=(",", ":")), safe='{}[]":,/')


def _of(address: str, pen: str, shape: str) -> Json:
    return {"source": address, "filter": ["all", ["==", "pen", pen], ["==", "$type", shape]]}


def _line(pen: Pen, color: str) -> Json:
    growing = ["interpolate", ["exponential", 2 ** (1 / 3)], ["zoom"], 9, pen.width / 2, 18, pen.width * 4]
    stroke = {"line-width": pen.width, "line-dasharray": [4, 2]} if pen.dashed else {"line-width": growing}
    return {
        "type": "line",
        "minzoom": pen.drawn_from,
        "paint": {"line-color": color, "line-opacity": pen.opacity} | stroke,
    }


def _name_layouts(pen: Pen) -> Iterator[tuple[str, Json]]:
    if pen.dashed:
        yield "Point", {"text-font": ["bold"], "text-size": 13, "text-padding": 6}
    else:
        yield "Point", {"text-padding": 8}
        yield (
            "LineString",
            {"symbol-placement": "line", "symbol-spacing": 320, "text-max-angle": 30, "text-padding": 4},
        )


def _text(layout: Json, color: str, halo: str) -> Json:
    return {
        "type": "symbol",
        "layout": {"text-font": ["sans"], "text-size": 12, "text-field": ["get", "name"]} | layout,
        "paint": {"text-color": color, "text-halo-color": halo, "text-halo-width": 1.5},
    }


def _points(named: list[tuple[list[float], str]]) -> Json:
    features = [
        {
            "type": "Feature",
            "properties": {"name": name, "turn": turn},
            "geometry": {"type": "Point", "coordinates": [round(axis, 6) for axis in at]},
        }
        for turn, (at, name) in enumerate(named)
    ]
    return {"type": "geojson", "data": {"type": "FeatureCollection", "features": features}}
