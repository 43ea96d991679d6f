"""The set-up's report: the trips as they were counted."""

from dataclasses import replace
from typing import Any

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.travel import gated, stages
from analytics.analyses.travel.sources import Sources
from analytics.travel.plan import Plan, Stage
from analytics.views.exports import table_download
from analytics.views.finding import Finding
from analytics.views.maps import Map
from analytics.views.travel.maps import zone_borders, zone_values


def summary(sources: Sources, plan: Plan) -> dict[str, Any]:
    study = stages.set_up(sources, plan)
    total = study.matrix.cells.freq.sum()
    return {
        "zones": len(study.zones),
        "destination_zones": int(study.is_destination.sum()),
        "observed_trips": total,
        "observed_external_trips": study.matrix.inbound().sum() + study.matrix.outbound().sum(),
        "trips_wholly_outside": study.beyond,
    }


@finding("travel", "Solved trips", public=True)
def solved_trips(context: Context, options: Plan) -> Finding:
    zones, text = gated.zones(context, options), gated.report(context, options, Stage.SETUP)
    crimes = zone_values("Solved crimes", zones, gated.solved_crimes(context, options))
    downloads = []
    if sources := gated.rows(context, options):
        study = stages.set_up(sources, options)
        downloads = [table_download("Observed matrix", "observed", lambda: study.matrix.table(study.zones))]
    return replace(
        text,
        map=Map([zone_borders(zones), crimes], backdrop(context)),
        notes=[
            *text.notes,
            "Only solved crimes have a known home, so every result describes the offenders who were caught.",
        ],
        downloads=downloads,
    )
