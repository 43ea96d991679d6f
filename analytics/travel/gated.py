"""The results that travel demand's findings are handed. A model's figures are no one's trips, so they pass."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely

from analytics.analysis.context import Context
from analytics.analysis.gate import gated
from analytics.core.arrays import Flags, Floats, Ints
from analytics.core.privacy import Gate
from analytics.render.finding import Finding
from analytics.spatial.zones import Zones
from analytics.travel.methods.modes import ModeSplit
from analytics.travel.options import Stage, TravelOptions
from analytics.travel.run import stages
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import Project
from analytics.travel.run.scenario import what_if
from analytics.travel.views import reports
from analytics.travel.views.streets import route_table


@gated
def rows(context: Context, gate: Gate, options: TravelOptions) -> TravelInputs | None:
    """For the downloads, which hold every count."""
    return gate.detail(_sources(context, gate, options))


@gated
def project(context: Context, gate: Gate, options: TravelOptions) -> Project:
    """Every stage, run. A failure's message may quote rows."""
    done = Project(options).run_all(TravelInputs.stored(context.workspace, options))
    told = {
        stage: replace(
            run, error=run.error and (gate.detail(run.error) or "Whoever sent you the link can see why.")
        )
        for stage, run in done.runs.items()
    }
    return replace(done, runs=told)


@gated
def report(context: Context, gate: Gate, options: TravelOptions, stage: Stage) -> Finding:
    return reports.report(stage, _sources(context, gate, options), options, context.units, gate)


@gated
def zones(context: Context, gate: Gate, options: TravelOptions) -> Zones:
    """A grid's outline follows the outermost crimes, so its squares with few have no shape."""
    inputs = _sources(context, gate, options)
    setup = stages.set_up(inputs, options)
    if not inputs.grid_m(options):
        return setup.zones
    thin = gate.is_few(setup.observed().destinations)
    return replace(setup.zones, polygons=np.where(thin, shapely.Polygon(), setup.zones.outlines))


@gated
def solved_crimes(context: Context, gate: Gate, options: TravelOptions) -> Floats:
    setup = stages.set_up(_sources(context, gate, options), options)
    return np.where(setup.is_destination, gate.counts(setup.observed().destinations, 0), np.nan)


@gated
def trip_ends(
    context: Context, gate: Gate, options: TravelOptions, end: str
) -> tuple[Finding, pd.DataFrame, pd.DataFrame | None]:
    """One end's report; each zone's `observed`, `predicted` and `balanced` trips; and its model's terms."""
    inputs = _sources(context, gate, options)
    generation = stages.generate(inputs, options)
    side = generation.sides[end]
    balanced = generation.adj_origins if end == "origins" else generation.adj_dest
    table = pd.DataFrame(
        {"observed": gate.counts(side.observed, 0), "predicted": side.predicted, "balanced": balanced}
    )
    table.loc[~side.eligible | (table.observed.isna() & (not generation.modeled))] = np.nan
    return (
        reports.trip_ends(inputs, options, end, gate),
        table,
        side.regression.terms if side.regression else None,
    )


@dataclass(frozen=True)
class Flows:
    observed: Floats
    predicted: Floats
    modeled: bool
    lengths: pd.DataFrame
    external: str | None


@gated
def flows(context: Context, gate: Gate, options: TravelOptions) -> Flows:
    inputs = _sources(context, gate, options)
    observed, result = stages.set_up(inputs, options).matrix.dense(), stages.distribute(inputs, options)
    lengths, trips = result.comparison.lengths, observed.sum()
    lengths = lengths.assign(observed=gate.counts(lengths.observed * trips, 0) / trips)
    zone = np.arange(len(observed))
    return Flows(
        gate.counts(observed, zone[:, None], zone),
        _predicted(gate, inputs, options, result.trips.inner),
        result.impedance is not None,
        lengths if result.impedance else lengths.assign(predicted=lengths.observed),
        gate.amount(result.trips.external) if result.trips.external else None,
    )


@gated
def modes(context: Context, gate: Gate, options: TravelOptions) -> ModeSplit:
    inputs = _sources(context, gate, options)
    split = stages.split(inputs, options)
    sends = _predicted(gate, inputs, options, split.origins.sum(axis=0)) > 0
    # As each zone's shares, which do not tell its trips.
    return replace(split, origins=split.origins / np.where(sends, split.origins.sum(axis=0), np.nan))


@gated
def volume(context: Context, gate: Gate, options: TravelOptions) -> Floats:
    inputs = _sources(context, gate, options)
    return _predicted(gate, inputs, options, stages.assign(inputs, options).loads.volume)


@gated
def routes(context: Context, gate: Gate, options: TravelOptions) -> tuple[pd.DataFrame, list[Ints]]:
    """The top routes, and the links of each."""
    inputs = _sources(context, gate, options)
    table, found = route_table(inputs, options), stages.assign(inputs, options).loads.routes
    table["TRIPS"] = _predicted(gate, inputs, options, table.TRIPS.to_numpy(float))
    table = table[table.TRIPS > 0]
    return table, [found[at].links for at in table.index]


@gated
def changes(
    context: Context, gate: Gate, options: TravelOptions
) -> tuple[pd.DataFrame, pd.DataFrame | None, Flags]:
    """The change in each zone's `starts` and `ends`; each link's load `before` and `after`; the closed links."""
    inputs = _sources(context, gate, options)
    before, after = stages.generate(inputs, options), what_if(inputs, options)

    def shown(**trips: Floats) -> pd.DataFrame:
        return pd.DataFrame({name: _predicted(gate, inputs, options, each) for name, each in trips.items()})

    by_zone = shown(
        starts=after.generation.adj_origins - before.adj_origins,
        ends=after.generation.adj_dest - before.adj_dest,
    )
    if after.routing is None:
        return by_zone, None, after.closed
    was, now = stages.assign(inputs, options).loads.volume, after.routing.loads.volume
    return by_zone, shown(before=was, after=now, change=now - was), after.closed


def _sources(context: Context, gate: Gate, options: TravelOptions) -> TravelInputs:
    inputs = TravelInputs.stored(context.workspace, options)
    cells = stages.set_up(inputs, options).matrix.cells
    gate.require(cells.freq[(cells.origin >= 0) & (cells.dest >= 0)].sum())
    return inputs


def _predicted(gate: Gate, inputs: TravelInputs, options: TravelOptions, trips: Floats) -> Floats:
    return trips if stages.is_modeled(inputs, options) else gate.steps(trips)
