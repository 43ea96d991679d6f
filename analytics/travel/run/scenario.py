"""What if: the fitted models, run again on changed attributes or with streets closed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analytics.core.arrays import Flags, Ints
from analytics.errors import InputError
from analytics.spatial.streets import StreetGraph, Way
from analytics.spatial.zones import Zones
from analytics.travel.methods.distribution import spread, zone_distances
from analytics.travel.methods.generation import Generation, ZoneTrips
from analytics.travel.options import Stage, TravelOptions
from analytics.travel.run import stages
from analytics.travel.run.inputs import TravelInputs

_NEAR_STREET_M = 50.0


@dataclass(frozen=True)
class Scenario:
    generation: Generation
    trips: ZoneTrips
    routing: stages.Routing | None
    closed: Flags  # for each link of the street graph
    warnings: tuple[str, ...]


@stages.step(Stage.WHAT_IF)
def what_if(inputs: TravelInputs, options: TravelOptions) -> Scenario:
    """Nothing is fitted again: the coefficients and the decay stay as they are."""
    given, before = stages.set_up(inputs, options), stages.distribute(inputs, options)
    generation = stages.generate(inputs, options)
    warnings: list[str] = []
    if options.changes:
        if not (generation.modeled and before.impedance):
            raise InputError(
                "A zone's attributes matter only where trips are modeled from them. Choose a model first."
            )
        attributes, warnings = _changed(given.zones, generation, options)
        generation = generation.given(attributes)
    closed = (
        closed_links(inputs, options)
        if inputs.streets or options.closed or options.closed_at
        else np.zeros(0, bool)
    )
    trips, distance_m = before.trips, before.distance_m
    if options.distance == "streets" and closed.any() and not closed.all():
        distance_m = zone_distances(given.zones, options.within_zone, inputs.graph().only(~closed))
    if before.impedance:
        trips, _ = spread(given.observed(), generation, distance_m, before.impedance, options)
    routing = None
    if inputs.streets:
        rules = stages.assign(inputs, options).rules
        rules = replace(rules, way=np.where(closed, Way.CLOSED, rules.way))
        routing = stages.route(inputs.graph(), rules, given.zones, trips.inner, distance_m, options)
    return Scenario(generation, trips, routing, closed, tuple(warnings))


def _changed(zones: Zones, generation: Generation, options: TravelOptions) -> tuple[pd.DataFrame, list[str]]:
    attributes, warnings = zones.attributes.copy(), []
    for zone, name, value in options.changes:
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


def closed_links(inputs: TravelInputs, options: TravelOptions) -> Flags:
    graph = inputs.graph()
    names = inputs.street_layer().names().str.casefold().to_numpy()[graph.feature]
    closed = np.zeros(len(names), bool)
    for name in options.closed:
        if not (name and (names == name.casefold()).any()):
            raise InputError(f"No street is named '{name}'. Spell it as the street file does.")
        closed |= names == name.casefold()
    closed[links_at(graph, options.closed_at)] = True
    return closed


def links_at(graph: StreetGraph, places: Sequence[tuple[float, float]]) -> Ints:
    """The link at each longitude and latitude."""
    if not places:  # which spares indexing the streets
        return np.zeros(0, int)
    xy = graph.projection.to_meters(*np.reshape(places, (-1, 2)).T)
    known = np.asarray(np.isfinite(xy).all(axis=1))
    spots = graph.snap(np.where(known[:, None], xy, 0))
    if (far := ~known | (spots.gap_m > _NEAR_STREET_M)).any():
        lon, lat = places[int(far.argmax())]
        raise InputError(f"No street to close passes {lon:g}, {lat:g}. Give a longitude, then a latitude.")
    return spots.link
