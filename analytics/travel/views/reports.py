"""Each stage's result in words, for its page, its command and its folder."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from analytics.core.privacy import OPEN, Gate
from analytics.core.units import Units
from analytics.core.words import amount, counted, listed, percent
from analytics.render.finding import Finding
from analytics.travel.methods.generation import Side
from analytics.travel.methods.gravity import Impedance
from analytics.travel.methods.regression import KEEP_P, LOW_TOLERANCE
from analytics.travel.options import CONSTRAINTS, MODELS, WAYS, Stage, TravelOptions
from analytics.travel.run import stages
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.scenario import what_if
from analytics.travel.views.streets import assignment, route_warnings

_OVERDISPERSED = 2.0
_POOR_COINCIDENCE = 0.6


def report(
    stage: Stage, inputs: TravelInputs, options: TravelOptions, units: Units, gate: Gate = OPEN
) -> Finding:
    write = (_set_up, _generation, _distribution, _split, assignment, _what_if)[stage]
    return write(inputs, options, units, gate)


def grid_remark(inputs: TravelInputs, options: TravelOptions, units: Units) -> str:
    """Nothing, if the zones are a file's."""
    if not (grid_m := inputs.grid_m(options)):
        return ""
    said = f"The zones are a grid of squares {units.distance(grid_m)} wide, named by row and column."
    why = " It was made automatically, for want of a zones file, and another size would give other results."
    return said + why * (not options.grid_m)


def _set_up(inputs: TravelInputs, options: TravelOptions, units: Units, gate: Gate) -> Finding:
    setup = stages.set_up(inputs, options)
    trips = setup.observed()
    of = f" to {listed(options.offenses)}" if options.offenses else ""
    count = gate.amount(trips.inner.sum()).capitalize()
    sentence = f"{count} solved trips{of} run between {counted(len(setup.zones), 'zone')}."
    external = [
        f"{gate.amount(count)} {way}"
        for count, way in (
            (trips.inbound.sum(), "start outside them"),
            (trips.outbound.sum(), "end outside them"),
            (setup.beyond, "lie wholly outside, and are not modeled"),
        )
        if count
    ]
    sentence += f" Another {listed(external)}." if external else ""
    return Finding(
        f"{sentence} {grid_remark(inputs, options, units)}".strip(), notes=gate.detail(setup.notes) or ()
    )


def _generation(inputs: TravelInputs, options: TravelOptions, units: Units, gate: Gate) -> Finding:
    one, other = (trip_ends(inputs, options, name, gate) for name in ("origins", "destinations"))
    warnings, notes = (
        list(dict.fromkeys(both)) for both in ([*one.warnings, *other.warnings], [*one.notes, *other.notes])
    )
    return Finding(f"{one.sentence} {other.sentence}", warnings, notes=notes)


def trip_ends(inputs: TravelInputs, options: TravelOptions, name: str, gate: Gate) -> Finding:
    generation, zones = stages.generate(inputs, options), stages.set_up(inputs, options).zones
    side = generation.sides[name]
    top = max(1, round(side.eligible.sum() / 10))
    share = gate.percent(np.sort(side.predicted)[-top:].sum(), side.predicted.sum()).capitalize()
    verb = "start" if name == "origins" else "end"
    sentence = f"{share} of trips {verb} in the busiest {counted(top, 'zone')} of {side.eligible.sum():,}."
    balance = (
        f"With {gate.amount(generation.inbound)} trips from outside and {gate.amount(generation.outbound)} to "
        f"outside, both ends are balanced to {gate.amount(generation.total)} trips, "
        f"holding the {options.hold} fixed."
    )
    fit = side.regression
    if fit is None:
        why = "" if options.model == "observed" else "The zones have no attribute to predict from. "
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
    tried = (*fit.predictors, *fit.eliminated, options.destination_flag)
    if not options.predictors and (skipped := [column for column in zones.attributes if column not in tried]):
        notes.append(
            f"Not tried for the {name}, as incomplete, constant, collinear or too many: {listed(skipped, 8)}."
        )
    return Finding(sentence, list(_model_warnings(side, name, zones.attributes)), figures, notes=notes)


