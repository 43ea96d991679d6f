"""What an analysis starts from: a workspace, the shared filter, and how much its reader may see."""

from dataclasses import dataclass, replace
from functools import cached_property

from analytics.core.conditions import Wording
from analytics.core.filter import Filter
from analytics.core.schema import LAYER
from analytics.core.units import Units
from analytics.errors import InputError
from analytics.store.datasets import Dataset
from analytics.store.incidents import Incidents, IncidentSource, selected
from analytics.store.incidents.places import PlaceSources
from analytics.store.items import Item
from analytics.store.layers import area_layer, layers_of, place_sources
from analytics.store.workspace import Workspace


@dataclass(frozen=True)
class Context:
    """Without `detail`, it is a default viewer's, and opens no rows: see `gate`."""

    workspace: Workspace
    filter: Filter = Filter()
    detail: bool = True

    def __post_init__(self) -> None:
        if not self.detail:
            object.__setattr__(self, "workspace", replace(self.workspace, sealed=True))

    @cached_property
    def units(self) -> Units:
        return Units(self.workspace.preferences().get("units", Units.MILES))

    @cached_property
    def dataset(self) -> Item | None:
        return self.workspace.item("dataset", self.filter.dataset)

    def layers(self, kind: str) -> list[Item]:
        """The dataset's, the latest first."""
        return [item for item in self._layers if item.kind == kind]

    @cached_property
    def _layers(self) -> list[Item]:
        return layers_of(self.workspace, None, self.dataset.name if self.dataset else None)

    def layer(self, kind: str) -> Item | None:
        """The one that the filter counts by, or else the latest."""
        layers = self.layers(kind)
        return next((each for each in layers if LAYER + each.name == self.filter.geography), None) or next(
            iter(layers), None
        )

    @property
    def wording(self) -> Wording:
        return Wording(self.units, discreet=self.workspace.viewing or not self.detail)

    @cached_property
    def places(self) -> PlaceSources:
        return place_sources(self._layers, Dataset(self.dataset).by_hand if self.dataset else {})

    @cached_property
    def whole(self) -> Incidents:
        """The dataset, with its layers."""
        if self.dataset is None:
            raise InputError("There are no incidents here. Upload an incident file on the Data page.")
        source = IncidentSource.of(self.dataset).with_layers(*map(area_layer, self.layers("areas")))
        return Incidents(replace(source, places=self.places), wording=self.wording)

    @cached_property
    def incidents(self) -> Incidents:
        """The incidents that pass the filter."""
        whole = self.whole
        assert self.dataset
        offenses = Dataset(self.dataset).standing_for(self.filter.offenses)
        return selected(whole, replace(self.filter, offenses=offenses))
