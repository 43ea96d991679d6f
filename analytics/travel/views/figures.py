"""Each stage's result as figures for a program."""

from typing import Any

from analytics.travel.options import Stage, TravelOptions
from analytics.travel.run import stages
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.scenario import what_if
from analytics.travel.views.streets import route_table


def figures(stage: Stage, inputs: TravelInputs, options: TravelOptions) -> dict[str, Any]:
    return (_setup, _generation, _distribution, _split, _assignment, _what_if)[stage](inputs, options)


def _setup(inputs: TravelInputs, options: TravelOptions) -> dict[str, Any]:
    setup = stages.set_up(inputs, options)
    total = setup.matrix.cells.freq.sum()
    return {
        "zones": len(setup.zones),
        "grid_km": (grid_m := inputs.grid_m(options)) and grid_m / 1000,
        "destination_zones": int(setup.is_destination.sum()),
        "observed_trips": total,
        "observed_external_trips": setup.matrix.inbound().sum() + setup.matrix.outbound().sum(),
        "trips_wholly_outside": setup.beyond,
    }


def _generation(inputs: TravelInputs, options: TravelOptions) -> dict[str, Any]:
    generation = stages.generate(inputs, options)
    figures: dict[str, Any] = {
        "model": options.model if generation.modeled else "observed",
        "trips": generation.total,
        "external_trips": generation.inbound + generation.outbound,
    }
    for name, side in generation.sides.items():
        fit = side.regression
        figures[name] = {"aic": None} if fit is None else {
            "aic": fit.aic, "dispersion": fit.dispersion, "alpha": fit.alpha, "explained": side.explained,
            "scale": fit.scale, "terms": fit.terms.set_index("term").to_dict("index"), "eliminated": fit.eliminated,
        }  # fmt: skip
    return figures


def _distribution(inputs: TravelInputs, options: TravelOptions) -> dict[str, Any]:
    result = stages.distribute(inputs, options)
    impedance, fit = result.impedance, result.comparison
    return {
        "impedance": impedance.name if impedance else "observed",
        "beta": impedance and impedance.beta,
        "decay_parameters": impedance and impedance.decay and impedance.decay.parameters,
        "trips": result.trips.total,
        "external_trips": result.trips.external,
        "coincidence_ratio": fit.coincidence_ratio,
        "bin_km": options.bin_m / 1000,
        "ks": fit.ks,
        "mean_km": fit.predicted_mean_m / 1000,
        "observed_mean_km": fit.observed_mean_m / 1000,
        "intrazonal_trips": fit.predicted_intrazonal,
        "observed_intrazonal_trips": fit.observed_intrazonal,
        "share_moved": result.moved,
    }


def _split(inputs: TravelInputs, options: TravelOptions) -> dict[str, Any]:
    split = stages.split(inputs, options)
    return {
        "modes": {
            curve.mode: {"trips": trips, "share": trips / split.trips.sum(), "mean_km": mean_m / 1000}
            for curve, trips, mean_m in zip(split.curves, split.trips, split.mean_m, strict=True)
        }
    }


def _assignment(inputs: TravelInputs, options: TravelOptions) -> dict[str, Any]:
    routing = stages.assign(inputs, options)
    return {
        "trip_km": routing.meters / 1000,
        "timed_mode": options.timed_mode,
        "trip_hours": routing.seconds and routing.seconds / 3600,
        "mean_speed_kmh": 3.6 * routing.meters / routing.seconds if routing.seconds else None,
        "assigned_trips": routing.loads.assigned,
        "unassigned_trips": routing.loads.unassigned,
        "intrazonal_trips": routing.loads.intrazonal,
        "other_mode_trips": routing.other_modes,
        "external_trips": stages.distribute(inputs, options).trips.external,
        "top_routes": route_table(inputs, options).to_dict("records"),
    }


def _what_if(inputs: TravelInputs, options: TravelOptions) -> dict[str, Any]:
    after = what_if(inputs, options)
    figures = {"trips": after.trips.total, "closed_links": int(after.closed.sum())}
    if after.routing:
        figures |= {
            "trip_km": after.routing.meters / 1000,
            "unassigned_trips": after.routing.loads.unassigned,
        }
    return {"what_if": figures}
