"""From incidents to today's alerts and weaker clusters."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import takewhile
from typing import TypeVar

import numpy as np
import pandas as pd

from analytics.analysis.coverage import coverage_of
from analytics.analysis.files import incidents_from
from analytics.core import words
from analytics.core.addresses import parse
from analytics.core.arrays import Floats, Ints
from analytics.core.cache import cached
from analytics.core.calendar import Span, day_number
from analytics.core.proactive import is_proactive
from analytics.errors import InputError
from analytics.patterns.methods import circles
from analytics.patterns.methods.scan import Cluster, Scan, first_reports, llr, p_value, within
from analytics.patterns.options import HISTORY_IN_WINDOWS, ScanOptions
from analytics.reading import Source
from analytics.spatial.neighbors import nearest_distances
from analytics.spatial.projection import Projection
from analytics.store.incidents import Incidents
from analytics.store.series import Crimes, crimes_of

Model = TypeVar("Model", bound=ScanOptions)

SIGNIFICANT, WEAKEST, MOST_WEAKER = 0.05, 0.95, 10
STALE_DAYS = 7
STREETS_IN_A_STACK, FEWEST_TO_TELL = 3, 30
MASKED = "lie on only a few, widely spaced points, as when an agency masks them"


@dataclass(frozen=True, eq=False)
class Alert:
    """A cluster: an alert or a weaker one."""

    offense: str  # as it was scanned
    lon: float
    lat: float
    radius_m: float
    span: Span
    rows: pd.DataFrame  # its incidents, the oldest first
    events: int
    expected: float
    p: float  # of its events, among all the offenses that were scanned
    days: Ints  # of all the circle's incidents, earlier ones too
    # From `tracking`:
    number: int | None = None
    status: str = ""  # new, growing or quiet
    added: int = 0
    dismissed: bool = False

    @property
    def length(self) -> int:
        """In days."""
        return (self.span[1] - self.span[0]).days + 1

    @cached_property
    def crimes(self) -> Crimes:
        return crimes_of(self.rows)

    @cached_property
    def keys(self) -> list[str]:
        return incident_keys(self.rows)

    @property
    def key(self) -> str:
        """It finds the alert again for as long as its latest incident is in it."""
        return f"{self.keys[-1]}{_digest(self.offense)}"

    def has_key(self, key: str) -> bool:
        return key in (f"{each}{_digest(self.offense)}" for each in self.keys)

    @cached_property
    def doubt(self) -> str:
        """Why it is no series, however strong."""
        rows = self.rows
        if len(rows) > 1 and rows["start"].max() - rows["start"].min() < pd.Timedelta(days=1):
            return "All began within a day, so they may be one event."
        stack = max((part for _, part in rows.groupby(["lon", "lat"])), key=len, default=rows)
        streets = {frozenset(each.name for each in parse(text).streets) for text in stack["address"].dropna()}
        if 2 * len(stack) > len(rows) and len(frozenset().union(*streets)) >= STREETS_IN_A_STACK:
            return "Most lie on one point but name different streets, so their addresses may have failed to geocode."
        return ""

    @property
    def is_raised(self) -> bool:
        return self.p <= SIGNIFICANT and not self.doubt

    def overlaps(self, other: "Alert") -> bool:
        apart = Projection(self.lon, self.lat).to_meters(other.lon, other.lat)
        return self.offense == other.offense and bool(
            within(apart, np.zeros(2), self.radius_m + other.radius_m)[0]
        )


@dataclass(frozen=True, eq=False)
class Scanned:
    """`alerts` and `weaker` have the strongest first."""

    today: date  # the last day that was scanned
    first: date
    options: ScanOptions
    projection: Projection
    offenses: Mapping[str, pd.DataFrame]  # each one's incidents, with `x`, `y` and whether it is an `event`
    by_chance: Floats  # each shuffle's largest score, in any offense
    skipped: Mapping[str, str]  # offenses, and why
    alerts: tuple[Alert, ...] = ()
    weaker: tuple[Alert, ...] = ()

    @property
    def live(self) -> list[Alert]:
        return [each for each in self.alerts if not each.dismissed]

    def with_key(self, key: str) -> Alert | None:
        """With no key, the first alert."""
        return next(
            (each for each in self.alerts + self.weaker if each.has_key(key)) if key else iter(self.live),
            None,
        )

    def cluster(self, offense: str, center: Floats, radius_m: float, days: int) -> Alert:
        rows = self.offenses[offense]
        inside = within(rows[["x", "y"]].to_numpy(), center, radius_m)
        recent, event = rows["age"].to_numpy() < days, rows["event"].to_numpy()
        events, (lon, lat) = int((inside & recent & event).sum()), self.projection.to_degrees(center)[0]
        score = llr(events, inside[event].sum() * recent[event].mean(), event.sum(), self.options.fewest)
        return Alert(
            offense,
            float(lon),
            float(lat),
            radius_m,
            (self.today - timedelta(days - 1), self.today),
            rows[inside & recent].sort_values("start", kind="stable", ignore_index=True),
            events,
            float(inside.sum() * recent.mean()),
            p_value(float(score), self.by_chance),
            rows["day"].to_numpy()[inside],
        )


def scan_of(incidents: Incidents, options: ScanOptions) -> Scanned:
    """The filter's last day ends the scan, and its first does not shorten the history."""
    first, today = history_of(incidents, options)
    history = incidents.but(first=first, last=today)
    skipped = _skipped(history, options)
    rows = scanned_rows(history, options, skipped)
    if rows.empty:
        raise InputError(
            f"There is nothing to scan: no incident has a place and a day within {words.days(first, today)}. "
            f"{skipped_note(skipped)}".strip()
        )
    projection = Projection.around(rows["lon"], rows["lat"])
    rows[["x", "y"]], rows["age"] = (
        projection.to_meters(rows["lon"], rows["lat"]),
        day_number(today) - rows["day"],
    )
    groups = dict(
        sorted(
            ((str(name), part) for name, part in rows.groupby("scanned")), key=lambda each: each[0].casefold()
        )
    )
    masked = [name for name, part in groups.items() if _is_masked(part, options)]
    if len(masked) == len(groups) or _is_masked(rows, options):
        raise InputError(
            f"These incidents {MASKED}, so no cluster of them can be placed. Use an export with exact or block-level "
            "coordinates, or widen the filter."
        )
    skipped |= dict.fromkeys(masked, f"they {MASKED}")
    return _scan(
        Scanned(today, first, options, projection, {}, np.zeros(options.shuffles), skipped),
        {name: part for name, part in groups.items() if name not in masked},
    )


