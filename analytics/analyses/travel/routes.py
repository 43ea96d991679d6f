"""Network assignment's report: the loads on the streets, the top routes and the trips with no route."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.travel import privacy, stages
from analytics.analyses.travel.sources import Sources
from analytics.spatial.projection import Floats
from analytics.spatial.zones import Zones
from analytics.travel.plan import Plan
from analytics.units import Units
from analytics.views.colors import BLUE
from analytics.views.exports import layer_downloads
from analytics.views.finding import Finding
from analytics.views.maps import Features, Map
from analytics.views.travel.files import Files, layer, matrix_csv
from analytics.views.travel.maps import amount, link_values, route_lines, zone_borders
from analytics.words import counted, listed, percent

STREETS_IN_TABLE = 15


def summary(sources: Sources, plan: Plan) -> dict[str, Any]:
    routing = stages.assign(sources, plan)
    return {
        "trip_km": routing.meters / 1000,
        "trip_hours": routing.seconds and routing.seconds / 3600,
        "mean_speed_kmh": 3.6 * routing.meters / routing.seconds if routing.seconds else None,
        "assigned_trips": routing.loads.assigned,
        "unassigned_trips": routing.loads.unassigned,
        "intrazonal_trips": routing.loads.intrazonal,
        "other_mode_trips": routing.other_modes,
        "external_trips": stages.distribute(sources, plan).trips.external,
        "top_routes": _route_table(sources, plan).to_dict("records"),
    }


def files(sources: Sources, plan: Plan) -> Files:
    loads, graph = stages.assign(sources, plan).loads, sources.graph()
    zones = stages.set_up(sources, plan).zones
    lost = np.zeros((len(zones), len(zones)))
    lost[loads.unreachable[:2]] = loads.unreachable[2]
    drawn = route_lines(graph, [route.links for route in loads.routes])
    return {
        **layer(
            "VOL", link_table(sources, loads.forward, loads.backward), graph.projection.unproject(graph.lines)
        ),
        **layer("top_routes", _route_table(sources, plan), drawn),
        "unreachable.csv": matrix_csv(zones.ids, lost, lambda rows: {"TRIPS": lost[rows]}),
    }


def report(sources: Sources, plan: Plan, units: Units) -> Finding:
    return _report(sources, plan, units, stages.assign(sources, plan).loads.volume, name_zones=True)


@finding("travel", "Busiest streets", public=True)
def street_loads(context: Context, options: Plan) -> Finding:
    import geopandas as gpd

    sources = privacy.sources(context, options)
    loads, graph, units = stages.assign(sources, options).loads, sources.graph(), context.units
    volume = privacy.predicted(context, sources, options, loads.volume)
    text = _report(sources, options, units, volume, name_zones=context.detail)
    streets = by_street(sources, volume)[:STREETS_IN_TABLE]

    def links() -> "gpd.GeoDataFrame":
        table = link_table(sources, loads.forward, loads.backward)
        return gpd.GeoDataFrame(table, geometry=graph.projection.unproject(graph.lines), crs=4326)

    return replace(
        text,
        map=Map(
            [link_values("Trips along the street", graph, link_names(sources), volume)], backdrop(context)
        ),
        table=pd.DataFrame(
            {
                "Street": streets.index,
                "Trips on its busiest block": streets.peak.round(1).to_numpy(),
                f"Total travel ({units.symbol})": (streets.meters / units.meters).round(1).to_numpy(),
            }
        )
        if len(streets)
        else None,
        notes=[*text.notes, *privacy.notes(context)],
        downloads=layer_downloads("VOL", links),
    )


@finding("travel", "Top routes", public=True)
def top_routes(context: Context, options: Plan) -> Finding:
    sources = privacy.sources(context, options)
    routes, units = stages.assign(sources, options).loads.routes, context.units
    rows = _route_table(sources, options)
    rows["TRIPS"] = privacy.predicted(context, sources, options, rows.TRIPS.to_numpy(float))
    rows = rows[rows.TRIPS > 0]
    if not len(rows):
        return Finding("No route between two zones has enough trips to show.", notes=privacy.notes(context))
    lines = route_lines(sources.graph(), [routes[at].links for at in rows.index])
    tips = [f"{row.ORIGIN} to {row.DEST}: {amount(row.TRIPS)}" for row in rows.itertuples()]
    drawn = Features(
        "Routes", lines, BLUE, size=2 + 4 * rows.TRIPS / rows.TRIPS.max(), opacity=0.7, tips=tips, public=True
    )
    first = rows.iloc[0]
    table = {
        "From zone": rows.ORIGIN,
        "To zone": rows.DEST,
        "Trips": rows.TRIPS.round(1),
        f"Length ({units.symbol})": (rows.KM * 1000 / units.meters).round(2),
        "Minutes": rows.MINUTES.round(1),
        "By way of": rows.VIA,
    }
    return Finding(
        f"The most traveled route runs from zone {first.ORIGIN} to zone {first.DEST}"
        f"{first.VIA and ' by way of ' + first.VIA}, with {first.TRIPS:,.1f} trips.",
        map=Map([zone_borders(stages.set_up(sources, options).zones), drawn], backdrop(context)),
        table=pd.DataFrame(table).replace("", None).dropna(axis=1, how="all"),
        notes=["A route joins the junctions nearest to two zones’ centroids, not any home or crime scene."],
    )


def link_names(sources: Sources) -> Any:
    return sources.street_layer().names().to_numpy(object)[sources.graph().feature]


def link_table(sources: Sources, forward: Floats, backward: Floats) -> pd.DataFrame:
    graph = sources.graph()
    return pd.DataFrame(
        {
            "FEATURE": graph.feature + 1,
            "NAME": link_names(sources),
            "LENGTH_M": graph.length_m.round(1),
            "VOL": forward + backward,
            "VOL_FT": forward,
            "VOL_TF": backward,
        }
    )


def by_street(sources: Sources, volume: Floats) -> pd.DataFrame:
    """For each named street with any load: its `peak` and its `meters` of travel, the most traveled first."""
    links = pd.DataFrame(
        {"name": link_names(sources), "peak": volume, "meters": volume * sources.graph().length_m}
    )
    streets = links[(links.name != "") & (volume > 0)].groupby("name").agg({"peak": "max", "meters": "sum"})
    return streets.sort_values("meters", ascending=False, kind="stable")


def doubts(routing: stages.Routing, zones: Zones, name_zones: bool) -> Iterator[str]:
    origin, dest, trips = routing.loads.unreachable
    if len(trips):
        lost = np.bincount(np.r_[origin, dest], np.r_[trips, trips])
        worst = [zones.ids[at] for at in np.argsort(-lost, kind="stable") if lost[at] >= lost.max() / 2]
        yield (
            f"{amount(trips.sum())} trips ({percent(trips.sum() / (trips.sum() + routing.loads.assigned))}) are "
            "unreachable, because the streets are disconnected, closed or one-way."
            + (f" Most are to or from zone {listed(worst)}." if name_zones else "")
        )
    if len(routing.far):
        yield (
            f"The streets stop well short of {counted(len(routing.far), 'zone')} "
            f"({listed([zones.ids[at] for at in routing.far])}), whose trips join at the nearest junction."
        )


def _route_table(sources: Sources, plan: Plan) -> pd.DataFrame:
    routing, graph = stages.assign(sources, plan), sources.graph()
    ids, names, seconds = stages.set_up(sources, plan).zones.ids, link_names(sources), routing.rules.seconds
    rows = []
    for route in routing.loads.routes:
        along_m = pd.Series(graph.length_m[route.links]).groupby(names[route.links], sort=False).sum()
        named = along_m.drop("", errors="ignore")
        via = ", ".join(named.index[named.index.isin(named.nlargest(3).index)])
        minutes = np.nan if seconds is None else seconds[route.links].sum() / 60
        rows.append((ids[route.origin], ids[route.dest], route.trips, along_m.sum() / 1000, minutes, via))
    return pd.DataFrame(rows, columns=["ORIGIN", "DEST", "TRIPS", "KM", "MINUTES", "VIA"])


def _report(sources: Sources, plan: Plan, units: Units, volume: Floats, *, name_zones: bool) -> Finding:
    routing, length_m = stages.assign(sources, plan), sources.graph().length_m
    loads = routing.loads
    if routing.meters:
        order = np.argsort(-loads.volume, kind="stable")
        half = np.searchsorted(np.cumsum((loads.volume * length_m)[order]), routing.meters / 2) + 1
        share = length_m[order[:half]].sum() / length_m.sum()
        sentence = f"Half of offenders’ modeled travel falls on {percent(share)} of the streets."
        if leading := list(by_street(sources, volume).index[:3]):
            sentence += f" The most traveled: {listed(leading)}."
    else:
        sentence = "No trip travels along the streets."
    figures = [("Trips routed", amount(loads.assigned)), ("Unreachable", amount(loads.unassigned))]
    figures.append((f"Total travel ({units.symbol})", amount(routing.meters / units.meters)))
    if routing.seconds:
        figures.append(
            (
                f"Mean speed ({'mph' if units is Units.MILES else 'km/h'})",
                amount(routing.meters / units.meters / routing.seconds * 3600),
            )
        )
    unrouted = [
        f"{amount(count)} {why}"
        for count, why in (
            (loads.intrazonal, "inside one zone"),
            (stages.distribute(sources, plan).trips.external, "external"),
            (routing.other_modes, "by other modes"),
        )
        if count
    ]
    notes = [
        f"Each trip takes the {'quickest' if plan.by == 'time' else 'shortest'} way between the junctions nearest "
        "to its zones’ centroids, so these are likely routes and not recorded ones.",
        *([f"Trips not routed: {listed(unrouted)}."] if unrouted else []),
        *routing.rules.notes,
    ]
    return Finding(
        sentence, list(doubts(routing, stages.set_up(sources, plan).zones, name_zones)), figures, notes=notes
    )
