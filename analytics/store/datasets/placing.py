"""Which datasets a map layer belongs to, until the user says otherwise: those that it lies on."""

from contextlib import suppress
from typing import TYPE_CHECKING

import pyarrow as pa

from analytics.reading import osm
from analytics.store.datasets.dataset import Dataset
from analytics.store.datasets.extent import Box, extent, rows_extent
from analytics.store.items import LAYERS, Damaged
from analytics.store.layers import load_layer, set_datasets
from analytics.store.workspace import Workspace

if TYPE_CHECKING:
    import geopandas as gpd


def lies_on(layer: Box, incidents: Box | None) -> bool:
    """Whether either holds the other's middle. Neighboring towns touch, and do not."""

    def holds(box: Box, other: Box) -> bool:
        return all(box[at] <= (other[at] + other[at + 2]) / 2 <= box[at + 2] for at in (0, 1))

    return incidents is not None and (holds(layer, incidents) or holds(incidents, layer))


def cut_to(layer: "gpd.GeoDataFrame", city: Box | None) -> "gpd.GeoDataFrame":
    """An OpenStreetMap extract, without what lies far from the city. Any other layer is its owner's choice."""
    if not (city and osm.is_source_of(layer)):
        return layer
    west, south, east, north = city
    spare = max(east - west, north - south, 0.2) / 4
    near = layer.cx[west - spare : east + spare, south - spare : north + spare]
    return near.reset_index(drop=True) if len(near) else layer


def datasets_under(layer: Box, datasets: list[Dataset]) -> list[str]:
    whole = (dataset for dataset in datasets if not dataset.item.damaged_tables())
    return [dataset.name for dataset in whole if lies_on(layer, extent(dataset.as_imported))]


def take_layers(workspace: Workspace, name: str, rows: pa.Table) -> None:
    """Give a new dataset the layers that lie on it."""
    layers = [item for item in workspace.items() if item.kind in LAYERS]
    box = rows_extent(rows) if layers else None
    for item in layers:
        with suppress(Damaged):
            others = [other for other in item.datasets if other != name]
            own = lies_on(tuple(load_layer(item).total_bounds), box) or not (box or others)
            set_datasets(workspace, item, [*others, name] if own else others)
