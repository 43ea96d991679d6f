"""Which days and offenses can be scanned, and what the reader must know of them."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta

import numpy as np
import pandas as pd

from analytics.analysis.coverage import coverage_of
from analytics.core import words
from analytics.core.calendar import Span, day_number
from analytics.core.proactive import is_proactive
from analytics.errors import InputError
from analytics.patterns.options import HISTORY_IN_WINDOWS, ScanOptions
from analytics.patterns.run.alerts import Scanned
from analytics.spatial.neighbors import nearest_distances
from analytics.store.incidents import Incidents

STALE_DAYS, FEWEST_TO_TELL, NOTABLY_UNPLACED = 7, 30, 0.1
MASKED = "lie on only a few, widely spaced points, as when an agency masks them"


def history_of(incidents: Incidents, options: ScanOptions) -> Span:
    """The history, which ends with the last day to scan."""
    undated = incidents.all_dates()
    undated.require_days()
    undated.require_places()
    coverage, calendar = coverage_of(incidents), incidents.calendar()
    assert calendar
    today = min(coverage.last, options.as_of - timedelta(1) if options.as_of else date.max)
    first = max(coverage.first, today - timedelta(options.history_days - 1))
    recorded, needed = calendar.recorded, HISTORY_IN_WINDOWS * options.longest_days
    if (had := int(((recorded >= day_number(first)) & (recorded <= day_number(today))).sum())) < needed:
        raise InputError(
            f"To tell what is usual, a scan of the last {options.longest_days} days needs {needed} days of history, "
            f"and there are {had:,} up to {words.day(today)}. Use an export that reaches further back."
        )
    return first, today


def skipped_offenses(undated: Incidents, today: date, options: ScanOptions) -> dict[str, str]:
    names, skipped = undated.offense_names(), {}
    if not (undated.filter.offenses or all(map(is_proactive, names))):
        skipped = dict.fromkeys(
            filter(is_proactive, names), "police find these by looking (choose one to scan it)"
        )
    needed = today - timedelta(HISTORY_IN_WINDOWS * options.longest_days - 1)
    spans, since = coverage_of(undated).partial, today - timedelta(options.longest_days - 1)
    partial = [
        name for name in names if name in spans and (spans[name][0] > needed or spans[name][1] < since)
    ]
    return skipped | dict.fromkeys(partial, "the data has them for too short a time, or no longer")


def is_masked(rows: pd.DataFrame, options: ScanOptions) -> bool:
    """Circles on every place are what suits the centers of zones."""
    places = rows[["x", "y"]].drop_duplicates().to_numpy()
    if options.exhaustive or len(rows) < max(2 * len(places), FEWEST_TO_TELL):
        return False
    return bool(np.median(nearest_distances(places)) > options.largest_radius_m / 2)


def scanned_rows(
    incidents: Incidents, days: Span, options: ScanOptions, left_out: Iterable[str]
) -> pd.DataFrame:
    together = (words.either(incidents.filter.offenses) or "any offense") if options.together else None
    return incidents.fetch(
        "patterns/scanned", first=days[0], last=days[1], together=together, left_out=tuple(left_out)
    )


def scan_warnings(incidents: Incidents, found: Scanned) -> list[str]:
    coverage, said = coverage_of(incidents), []
    since, as_of = found.today - timedelta(found.options.longest_days - 1), found.options.as_of
    if short := sorted(day for day in coverage.late | coverage.gaps if since <= day <= found.today):
        said.append(
            f"Reports seem to be missing for {words.counted(len(short), 'day')}, {words.days(short[0], short[-1])}. "
            "That raises no false alert, but may hide a true one."
        )
    recent = incidents.but(first=since, last=found.today).summary()
    if (unplaced := recent.incidents - recent.located) > NOTABLY_UNPLACED * recent.incidents:
        said.append(
            f"Of the {recent.incidents:,} incidents since {words.day(since)}, {unplaced:,} have no place and are not "
            "scanned. That may hide an alert."
        )
    if as_of and (as_of - found.today).days > STALE_DAYS:
        said.append(f"The data ends on {words.day(found.today)}, so these are that day's alerts.")
    if incidents.is_local:
        said.append("The filter keeps only a part of the city, so a rise all over that part raises no alert.")
    return said


def skipped_note(skipped: Mapping[str, str]) -> str:
    reasons = {why: [name for name in skipped if skipped[name] == why] for why in skipped.values()}
    return " ".join(f"Not scanned: {words.listed(names, 8)}, since {why}." for why, names in reasons.items())
