"""The set-up's report: the trips as they were counted."""

from dataclasses import replace
from typing import Any

import numpy as np

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.travel import privacy, stages
from analytics.analyses.travel.sources import Sources
from analytics.travel.plan import Plan
from analytics.units import Units
from analytics.views.exports import Download, csv_bytes
from analytics.views.finding import Finding
from analytics.views.maps import Map
from analytics.views.travel.maps import amount, zone_borders, zone_values
from analytics.words import counted, listed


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


def report(sources: Sources, plan: Plan, units: Units) -> Finding:
    study = stages.set_up(sources, plan)
    trips = study.observed()
    of = f" to {listed(plan.offenses)}" if plan.offenses else ""
    sentence = (
        f"{amount(trips.inner.sum())} solved trips{of} run between {counted(len(study.zones), 'zone')}."
    )
    external = [
        f"{amount(count)} {way}"
        for count, way in (
            (trips.inbound.sum(), "start outside them"),
            (trips.outbound.sum(), "end outside them"),
            (study.beyond, "lie wholly outside, and are not modeled"),
        )
        if count
    ]
    return Finding(sentence + (f" Another {listed(external)}." if external else ""), notes=study.notes)


@finding("travel", "Solved trips", public=True)
def solved_trips(context: Context, options: Plan) -> Finding:
    sources = privacy.sources(context, options)
    study, text = stages.set_up(sources, options), report(sources, options, context.units)
    crimes = np.where(study.is_destination, privacy.observed(context, study.observed().destinations), np.nan)
    return replace(
        text,
        map=Map(
            [zone_borders(study.zones), zone_values("Solved crimes", study.zones, crimes)], backdrop(context)
        ),
        notes=[
            *(text.notes if context.detail else privacy.notes(context)),
            "Only solved crimes have a known home, so every result describes the offenders who were caught.",
        ],
        downloads=[
            Download("Observed matrix", "observed.csv", lambda: csv_bytes(study.matrix.table(study.zones)))
        ],
    )
