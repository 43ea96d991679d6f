"""Map layers. Each belongs to some of a workspace's datasets."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from analytics.core.cache import cached
from analytics.errors import InputError
from analytics.store import trash
from analytics.store.incidents import AreaLayer
from analytics.store.incidents.places import PlaceSources
from analytics.store.items import Item
from analytics.store.layer_guesses import area_key
from analytics.store.workspace import Workspace

if TYPE_CHECKING:
    import geopandas as gpd

    from analytics.spatial.centerlines import Centerlines
    from analytics.spatial.directory import Directory


@dataclass(frozen=True)
class LayerKind:
    title: str
    shapes: tuple[str, ...]
    purpose: str


LAYER_KINDS = {
    "boundary": LayerKind("City boundary", ("Polygon",), "Outlines the maps and sets the study area."),
    "areas": LayerKind(
        "Beats or districts",
        ("Polygon",),
        "Each layer is a geography: in the filter, choose which one to count by.",
    ),
    "streets": LayerKind(
        "Streets", ("LineString",), "They label the maps, name places, place addresses, and carry routes."
    ),
    "addresses": LayerKind(
        "Address points", ("Point", "Polygon"), "They place addresses at the house itself."
    ),
    "factors": LayerKind(
        "Risk factors", ("Point", "LineString", "Polygon"), "Places such as bars, for risk terrain modeling."
    ),
}
WHERE_STREETS = (
    "Ask your city's or county's GIS office, or its open data site, for “street centerlines”. The Census Bureau's "
    "TIGER/Line “address range-feature” file covers every U.S. county, and extract.bbbike.org cuts an OpenStreetMap "
    "extract (.osm.pbf) of any city. Add the file on the Data page, under Map layers."
)


def add_layer(
    workspace: Workspace,
    kind: str,
    name: str,
    layer: "gpd.GeoDataFrame",
    label: str | None = None,
    datasets: Iterable[str] | None = None,
) -> Item:
    """Store a layer from `read_layer`. `label` is the column that names each area or factor.

    Without `datasets`, it belongs to all that there are.
    """
    require_shapes(kind, name, layer)
    if kind == "addresses":  # a file without any is refused now, and not at each use
        from analytics.reading.centerlines import read_address_points

        read_address_points(layer, label)
    if datasets is None:
        datasets = [item.name for item in workspace.items("dataset")]
    item = trash.replace(
        workspace, kind, name, {"layer": layer}, {"label": label, "features": len(layer)}, datasets
    )
    workspace.log("Imported", f"{LAYER_KINDS[kind].title}: {name}")
    return item


def require_shapes(kind: str, name: str, layer: "gpd.GeoDataFrame") -> None:
    expected = LAYER_KINDS[kind]
    found = set(layer.geom_type.dropna().str.removeprefix("Multi"))
    if not found or not found <= set(expected.shapes):
        raise InputError(
            f"{expected.title} must be {' or '.join(expected.shapes)} shapes, and {name} holds "
            f"{' and '.join(sorted(found)) or 'none'}. Choose another file or another kind of layer."
        )


def layers_of(workspace: Workspace, kind: str | None, dataset: str | None) -> list[Item]:
    """A dataset's layers or, with no dataset, all. The latest is first."""
    layers = (item for item in workspace.items(kind) if kind or item.kind in LAYER_KINDS)
    return [item for item in layers if dataset is None or dataset in item.datasets]


def layer_of(workspace: Workspace, kind: str, dataset: str | None) -> Item | None:
    """The one in use."""
    return next(iter(layers_of(workspace, kind, dataset)), None)


def set_datasets(workspace: Workspace, layer: Item, datasets: Iterable[str]) -> None:
    workspace.require_writable()
    workspace.catalogue.run(
        "UPDATE items SET datasets = ? WHERE workspace = ? AND kind = ? AND name = ?",
        *(json.dumps(list(datasets)), workspace.id, layer.kind, layer.name),
    )


@cached
def load_layer(item: Item) -> "gpd.GeoDataFrame":
    """A stored layer, in WGS84. `item.meta["label"]` is the column that names its features, if any."""
    import geopandas as gpd

    return gpd.read_parquet(item.files["layer"])


@cached
def load_centerlines(item: Item) -> "Centerlines":
    from analytics.reading.centerlines import read_centerlines

    return read_centerlines(load_layer(item), item.meta["label"])


@cached
def _address_points(item: Item) -> "Directory":
    from analytics.reading.centerlines import read_address_points

    return read_address_points(load_layer(item), item.meta["label"])


def place_sources(layers: Sequence[Item], by_hand: Mapping[str, Sequence[float]]) -> PlaceSources:
    """From a dataset's layers."""
    streets = next((item for item in layers if item.kind == "streets"), None)
    points = tuple(item for item in layers if item.kind == "addresses")
    return PlaceSources(
        (streets, points),
        lambda: load_centerlines(streets) if streets else None,
        lambda: [*map(_address_points, points)],
        by_hand,
    )


def area_layer(item: Item) -> AreaLayer:
    return AreaLayer(item.name, item, lambda: stored_areas(item))


@cached
def stored_areas(item: Item) -> dict[str, Any]:
    return named_areas(load_layer(item), item.meta["label"])


def named_areas(layer: "gpd.GeoDataFrame", label: str | None) -> dict[str, Any]:
    """Each area's polygons, as one shape. An area without a name is numbered."""
    numbers = [f"Area {number}" for number in range(1, len(layer) + 1)]
    names = np.where(layer[label].isna(), numbers, layer[label]) if label else np.array(numbers)
    return {str(name): merged_polygons(rows, "Each area") for name, rows in layer.groupby(names, sort=False)}


def merged_polygons(layer: "gpd.GeoDataFrame", what: str) -> Any:
    import shapely

    polygons = layer.geometry[shapely.get_dimensions(layer.geometry) == 2]
    if polygons.empty:
        raise InputError(f"{what} must be polygons, and its file holds none. Choose another file.")
    return polygons.union_all()


def layer_naming(layers: Iterable[Item], areas: Iterable[str]) -> Item | None:
    """The first layer that has most of these areas. Beats are never taken for districts."""
    own = set(map(area_key, areas))
    labeled = (item for item in layers if item.meta["label"])
    names = ((item, set(map(area_key, load_layer(item)[item.meta["label"]].dropna()))) for item in labeled)
    return next((item for item, drawn in names if 2 * len(own & drawn) >= len(own)), None)
