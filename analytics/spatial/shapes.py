"""Circles, polygons and areas that hold incidents. All are in WGS84."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from analytics.core.arrays import Floats
from analytics.errors import InputError

MOST_CORNERS = 200_000
_SHORTEST_DEGREE_M = 110_500


def circle_bounds(lon: float, lat: float, radius_m: float) -> tuple[float, float, float, float]:
    """A box that holds the circle, with a little to spare."""
    tall = radius_m / _SHORTEST_DEGREE_M
    wide = tall / math.cos(math.radians(min(abs(lat) + tall, 89.99)))
    return lon - wide, lat - tall, lon + wide, lat + tall


def circle(lon: float, lat: float, radius_m: float) -> Any:
    import shapely

    from analytics.spatial.projection import Projection

    return Projection(lon, lat).unproject(shapely.Point(0, 0).buffer(radius_m))


def is_wkt(text: str) -> bool:
    return bool(re.match(r"\s*(multi)?polygon\s*\(", text, re.I))


def polygons(texts: Iterable[str]) -> Any:
    """Polygons written as WKT, as one shape."""
    import shapely

    shape = _merged(shapely.from_wkt(np.array(list(texts), object), on_invalid="ignore"))
    shapely.prepare(shape)
    return shape


def as_text(shapes: Any) -> str:
    """The polygons among some shapes, as a filter holds them."""
    import shapely

    return str(shapely.to_wkt(_merged(np.asarray(shapes, object).ravel()), rounding_precision=-1))


def around(lonlat: Floats) -> str:
    """As text, specks that hold exactly these points."""
    import shapely

    return as_text(shapely.box(*(lonlat - 1e-9).T, *(lonlat + 1e-9).T))


def areas_at(areas: Mapping[str, Any], lonlat: Floats) -> pa.Table:
    """The `lon`, `lat` and `area` of the points that lie in one. A point on a border goes to the first of its areas."""
    import shapely

    shape, point = shapely.STRtree(shapely.points(lonlat)).query(
        np.array(list(areas.values()), object), "intersects"
    )
    point, first = np.unique(point, return_index=True)
    return pa.table(
        [*lonlat[point].T, pa.array(list(areas), pa.string()).take(shape[first])], ["lon", "lat", "area"]
    )


def _merged(shapes: Any) -> Any:
    import shapely

    if (corners := shapely.get_num_coordinates(shapes).sum()) > MOST_CORNERS:
        raise InputError(
            f"A shape may have up to {MOST_CORNERS:,} corners, and this has {corners:,}. Simplify it, or keep fewer "
            "polygons."
        )
    # A drawn outline may cross itself.
    valid = shapely.make_valid(
        shapes[shapely.get_dimensions(shapes) == 2], method="structure", keep_collapsed=False
    )
    if (merged := shapely.union_all(valid)).is_empty:
        raise InputError(
            "The shape has no polygon, so nothing can be inside it. Use areas, not points or lines."
        )
    return merged
