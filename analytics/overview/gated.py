"""The counts that the Overview's findings are handed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analytics.analysis.context import Context
from analytics.analysis.coverage import Coverage, coverage_of, per_day
from analytics.analysis.gate import gated
from analytics.analysis.gated import density
from analytics.analysis.week import week_table
from analytics.core.aoristic import busiest_hours
from analytics.core.calendar import day_number
from analytics.core.privacy import SMALLEST_COUNT, Gate
from analytics.errors import InputError
from analytics.overview.methods.expected import FEWEST, MEMORY, expected_band
from analytics.overview.options import OverviewOptions
from analytics.overview.run.periods import PeriodTable, changes, to_weeks_end, usual_ranges
from analytics.overview.run.places import SquareChanges, rise_and_fall
from analytics.render.maps import Surface
from analytics.store.incidents import Incidents

BUSY_HOURS = 4
# Hours are joined into blocks until the counts that can be shown hold this share of the incidents.
BLOCK_HOURS, ENOUGH_SHOWN = (1, BUSY_HOURS, 24), 0.7


@gated
def periods(context: Context, gate: Gate, options: OverviewOptions) -> PeriodTable:
    found = changes(context.incidents, options, gate)
    return replace(found, coverage=replace(found.coverage, detail=not gate.closed))


@gated
def usual(context: Context, gate: Gate, options: OverviewOptions) -> dict[str, pd.DataFrame]:
    return usual_ranges(context.incidents, options, gate)


@gated
def changed_squares(context: Context, gate: Gate, options: OverviewOptions) -> SquareChanges:
    return rise_and_fall(context.incidents, options, gate)


@gated
def undated(context: Context, gate: Gate) -> int:
    summary = context.incidents.all_dates().summary()
    return gate.remainder(summary.incidents - summary.dated)


@gated
def trend(context: Context, gate: Gate, unit: str, options: OverviewOptions) -> pd.DataFrame:
    """By the last day of each week or month: Incidents, Incomplete, and the Expected count from Low to High."""
    incidents = to_weeks_end(context.incidents, options) if unit == "week" else context.incidents
    days = coverage_of(incidents)
    incidents.all_dates().require_any()
    daily = per_day(incidents.all_dates(), (days.first, days.last))
    # Weeks count back from the last day, so none is partial.
    ends = (
        daily.index + pd.offsets.MonthEnd(0)
        if unit == "month"
        else daily.index + pd.to_timedelta(np.arange(len(daily))[::-1] % 7, "D")
    )
    short = pd.Series([day in days.late or day in days.gaps for day in daily.index.date], daily.index)
    rows = pd.DataFrame({"Incidents": daily.groupby(ends).sum(), "Incomplete": short.groupby(ends).any()})
    rows = rows[daily.groupby(ends).size() >= 7]
    if len(rows) <= FEWEST:
        raise InputError(
            f"A trend needs {FEWEST + 1} {unit}s of data, and this has {len(rows)}. Import more."
        )
    # The table of periods gives the sum of four weeks, and the last two of them.
    fours, back = np.divmod(np.arange(len(rows))[::-1], 4)
    shown = pd.Series(gate.counts(rows["Incidents"], fours, shown_elsewhere=back < 2), rows.index)
    # The band follows only what is shown, or its mean would give the rest away.
    rough = shown.mask(gate.is_few(rows["Incidents"]), (SMALLEST_COUNT - 1) / 2)
    band = expected_band(rough.mask(rows["Incomplete"]).to_numpy(float))
    rows = rows.assign(
        Incidents=shown.astype("Int64"), Expected=band.expected.round(1), Low=band.low, High=band.high
    )
    distorted = (
        _step(incidents.all_dates(), days, ends).reindex(rows.index).abs() > (rows["High"] - rows["Low"]) / 8
    )
    rows.loc[shown.isna() | distorted, ["Expected", "Low", "High"]] = np.nan
    return rows.rename_axis("Ending")[pd.Timestamp(incidents.filter.first or days.first) :]


def _step(history: Incidents, days: Coverage, ends: pd.DatetimeIndex) -> pd.Series:
    """What offenses that start or stop add to each week's count, in the weeks before the band has caught up."""
    step = pd.Series(0.0, ends.unique().sort_values())
    for name, (first, last) in days.partial.items():
        own = per_day(history.but(offenses=(name,)), (days.first, days.last)).groupby(ends).sum()
        inside = own.index.to_series().between(pd.Timestamp(first), pd.Timestamp(last)).rolling(MEMORY + 2, 1)
        step += (own - own.rolling(MEMORY, 1).mean().shift()).where(inside.max() > inside.min(), 0)
    return step


