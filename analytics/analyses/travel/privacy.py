"""What a viewer without detail sees of counts that are tied to a zone or a street."""

import numpy as np

from analytics.analyses.context import Context
from analytics.analyses.travel import stages
from analytics.analyses.travel.sources import Sources
from analytics.errors import InputError
from analytics.privacy import SMALLEST_COUNT
from analytics.spatial.projection import Floats
from analytics.travel.plan import Plan

NOTE = f"Counts from 1 to {SMALLEST_COUNT - 1} are left out."


def sources(context: Context, plan: Plan) -> Sources:
    """The workspace's data. A message about its rows is for those who may see rows."""
    stored = Sources.stored(context.workspace, plan)
    try:
        stages.set_up(stored, plan)
    except InputError:
        if context.detail:
            raise
        raise InputError("This project’s set-up needs attention. Tell whoever sent you the link.") from None
    return stored


def observed(context: Context, counts: Floats) -> Floats:
    """With NaN for those that are too small to show."""
    return counts if context.detail else np.where((counts > 0) & (counts < SMALLEST_COUNT), np.nan, counts)


def predicted(context: Context, sources: Sources, plan: Plan, trips: Floats) -> Floats:
    """A model's figures are no one's trips. Those that come straight from the counts are rounded down in steps,
    since the difference between two neighboring links could otherwise show a single trip."""
    if context.detail or (plan.impedance != "observed" and stages.generate(sources, plan).modeled):
        return trips
    return np.asarray(np.trunc(np.round(trips, 6) / SMALLEST_COUNT) * SMALLEST_COUNT)


def notes(context: Context) -> list[str]:
    return [] if context.detail else [NOTE]
