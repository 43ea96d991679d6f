"""What names the places of an answer."""

import pyarrow as pa

from analytics.analysis.context import Context
from analytics.core.privacy import OPEN, SMALLEST_COUNT, Gate
from analytics.core.schema import LAYER
from analytics.spatial.gazetteer import Gazetteer
from analytics.store.incidents import Incidents


def gazetteer_of(incidents: Incidents, gate: Gate = OPEN) -> Gazetteer:
    """All of the dataset's incidents lend their addresses, whatever the filter. So for a viewer, no single one does."""
    whole, source = incidents.everything(), incidents.source
    layers = sorted(source.layers, key=lambda layer: LAYER + layer.name != whole.filter.geography)
    return Gazetteer(
        source.places.streets(),
        lambda: whole.query("places/spots"),
        layers[0].areas if layers else dict,
        incidents.wording.units,
        SMALLEST_COUNT if gate.closed or incidents.wording.discreet else 1,
    )


def gazetteer_in(context: Context) -> Gazetteer:
    """For a page that works without a dataset too."""
    return (
        gazetteer_of(context.whole)
        if context.dataset
        else Gazetteer(context.places.streets(), units=context.units)
    )


def placed_in(context: Context, rows: pa.Table) -> pa.Table:
    """Rows of some other file, or typed ones, with the addresses placed as the dataset's are."""
    return context.places.placed(rows, *([context.whole.source.rows] if context.dataset else []))
