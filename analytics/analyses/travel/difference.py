"""The what-if report: how a scenario differs from the project as it stands."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.travel import privacy, routes, stages
from analytics.analyses.travel.scenario import what_if
from analytics.analyses.travel.sources import Sources
from analytics.spatial.projection import Floats
from analytics.travel.plan import Plan
from analytics.units import Units
from analytics.views.colors import GREEN
from analytics.views.exports import csv_bytes, table_download
from analytics.views.finding import Finding
from analytics.views.maps import Features, Map
from analytics.views.travel.files import Files, layer
from analytics.views.travel.maps import (
    amount,
    change_scale,
    link_lines,
    link_values,
    zone_borders,
    zone_values,
)
from analytics.words import counted, listed

ROWS_IN_TABLE = 12


def summary(sources: Sources, plan: Plan) -> dict[str, Any]:
    after = what_if(sources, plan)
    figures = {"trips": after.trips.total, "closed_links": int(after.closed.sum())}
    if after.routing:
        figures |= {
            "trip_km": after.routing.meters / 1000,
            "unassigned_trips": after.routing.loads.unassigned,
        }
    return {"what_if": figures}


def files(sources: Sources, plan: Plan) -> dict[str, Files]:
    """The zones' files and the links', which belong in different folders."""
    made = {"zones": {"what_if_zones.csv": csv_bytes(_zone_table(sources, plan))}}
    if what_if(sources, plan).routing:
        graph = sources.graph()
        made["links"] = layer(
            "what_if_VOL", _link_table(sources, plan), graph.projection.unproject(graph.lines)
        )
    return made


def report(sources: Sources, plan: Plan, units: Units, *, name_zones: bool = True) -> Finding:
    after, before = what_if(sources, plan), stages.distribute(sources, plan).trips
    asked = [f"{name} at {value:,.6g} in zone {zone}" for zone, name, value in plan.changes]
    shut = [*plan.closed, *([counted(len(plan.closed_at), "block")] if plan.closed_at else [])]
    asked += [f"{listed(shut)} closed"] if shut else []
    effects = [f"trips {_moves(before.total, after.trips.total)}"] if plan.changes else []
    warnings = list(after.warnings)
    if after.routing:
        was, now = (
            routing.meters / units.meters for routing in (stages.assign(sources, plan), after.routing)
        )
        effects.append(f"{'miles' if units is Units.MILES else 'kilometers'} traveled {_moves(was, now)}")
        warnings += routes.doubts(after.routing, stages.set_up(sources, plan).zones, name_zones)
    return Finding(
        f"With {listed(asked)}, {listed(effects)}.",
        warnings,
        notes=[
            "The fitted models are run again on the changed inputs. They rest on associations, so this is a "
            "scenario and not a forecast.",
            *(
                [f"The {plan.hold} set the total, and the other end is balanced to it."]
                if plan.changes
                else []
            ),
        ],
    )


@finding("travel", "What if", public=True)
def scenario(context: Context, options: Plan) -> Finding:
    if not options.asks_what_if:
        return Finding(
            "No change has been made. Change a zone’s attribute or close a street to see the difference."
        )
    sources = privacy.sources(context, options)
    after, zones = what_if(sources, options), stages.set_up(sources, options).zones
    layers, downloads, table = [zone_borders(zones)], [], None

    def shown(trips: pd.Series) -> Floats:
        return privacy.predicted(context, sources, options, trips.to_numpy())

    if options.changes:
        rows = _zone_table(sources, options)
        starts, ends = (rows[f"NEW{end}"] - rows[f"ADJ{end}"] for end in ("ORIGINS", "DEST"))
        change = shown(starts + ends)
        layers.append(zone_values("Trips that start or end here", zones, change, change_scale(change)))
        table = pd.DataFrame(
            {"Zone": rows.ZONE, "Change in trips from": shown(starts), "Change in trips to": shown(ends)}
        )
        table = table.iloc[np.argsort(-(starts.abs() + ends.abs()).to_numpy(), kind="stable")]
        downloads.append(table_download("Change by zone", "what_if_zones", rows))
    if after.routing:
        graph, links = sources.graph(), _link_table(sources, options)
        change = shown(links.CHANGE)
        layers.append(
            link_values("Trips along the street", graph, links.NAME.to_numpy(), change, change_scale(change))
        )
        closed = link_lines(graph, np.flatnonzero(after.closed))
        layers.append(Features("Closed", closed, GREEN, size=3, public=True))
        downloads.append(table_download("Change by link", "what_if_VOL", links))
        if after.closed.any():
            table = _street_table(links.NAME, shown(links.VOL), shown(links.NEWVOL), change)
    text = report(sources, options, context.units, name_zones=context.detail)
    return replace(
        text,
        map=Map(layers, backdrop(context)),
        table=None if table is None else table[:ROWS_IN_TABLE].round(1),
        downloads=downloads,
    )


def _moves(before: float, after: float) -> str:
    if amount(before) == amount(after):
        return f"stay at {amount(before)}"
    return f"{'rise' if after > before else 'fall'} from {amount(before)} to {amount(after)}"


def _zone_table(sources: Sources, plan: Plan) -> pd.DataFrame:
    before, after = stages.generate(sources, plan), what_if(sources, plan).generation
    return pd.DataFrame(
        {
            "ZONE": stages.set_up(sources, plan).zones.ids,
            "ADJORIGINS": before.adj_origins,
            "NEWORIGINS": after.adj_origins,
            "ADJDEST": before.adj_dest,
            "NEWDEST": after.adj_dest,
        }
    )


def _link_table(sources: Sources, plan: Plan) -> pd.DataFrame:
    before, after = stages.assign(sources, plan).loads, what_if(sources, plan)
    assert after.routing
    table = routes.link_table(sources, before.forward, before.backward).drop(columns=["VOL_FT", "VOL_TF"])
    volume = after.routing.loads.volume
    return table.assign(NEWVOL=volume, CHANGE=volume - before.volume, CLOSED=after.closed.astype(int))


def _street_table(names: pd.Series, before: Floats, after: Floats, change: Floats) -> pd.DataFrame:
    """Each street's block that changes the most."""
    blocks = pd.DataFrame(
        {"Street": names.replace("", "Unnamed street"), "Before": before, "After": after, "Change": change}
    )
    blocks = blocks[blocks.Change.abs() >= 0.05].sort_values(
        "Change", key=abs, ascending=False, kind="stable"
    )
    return blocks.drop_duplicates("Street")
