"""From incidents and options to the Overview's counts. Nothing here needs a workspace."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analytics.analysis.coverage import Coverage, coverage_of
from analytics.analysis.gazetteer import gazetteer_of
from analytics.core.cache import cached
from analytics.core.calendar import Span
from analytics.core.privacy import OPEN, Gate
from analytics.core.words import natural
from analytics.errors import InputError
from analytics.overview.methods.changes import (
    BEYOND_CHANCE,
    FEWEST_TO_FLAG,
    Period,
    direction,
    limit_among,
    periods,
)
from analytics.overview.methods.shifts import shifts
from analytics.overview.options import GROUPS, OverviewOptions
from analytics.spatial.projection import Bounds
from analytics.store.incidents import Incidents

MOST_PLACES = 50
MOST_RECENT = 2_000
RECENT_DAYS = 7
BLANKS = {"Offense": "(no offense)", "Area": "(no area)"}


@dataclass(frozen=True)
class PeriodTable:
    """The first row of each frame is the total. The last three have a column for each earlier period."""

    by: str
    periods: list[Period]
    coverage: Coverage
    counts: pd.DataFrame
    compared: pd.DataFrame  # whether the comparison is a fair one
    ways: pd.DataFrame  # 1 for a rise beyond chance, −1 for such a fall
    clear: pd.DataFrame  # those that stand out even allowing for how many rows were compared


@cached
def changes(incidents: Incidents, options: OverviewOptions, gate: Gate = OPEN) -> PeriodTable:
    """Periods end where the filter ends, and reach back past its start."""
    history = incidents.all_dates()
    history.require_days()
    days = coverage_of(incidents)
    if not (covered := [period for period in periods(days.first, days.last) if period.now]):
        raise InputError("This needs at least 7 days of data. Import a longer export.")
    counts = _counts(history, covered, options.by, gate)
    labels = [name for name in GROUPS.values() if name in counts]

    def compare(now: str, earlier: str, spans: dict[str, Span]) -> tuple[np.ndarray, ...]:
        shown = even = counts[[now, earlier]].to_numpy(float, na_value=np.nan).T
        if (alike := days.like_for_like(history, spans[earlier][0], days.last)) is None:
            even = shown * np.nan
        elif alike != history:
            rows = counts[labels].merge(
                _counts(alike, covered, options.by, OPEN).drop_duplicates(labels), "left", labels
            )
            even = rows[[now, earlier]].to_numpy(float).T

        def beyond(limit: float) -> np.ndarray:
            way = direction(shown[0], shown[1], limit)
            return days.fair(way * (way == direction(even[0], even[1], limit)), spans[now], spans[earlier])

        known = ~np.isnan(shown + even).any(axis=0) & (not days.is_short(spans[earlier]))
        tested = int((shown.sum(axis=0) >= FEWEST_TO_FLAG)[1:].sum())
        return known, beyond(BEYOND_CHANCE), beyond(limit_among(tested))

    found = {name: compare(p.name, name, p.spans()) for p in covered for name in list(p.spans())[1:]}
    frames = (pd.DataFrame({name: each[at] for name, each in found.items()}, counts.index) for at in range(3))
    return PeriodTable(options.by, covered, days, counts, *frames)


def _counts(history: Incidents, covered: list[Period], group: str, gate: Gate) -> pd.DataFrame:
    spans = {name: span for period in covered for name, span in period.spans().items()}
    labels = [name for name in ("offense", "area") if group in (name, "both")]

    def totals(by: list[str]) -> pd.DataFrame:
        daily = history.query(
            "overview/changes", by_offense="offense" in by, by_area="area" in by, since=min(spans.values())[0]
        )
        keys = [
            daily[n].astype("string").fillna(BLANKS[GROUPS[n]] if by else "All").rename(GROUPS[n])
            for n in labels
        ]
        within = {
            name: daily["incidents"] * daily["day"].between(*map(pd.Timestamp, span))
            for name, span in spans.items()
        }
        return pd.DataFrame(within).groupby(keys).sum()

    def shown(counts: pd.DataFrame, *sums: ArrayLike) -> pd.DataFrame:
        return pd.DataFrame({name: gate.counts(counts[name], *sums) for name in spans}, counts.index)

    total, parts = totals([]).reset_index(), totals(labels)
    if total.empty:
        total.loc[0] = ["All"] * len(labels) + [0] * len(spans)
    total[list(spans)] = shown(total)
    # Other tables give the totals of each offense and of each area.
    margins = [parts.index.get_level_values(at) for at in (0, 1)] if group == "both" else []
    parts = shown(parts, 0, *margins)
    parts = parts[(parts > 0).any(axis=1)].reset_index()
    if "Area" in parts:
        parts = parts.iloc[sorted(range(len(parts)), key=lambda at: natural(parts["Area"][at]))]
    if group != "area":
        parts = parts.sort_values(covered[-1].name, ascending=False, kind="stable")
    return pd.concat([total, parts], ignore_index=True).astype(
        dict.fromkeys(spans, "Int64" if gate.closed else int)
    )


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
