"""What lies under every map, so that it reads well without the street map."""

from dataclasses import replace

import numpy as np
import pandas as pd
import shapely

from analytics.analyses.context import Context
from analytics.memory import remembered
from analytics.privacy import SMALLEST_COUNT
from analytics.spatial.projection import Bounds, extent
from analytics.store.incidents import Incidents
from analytics.store.layers import load_layer
from analytics.store.workspace import Item
from analytics.units import Units
from analytics.views.colors import GRAY, Scale
from analytics.views.heatmap import heatmap
from analytics.views.maps import Features, Layer, Surface

MOST_DOTS = 8_000
MOST_VERTICES = 20_000
BINS_ACROSS = 500

# A kind of layer, its legend entry, line width and opacity.
_OUTLINES = (("streets", "", 0.6, 0.45), ("areas", "Areas", 1.2, 0.8), ("boundary", "", 2.0, 0.9))


def backdrop(context: Context) -> list[Layer]:
    """Streets, areas and boundary. Where there are no streets, the incidents trace the city."""
    layers: list[Layer] = [
        Features(title, _outline(item), GRAY, size=width, opacity=opacity, public=True)
        for kind, title, width, opacity in _OUTLINES
        if (item := context.workspace.item(kind))
    ]
    return layers if context.workspace.item("streets") else [*_traces(context), *layers]


def focus(context: Context) -> Bounds | None:
    """Where the selected incidents are. Not for a viewer without detail, since its edges are exact places."""
    return extent(*sample_of_places(context.incidents).to_numpy().T) if context.detail else None


def _traces(context: Context) -> list[Layer]:
    """The whole dataset as faint dots. A viewer gets only what their link's filter lets through."""
    viewer = context.workspace.read_only
    if context.dataset is None or (viewer and context.filter.dataset is None):
        return []
    incidents = context.incidents if viewer or not context.detail else Incidents.of(context.dataset)
    if not incidents.summary().located:
        return []
    if not context.detail:
        pale = Scale((SMALLEST_COUNT,), ("#e2e4e8",), (f"Squares with {SMALLEST_COUNT} or more incidents",))
        return [replace(density_surface(incidents, context.units), title="", scale=pale)]
    places = sample_of_places(incidents)
    return [
        Features.points("Places with incidents", places.lon, places.lat, color=GRAY, size=1, opacity=0.45)
    ]


@remembered
def density_surface(incidents: Incidents, units: Units) -> Surface:
    incidents.require_places()
    west, south, east, north = extent(*sample_of_places(incidents).to_numpy().T)
    # A viewer's map shows counts, so its bins must not move an incident into the next cell.
    step = max(east - west, north - south, 0.005) / BINS_ACROSS if incidents.detail else 1e-7
    lon, lat, counts = incidents.query("overview/bins", step=step).to_numpy(float).T
    return heatmap(lon, lat, units, counts=counts, detail=incidents.detail)


def sample_of_places(incidents: Incidents) -> pd.DataFrame:
    """`lon` and `lat` of no more places than a map draws quickly."""
    return incidents.query("incidents/places", every=incidents.summary().located // MOST_DOTS + 1)


@remembered
def _outline(item: Item) -> np.ndarray:
    """A layer's lines, thinned to what a browser draws quickly: simplified, then the longest kept."""
    shapes = np.asarray(load_layer(item).geometry.dropna())
    lines = shapely.get_parts(np.where(shapely.get_dimensions(shapes) == 2, shapely.boundary(shapes), shapes))
    lines = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))
    for degrees in (2e-5, 1e-4, 5e-4):
        lines = shapely.simplify(lines, degrees)
        if shapely.get_num_coordinates(lines).sum() <= MOST_VERTICES:
            break
    lines = lines[np.argsort(-shapely.length(lines), kind="stable")]
    return np.asarray(lines[np.cumsum(shapely.get_num_coordinates(lines)) <= MOST_VERTICES])
