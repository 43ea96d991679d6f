"""The results that travel demand's findings are handed. A model's figures are no one's trips, so they pass."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from analytics.analyses.context import Context
from analytics.analyses.gate import gated
from analytics.analyses.travel import reports, stages
from analytics.analyses.travel.project import Project, runnable
from analytics.analyses.travel.scenario import what_if
from analytics.analyses.travel.sources import Sources
from analytics.privacy import Gate
from analytics.spatial.projection import Floats
from analytics.spatial.streets import Integers
from analytics.spatial.zones import Zones
from analytics.travel.modes import ModeSplit
from analytics.travel.plan import Plan, Stage
from analytics.views.finding import Finding


@gated
def rows(context: Context, gate: Gate, plan: Plan) -> Sources | None:
    """For the downloads, which hold every count."""
    return gate.detail(_sources(context, gate, plan))


@gated
def project(context: Context, gate: Gate, plan: Plan) -> Project:
    """Every stage, run. A failure's message may quote rows."""
    sources, done = Sources.stored(context.workspace, plan), Project(plan)
    for stage in runnable(sources):
        done = done.run(sources, stage)
        if error := done.runs[stage].error:
            run = replace(
                done.runs[stage], error=gate.detail(error) or "Whoever sent you the link can see why."
            )
            return replace(done, runs=done.runs | {stage: run})
    return done


@gated
def report(context: Context, gate: Gate, plan: Plan, stage: Stage) -> Finding:
    return reports.report(stage, _sources(context, gate, plan), plan, context.units, gate)


@gated
def zones(context: Context, gate: Gate, plan: Plan) -> Zones:
    """A grid's outline follows the outermost crimes, so its squares with few have no shape."""
    sources = _sources(context, gate, plan)
    study = stages.set_up(sources, plan)
    if sources.used(Stage.SETUP, plan).zones:
        return study.zones
    thin = gate.is_few(study.observed().destinations)
    return replace(study.zones, polygons=np.where(thin, shapely.Polygon(), study.zones.outlines))


@gated
def solved_crimes(context: Context, gate: Gate, plan: Plan) -> Floats:
    study = stages.set_up(_sources(context, gate, plan), plan)
    return np.where(study.is_destination, gate.counts(study.observed().destinations, 0), np.nan)


@gated
def trip_ends(
    context: Context, gate: Gate, plan: Plan, end: str
) -> tuple[Finding, pd.DataFrame, pd.DataFrame | None]:
    """One end's report; each zone's `observed`, `predicted` and `balanced` trips; and its model's terms."""
    sources = _sources(context, gate, plan)
    generation = stages.generate(sources, plan)
    side, balanced = (
        getattr(generation, end),
        generation.adj_origins if end == "origins" else generation.adj_dest,
    )
    table = pd.DataFrame(
        {"observed": gate.counts(side.observed, 0), "predicted": side.predicted, "balanced": balanced}
    )
    table.loc[~side.eligible | (table.observed.isna() & (not generation.modeled))] = np.nan
    return (
        reports.trip_ends(sources, plan, end, gate),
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
def flows(context: Context, gate: Gate, plan: Plan) -> Flows:
    sources = _sources(context, gate, plan)
    observed, result = stages.set_up(sources, plan).matrix.dense(), stages.distribute(sources, plan)
    lengths, trips = result.comparison.lengths, observed.sum()
    lengths = lengths.assign(observed=gate.counts(lengths.observed * trips, 0) / trips)
    zone = np.arange(len(observed))
    return Flows(
        gate.counts(observed, zone[:, None], zone),
        _predicted(gate, sources, plan, result.trips.inner),
        result.impedance is not None,
        lengths if result.impedance else lengths.assign(predicted=lengths.observed),
        gate.amount(result.trips.external) if result.trips.external else None,
    )


@gated
def modes(context: Context, gate: Gate, plan: Plan) -> ModeSplit:
    sources = _sources(context, gate, plan)
    split = stages.split(sources, plan)
    sends = _predicted(gate, sources, plan, split.origins.sum(axis=0)) > 0
    # As each zone's shares, which do not tell its trips.
    return replace(split, origins=split.origins / np.where(sends, split.origins.sum(axis=0), np.nan))


@gated
def volume(context: Context, gate: Gate, plan: Plan) -> Floats:
    sources = _sources(context, gate, plan)
    return _predicted(gate, sources, plan, stages.assign(sources, plan).loads.volume)


@gated
def routes(context: Context, gate: Gate, plan: Plan) -> tuple[pd.DataFrame, list[Integers]]:
    """The top routes, and the links of each."""
    sources = _sources(context, gate, plan)
    table, found = reports.route_table(sources, plan), stages.assign(sources, plan).loads.routes
    table["TRIPS"] = _predicted(gate, sources, plan, table.TRIPS.to_numpy(float))
    table = table[table.TRIPS > 0]
    return table, [found[at].links for at in table.index]


@gated
def changes(
    context: Context, gate: Gate, plan: Plan
) -> tuple[pd.DataFrame, pd.DataFrame | None, NDArray[np.bool_]]:
    """The change in each zone's `starts` and `ends`; each link's load `before` and `after`; the closed links."""
    sources = _sources(context, gate, plan)
    before, after = stages.generate(sources, plan), what_if(sources, plan)

    def shown(**trips: Floats) -> pd.DataFrame:
        return pd.DataFrame({name: _predicted(gate, sources, plan, each) for name, each in trips.items()})

    by_zone = shown(
        starts=after.generation.adj_origins - before.adj_origins,
        ends=after.generation.adj_dest - before.adj_dest,
    )
    if after.routing is None:
        return by_zone, None, after.closed
    was, now = stages.assign(sources, plan).loads.volume, after.routing.loads.volume
    return by_zone, shown(before=was, after=now, change=now - was), after.closed


def _sources(context: Context, gate: Gate, plan: Plan) -> Sources:
    sources = Sources.stored(context.workspace, plan)
    cells = stages.set_up(sources, plan).matrix.cells
    gate.require(cells.freq[(cells.origin >= 0) & (cells.dest >= 0)].sum())
    return sources


def _predicted(gate: Gate, sources: Sources, plan: Plan, trips: Floats) -> Floats:
    return trips if reports.is_modeled(sources, plan) else gate.steps(trips)