@dataclass(frozen=True)
class Mapped:
    surface: Surface
    incidents: int
    unmapped: int
    far: int  # from the rest, and so off the map
    withheld: int
    half_m2: float | None  # the area under the densest half of the incidents


@gated
def mapped(context: Context, gate: Gate) -> Mapped:
    surface, summary = density(context), context.incidents.summary()
    unmapped = gate.remainder(summary.incidents - summary.located)
    if gate.closed:
        shown = int(surface.values.sum())
        return Mapped(surface, shown, unmapped, 0, gate.remainder(summary.located - shown), None)
    on_map = round(surface.values.sum() * (surface.grid.cell_m / context.units.meters) ** 2)
    cells = np.sort(surface.values, axis=None)[::-1]
    half_m2 = float(np.searchsorted(np.cumsum(cells), cells.sum() / 2) + 1) * surface.grid.cell_m**2
    return Mapped(surface, summary.located, unmapped, max(summary.located - on_map, 0), 0, half_m2)


@dataclass(frozen=True)
class Week:
    cells: pd.DataFrame  # weekdays down, and the first hour of each block across
    block_hours: int
    timed: int
    untimed: int
    long: int | None  # with a time window of over an hour
    busiest: tuple[int, float] | None  # the first of BUSY_HOURS, and their share
    means: pd.Series | None  # per weekday


@gated
def week(context: Context, gate: Gate) -> Week:
    incidents = context.incidents
    hours, summary = week_table(incidents), incidents.summary()
    for block in BLOCK_HOURS:
        whole = hours.T.groupby(hours.columns // block * block).sum().T
        cells = pd.DataFrame(gate.counts(whole, 0, np.arange(7)[:, None]), whole.index, whole.columns)
        if np.nansum(cells) >= ENOUGH_SHOWN * summary.timed:
            break
    gate.require(float(np.nansum(cells)))
    busiest = None
    if block <= BUSY_HOURS:
        at, share = busiest_hours(whole.to_numpy(), BUSY_HOURS // block)
        busiest = at * block, share
    long = int(incidents.query("incidents/time_windows", skipped=())["long"].sum())
    untimed = gate.remainder(summary.incidents - summary.timed)
    known = not gate.is_few([long, summary.timed - long]).any()
    return Week(
        cells, block, summary.timed, untimed, long if known else None, busiest, _means(incidents, gate)
    )


def _means(incidents: Incidents, gate: Gate) -> pd.Series | None:
    """By the recorded day, since a period may hold five Tuesdays and four Wednesdays, or lack some of either."""
    calendar = incidents.calendar()
    assert calendar
    first, last = incidents.filter.first or calendar.period[0], incidents.filter.last or calendar.period[1]
    recorded = np.intersect1d(calendar.recorded, np.arange(day_number(first), day_number(last) + 1))
    weekdays = pd.to_datetime(recorded, unit="D").day_name().value_counts()
    skipped = np.setdiff1d(incidents.daily()[0], recorded)
    totals = week_table(incidents, tuple(skipped.tolist())).sum(axis=1)
    rest = (week_table(incidents).sum(axis=1) - totals).round(6)  # the chart has these too, and so tells them
    if len(weekdays) < 7 or not totals.any() or gate.is_few([*totals, *rest[rest > 0]]).any():
        return None
    return totals / weekdays
