"""The scan's own record: what it would have said in past weeks, and what followed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from analytics.core.cache import cached
from analytics.core.calendar import day_number
from analytics.errors import InputError
from analytics.patterns.methods.scan import within
from analytics.patterns.options import ReplayOptions, ScanOptions
from analytics.patterns.run.alerts import Alert, Scanned
from analytics.patterns.run.scanning import scan_of
from analytics.patterns.run.selection import history_of, scanned_rows
from analytics.patterns.run.tracking import FEWEST_SHARED
from analytics.store.incidents import Incidents

WEEK, MOST_SHUFFLES = 7, 199


@dataclass(frozen=True, eq=False)
class Replay:
    # `week` (its first day), `alerts`, `new`, and the incidents that `followed` and were `usual`
    weeks: pd.DataFrame
    borne_out: int  # the alerts that any incident followed
    shuffles: int

    @property
    def followed(self) -> int:
        return int(self.weeks["followed"].sum())

    @property
    def usual(self) -> float:
        return float(self.weeks["usual"].sum())

    @property
    def interval(self) -> tuple[float, float]:
        """Of followed / usual, at 95%, were the incidents independent."""
        low = special.gammaincinv(self.followed, 0.025) if self.followed else 0.0
        return float(low / self.usual), float(special.gammaincinv(self.followed + 1, 0.975) / self.usual)


class Sequel(NamedTuple):
    """Of one alert, in the week after its scan."""

    keys: set[str]  # of its incidents
    followed: int
    usual: float


def replay(
    incidents: Incidents, options: ReplayOptions, progress: Callable[[float], object] = lambda _: None
) -> Replay:
    """Weeks whose reports are not all in, or that have too little history, are left out."""
    quick = replace(options.for_scan, shuffles=min(options.shuffles, MOST_SHUFFLES))
    end, rows = history_of(incidents, quick)[1] + timedelta(1), []
    earlier: list[set[str]] = []  # each alert's incidents, over all its weeks
    borne_out = set()
    for done in range(options.weeks):
        start, known = end - timedelta(WEEK * (options.weeks - done)), len(earlier)
        if (outcomes := _week(incidents.all_dates(), replace(quick, as_of=start))) is not None:
            for keys, followed, _ in outcomes:
                at = next(
                    (at for at in range(known) if len(earlier[at] & keys) >= FEWEST_SHARED), len(earlier)
                )
                earlier[at : at + 1] = [keys.union(*earlier[at : at + 1])]
                borne_out |= {at} if followed else set()
            followed, usual = sum(each.followed for each in outcomes), sum(each.usual for each in outcomes)
            rows.append((start, len(outcomes), len(earlier) - known, followed, usual))
        progress((done + 1) / options.weeks)
    if not rows:
        raise InputError(
            "No past week has both enough history before it and all its reports, so there is none to replay. "
            "Use an export that reaches further back."
        )
    return Replay(
        pd.DataFrame(rows, columns=["week", "alerts", "new", "followed", "usual"]),
        len(borne_out),
        quick.shuffles,
    )


@cached
def _week(incidents: Incidents, options: ScanOptions) -> list[Sequel] | None:
    start, calendar = options.as_of, incidents.calendar()
    assert start and calendar
    if not np.isin(day_number(start) + np.arange(WEEK), calendar.recorded).all():
        return None
    try:
        found = scan_of(incidents, history_of(incidents, options), options)
    except InputError:
        return None
    coming = scanned_rows(incidents, (start, start + timedelta(WEEK - 1)), options, found.skipped)
    return [Sequel(set(each.keys), *_followed(each, found, coming)) for each in found.alerts]


def _followed(alert: Alert, found: Scanned, coming: pd.DataFrame) -> tuple[int, float]:
    """The next week's incidents in the circle, and how many its share before the alert would be.

    Half an incident is added to that share, since a circle is often chosen for having had none.
    """
    own, center = coming[coming["scanned"] == alert.offense], alert.cluster.center
    before = day_number(alert.span[0])
    share = ((alert.days < before).sum() + 0.5) / max(
        (found.offenses[alert.offense]["age"] >= alert.cluster.days).sum(), 1
    )
    return int(
        within(found.projection.to_meters(own["lon"], own["lat"]), center, alert.radius_m).sum()
    ), share * len(own)
