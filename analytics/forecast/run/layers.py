"""The boundary, areas and risk factors of a forecast, from files or from a workspace."""

from __future__ import annotations

import re
import uuid
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import geopandas as gpd
import numpy as np
import shapely

from analytics.analysis.context import Context
from analytics.analysis.files import beside_incidents
from analytics.core.cache import cached
from analytics.forecast.methods.study import StudyLayers
from analytics.reading import Source
from analytics.reading.options import DEFAULTS, ReadOptions
from analytics.store.incidents import Incidents
from analytics.store.items import Item
from analytics.store.layer_guesses import guess_label
from analytics.store.layers import layer_naming, load_layer, merged_polygons, named_areas


@dataclass(frozen=True)
class Layers:
    """Shapes are in WGS84. Like `Incidents`, this compares by identity, so it is a cache key."""

    identity: Hashable = None
    boundary: Any = field(default=None, compare=False)
    areas: Mapping[str, Any] = field(default_factory=dict, compare=False)
    factors: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @classmethod
    def of(
        cls,
        boundary: gpd.GeoDataFrame | None = None,
        areas: gpd.GeoDataFrame | None = None,
        factors: Mapping[str, gpd.GeoDataFrame] | None = None,
    ) -> Self:
        """From `read_layer`. A factor layer's key is its name, unless one of its columns names the kinds."""
        return cls(
            uuid.uuid4(),
            None if boundary is None else merged_polygons(boundary, "The boundary"),
            {} if areas is None else named_areas(areas, guess_label(areas, "areas")),
            _factors((name, layer, guess_label(layer, "factors")) for name, layer in (factors or {}).items()),
        )

    @classmethod
    def read(
        cls,
        boundary: Source | None,
        areas: Source | None,
        factors: Sequence[Source],
        reading: ReadOptions = DEFAULTS,
    ) -> Self:
        names = [source.name if isinstance(source, Path) else "Risk factor" for source in factors]
        kinds = {
            name if names.count(name) == 1 else str(own): beside_incidents(own, reading)
            for name, own in zip(names, factors, strict=True)
        }
        boundary, areas = (
            None if source is None else beside_incidents(source, reading) for source in (boundary, areas)
        )
        return cls.of(boundary, areas, kinds)

    def for_study(self, incidents: Incidents) -> StudyLayers:
        """A few beats are not the city, so their forecast is not measured against its boundary."""
        return StudyLayers(None if incidents.is_local else self.boundary, self.factors)

    def area_at(self, lonlat: np.ndarray) -> np.ndarray:
        """The name of the area at each place, or None."""
        points = shapely.STRtree(shapely.points(lonlat))
        area, point = points.query(np.array(list(self.areas.values()), object), "intersects")
        names = np.full(len(lonlat), None, object)
        names[point] = np.array(list(self.areas), object)[area]
        return names


NO_LAYERS = Layers()


def stored_layers(context: Context) -> Layers:
    factors = sorted(context.layers("factors"), key=lambda item: item.name)
    areas = context.layer("areas")
    if context.filter.geography:  # the user's choice, which no layer of other areas may overrule
        areas = layer_naming(
            [*filter(None, [areas]), *context.layers("areas")], context.incidents.everything().area_names()
        )
    return _stored(context.layer("boundary"), areas, tuple(factors))


@cached
def _stored(boundary: Item | None, areas: Item | None, factors: tuple[Item, ...]) -> Layers:
    return Layers(
        (boundary, areas, factors),
        boundary and merged_polygons(load_layer(boundary), "The boundary"),
        named_areas(load_layer(areas), areas.meta["label"]) if areas else {},
        _factors((item.name, load_layer(item), item.meta["label"]) for item in factors),
    )


def _factors(layers: Iterable[tuple[str, gpd.GeoDataFrame, str | None]]) -> dict[str, Any]:
    """Kinds that differ only in letter case are one."""
    shapes, spelling = defaultdict(list), dict[str, str]()
    for name, layer, label in layers:
        stem = re.sub(r"(\.[a-z]{2,7})+$", "", name)
        kinds = layer[label].fillna(stem) if label else [stem] * len(layer)
        for kind, shape in zip(kinds, layer.geometry, strict=True):
            shapes[spelling.setdefault(kind.strip().casefold(), kind.strip())].append(shape)
    return {kind: np.array(shapes[kind], object) for kind in sorted(shapes)}