scanned = cached(scan_of)


def with_centers(options: Model, file: "Source | None") -> Model:
    """Someone who names a file of centers wants every circle on them."""
    if file is None:
        return options
    places = incidents_from(file).located()[["lon", "lat"]]
    return replace(options, exhaustive=True, centers=tuple(places.itertuples(index=False)))


def scanned_rows(incidents: Incidents, options: ScanOptions, left_out: Iterable[str]) -> pd.DataFrame:
    together = (words.either(incidents.filter.offenses) or "any offense") if options.together else None
    return incidents.query("patterns/scanned", together=together, left_out=tuple(left_out))


def incident_keys(rows: pd.DataFrame) -> list[str]:
    """They last from one import to the next, and tell nothing of the incident."""
    named = zip(rows["id"], rows["start"], rows["lon"], rows["lat"], strict=True)
    return [
        _digest(f"{id}" if pd.notna(id) else f"{start} {lon:.5f} {lat:.5f}") for id, start, lon, lat in named
    ]


def scan_warnings(incidents: Incidents, found: Scanned) -> list[str]:
    coverage, said = coverage_of(incidents), []
    since, as_of = found.today - timedelta(found.options.longest_days - 1), found.options.as_of
    if short := sorted(day for day in coverage.late | coverage.gaps if since <= day <= found.today):
        said.append(
            f"Reports seem to be missing for {words.counted(len(short), 'day')}, {words.days(short[0], short[-1])}. "
            "That raises no false alert, but may hide a true one."
        )
    if as_of and (as_of - found.today).days > STALE_DAYS:
        said.append(f"The data ends on {words.day(found.today)}, so these are that day's alerts.")
    if incidents.is_local:
        said.append("The filter keeps only a part of the city, so a rise all over that part raises no alert.")
    return said


