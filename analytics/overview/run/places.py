"""Repeat places, the latest incidents, and where counts rose or fell."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from analytics.analysis.coverage import coverage_of
from analytics.analysis.gazetteer import gazetteer_of
from analytics.core.calendar import Span
from analytics.core.privacy import OPEN, Gate
from analytics.errors import InputError
from analytics.overview.methods.shifts import shifts
from analytics.overview.options import OverviewOptions
from analytics.spatial.projection import Bounds
from analytics.store.incidents import Incidents

MOST_PLACES = 50
MOST_RECENT = 2_000
RECENT_DAYS = 7


def repeat_table(incidents: Incidents) -> pd.DataFrame:
    """The places with more than one incident, the most first, with their share and running share of all."""
    incidents.require_any()
    whole = incidents.everything().summary()
    if not (whole.located or whole.addressed):
        raise InputError(
            "This needs addresses or coordinates, and the data has neither. Use an export with them."
        )
    places = incidents.query("overview/repeat_places", mapped=whole.located > 0, most=MOST_PLACES)
    places = places[places["incidents"] > 1]
    share = places["incidents"] / places["all_incidents"]
    if whole.located:
        places = places.assign(
            place=gazetteer_of(incidents).names(places[["lon", "lat"]], places["address"].tolist())
        )
    return places.assign(share=share, cumulative_share=share.cumsum())


def last_days(incidents: Incidents) -> Incidents:
    """Those of the filter's dates. Without a first day, the last week or, of data given by month, the last month."""
    if incidents.filter.first or not incidents.period():
        return incidents
    last = coverage_of(incidents).last
    first = (
        last.replace(day=1)
        if incidents.everything().summary().by_month
        else last - timedelta(RECENT_DAYS - 1)
    )
    return incidents.but(first=first, last=last)


@dataclass(frozen=True)
class SquareChanges:
    """The squares whose count changed beyond chance."""

    before: Span
    now: Span
    squares: Any
    changes: pd.DataFrame  # way (1 or −1), before, now
    tested: int
    cell_m: float
    bounds: Bounds | None
    offenses: tuple[str, ...]  # those that were compared, if not all


def rise_and_fall(selected: Incidents, options: OverviewOptions, gate: Gate = OPEN) -> SquareChanges:
    incidents, length = selected.all_dates(), timedelta(options.compare_days)
    incidents.require_places()
    incidents.require_days()
    days = coverage_of(selected)
    now = (days.last - length + timedelta(1), days.last)
    before = (now[0] - length, now[1] - length)
    if before[0] < days.first:
        raise InputError(
            f"This needs {2 * length.days} days of data. Compare shorter periods, or import more."
        )
    alike = days.like_for_like(incidents, before[0], now[1])
    if alike is None or days.is_short(before):
        raise InputError(
            " ".join(
                [
                    "These periods cannot be compared.",
                    *replace(days, detail=not gate.closed).warnings(before[0]),
                ]
            )
        )
    rows = alike.but(first=before[0], last=now[1]).located()
    gate.require(len(rows))
    found = shifts(rows[["lon", "lat"]].to_numpy(), (rows["start"] >= pd.Timestamp(now[0])).to_numpy())
    way = days.fair(found.direction.ravel(), now, before)
    cells, grid = np.flatnonzero(way), found.grid
    counts = {name: gate.counts(getattr(found, name).ravel()[cells]) for name in ("before", "now")}
    squares = grid.projection.squares(grid.centers()[cells], grid.cell_m)
    table = pd.DataFrame({"way": way[cells], **counts}).astype("Int64")
    return SquareChanges(
        before,
        now,
        squares,
        table,
        found.tested,
        grid.cell_m,
        gate.detail(grid.bounds()),
        gate.detail(alike.filter.offenses) or (),
    )
