"""Network assignment's report: the loads on the streets, the top routes and the trips with no route."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.travel import gated, stages
from analytics.analyses.travel.reports import by_street, route_table
from analytics.analyses.travel.sources import Sources
from analytics.spatial.projection import Floats
from analytics.travel.plan import Plan, Stage
from analytics.views.colors import BLUE
from analytics.views.exports import layer_downloads
from analytics.views.finding import Finding
from analytics.views.maps import Features, Map
from analytics.views.travel.files import Files, layer, matrix_csv
from analytics.views.travel.maps import link_values, route_lines, zone_borders
from analytics.words import amount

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
        "top_routes": route_table(sources, plan).to_dict("records"),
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
        **layer("top_routes", route_table(sources, plan), drawn),
        "unreachable.csv": matrix_csv(zones.ids, lost, lambda rows: {"TRIPS": lost[rows]}),
    }


@finding("travel", "Busiest streets", public=True)
def street_loads(context: Context, options: Plan) -> Finding:
    import geopandas as gpd

    sources, units = Sources.stored(context.workspace, options), context.units
    graph, volume, exact = sources.graph(), gated.volume(context, options), gated.rows(context, options)
    streets = by_street(sources, volume)[:STREETS_IN_TABLE]

    def links(exact: Sources) -> "gpd.GeoDataFrame":
        loads = stages.assign(exact, options).loads
        table = link_table(sources, loads.forward, loads.backward)
        return gpd.GeoDataFrame(table, geometry=graph.projection.unproject(graph.lines), crs=4326)

    return replace(
        gated.report(context, options, Stage.ASSIGNMENT),
        map=Map(
            [link_values("Trips along the street", graph, sources.link_names(), volume)], backdrop(context)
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
        downloads=layer_downloads("VOL", lambda: links(exact)) if exact else (),
    )


@finding("travel", "Top routes", public=True)
def top_routes(context: Context, options: Plan) -> Finding:
    (rows, links), units = gated.routes(context, options), context.units
    if not len(rows):
        return Finding("No route between two zones has enough trips to show.")
    lines = route_lines(Sources.stored(context.workspace, options).graph(), links)
    tips = [f"{row.ORIGIN} to {row.DEST}: {amount(row.TRIPS)}" for row in rows.itertuples()]
    drawn = Features(
        "Routes", lines, BLUE, size=2 + 4 * rows.TRIPS / rows.TRIPS.max(), opacity=0.7, tips=tips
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
        map=Map([zone_borders(gated.zones(context, options)), drawn], backdrop(context)),
        table=pd.DataFrame(table).replace("", None).dropna(axis=1, how="all"),
        notes=["A route joins the junctions nearest to two zones’ centroids, not any home or crime scene."],
    )


def link_table(sources: Sources, forward: Floats, backward: Floats) -> pd.DataFrame:
    graph = sources.graph()
    return pd.DataFrame(
        {
            "FEATURE": graph.feature + 1,
            "NAME": sources.link_names(),
            "LENGTH_M": graph.length_m.round(1),
            "VOL": forward + backward,
            "VOL_FT": forward,
            "VOL_TF": backward,
        }
    )
