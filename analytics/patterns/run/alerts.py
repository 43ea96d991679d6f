"""An alert, and the scan that it came from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import pandas as pd

from analytics.core.addresses import parse
from analytics.core.arrays import Floats, Ints
from analytics.core.calendar import Span, day_number
from analytics.patterns.methods.scan import Cluster, llr, p_value, within
from analytics.patterns.options import ScanOptions
from analytics.spatial.projection import Projection
from analytics.store.series import Crimes, crimes_of

SIGNIFICANT, STREETS_IN_A_STACK = 0.05, 3


@dataclass(frozen=True, eq=False)
class Alert:
    """A cluster: an alert or a weaker one."""

    offense: str  # as it was scanned
    lon: float
    lat: float
    cluster: Cluster  # on the scan's plane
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
    def radius_m(self) -> float:
        return self.cluster.radius_m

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
        streets = {each.name for text in stack["address"].dropna() for each in parse(text).streets}
        if 2 * len(stack) > len(rows) and len(streets) >= STREETS_IN_A_STACK:
            return "Most lie on one point but name different streets, so their addresses may have failed to geocode."
        return ""

    @property
    def is_raised(self) -> bool:
        return self.p <= SIGNIFICANT and not self.doubt

    def overlaps(self, other: "Alert") -> bool:
        return self.offense == other.offense and self.cluster.overlaps(other.cluster)


@dataclass(frozen=True, eq=False)
class Scanned:
    """`alerts` and `weaker` have the strongest first."""

    today: date  # the last day that was scanned
    first: date
    options: ScanOptions
    projection: Projection
    latest: pd.DataFrame  # the incidents of the longest window
    offenses: Mapping[str, pd.DataFrame]  # each one's history: `x`, `y`, `age` and whether it is an `event`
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

    def alert(self, offense: str, cluster: Cluster) -> Alert:
        points, latest = self.offenses[offense], self.latest[self.latest["scanned"] == offense]
        inside = within(points[["x", "y"]].to_numpy(), cluster.center, cluster.radius_m)
        recent, event = points["age"].to_numpy() < cluster.days, points["event"].to_numpy()
        events, (lon, lat) = (
            int((inside & recent & event).sum()),
            self.projection.to_degrees(cluster.center)[0],
        )
        score = llr(events, inside[event].sum() * recent[event].mean(), event.sum(), self.options.fewest)
        return Alert(
            offense,
            float(lon),
            float(lat),
            cluster,
            (self.today - timedelta(cluster.days - 1), self.today),
            latest[latest.index.isin(points.index[inside & recent])].sort_values(
                "start", kind="stable", ignore_index=True
            ),
            events,
            float(inside.sum() * recent.mean()),
            p_value(float(score), self.by_chance),
            day_number(self.today) - points["age"].to_numpy()[inside],
        )


def incident_keys(rows: pd.DataFrame) -> list[str]:
    """They last from one import to the next, and tell nothing of the incident."""
    named = zip(rows["id"], rows["start"], rows["lon"], rows["lat"], strict=True)
    return [
        _digest(f"{id}" if pd.notna(id) else f"{start} {lon:.5f} {lat:.5f}") for id, start, lon, lat in named
    ]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
