"""Trip distribution's report: the flows between zones, observed against predicted."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import shapely

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.travel import privacy, stages
from analytics.analyses.travel.sources import Sources
from analytics.spatial.projection import Floats
from analytics.store.trips import EXTERNAL
from analytics.travel.distribution import top_pairs
from analytics.travel.gravity import Impedance
from analytics.travel.plan import Plan
from analytics.units import Units
from analytics.views.colors import BLUE, ORANGE
from analytics.views.exports import Download, csv_bytes
from analytics.views.finding import Finding
from analytics.views.maps import Map
from analytics.views.travel import charts
from analytics.views.travel.files import Files, layer, matrix_csv
from analytics.views.travel.maps import amount, desire_lines, zone_borders
from analytics.words import percent

CONSTRAINTS = {"both": "Origins and destinations", "origins": "Origins", "destinations": "Destinations"}
LINES_ON_MAP, LINES_IN_TABLE, LINES_IN_FILE = 40, 10, 200
_POOR_COINCIDENCE = 0.6


def summary(sources: Sources, plan: Plan) -> dict[str, Any]:
    result = stages.distribute(sources, plan)
    impedance, fit = result.impedance, result.comparison
    return {
        "impedance": impedance.name if impedance else "observed",
        "beta": impedance and impedance.beta,
        "decay_parameters": impedance and impedance.decay and impedance.decay.parameters,
        "trips": result.trips.total,
        "external_trips": result.trips.external,
        "coincidence_ratio": fit.coincidence_ratio,
        "bin_km": plan.bin_m / 1000,
        "ks": fit.ks,
        "mean_km": fit.predicted_mean_m / 1000,
        "observed_mean_km": fit.observed_mean_m / 1000,
        "intrazonal_trips": fit.predicted_intrazonal,
        "observed_intrazonal_trips": fit.observed_intrazonal,
        "share_moved": result.moved,
    }


def files(sources: Sources, plan: Plan) -> Files:
    study, result = stages.set_up(sources, plan), stages.distribute(sources, plan)
    observed, zones = study.matrix.dense(), study.zones
    origin, dest = _leading(observed, result.trips.inner, LINES_IN_FILE)
    ids, lonlat = np.array(zones.ids), np.column_stack([zones.lon, zones.lat])
    top = {"ORIGIN": ids[origin], "DEST": ids[dest], "FREQ": observed[origin, dest]}
    top["PREDTRIPS"] = result.trips.inner[origin, dest]
    lengths = result.comparison.lengths
    return {
        "observed.csv": csv_bytes(study.matrix.table(zones)),
        "predicted.csv": _predicted_csv(sources, plan),
        "trip_lengths.csv": csv_bytes(
            lengths.assign(from_m=lengths.from_m / 1000).rename(columns={"from_m": "from_km"})
        ),
        **layer(
            "top_links",
            pd.DataFrame(top),
            shapely.linestrings(np.stack([lonlat[origin], lonlat[dest]], axis=1)),
        ),
    }


def report(sources: Sources, plan: Plan, units: Units) -> Finding:
    result = stages.distribute(sources, plan)
    fit, impedance = result.comparison, result.impedance
    sentence = (
        f"Offenders travel {units.distance(fit.observed_mean_m)} on average, and "
        f"{percent(fit.observed_intrazonal / stages.set_up(sources, plan).matrix.dense().sum())} of trips stay in "
        "their own zone."
    )
    way = "along the streets" if plan.distance == "streets" else "straight"
    notes = [f"Distances are {way} between centroids; inside a zone, {plan.within_zone:g} × √area."]
    if impedance is None:
        return Finding(sentence, notes=["These are the observed trips, without a model.", *notes])
    sentence += f" The model’s trip lengths overlap the observed ones by {percent(fit.coincidence_ratio)}."
    warnings = []
    if impedance.beta is not None and impedance.beta <= 0:
        warnings.append(
            "These trips do not grow rarer with distance. Check that the homes and crimes are matched up."
        )
    if fit.coincidence_ratio < _POOR_COINCIDENCE:
        warnings.append("The model’s trip lengths match the observed ones poorly. Try another impedance.")
    if plan.minimum:
        warnings.append(
            f"The minimum of {plan.minimum:g} per cell moved {percent(result.moved)} of the trips."
        )
    return Finding(
        sentence,
        warnings,
        [
            ("Coincidence ratio", f"{fit.coincidence_ratio:.2f}"),
            ("Kolmogorov–Smirnov gap", f"{fit.ks:.2f}"),
            ("Predicted mean trip", units.distance(fit.predicted_mean_m)),
            (
                "Inside a zone: predicted / observed",
                f"{fit.predicted_intrazonal:,.0f} / {fit.observed_intrazonal:,.0f}",
            ),
        ],
        notes=[
            f"Gravity model with {_formula(impedance)}, {'calibrated' if plan.beta is None else 'as given'}, "
            f"held to the {CONSTRAINTS[plan.constraint].lower()}.",
            *notes,
            f"Lengths are compared in bins of {units.distance(plan.bin_m)}.",
        ],
    )


@finding("travel", "Trips between zones", public=True)
def between_zones(context: Context, options: Plan) -> Finding:
    sources = privacy.sources(context, options)
    study, result = stages.set_up(sources, options), stages.distribute(sources, options)
    zones, text = study.zones, report(sources, options, context.units)
    seen = privacy.observed(context, study.matrix.dense())
    observed, predicted = (
        np.nan_to_num(seen),
        privacy.predicted(context, sources, options, result.trips.inner),
    )
    drawn = [("Observed", observed, ORANGE, 0.2)] + (
        [("Predicted", predicted, BLUE, 0.08)] if result.impedance else []
    )
    pairs = [top_pairs(trips, LINES_ON_MAP) for _, trips, _, _ in drawn]
    largest = max(trips[pair].max(initial=1e-9) for (_, trips, _, _), pair in zip(drawn, pairs, strict=True))
    lines = [
        desire_lines(title, zones, *pair, trips[pair], largest, color, bend)
        for (title, trips, color, bend), pair in zip(drawn, pairs, strict=True)
    ]
    origin, dest = _leading(observed, predicted, LINES_IN_TABLE)
    ids = np.array(zones.ids)
    return replace(
        text,
        map=Map([zone_borders(zones), *lines], backdrop(context)),
        charts=[charts.trip_lengths(result.comparison.lengths, options.bin_m, context.units)],
        table=pd.DataFrame(
            {
                "From zone": ids[origin],
                "To zone": ids[dest],
                "Observed trips": seen[origin, dest].round(1),
                "Predicted trips": predicted[origin, dest].round(1),
            }
        ),
        notes=[
            f"The map has the {LINES_ON_MAP} largest flows; each bows to the right on its way from home to crime.",
            *text.notes,
            *[f"{amount(result.trips.external)} external trips have no known length."]
            * bool(result.trips.external),
            *privacy.notes(context),
        ],
        downloads=[Download("Predicted matrix", "predicted.csv", lambda: _predicted_csv(sources, options))],
    )


def _formula(impedance: Impedance) -> str:
    if impedance.decay:
        values = [f"{name} {value:.3g}" for name, value in impedance.decay.parameters.items() if name != "a"]
        return f"the {impedance.name} decay ({', '.join(values)}, in miles)"
    return f"the {impedance.name} impedance (β = {impedance.beta:.3g}{'' if impedance.name == 'power' else ' per km'})"


def _leading(observed: Floats, predicted: Floats, count: int) -> tuple[Any, Any]:
    """The pairs among the largest of either matrix, by their predicted trips."""
    origin, dest = np.unique(np.hstack([top_pairs(observed, count), top_pairs(predicted, count)]), axis=1)
    order = np.argsort(-predicted[origin, dest], kind="stable")
    return origin[order], dest[order]


def _predicted_csv(sources: Sources, plan: Plan) -> bytes:
    trips, zones = stages.distribute(sources, plan).trips, stages.set_up(sources, plan).zones
    whole = np.block([[trips.inner, trips.outbound[:, None]], [trips.inbound, 0]])
    return matrix_csv([*zones.ids, EXTERNAL], whole, lambda rows: {"PREDTRIPS": whole[rows]})
