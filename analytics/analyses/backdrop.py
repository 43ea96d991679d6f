"""What lies under every map, so that it reads well without the street map."""

import numpy as np
import pandas as pd
import shapely

from analytics.analyses.context import Context
from analytics.memory import remembered
from analytics.store.incidents import Incidents
from analytics.store.layers import load_layer
from analytics.store.workspace import Item
from analytics.views.colors import GRAY
from analytics.views.maps import Features

MOST_DOTS = 8_000
MOST_VERTICES = 20_000

# A kind of layer, its legend entry, line width and opacity.
_OUTLINES = (("streets", "", 0.6, 0.45), ("areas", "Areas", 1.2, 0.8), ("boundary", "", 2.0, 0.9))


def backdrop(context: Context) -> list[Features]:
    """Streets, areas and boundary. Where there are no streets, the dataset's places trace them as dots."""
    layers = [
        Features(title, _outline(item), GRAY, size=width, opacity=opacity, public=True)
        for kind, title, width, opacity in _OUTLINES
        if (item := context.workspace.item(kind))
    ]
    if context.dataset and not context.workspace.item("streets"):
        places = sample_of_places(Incidents.of(context.dataset))
        dots = Features.points(
            "Places with incidents", places.lon, places.lat, color=GRAY, size=1, opacity=0.45
        )
        layers.insert(0, dots)
    return layers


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
