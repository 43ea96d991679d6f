"""Network assignment in words and tables: the busiest streets, the top routes and what was not routed."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analytics.core.arrays import Floats
from analytics.core.privacy import Gate
from analytics.core.units import Units
from analytics.core.words import amount, counted, listed, percent
from analytics.render.finding import Finding
from analytics.spatial.zones import Zones
from analytics.travel.options import PACES, WAYS, TravelOptions
from analytics.travel.run import stages
from analytics.travel.run.inputs import UNNAMED, TravelInputs


def assignment(inputs: TravelInputs, options: TravelOptions, units: Units, gate: Gate) -> Finding:
    routing, length_m = stages.assign(inputs, options), inputs.graph().length_m
    loads = routing.loads
    volume = loads.volume if stages.is_modeled(inputs, options) else gate.steps(loads.volume)
    if routing.meters:
        order = np.argsort(-loads.volume, kind="stable")
        half = np.searchsorted(np.cumsum((loads.volume * length_m)[order]), routing.meters / 2) + 1
        share = length_m[order[:half]].sum() / length_m.sum()
        sentence = f"Half of offenders’ modeled travel falls on {percent(share)} of the streets."
        if leading := [name for name in by_street(inputs, volume).index[:3] if not name.startswith(UNNAMED)]:
            sentence += f" The most traveled: {listed(leading)}."
    else:
        sentence = "No trip travels along the streets."
    figures = [("Trips routed", gate.amount(loads.assigned)), ("Unreachable", gate.amount(loads.unassigned))]
    figures.append((f"Total travel ({units.symbol})", amount(routing.meters / units.meters)))
    if routing.seconds:
        speed = amount(routing.meters / units.meters / routing.seconds * 3600)
        figures.append(
            (f"Mean speed {WAYS[options.timed_mode]} ({'mph' if units is Units.MILES else 'km/h'})", speed)
        )
    unrouted = [
        f"{gate.amount(count)} {why}"
        for count, why in (
            (loads.intrazonal, "inside one zone"),
            (stages.distribute(inputs, options).trips.external, "external"),
            (routing.other_modes, "by other modes"),
        )
        if count
    ]
    notes = [
        f"Each trip takes the {'quickest' if options.by == 'time' else 'shortest'} way between the junctions "
        "nearest to its zones’ centroids, so these are likely routes and not recorded ones.",
        *([f"Trips not routed: {listed(unrouted)}."] if unrouted else []),
        *routing.rules.notes,
        *[_timing(options)] * bool(routing.seconds),
    ]
    return Finding(
        sentence,
        list(route_warnings(routing, stages.set_up(inputs, options).zones, gate)),
        figures,
        notes=notes,
    )


def _timing(options: TravelOptions) -> str:
    mode = options.timed_mode
    basis = "an assumed steady pace" if mode in PACES else "the streets' own speeds"
    slower = [WAYS[each] for each in PACES if each in (options.modes or PACES) and each != mode]
    return f"Times and speeds are {WAYS[mode]}, at {basis}." + f" Trips {listed(slower)} take longer." * bool(
        slower
    )


def by_street(inputs: TravelInputs, volume: Floats) -> pd.DataFrame:
    """For each street with any load: its `peak`, on which `link`, and its `meters` of travel, the most first."""
    links = pd.DataFrame(
        {"name": inputs.link_labels(), "peak": volume, "meters": volume * inputs.graph().length_m}
    )
    streets = (
        links[volume > 0]
        .groupby("name")
        .agg(peak=("peak", "max"), link=("peak", "idxmax"), meters=("meters", "sum"))
    )
    return streets.sort_values("meters", ascending=False, kind="stable")


def route_warnings(routing: stages.Routing, zones: Zones, gate: Gate) -> Iterator[str]:
    origin, dest, trips = routing.loads.unreachable
    if len(trips):
        lost = np.bincount(np.r_[origin, dest], np.r_[trips, trips])
        share = gate.percent(trips.sum(), trips.sum() + routing.loads.assigned)
        worst = [zones.ids[at] for at in np.argsort(-lost, kind="stable") if lost[at] >= lost.max() / 2]
        yield (
            f"{gate.amount(trips.sum()).capitalize()} trips ({share}) are "
            "unreachable, because the streets are disconnected, closed or one-way."
            + (f" Most are to or from zone {listed(worst)}." if not gate.closed else "")
        )
    if len(routing.far):
        yield (
            f"The streets stop well short of {counted(len(routing.far), 'zone')} "
            f"({listed([zones.ids[at] for at in routing.far])}), whose trips join at the nearest junction."
        )


def route_table(inputs: TravelInputs, options: TravelOptions) -> pd.DataFrame:
    routing, graph = stages.assign(inputs, options), inputs.graph()
    ids, names, seconds = stages.set_up(inputs, options).zones.ids, inputs.link_names(), routing.rules.seconds
    rows = []
    for route in routing.loads.routes:
        along_m = pd.Series(graph.length_m[route.links]).groupby(names[route.links], sort=False).sum()
        named = along_m.drop("", errors="ignore")
        via = ", ".join(named.index[named.index.isin(named.nlargest(3).index)])
        minutes = np.nan if seconds is None else seconds[route.links].sum() / 60
        rows.append((ids[route.origin], ids[route.dest], route.trips, along_m.sum() / 1000, minutes, via))
    return pd.DataFrame(rows, columns=["ORIGIN", "DEST", "TRIPS", "KM", "MINUTES", "VIA"])
