"""Incidents as arrays, and the one cut that keeps the future from a forecast.

An incident is known once its time window has ended. It counts by the share of that window in the shift.
The daily rate is a mean with weights 2^(−age/h): h is 28 days, or those that hold the last 30 incidents.
Source: Beatlens's own, on the weights of pandas, `ewm`, and of the R package aoristic, `aoristic.df`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from analytics.core.arrays import Floats, Ints
from analytics.core.calendar import Calendar

RATE_HALF_LIFE_DAYS = 28


@dataclass(frozen=True)
class Events:
    """Incidents, oldest first."""

    xy: Floats  # longitude and latitude, until a Study turns them into meters
    day: Ints
    known: Ints  # the day on which its time window ended: nobody could report it sooner
    weight: Floats  # the chance that it fell in the chosen shift

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, which: Any) -> Self:
        return type(self)(self.xy[which], self.day[which], self.known[which], self.weight[which])

    def before(self, start: int) -> Self:
        return self[self.known < start]

    def during(self, start: int, days: int) -> Self:
        return self[slice(*np.searchsorted(self.day, [start, start + days]))]

    def latest(self, days: int) -> Self:
        """Those of the last days, counted from the last incident."""
        return self.during(int(self.day[-1]) - days + 1, days)

    def faded(self, half_life_days: float) -> Floats:
        """Weights that halve with age."""
        return np.asarray(self.weight * np.exp2((self.day - self.day[-1]) / half_life_days))

    def damped(self, place_m: float) -> Self:
        """The n-th incident known at a place counts 1/n, so 500 there count as 7 elsewhere. It needs meters."""
        order = np.argsort(self.known, kind="stable")
        nth = np.empty(len(self))
        places = pd.Series(np.floor(self.xy[order] / place_m) @ (1, 2**24))
        nth[order] = places.groupby(places).cumcount() + 1
        return replace(self, weight=self.weight / nth)


@dataclass(frozen=True)
class History:
    """What to forecast. `related` adds other offenses and hours, which show where the targets are."""

    incidents: Events
    related: Events | None
    calendar: Calendar

    def each(self, change: Callable[[Events], Events]) -> Self:
        return replace(self, incidents=change(self.incidents), related=self.related and change(self.related))

    def before(self, start: int, history_days: int | None = None) -> Self:
        """What was known at 00:00 on a day. Models see nothing else."""
        past = replace(self.each(lambda events: events.before(start)), calendar=self.calendar.before(start))
        if history_days is None or not past.incidents:
            return past
        first = int(past.calendar.days[-1]) - history_days + 1
        return replace(
            past.each(lambda events: events.during(first, history_days)), calendar=past.calendar.since(first)
        )

    def daily_rate(self) -> float:
        """Incidents per recorded day of late. Rare offenses are averaged over longer.

        Each counts on the day it became known, or the time windows still open would read as a fall.
        """
        days, events = self.calendar.recorded, self.incidents
        daily = np.bincount(
            events.known - self.calendar.days[0], events.weight, days[-1] - self.calendar.days[0] + 1
        )
        counts = daily[days - self.calendar.days[0]][::-1]
        half_life = max(RATE_HALF_LIFE_DAYS, int(np.searchsorted(np.cumsum(counts), 30)))
        return float(np.average(counts, weights=np.exp2(-np.arange(len(days)) / half_life)))


def shift_share(start_hour: Floats, hours: Floats, shift: tuple[int, int]) -> Floats:
    """The share of each time window that lies in a daily shift, which may run past midnight."""
    length = (shift[1] - shift[0]) % 24

    def worked(hour: Floats) -> Floats:
        days, rest = np.divmod(hour - shift[0], 24)
        return np.asarray(days * length + np.minimum(rest, length))

    span = np.maximum(hours, 1 / 3600)
    return np.asarray(((worked(start_hour + span) - worked(start_hour)) / span).round(6))
