"""What if: the fitted models, run again on changed attributes or with streets closed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analytics.analyses.travel import stages
from analytics.analyses.travel.sources import Sources
from analytics.errors import InputError
from analytics.spatial.streets import Way
from analytics.spatial.zones import Zones
from analytics.travel.distribution import spread, zone_distances
from analytics.travel.generation import Generation, Trips
from analytics.travel.plan import Plan, Stage

_NEAR_STREET_M = 50.0


@dataclass(frozen=True)
class Scenario:
    generation: Generation
    trips: Trips
    routing: stages.Routing | None
    closed: NDArray[np.bool_]  # for each link of the street graph
    warnings: tuple[str, ...]


@stages.step(Stage.WHAT_IF)
def what_if(sources: Sources, plan: Plan) -> Scenario:
    """Nothing is fitted again: the coefficients and the decay stay as they are."""
    given, before = stages.set_up(sources, plan), stages.distribute(sources, plan)
    generation = stages.generate(sources, plan)
    warnings: list[str] = []
    if plan.changes:
        if not (generation.modeled and before.impedance):
            raise InputError(
                "A zone's attributes matter only where trips are modeled from them. Choose a model first."
            )
        attributes, warnings = _changed(given.zones, generation, plan)
        generation = generation.given(attributes)
    closed = _closed(sources, plan) if sources.streets or plan.closed or plan.closed_at else np.zeros(0, bool)
    trips, distance_m = before.trips, before.distance_m
    if plan.distance == "streets" and closed.any() and not closed.all():
        distance_m = zone_distances(given.zones, plan.within_zone, sources.graph().only(~closed))
    if before.impedance:
        trips, _ = spread(given.observed(), generation, distance_m, before.impedance, plan)
    routing = None
    if sources.streets:
        rules = stages.assign(sources, plan).rules
        rules = replace(rules, way=np.where(closed, Way.CLOSED, rules.way))
        routing = stages.route(sources.graph(), rules, given.zones, trips.inner, distance_m, plan)
    return Scenario(generation, trips, routing, closed, tuple(warnings))


def _changed(zones: Zones, generation: Generation, plan: Plan) -> tuple[pd.DataFrame, list[str]]:
    attributes, warnings = zones.attributes.copy(), []
    for zone, name, value in plan.changes:
        if zone not in zones.ids:
            raise InputError(f"There is no zone '{zone}' to change. Use an id such as {zones.ids[0]}.")
        if name not in attributes or not np.isfinite(value):
            raise InputError(
                f"Cannot set '{name}' to {value:g}. Give a number for one of: {', '.join(attributes)}."
            )
        low, high = zones.attributes[name].min(), zones.attributes[name].max()
        if name not in generation.predictors:
            warnings.append(f"Neither model uses '{name}', so changing it changes nothing.")
        elif not low <= value <= high:
            warnings.append(
                f"No zone has '{name}' outside {low:,.6g} to {high:,.6g}, so the model is guessing at {value:,.6g}."
            )
        attributes.loc[zones.ids.index(zone), name] = value
    return attributes, list(dict.fromkeys(warnings))


def _closed(sources: Sources, plan: Plan) -> NDArray[np.bool_]:
    graph = sources.graph()
    names = sources.street_layer().names().str.casefold().to_numpy()[graph.feature]
    closed = np.zeros(len(names), bool)
    for name in plan.closed:
        if not (name and (names == name.casefold()).any()):
            raise InputError(f"No street is named '{name}'. Spell it as the street file does.")
        closed |= names == name.casefold()
    for lon, lat in plan.closed_at:
        xy = graph.projection.to_meters(lon, lat)
        if not np.isfinite(xy).all() or (spot := graph.snap(xy)).gap_m[0] > _NEAR_STREET_M:
            raise InputError(
                f"No street to close passes {lon:g}, {lat:g}. Give a longitude, then a latitude."
            )
        closed[spot.link] = True
    return closed
