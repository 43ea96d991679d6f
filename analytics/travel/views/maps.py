"""Map layers of zones, desire lines and street loads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from analytics.core.arrays import Flags, Floats, Ints
from analytics.core.words import amount, short_number, significant
from analytics.render.colors import FALL_TO_RISE, GRAY, HEAT, PINK, Scale
from analytics.render.maps import Features
from analytics.spatial.streets import StreetGraph
from analytics.spatial.zones import Zones

MOST_LINKS = 6_000


def zone_values(title: str, zones: Zones, values: Floats, scale: Scale | None = None) -> Features:
    """Zones shaded by a value. One whose value is NaN is left clear."""
    tips = [f"Zone {id}: {amount(value)}" for id, value in zip(zones.ids, values, strict=True)]
    scale = scale or Scale.fitting(values)
    return Features(title, _outlines(zones), values=values, scale=scale, opacity=0.75, tips=tips)


def zone_borders(zones: Zones) -> Features:
    tips = [f"Zone {id}" for id in zones.ids]
    return Features("Zones", _outlines(zones), GRAY, size=1, opacity=0.7, filled=False, tips=tips)


def desire_lines(
    title: str,
    zones: Zones,
    origin: Ints,
    dest: Ints,
    trips: Floats,
    largest: float,
    color: str,
    bend: float,
) -> Features:
    """Curves that bow to the right of their direction, so that there and back do not hide each other."""
    start, step = zones.xy[origin][:, None], (zones.xy[dest] - zones.xy[origin])[:, None]
    t = np.linspace(0, 1, 13)[None, :, None]
    curves = start + t * step + 4 * bend * t * (1 - t) * step[..., ::-1] * (1, -1)
    tips = [
        f"{title}, {zones.ids[o]} to {zones.ids[d]}: {amount(n)}"
        for o, d, n in zip(origin, dest, trips, strict=True)
    ]
    lines = zones.projection.unproject(shapely.linestrings(curves))
    return Features(title, lines, color, size=1 + 6 * trips / largest, opacity=0.8, tips=tips)


def busiest(values: Floats) -> Ints:
    """As many links as a browser draws quickly, the largest last so that they lie on top."""
    loaded = np.flatnonzero(np.abs(values) > 1e-9)
    return loaded[np.argsort(np.abs(values[loaded]), kind="stable")][-MOST_LINKS:]


def link_values(
    title: str, graph: StreetGraph, names: Any, values: Floats, scale: Scale | None = None
) -> Features:
    """The `busiest` links, wider and stronger for larger values."""
    links = busiest(values)
    shown = values[links]
    tips = [
        f"{name or 'Unnamed street'}: {amount(value)}"
        for name, value in zip(names[links], shown, strict=True)
    ]
    size = 1 + 6 * np.abs(shown) / np.abs(shown).max(initial=1e-9)
    scale = scale or Scale.fitting(shown, HEAT[1:])
    return Features(title, link_lines(graph, links), values=shown, scale=scale, size=size, tips=tips)


def closures(graph: StreetGraph, closed: Flags) -> Features:
    links = np.flatnonzero(closed)
    return Features("Closed", link_lines(graph, links), PINK, size=8, labels=["Closed"] * len(links))


def link_lines(graph: StreetGraph, links: Ints) -> Any:
    return graph.projection.unproject(shapely.simplify(graph.lines[links], 3))


def route_lines(graph: StreetGraph, routes: Sequence[Ints]) -> list[Any]:
    """One shape for each list of links."""
    merged = [shapely.line_merge(shapely.MultiLineString(list(graph.lines[links]))) for links in routes]
    return list(graph.projection.unproject(np.array(merged, dtype=object)))


def change_scale(changes: Floats) -> Scale:
    """Falls in blue and rises in red. The smallest changes are left clear."""
    largest = float(np.nanmax(np.abs(changes), initial=1e-6))
    small, large = (significant(largest * share, 1) for share in (0.02, 0.3))
    s, b = short_number(small), short_number(large)
    return Scale(
        (-np.inf, -large, -small, small, large),
        (*FALL_TO_RISE[:2], None, *FALL_TO_RISE[3:]),
        (f"{b}+ fewer", f"{s}–{b} fewer", "", f"{s}–{b} more", f"{b}+ more"),
    )


def _outlines(zones: Zones) -> Any:
    """Thinned to what can be seen."""
    return shapely.simplify(zones.outlines, np.sqrt(shapely.area(zones.outlines)) / 100)
