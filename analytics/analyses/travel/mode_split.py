"""Mode split's report: how the trips might be made."""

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
from analytics.travel.modes import shares
from analytics.travel.plan import Plan
from analytics.units import Units
from analytics.views.colors import BLUES, Scale
from analytics.views.exports import csv_bytes, table_download
from analytics.views.finding import Finding
from analytics.views.maps import Map
from analytics.views.travel import charts
from analytics.views.travel.files import Files, layer, matrix_csv
from analytics.views.travel.maps import zone_borders, zone_values
from analytics.words import listed, percent

WAYS = {"walk": "on foot", "bike": "by bike", "drive": "by car", "bus": "by bus", "train": "by train"}


def summary(sources: Sources, plan: Plan) -> dict[str, Any]:
    split = stages.split(sources, plan)
    return {
        "modes": {
            curve.mode: {"trips": trips, "share": trips / split.trips.sum(), "mean_km": mean_m / 1000}
            for curve, trips, mean_m in zip(split.curves, split.trips, split.mean_m, strict=True)
        }
    }


def files(sources: Sources, plan: Plan) -> Files:
    split, spread = stages.split(sources, plan), stages.distribute(sources, plan)
    zones, names = stages.set_up(sources, plan).zones, [curve.mode.upper() for curve in plan.curves]

    def by_mode(rows: slice) -> dict[str, Floats]:
        return dict(
            zip(names, shares(spread.distance_m[rows], plan.curves) * spread.trips.inner[rows], strict=True)
        )

    by_origin = pd.DataFrame({"ZONE": zones.ids, **dict(zip(names, split.origins, strict=True))})
    totals = pd.DataFrame(summary(sources, plan)["modes"]).T.reset_index(names="mode")
    return {
        "modes.csv": csv_bytes(totals),
        "trips_by_mode.csv": matrix_csv(zones.ids, spread.trips.inner, by_mode),
        **layer("modes_by_origin", by_origin, zones.outlines),
    }


def report(sources: Sources, plan: Plan, units: Units) -> Finding:
    split = stages.split(sources, plan)
    share = split.trips / split.trips.sum()
    leading = [
        f"{percent(share[at])} {WAYS[plan.curves[at].mode]}" for at in np.argsort(-share)[:3] if share[at]
    ]
    return Finding(
        f"If offenders travel as these curves assume, trips are made {listed(leading)}.",
        notes=[
            "This is an assumption: records do not say how offenders traveled.",
            "A mode’s share of a trip is its curve’s height at that length, over the sum of all the curves.",
            "External trips have no known length, and are not split.",
        ],
    )


@finding("travel", "Ways of traveling", public=True)
def by_mode(context: Context, options: Plan) -> Finding:
    sources = privacy.sources(context, options)
    split, zones = stages.split(sources, options), stages.set_up(sources, options).zones
    main, sent = int(split.trips.argmax()), split.origins.sum(axis=0)
    share = (
        100
        * split.origins[main]
        / np.where(privacy.predicted(context, sources, options, sent) > 0, sent, np.nan)
    )
    title = f"Percent of trips from here made {WAYS[options.curves[main].mode]}"
    table = pd.DataFrame(
        {
            "Mode": [curve.mode.title() for curve in options.curves],
            "Trips": split.trips.round(1),
            "Percent": (100 * split.trips / split.trips.sum()).round(1),
            f"Mean trip ({context.units.symbol})": (split.mean_m / context.units.meters).round(2),
        }
    )
    return replace(
        report(sources, options, context.units),
        map=Map(
            [zone_borders(zones), zone_values(title, zones, share, Scale.fitting(share, BLUES))],
            backdrop(context),
        ),
        charts=[
            charts.mode_curves(options.curves, context.units),
            charts.mode_shares(options.curves, context.units),
        ],
        table=table,
        downloads=[table_download("Trips by mode", "modes", table, public=True)],
    )