def _model_warnings(side: Side, name: str, attributes: pd.DataFrame) -> Iterator[str]:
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


def _distribution(inputs: TravelInputs, options: TravelOptions, units: Units, gate: Gate) -> Finding:
    result = stages.distribute(inputs, options)
    fit, impedance = result.comparison, result.impedance
    sentence = (
        f"Offenders travel {units.distance(fit.observed_mean_m)} on average, and "
        f"{gate.percent(fit.observed_intrazonal, stages.set_up(inputs, options).matrix.dense().sum())} of trips "
        "stay in their own zone."
    )
    way = "along the streets" if options.distance == "streets" else "straight"
    notes = [f"Distances are {way} between centroids; inside a zone, {options.within_zone:g} × √area."]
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
    if options.minimum:
        warnings.append(
            f"The minimum of {options.minimum:g} per cell moved {percent(result.moved)} of the trips."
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
                f"{gate.amount(round(fit.predicted_intrazonal))} / {gate.amount(round(fit.observed_intrazonal))}",
            ),
        ],
        notes=[
            f"Gravity model with {_formula(impedance)}, {'calibrated' if options.beta is None else 'as given'}, "
            f"held to the {CONSTRAINTS[options.constraint].lower()}.",
            *notes,
            f"Lengths are compared in bins of {units.distance(options.bin_m)}.",
        ],
    )


def _formula(impedance: Impedance) -> str:
    if impedance.decay:
        values = [f"{name} {value:.3g}" for name, value in impedance.decay.parameters.items() if name != "a"]
        return f"the {impedance.name} decay ({', '.join(values)}, in miles)"
    return f"the {impedance.name} impedance (β = {impedance.beta:.3g}{'' if impedance.name == 'power' else ' per km'})"


def _split(inputs: TravelInputs, options: TravelOptions, units: Units, gate: Gate) -> Finding:
    split = stages.split(inputs, options)
    share = split.trips / split.trips.sum()
    leading = [
        f"{percent(share[at])} {WAYS[options.curves[at].mode]}" for at in np.argsort(-share)[:3] if share[at]
    ]
    return Finding(
        f"If offenders travel as these curves assume, trips are made {listed(leading)}.",
        notes=[
            "This is an assumption: records do not say how offenders traveled.",
            "A mode’s share of a trip is its curve’s height at that length, over the sum of all the curves.",
            "External trips have no known length, and are not split.",
        ],
    )


def _what_if(inputs: TravelInputs, options: TravelOptions, units: Units, gate: Gate) -> Finding:
    after, before = what_if(inputs, options), stages.distribute(inputs, options).trips
    asked = [f"{name} at {value:,.6g} in zone {zone}" for zone, name, value in options.changes]
    shut = [*options.closed, *([counted(len(options.closed_at), "block")] if options.closed_at else [])]
    asked += [f"{listed(shut)} closed"] if shut else []
    effects = [f"trips {_moves(before.total, after.trips.total, gate.amount)}"] if options.changes else []
    warnings = list(after.warnings)
    if after.routing:
        was, now = (
            routing.meters / units.meters for routing in (stages.assign(inputs, options), after.routing)
        )
        effects.append(
            f"{'miles' if units is Units.MILES else 'kilometers'} traveled {_moves(was, now, amount)}"
        )
        warnings += route_warnings(after.routing, stages.set_up(inputs, options).zones, gate)
    return Finding(
        f"With {listed(asked)}, {listed(effects)}.",
        warnings,
        notes=[
            "The fitted models are run again on the changed inputs. They rest on associations, so this is a "
            "scenario and not a forecast.",
            *(
                [f"The {options.hold} set the total, and the other end is balanced to it."]
                if options.changes
                else []
            ),
        ],
    )


def _moves(before: float, after: float, write: Callable[[float], str]) -> str:
    if write(before) == write(after):
        return f"stay at {write(before)}"
    return f"{'rise' if after > before else 'fall'} from {write(before)} to {write(after)}"
