"""From incidents to alerts and weaker clusters."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

import numpy as np
import pandas as pd

from analytics.analysis.files import incidents_from
from analytics.core import words
from analytics.core.arrays import Floats
from analytics.core.cache import cached
from analytics.core.calendar import Span, day_number
from analytics.errors import InputError
from analytics.patterns.methods import circles
from analytics.patterns.methods.scan import Cluster, Scan, first_reports, p_value
from analytics.patterns.options import ScanOptions
from analytics.patterns.run.alerts import SIGNIFICANT, Alert, Scanned
from analytics.patterns.run.selection import (
    MASKED,
    history_of,
    is_masked,
    scanned_rows,
    skipped_note,
    skipped_offenses,
)
from analytics.reading import Source
from analytics.spatial.projection import Projection
from analytics.store.incidents import Incidents

Model = TypeVar("Model", bound=ScanOptions)
WEAKEST, MOST_WEAKER = 0.95, 10


def with_centers(options: Model, file: "Source | None") -> Model:
    """Someone who names a file of centers wants every circle on them."""
    if file is None:
        return options
    places = incidents_from(file).located()[["lon", "lat"]]
    return replace(options, exhaustive=True, centers=tuple(places.itertuples(index=False)))


def scanned(incidents: Incidents, options: ScanOptions) -> Scanned:
    """The filter's last day ends the scan. Its first does not shorten the history, so such filters share a scan."""
    return _scanned(incidents.all_dates(), history_of(incidents, options), options)


def scan_of(undated: Incidents, history: Span, options: ScanOptions) -> Scanned:
    first, today = history
    skipped = skipped_offenses(undated, today, options)
    rows = scanned_rows(undated, history, options, skipped)
    if rows.empty:
        raise InputError(
            f"There is nothing to scan: no incident has a place and a day within {words.days(first, today)}. "
            f"{skipped_note(skipped)}".strip()
        )
    projection = Projection.around(rows["lon"], rows["lat"])
    rows[["x", "y"]] = projection.to_meters(rows["lon"], rows["lat"])
    rows["age"] = day_number(today) - rows["day"]
    points = rows[["x", "y", "age"]].groupby(rows["scanned"])
    groups = {name: points.get_group(name) for name in sorted(map(str, points.groups), key=str.casefold)}
    masked = [name for name, part in groups.items() if is_masked(part, options)]
    if len(masked) == len(groups) or is_masked(rows, options):
        raise InputError(
            f"These incidents {MASKED}, so no cluster of them can be placed. Use an export with exact or block-level "
            "coordinates, or widen the filter."
        )
    skipped |= dict.fromkeys(masked, f"they {MASKED}")
    latest = rows[rows["age"] < options.longest_days]
    return _scan(
        Scanned(today, first, options, projection, latest, {}, np.zeros(options.shuffles), skipped),
        {name: part for name, part in groups.items() if name not in masked},
    )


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
            reports = Scan(age, tried.distinct(xy, options.fewest), options.windows, options.fewest)
            events = reports.among(event)
            by_chance = np.maximum(by_chance, events.by_chance(options.shuffles, rng))
            # The reports of one event raise no alert, but the analyst may want to see them.
            for turn, scan in enumerate((events, reports)):
                candidates += [(turn, name, cluster) for cluster in _strong(scan, by_chance)]
    return _with_alerts(replace(empty, offenses=offenses, by_chance=by_chance), candidates)


def _with_alerts(found: Scanned, candidates: list[tuple[int, str, Cluster]]) -> Scanned:
    """Each candidate has its turn and offense. One that overlaps an earlier or stronger one is dropped."""
    by_chance, listed = found.by_chance, {name: list[Cluster]() for name in found.offenses}
    for _, name, cluster in sorted(candidates, key=lambda each: (each[0], -each[2].score)):
        if p_value(cluster.score, by_chance) <= WEAKEST and not any(map(cluster.overlaps, listed[name])):
            listed[name].append(cluster)
    strongest = sorted(
        ((name, each) for name in listed for each in listed[name]), key=lambda each: -each[1].score
    )
    alerts, weaker = list[Alert](), list[Alert]()
    for name, cluster in strongest:
        if len(weaker) < MOST_WEAKER or p_value(cluster.score, by_chance) <= SIGNIFICANT:
            alert = found.alert(name, cluster)
            (alerts if alert.is_raised else weaker).append(alert)
    return replace(found, alerts=tuple(alerts), weaker=tuple(weaker[:MOST_WEAKER]))


def _strong(scan: Scan, by_chance: Floats) -> list[Cluster]:
    return list(takewhile(lambda cluster: p_value(cluster.score, by_chance) <= WEAKEST, scan.ranked()))


_scanned = cached(scan_of)
