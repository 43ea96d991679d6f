"""Trip generation's report: where trips start and end."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.travel import gated, stages
from analytics.analyses.travel.sources import Sources
from analytics.store.trips import EXTERNAL
from analytics.travel.generation import Generation, Side
from analytics.travel.plan import Plan
from analytics.views.exports import csv_bytes, table_download
from analytics.views.finding import Finding
from analytics.views.maps import Map
from analytics.views.travel import charts
from analytics.views.travel.files import Files, layer
from analytics.views.travel.maps import zone_borders, zone_values


def summary(sources: Sources, plan: Plan) -> dict[str, Any]:
    generation = stages.generate(sources, plan)
    figures: dict[str, Any] = {
        "model": plan.model if generation.modeled else "observed",
        "trips": generation.total,
        "external_trips": generation.inbound + generation.outbound,
    }
    for name, side in _sides(generation).items():
        fit = side.regression
        figures[name] = {"aic": None} if fit is None else {
            "aic": fit.aic, "dispersion": fit.dispersion, "alpha": fit.alpha, "explained": side.explained,
            "scale": fit.scale, "terms": fit.terms.set_index("term").to_dict("index"), "eliminated": fit.eliminated,
        }  # fmt: skip
    return figures


def files(sources: Sources, plan: Plan) -> Files:
    generation, zones = stages.generate(sources, plan), stages.set_up(sources, plan).zones
    table = _zone_table(sources, plan)
    made = layer("zones", table[:-1], zones.outlines) | {"zones.csv": csv_bytes(table)}
    fits = [s.regression.terms.assign(model=name) for name, s in _sides(generation).items() if s.regression]
    return made | ({"coefficients.csv": csv_bytes(pd.concat(fits))} if fits else {})


@finding("travel", "Where trips start", public=True)
def origins(context: Context, options: Plan) -> Finding:
    return _finding(context, options, "origins")


@finding("travel", "Where trips end", public=True)
def destinations(context: Context, options: Plan) -> Finding:
    return _finding(context, options, "destinations")


def _sides(generation: Generation) -> dict[str, Side]:
    return {"origins": generation.origins, "destinations": generation.destinations}


def _zone_table(sources: Sources, plan: Plan) -> pd.DataFrame:
    """The last row is everywhere outside, with which the two balanced columns have the same sum."""
    generation, study = stages.generate(sources, plan), stages.set_up(sources, plan)
    table = pd.DataFrame({"ZONE": [*study.zones.ids, EXTERNAL]})
    for names, side, balanced, seen, external in (
        (("ORIGINS", "PREDORIG", "RESIDORIG", "ADJORIGINS"), generation.origins, generation.adj_origins,
         study.matrix.inbound().sum(), generation.inbound),
        (("DEST", "PREDDEST", "RESIDDEST", "ADJDEST"), generation.destinations, generation.adj_dest,
         study.matrix.outbound().sum(), generation.outbound),
    ):  # fmt: skip
        observed, predicted = np.r_[side.observed, seen], np.r_[side.predicted, external]
        table[list(names)] = np.column_stack(
            [observed, predicted, observed - predicted, np.r_[balanced, external]]
        )
    return table


def _finding(context: Context, plan: Plan, name: str) -> Finding:
    zones, (text, trips, terms) = gated.zones(context, plan), gated.trip_ends(context, plan, name)
    title = f"Trips that {'start' if name == 'origins' else 'end'} here"
    layers = [zone_borders(zones), zone_values(title, zones, trips.balanced.to_numpy())]
    text = replace(text, map=Map(layers, backdrop(context)))
    if sources := gated.rows(context, plan):
        text = replace(
            text, downloads=[table_download("Trips by zone", "zones", lambda: _zone_table(sources, plan))]
        )
    if terms is None:
        return text
    rows = trips[["observed", "predicted"]].assign(zone=zones.ids)
    table = pd.DataFrame(
        {
            "Predictor": terms.term,
            "Coefficient": terms.estimate.map("{:.4g}".format),
            "Standard error": terms.error.map("{:.3g}".format),
            "p": [f"{p:.3f}" if p >= 0.001 else "< 0.001" for p in terms.p],
            "Tolerance": terms.tolerance.round(2),
        }
    )
    return replace(text, charts=[charts.residuals(rows.dropna())], table=table)
