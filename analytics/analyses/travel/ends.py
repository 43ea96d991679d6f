"""Trip generation's report: where trips start and end."""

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
from analytics.store.trips import EXTERNAL
from analytics.travel.generation import Generation, Side
from analytics.travel.plan import Plan
from analytics.travel.regression import KEEP_P, LOW_TOLERANCE
from analytics.units import Units
from analytics.views.exports import Download, csv_bytes
from analytics.views.finding import Finding
from analytics.views.maps import Map
from analytics.views.travel import charts
from analytics.views.travel.files import Files, layer
from analytics.views.travel.maps import amount, zone_borders, zone_values
from analytics.words import counted, listed, percent

MODELS = {
    "negative-binomial": "Negative binomial",
    "poisson": "Poisson",
    "ols": "Least squares (OLS)",
    "observed": "None: the observed totals",
}
_OVERDISPERSED = 2.0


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


def report(sources: Sources, plan: Plan, units: Units) -> Finding:
    one, other = (_report(sources, plan, name) for name in ("origins", "destinations"))
    warnings, notes = (
        list(dict.fromkeys(both)) for both in ([*one.warnings, *other.warnings], [*one.notes, *other.notes])
    )
    return Finding(f"{one.sentence} {other.sentence}", warnings, notes=notes)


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


def _report(sources: Sources, plan: Plan, name: str) -> Finding:
    generation, zones = stages.generate(sources, plan), stages.set_up(sources, plan).zones
    side = _sides(generation)[name]
    top = max(1, round(side.eligible.sum() / 10))
    share = np.sort(side.predicted)[-top:].sum() / side.predicted.sum()
    verb = "start" if name == "origins" else "end"
    sentence = (
        f"{percent(share)} of trips {verb} in the busiest {counted(top, 'zone')} of {side.eligible.sum():,}."
    )
    balance = (
        f"With {amount(generation.inbound)} trips from outside and {amount(generation.outbound)} to outside, both "
        f"ends are balanced to {amount(generation.total)} trips, holding the {plan.hold} fixed."
    )
    fit = side.regression
    if fit is None:
        why = "" if plan.model == "observed" else "The zones have no attribute to predict from. "
        return Finding(sentence, notes=[f"{why}Each zone keeps its observed totals.", balance])
    clear = fit.terms[1:][fit.terms.p[1:] <= KEEP_P]
    more, fewer = (listed(list(clear.term[sign * clear.estimate > 0])) for sign in (1, -1))
    links = [f"{more and 'higher ' + more}", f"{fewer and 'lower ' + fewer}"]
    if more or fewer:
        sentence += f" More {verb} in zones with {', and '.join(filter(None, links))}."
    figures = [("Variation explained", percent(max(side.explained, 0))), ("AIC", f"{fit.aic:,.1f}")]
    figures.append(("Residual variance" if fit.model == "ols" else "Dispersion", f"{fit.dispersion:,.2f}"))
    figures += [] if fit.alpha is None else [("Alpha", f"{fit.alpha:.2f}")]
    notes = [
        f"{MODELS[fit.model]} regression, scaled to the observed total. It shows association, not cause.",
        balance,
    ]
    if fit.eliminated:
        notes.append(f"Dropped from the {name} model, with p over {KEEP_P}: {listed(fit.eliminated, 8)}.")
    tried = (*fit.predictors, *fit.eliminated, plan.destination_flag)
    if not plan.predictors and (skipped := [column for column in zones.attributes if column not in tried]):
        notes.append(
            f"Not tried for the {name}, as incomplete, constant, collinear or too many: {listed(skipped, 8)}."
        )
    return Finding(sentence, list(_doubts(side, name, zones.attributes)), figures, notes=notes)


def _doubts(side: Side, name: str, attributes: pd.DataFrame) -> Iterator[str]:
    fit = side.regression
    assert fit
    if not fit.predictors:
        yield f"No attribute predicts the {name}, so every zone gets the same number. Consider the observed totals."
    if fit.model == "poisson" and fit.dispersion > _OVERDISPERSED:
        yield f"The {name} vary more than Poisson allows, so its p-values are too small. Try the negative binomial."
    if fit.model == "ols" and (negative := int((fit.linear(attributes[side.eligible]) < 0).sum())):
        yield f"Least squares predicts negative {name} in {counted(negative, 'zone')}, which were set to 0."
    if overlapping := list(fit.terms.term[fit.terms.tolerance < LOW_TOLERANCE]):
        yield f"{listed(overlapping)} are nearly collinear, so their separate effects cannot be trusted."


def _finding(context: Context, plan: Plan, name: str) -> Finding:
    sources = privacy.sources(context, plan)
    generation, zones = stages.generate(sources, plan), stages.set_up(sources, plan).zones
    side, text = _sides(generation)[name], _report(sources, plan, name)
    balanced = generation.adj_origins if name == "origins" else generation.adj_dest
    seen = privacy.observed(context, side.observed)
    hidden = ~side.eligible | (np.isnan(seen) & (not generation.modeled))
    title = f"Trips that {'start' if name == 'origins' else 'end'} here"
    text = replace(
        text,
        map=Map(
            [zone_borders(zones), zone_values(title, zones, np.where(hidden, np.nan, balanced))],
            backdrop(context),
        ),
        notes=[*text.notes, *privacy.notes(context)],
        downloads=[Download("Trips by zone", "zones.csv", lambda: csv_bytes(_zone_table(sources, plan)))],
    )
    if side.regression is None:
        return text
    rows = pd.DataFrame({"zone": zones.ids, "observed": seen, "predicted": side.predicted})[side.eligible]
    terms = side.regression.terms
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
