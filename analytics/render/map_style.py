"""The base map and every label as a Mapbox style, whose renderer keeps names apart at each zoom."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from analytics.render.base_map import AREA_INK, PENS, Pen

GLYPHS = "/glyphs/{fontstack}/{range}.pbf"
_FONT = {"text-font": ["sans"], "text-field": ["get", "name"]}
Json = dict[str, Any]


def map_style(
    bases: Mapping[str, set[str]], labels: list[tuple[list[float], str]], tiles: str, dark: bool
) -> str:
    """As a data address. `bases` has the address of each base map's GeoJSON, with its pens."""
    ink, line, paper = ("#e6e8ec", "#aab1bc", "#0e1117") if dark else ("#23272e", "#69717d", "#ffffff")
    halo = {"text-halo-color": paper, "text-halo-width": 1.3}
    sources: Json = {address: {"type": "geojson", "data": address, "maxzoom": 16} for address in bases}
    lines, names = list[Json](), list[Json]()
    if tiles:  # paled, so that the data stands out
        sources["tiles"] = {"type": "raster", "tiles": [tiles], "tileSize": 256, "maxzoom": 19}
        lines.append(
            {"id": "tiles", "type": "raster", "source": "tiles", "paint": {"raster-saturation": -0.7}}
        )
    # A later layer's names win.
    for name, pen in reversed(PENS.items()):
        for address in (each for each, pens in bases.items() if name in pens and (pen.dashed or not tiles)):
            layer = {"source": address, "filter": ["==", ["get", "pen"], name]}
            lines.append(layer | _line(pen, AREA_INK if pen.dashed else line) | {"id": f"{name} {address}"})
            color = ("#c5aee3" if dark else AREA_INK) if pen.dashed else ink
            names.append(
                layer | _names(pen) | {"id": f"{name} names {address}", "paint": halo | {"text-color": color}}
            )
    points = [
        {
            "type": "Feature",
            "properties": {"name": text, "turn": turn},
            "geometry": {"type": "Point", "coordinates": at},
        }
        for turn, (at, text) in enumerate(labels)
    ]
    sources["labels"] = {"type": "geojson", "data": {"type": "FeatureCollection", "features": points}}
    beside = {
        "text-variable-anchor": [
            "bottom",
            "left",
            "right",
            "top",
            "bottom-left",
            "top-right",
            "bottom-right",
            "top-left",
        ],
        "text-radial-offset": 0.45,
        "text-font": ["bold"],
        "text-size": 15,
        "text-padding": 1.5,
        "symbol-sort-key": ["get", "turn"],
    }
    paint = halo | {"text-color": ink, "text-halo-width": 2}
    names.append(
        {"id": "labels", "type": "symbol", "source": "labels", "layout": _FONT | beside, "paint": paint}
    )
    style = {"version": 8, "glyphs": GLYPHS, "sources": sources, "layers": lines + names}
    return "data:application/json," + quote(json.dumps(style, separators=(",", ":")), safe='{}[]":,/')


def _line(pen: Pen, color: str) -> Json:
    width = ["interpolate", ["exponential", 2 ** (1 / 3)], ["zoom"], 9, pen.width / 2, 18, pen.width * 4]
    paint = {
        "line-color": color,
        "line-opacity": pen.opacity,
        "line-width": pen.width if pen.dashed else width,
    }
    return {
        "type": "line",
        "minzoom": pen.drawn_from,
        "paint": paint | ({"line-dasharray": [4, 2]} if pen.dashed else {}),
    }


def _names(pen: Pen) -> Json:
    along = {
        "symbol-placement": "line",
        "symbol-spacing": 320,
        "text-size": 12,
        "text-max-angle": 30,
        "text-padding": 4,
    }
    layout = {"text-font": ["bold"], "text-size": 13, "text-padding": 6} if pen.dashed else along
    return {"type": "symbol", "minzoom": pen.named_from, "layout": _FONT | layout}
