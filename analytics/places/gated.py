"""The hot streets that a finding is handed."""

from collections.abc import Callable
from dataclasses import dataclass

import geopandas as gpd
import numpy as np

from analytics.analysis.context import Context
from analytics.analysis.gate import gated
from analytics.core.privacy import Gate
from analytics.places import views
from analytics.places.options import StreetOptions
from analytics.places.run.hot_streets import hot_streets, street_layer


@dataclass(frozen=True)
class RankedStreets:
    sentence: str
    warnings: list[str]
    notes: list[str]
    listed: gpd.GeoDataFrame
    whole: Callable[[], gpd.GeoDataFrame]


@gated
def ranking(context: Context, gate: Gate, options: StreetOptions) -> RankedStreets:
    """Through a closed gate, a place has only its total and its status, and the busiest spot on it is not told."""
    incidents = context.incidents
    found = hot_streets(incidents, options)
    ranked, notes = found.ranked, [views.method_note(found)]
    if gate.closed:
        counts = gate.counts([*ranked["incidents"], found.off_street["incidents"].sum()], 0)[:-1]
        ranked = ranked[~np.isnan(counts)].drop(columns=["recent", "earlier", "address"], errors="ignore")
        gate.require(ranked["incidents"].sum())
    else:
        notes.insert(0, views.counts_note(found, options, context.units))
    listed = street_layer(incidents, views.listed(ranked, options.top), gate)
    sentence = views.streets_sentence(listed, found)
    return RankedStreets(
        sentence,
        gate.detail(found.warnings) or [],
        notes,
        listed,
        lambda: street_layer(incidents, ranked, gate),
    )