def skipped_note(skipped: Mapping[str, str]) -> str:
    reasons = {why: [name for name in skipped if skipped[name] == why] for why in skipped.values()}
    return " ".join(f"Not scanned: {words.listed(names, 8)}, since {why}." for why, names in reasons.items())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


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


def _skipped(history: Incidents, options: ScanOptions) -> dict[str, str]:
    names, today = history.offense_names(), history.filter.last
    assert today
    skipped = {}
    if not (history.filter.offenses or all(map(is_proactive, names))):
        skipped = dict.fromkeys(
            filter(is_proactive, names), "police find these by looking (choose one to scan it)"
        )
    latest = today - timedelta(HISTORY_IN_WINDOWS * options.longest_days - 1)
    young = [
        name for name, (start, _) in coverage_of(history).partial.items() if name in names and start > latest
    ]
    return skipped | dict.fromkeys(young, "the data has them for too short a time")


def _is_masked(rows: pd.DataFrame, options: ScanOptions) -> bool:
    """Circles on every place are what suits the centers of zones."""
    places = rows[["x", "y"]].drop_duplicates().to_numpy()
    if options.exhaustive or len(rows) < max(2 * len(places), FEWEST_TO_TELL):
        return False
    return bool(np.median(nearest_distances(places)) > options.largest_radius_m / 2)


def _scan(empty: Scanned, groups: Mapping[str, pd.DataFrame]) -> Scanned:
    """One set of shuffles serves all the offenses, so that p allows for their number too."""
    options, rng, by_chance = empty.options, np.random.default_rng(0), empty.by_chance
    offenses, candidates = {}, []
    further = empty.projection.to_meters(*np.reshape(options.centers, (-1, 2)).T)
    for name, rows in groups.items():
        xy, age = rows[["x", "y"]].to_numpy(), rows["age"].to_numpy()
        event = first_reports(xy, age, options.event_m)
        offenses[name] = rows.assign(event=event)
        if (age < options.longest_days).sum() >= options.fewest:
            tried = (
                circles.exhaustive(xy, options.largest_radius_m, further)
                if options.exhaustive
                else circles.spaced(xy, options.radii_m)
            )
            reports = Scan(xy, age, tried.distinct(xy, options.fewest), options.windows, options.fewest)
            events = reports.among(event)
            by_chance = np.maximum(by_chance, events.by_chance(options.shuffles, rng))
            # The reports of one event raise no alert, but the analyst may want to see them.
            for turn, scan in enumerate((events, reports)):
                candidates += [(turn, name, cluster) for cluster in _strong(scan, by_chance)]
    found = replace(empty, offenses=offenses, by_chance=by_chance)
    strong = sorted(candidates, key=lambda each: (each[0], -each[2].score))
    listed: list[tuple[float, Alert]] = []
    for _, name, cluster in (each for each in strong if p_value(each[2].score, by_chance) <= WEAKEST):
        alert = found.cluster(name, cluster.center, cluster.radius_m, cluster.days)
        if not any(alert.overlaps(other) for _, other in listed):
            listed.append((cluster.score, alert))
    weaker = [alert for _, alert in sorted(listed, key=lambda each: -each[0]) if not alert.is_raised]
    alerts = [alert for _, alert in listed if alert.is_raised]
    return replace(found, alerts=tuple(alerts), weaker=tuple(weaker[:MOST_WEAKER]))


def _strong(scan: Scan, by_chance: Floats) -> list[Cluster]:
    return list(takewhile(lambda cluster: p_value(cluster.score, by_chance) <= WEAKEST, scan.ranked()))
