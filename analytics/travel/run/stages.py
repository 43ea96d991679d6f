"""The four stages. Each takes the sources and a plan, and runs the stages before it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TypeVar

import numpy as np

from analytics.core.arrays import Floats, Ints
from analytics.core.cache import cached
from analytics.core.words import counted, percent
from analytics.errors import InputError
from analytics.spatial.streets import StreetGraph, Way
from analytics.spatial.zones import Zones
from analytics.travel.methods import assignment, distribution, generation, modes
from analytics.travel.options import PACES, Stage, TravelOptions
from analytics.travel.run.inputs import Setup, TravelInputs, setup

Result = TypeVar("Result")
Step = Callable[[TravelInputs, TravelOptions], Result]

FAR_FROM_STREETS_M = 2_000.0


def step(stage: Stage) -> Callable[[Step[Result]], Step[Result]]:
    """Cache a stage by only what can affect it, so that a later change leaves its result standing."""

    def decorate(compute: Step[Result]) -> Step[Result]:
        step = cached(compute)
        return wraps(compute)(
            lambda inputs, options: step(inputs.used(stage, options), options.through(stage))
        )

    return decorate


@dataclass(frozen=True)
class Rules:
    """How each link of the street graph may be driven."""

    way: Ints
    seconds: Floats | None  # None where the file gives no usable speeds
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Routing:
    loads: assignment.Assignment
    rules: Rules
    meters: float  # traveled by all the assigned trips
    seconds: float | None
    other_modes: float  # trips by modes that were not chosen
    far: Ints  # zones that lie well away from the streets


set_up: Step[Setup] = step(Stage.SETUP)(setup)


@step(Stage.GENERATION)
def generate(inputs: TravelInputs, options: TravelOptions) -> generation.Generation:
    given = set_up(inputs, options)
    return generation.generate(given.observed(), given.zones, given.is_destination, options)


@step(Stage.DISTRIBUTION)
def distribute(inputs: TravelInputs, options: TravelOptions) -> distribution.Distribution:
    given, generated = set_up(inputs, options), generate(inputs, options)
    graph = inputs.graph() if options.distance == "streets" else None
    if graph:
        _far_zones(
            given.zones, graph.snap(graph.projection.to_meters(given.zones.lon, given.zones.lat)).gap_m
        )
    distance_m = distribution.zone_distances(given.zones, options.within_zone, graph)
    return distribution.distribute(given.observed(), generated, distance_m, options)


@step(Stage.SPLIT)
def split(inputs: TravelInputs, options: TravelOptions) -> modes.ModeSplit:
    spread = distribute(inputs, options)
    return modes.split(spread.trips.inner, spread.distance_m, options.curves)


@step(Stage.ASSIGNMENT)
def assign(inputs: TravelInputs, options: TravelOptions) -> Routing:
    spread = distribute(inputs, options)
    split(inputs, options)
    zones = set_up(inputs, options).zones
    return route(
        inputs.graph(), _rules(inputs, options), zones, spread.trips.inner, spread.distance_m, options
    )


STEPS: dict[Stage, Step[object]] = {
    Stage.SETUP: set_up,
    Stage.GENERATION: generate,
    Stage.DISTRIBUTION: distribute,
    Stage.SPLIT: split,
    Stage.ASSIGNMENT: assign,
}


def is_modeled(inputs: TravelInputs, options: TravelOptions) -> bool:
    """Whether the flows come from a model, rather than straight from the counts."""
    return options.impedance != "observed" and generate(inputs, options).modeled


def route(
    graph: StreetGraph, rules: Rules, zones: Zones, trips: Floats, distance_m: Floats, options: TravelOptions
) -> Routing:
    """Load the chosen modes' part of the trips onto the streets."""
    chosen = modes.by_modes(trips, distance_m, options.curves, options.modes)
    cost = rules.seconds if options.by == "time" and rules.seconds is not None else graph.length_m
    loads = assignment.assign(
        graph, rules.way, cost, graph.projection.to_meters(zones.lon, zones.lat), chosen
    )
    return Routing(
        loads,
        rules,
        float(loads.volume @ graph.length_m),
        None if rules.seconds is None else float(loads.volume @ rules.seconds),
        max(float(trips.sum() - chosen.sum()), 0.0),
        _far_zones(zones, loads.gap_m),
    )


def _far_zones(zones: Zones, gap_m: Floats) -> Ints:
    far = gap_m > np.maximum(FAR_FROM_STREETS_M, np.sqrt(zones.area_m2))
    if far.all():
        raise InputError(
            f"The streets do not reach any zone: the nearest is {gap_m.min() / 1000:,.0f} km away. "
            "Check that the two files are for the same city."
        )
    return np.flatnonzero(far)


def _rules(inputs: TravelInputs, options: TravelOptions) -> Rules:
    streets, graph = inputs.street_layer(), inputs.graph()
    if options.one_way == "obey":
        ways, note = streets.ways(options.one_way_column, options.one_way_codes)
    elif options.one_way == "single":
        ways, note = np.full(len(streets.layer), Way.FORWARD), "Every line runs one way, as it is drawn."
    else:
        ways, note = np.full(len(streets.layer), Way.BOTH), "One-way rules were ignored."
    notes = [note]
    if not graph.connected.all():
        cut_off = graph.length_m[~graph.connected].sum() / graph.length_m.sum()
        notes.append(
            f"The streets are disconnected: {percent(cut_off)} of their length is cut off from the rest."
        )
    if pace := PACES.get(options.timed_mode):
        return Rules(ways[graph.feature], graph.length_m / pace, tuple(notes))
    try:
        speed = streets.speeds(options.speed_column, options.speed_unit)[graph.feature]
    except InputError:
        if options.by == "time" or options.speed_column:
            raise
        return Rules(ways[graph.feature], None, tuple(notes))
    known = ~np.isnan(speed)
    if not known.all():
        speed[~known] = 1 / np.average(1 / speed[known], weights=graph.length_m[known] + 1e-9)
        notes.append(
            f"The harmonic mean speed of the rest was given to {counted(int((~known).sum()), 'link')} without one."
        )
    return Rules(ways[graph.feature], graph.length_m / speed, tuple(notes))
