"""What every area may know of the selected incidents."""

from dataclasses import dataclass, replace
from datetime import timedelta

import pandas as pd

from analytics.analysis.context import Context
from analytics.analysis.coverage import Coverage, coverage_of
from analytics.analysis.gate import gated
from analytics.core.cache import cached
from analytics.core.filter import Filter
from analytics.core.privacy import SMALLEST_COUNT, Gate
from analytics.core.schema import FILE_AREA
from analytics.core.units import Units
from analytics.core.words import natural
from analytics.render.base_map import BaseMap
from analytics.render.colors import GRAY, Scale
from analytics.render.heatmap import heatmap, squares
from analytics.render.maps import Features, Layer, Surface
from analytics.spatial.projection import Bounds, extent
from analytics.spatial.tracing import trace_streets
from analytics.store.incidents import Incidents, column_remarks, described

MOST_DOTS, MOST_TRACED = 8_000, 15_000
IN_USE_DAYS = 365
BINS_ACROSS, MOST_UNBINNED = 500, 50_000


@dataclass(frozen=True)
class Contents:
    """What the whole dataset has."""

    days: bool
    months_only: bool
    places: bool
    areas: bool


@gated
def contents(context: Context, gate: Gate) -> Contents:
    whole = context.incidents.everything().summary()
    return Contents(
        whole.dated > 0 and not whole.by_month, whole.by_month, whole.located > 0, whole.in_areas > 0
    )


@gated
def selection(context: Context, gate: Gate) -> str:
    """The filter in words, such as `Burglary in B05, Nov 17 to Dec 14, 2025`."""
    return described(context.incidents)


@gated
def area_names(context: Context, gate: Gate) -> tuple[str, list[str]]:
    """The column or layer that names the areas, and the chosen ones or else those that are still in use."""
    incidents = context.incidents
    if not incidents.filter.areas and (period := incidents.period()):
        incidents = incidents.but(first=period[1] - timedelta(IN_USE_DAYS))
    counts, geography = incidents.query("incidents/per_area"), incidents.filter.geography
    column = incidents.source.area_header if geography in (None, FILE_AREA) else geography
    return column or "", sorted(counts["area"][~gate.is_few(counts["incidents"])], key=natural)


@gated
def caveats(context: Context, gate: Gate) -> list[str]:
    """What the reader must know of the filter itself."""
    incidents = context.incidents
    return [*incidents.unknown_values(), *column_remarks(incidents, dated=not gate.closed)]


@gated
def coverage(context: Context, gate: Gate) -> Coverage:
    return replace(coverage_of(context.incidents), detail=not gate.closed)


@gated
def focus(context: Context, gate: Gate) -> Bounds | None:
    """Where the selected incidents are. Its edges are exact places."""
    return gate.detail(extent(*_places(context.incidents).to_numpy().T))


@gated
def density(context: Context, gate: Gate) -> Surface:
    """Smooth or, through a closed gate, counts in squares."""
    return _density(context.incidents, context.units, gate)


@gated
def incident_dots(context: Context, gate: Gate) -> Layer:
    """The whole dataset as faint dots. Someone who cannot edit gets only what their filter lets through."""
    incidents = context.incidents
    if gate.closed:
        pale = Scale((SMALLEST_COUNT,), ("#e2e4e8",), (f"Squares with {SMALLEST_COUNT} or more incidents",))
        return replace(density(context), title="", scale=pale)
    places = _places(incidents if context.workspace.read_only else incidents.everything())
    return Features.points("Places with incidents", places.lon, places.lat, color=GRAY, size=1, opacity=0.45)


@gated
def traced_streets(context: Context, gate: Gate) -> BaseMap:
    return traced(
        context.incidents.under(Filter()), SMALLEST_COUNT if gate.closed or context.workspace.viewing else 1
    )


@cached
def traced(whole: Incidents, fewest: int) -> BaseMap:
    spots = whole.query("places/addressed", every=whole.summary().located // MOST_TRACED + 1)
    return BaseMap.of_traces(trace_streets(spots, fewest))


@cached
def _density(incidents: Incidents, units: Units, gate: Gate) -> Surface:
    incidents.require_places()
    step = 1e-7
    # Squares show counts, so their bins must not move an incident into the next one.
    if not gate.closed and incidents.summary().located > MOST_UNBINNED:
        west, south, east, north = extent(*_places(incidents).to_numpy().T)
        step = max(east - west, north - south, 0.005) / BINS_ACROSS
    lon, lat, counts = incidents.query("overview/bins", step=step).to_numpy(float).T
    return squares(lon, lat, units, counts, gate) if gate.closed else heatmap(lon, lat, units, counts=counts)


def _places(incidents: Incidents) -> pd.DataFrame:
    """`lon` and `lat` of no more places than a map draws quickly."""
    return incidents.query("incidents/places", every=incidents.summary().located // MOST_DOTS + 1)
