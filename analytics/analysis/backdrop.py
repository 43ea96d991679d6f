"""What lies under every map, so that it reads well without the street map."""

from contextlib import suppress

from analytics.analysis.context import Context
from analytics.analysis.gated import incident_dots, traced, traced_streets
from analytics.analysis.gazetteer import gazetteer_of
from analytics.core.cache import cached
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.render.base_map import BaseMap
from analytics.render.maps import Layer
from analytics.spatial.blocks import Road
from analytics.spatial.centerlines import Centerlines
from analytics.store.incidents import Incidents
from analytics.store.items import Item
from analytics.store.layers import layer_of, load_centerlines, load_layer, stored_areas


def backdrop(context: Context) -> list[Layer]:
    """Streets, areas and boundary. Where there are no streets, or they have no names, the incidents trace the city.

    What is damaged or withheld is left out, since the map above it still holds.
    """
    bases: list[BaseMap] = []
    # A page without the filter may be about any of the workspace's cities.
    datasets = [] if context.filter.dataset else [item.name for item in context.workspace.items("dataset")]
    for kind in ("streets", "areas", "boundary"):
        latest = (layer_of(context.workspace, kind, name) for name in datasets)
        for item in filter(None, dict.fromkeys([context.layer(kind), *latest])):
            with suppress(InputError):
                bases.append(_base_map(item))
    layers: list[Layer] = []
    streets = context.layer("streets")
    if not (context.workspace.read_only and context.filter.dataset is None):
        with suppress(InputError):
            layers += [] if streets else [incident_dots(context)]
            layers += [] if streets and any(_base_map(streets).names) else [traced_streets(context)]
    return [*layers, *bases]


def backdrop_of(incidents: Incidents) -> list[Layer]:
    """For a command, whose layers may be files."""
    streets, areas = incidents.source.places.streets(), gazetteer_of(incidents).areas()
    layers: list[Layer] = [_streets(streets)] if streets else []
    layers += [] if streets and any(streets.names) else [traced(incidents.under(Filter()), 1)]
    return layers + ([BaseMap.of_areas(list(areas.values()), "area", list(areas), "Areas")] if areas else [])


def _streets(streets: Centerlines) -> BaseMap:
    pens = [Road(road).name.lower() for road in streets.roads]
    return BaseMap.of_streets(streets.lines, pens, streets.names, streets.credit)


@cached
def _base_map(item: Item) -> BaseMap:
    if item.kind == "streets":
        return _streets(load_centerlines(item))
    if item.kind == "boundary":
        return BaseMap.of_areas(load_layer(item).geometry, "boundary", [])
    areas = stored_areas(item)
    return BaseMap.of_areas(list(areas.values()), "area", list(areas) if item.meta["label"] else [], "Areas")
