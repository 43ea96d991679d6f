"""From incidents and an operation to what happened, and what was to be expected."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
import shapely

from analytics.analysis.coverage import Coverage, coverage_of
from analytics.core import words
from analytics.core.arrays import Floats, Ints
from analytics.core.cache import cached
from analytics.core.calendar import MISSING_IN_A_GAP, Span, day_of, length
from analytics.core.proactive import is_proactive
from analytics.errors import InputError, Question
from analytics.operations.methods.copies import compared
from analytics.operations.methods.displacement import Displacement
from analytics.operations.methods.expected import FEWEST_PLACES, Expectation, expectations, separate_places
from analytics.operations.options import OperationOptions
from analytics.spatial.projection import Projection
from analytics.spatial.shapes import polygons
from analytics.store.incidents import Incidents

SHORTEST_HISTORY, LONGEST_HISTORY = 84, 1_460
YEARS = range(1900, 2200)
MOST_PARTS, MISSING_SHARE, SLIVER_M2 = 1_000, 0.1, 25


@dataclass(frozen=True)
class Zone:
    """The targets, or their buffer."""

    shape: Any
    periods: list[Expectation]  # the operation's is the last
    copies: int

    @property
    def result(self) -> Expectation:
        return self.periods[-1]


@dataclass(frozen=True)
class Evaluation:
    options: OperationOptions
    span: Span
    origin: date  # the day that a period's `start` counts from
    targets: Zone
    buffer: Zone | None
    control: Displacement | None
    uncovered: str  # why there is no verdict, if the data does not cover the period
    offenses: tuple[str, ...]  # those that count, unless all do
    left_out: dict[str, str]  # offenses, with the reason
    warnings: list[str]
    unplaced: int  # of the period's incidents, anywhere


def judged(incidents: Incidents, options: OperationOptions) -> Evaluation:
    """For a program, which must not take a plan for a result."""
    found = evaluation(incidents, options)
    if found.uncovered and not options.plan:
        raise Question(f"{found.uncovered} A plan says only how large a fall could be seen.", "--plan")
    return found


@cached
def evaluation(incidents: Incidents, options: OperationOptions) -> Evaluation:
    """The filter's dates limit the history and the data, and the operation has its own."""
    if not options.start:
        raise Question("The operation needs its first day.", "--start")
    if options.start.year not in YEARS:
        raise Question(
            f"An operation cannot begin in the year {options.start.year}. Check the date.", "--start"
        )
    if not options.targets:
        raise InputError("The operation has no places yet. Choose them.")
    undated = incidents.all_dates()
    undated.require_days()
    undated.require_places()
    days, span = coverage_of(incidents), (options.start, options.start + timedelta(options.days - 1))
    eve = min(span[0] - timedelta(1), days.last)
    origin = max(days.first, incidents.filter.first or date.min, eve - timedelta(LONGEST_HISTORY - 1))
    needed = _history_needed(days, (origin, eve), options)
    uncovered = _uncovered(incidents, days, span)
    last = eve if uncovered or options.plan else span[1]
    left_out = _left_out(undated, days, (eve - timedelta(needed - 1), min(last, days.last)))
    rows = undated.fetch("operations/counted", first=origin, last=last, left_out=tuple(left_out))
    start, placed = (eve - origin).days + 1, rows.dropna()
    shape, lonlat, day = (
        polygons([options.targets]),
        placed[["lon", "lat"]].to_numpy(),
        placed["day"].to_numpy(int),
    )
    _require_inside(shape, lonlat[day < start], undated)
    plane = Projection.around(*lonlat.T)
    xy, target = plane.to_meters(*lonlat.T), plane.project(shape).buffer(0)
    touched = target.buffer(options.buffer_m, quad_segs=4)
    shapely.prepare([target, touched])

    def zone(own: Any) -> Zone | None:
        parts = shapely.get_parts(own)
        if (own := shapely.multipolygons(parts[shapely.area(parts) >= SLIVER_M2])) is None or own.is_empty:
            return None
        found = compared(own, touched, xy, day, start, (last - origin).days + 1, np.random.default_rng(0))
        periods = separate_places(found, start) >= FEWEST_PLACES and expectations(found, start, options.days)
        return Zone(plane.unproject(own), periods, len(found.copies.counts)) if periods else None

    if (targets := zone(target)) is None:
        raise InputError(
            "There are no comparable places: too little of the data lies away from the targets and their buffer, or "
            "they are too small to hold an address. Choose other targets, or use an export of a wider area."
        )
    buffer, control = zone(touched.difference(target)), None
    if options.control and last > eve:
        control = _against_control(
            plane.project(polygons([options.control])), target, xy, day - start, options
        )
    kept = [name for name in undated.offense_names() if name not in left_out]
    return Evaluation(
        options, span, origin, targets, buffer, control, uncovered,
        tuple(kept) if left_out else undated.filter.offenses, left_out,
        _warnings(days, (eve + timedelta(1), last), kept),
        int((rows["day"] >= start).sum() - (day >= start).sum()),
    )  # fmt: skip


