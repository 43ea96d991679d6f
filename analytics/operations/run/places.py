"""An operation's places as shapes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from analytics.analysis.files import beside_incidents
from analytics.core import words
from analytics.core.schema import LAYER
from analytics.errors import InputError
from analytics.operations.options import OperationOptions
from analytics.reading import ReadOptions, Source
from analytics.spatial.projection import Projection, outliers
from analytics.spatial.shapes import as_text
from analytics.store.incidents import Incidents
from analytics.store.layer_guesses import area_key

STEP_DEGREES, MARGIN_M, SPECK_SHARE = 2e-4, 100, 0.05


def with_files(
    options: OperationOptions, targets: Source, control: "Source | None", reading: ReadOptions
) -> OperationOptions:
    def shape(source: Source) -> str:
        return as_text(beside_incidents(source, reading).geometry)

    chosen = replace(options, targets=shape(targets), places=_name(targets))
    return (
        chosen if control is None else replace(chosen, control=shape(control), control_places=_name(control))
    )


def _name(source: Source) -> str:
    return Path(source).name if isinstance(source, Path | str) else "the chosen shape"


def areas_shape(whole: Incidents, names: Sequence[str]) -> tuple[str, str]:
    """Their outline, and what to call it. Unless a layer has them all, it follows their incidents."""
    geography, called = whole.filter.geography or "", words.listed([*map(words.area, names)])
    for layer in whole.source.layers:
        areas = {area_key(name): shape for name, shape in layer.areas().items()}
        is_theirs = LAYER + layer.name == geography or {*map(area_key, whole.area_names())} <= areas.keys()
        if is_theirs and {*map(area_key, names)} <= areas.keys():
            return as_text([areas[area_key(name)] for name in names]), called
    whole.require_places()
    spots = whole.fetch("operations/areas", step=STEP_DEGREES)
    plane = Projection.around(spots["lon"], spots["lat"])
    xy = plane.to_meters(spots["lon"], spots["lat"])
    xy, own = xy[core := ~outliers(xy)], spots["area"].isin(names).to_numpy()[core]
    if not own.any():
        raise InputError(f"No incident of {called} has coordinates. Draw the place, or upload its outline.")
    points = shapely.multipoints(xy)
    cells = shapely.get_parts(shapely.voronoi_polygons(points, ordered=True))[own]
    parts = shapely.get_parts(
        shapely.union_all(cells).intersection(shapely.concave_hull(points, 0.1).buffer(MARGIN_M))
    )

    def is_real(shape: Any) -> bool:
        """An incident that is filed under the wrong area makes a speck, or a hole."""
        return bool(shapely.intersects_xy(shape, *xy.T).sum() >= SPECK_SHARE * own.sum() / len(names))

    kept = [
        shapely.Polygon(part.exterior, [ring for ring in part.interiors if is_real(shapely.Polygon(ring))])
        for part in filter(is_real, parts)
    ]
    if not kept:
        raise InputError(
            f"The incidents of {called} lie among other areas', and outline no place. Draw it instead."
        )
    return as_text(plane.unproject(np.array(kept))), f"{called}, as outlined by the incidents"