def _history_needed(days: Coverage, history: Span, options: OperationOptions) -> int:
    needed = max(2 * options.days, SHORTEST_HISTORY)
    had = max(length(history) - len(_among(days.gaps, history)), 0)
    if had < needed:
        raise InputError(
            f"There is too little history. An operation of {words.counted(options.days, 'day')} needs {needed:,} days "
            f"of data before it, and there are {had:,} before {words.day(history[1] + timedelta(1))}. "
            "Use an export that reaches further back."
        )
    return needed


def _uncovered(incidents: Incidents, days: Coverage, span: Span) -> str:
    """A quiet last day or two leave no trace in a small town's export, and are no reason to wait."""
    calendar, beyond = incidents.calendar(), (span[1] - days.last).days
    assert calendar
    usual = calendar.counts.sum() / len(calendar.recorded)
    is_cut = days.last < calendar.period[1] or day_of(calendar.days[-1]) > days.last
    if beyond > 0 and (is_cut or beyond * usual >= MISSING_IN_A_GAP or beyond > MISSING_SHARE * length(span)):
        stage = "begins" if days.last < span[0] else "is over"
        return f"The data ends on {words.day(days.last)}, before the operation {stage}, so there is no verdict yet."
    if len(gaps := _among(days.gaps, span)) > MISSING_SHARE * length(span):
        return (
            f"The data has few or no incidents on {len(gaps):,} of the operation's days, "
            f"{words.days(gaps[0], gaps[-1])}, so there is no verdict. An export may be missing."
        )
    return ""


def _left_out(incidents: Incidents, days: Coverage, span: Span) -> dict[str, str]:
    names = incidents.offense_names()
    partial = [name for name, own in days.partial.items() if own[0] > span[0] or own[1] < span[1]]
    if names and set(names) <= set(partial):
        raise InputError(
            f"The data has {words.listed(partial)} for only part of {words.days(*span)}, which the operation and its "
            "history need. Choose other offenses or dates."
        )
    left_out = dict.fromkeys(partial, "the data has them for only part of the time")
    if incidents.filter.offenses or all(is_proactive(name) for name in names if name not in partial):
        return left_out
    return dict.fromkeys(filter(is_proactive, names), "police find them by looking") | left_out


def _require_inside(shape: Any, earlier: Floats, incidents: Incidents) -> None:
    if (count := shapely.get_num_geometries(shape)) > MOST_PARTS:
        raise InputError(
            f"An operation may have up to {MOST_PARTS:,} separate places, and this has {count:,}."
        )
    if shapely.intersects_xy(shape, *earlier.T).any():
        return
    if not shapely.intersects_xy(shape, *incidents.everything().located()[["lon", "lat"]].to_numpy().T).any():
        raise InputError(
            "The targets lie outside the data: no incident at all is in them. Check that they are this city's, and "
            "their coordinate system."
        )
    raise InputError(
        "The targets had none of these incidents before the operation, so nothing could fall. Choose other offenses "
        "or places."
    )


def _against_control(
    control: Any, target: Any, xy: Floats, day: Ints, options: OperationOptions
) -> Displacement:
    """No incident counts in two of the four zones."""
    zones = [target, target.buffer(options.buffer_m), control, control.buffer(options.buffer_m)]
    zone = np.select([shapely.intersects_xy(each, *xy.T) for each in zones], range(4), 4)
    if not (zone == 2).any():
        raise InputError(
            "The control area has none of these incidents outside the targets and their buffer. Choose another."
        )
    periods = (day >= -options.days) & (day < 0), day >= 0
    return Displacement.of(*(np.bincount(zone[each], minlength=5)[:4] for each in periods))


def _warnings(days: Coverage, counted: Span, offenses: list[str]) -> list[str]:
    said = []
    if short := _among(days.late | days.gaps, counted):
        said.append(
            f"Reports seem to be missing for {words.counted(len(short), 'day')}, {words.days(short[0], short[-1])}. "
            "The places compared lack them too, but the figures may still change."
        )
    if found := [*filter(is_proactive, offenses)]:
        said.append(f"Police find {words.listed(found)} by looking, so more patrols can raise the count.")
    return said


def _among(days: frozenset[date], span: Span) -> list[date]:
    return sorted(day for day in days if span[0] <= day <= span[1])
