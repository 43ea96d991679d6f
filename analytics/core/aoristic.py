"""Incidents by day and hour, each spread evenly over its time window.

An incident adds (the part of its window in that hour) / (the window's length) to each of the week's 168
hours. One with no end counts at its start.
Source: Ratcliffe (2002), as described in the R package aoristic, `aoristic.df`.
"""

import numpy as np
import pandas as pd

from analytics.core.arrays import Floats

WEEK_HOURS = 168


def week_weights(windows: pd.DataFrame) -> Floats:
    """A 7 × 24 array, from Monday at 00:00, that sums to the number of incidents.

    `windows` is the result of sql/incidents/time_windows.sql. A window adds `per_hour` to every hour from the
    one it `opens` in up to the one it `closes` in, less the part of the first `before` it opens, plus the part
    of the last that it lasts `after`. Whole weeks of a long window add `everywhere` to all hours.
    """

    def at(hour: str, amount: str) -> Floats:
        return np.bincount(windows[hour], windows[amount], minlength=2 * WEEK_HOURS).astype(float)

    running = np.cumsum(at("opens", "per_hour") - at("closes", "per_hour"))
    two_weeks = running - at("opens", "before") + at("closes", "after")
    week = two_weeks.reshape(2, WEEK_HOURS).sum(axis=0) + windows["everywhere"].sum()
    return np.asarray(np.maximum(week, 0).reshape(7, 24))


def busiest_hours(weights: Floats, hours: int = 4) -> tuple[int, float]:
    """The hour at which the busiest run of hours of the day starts, and its share. It may cross midnight."""
    shares = run_shares(weights, hours)
    return int(shares.argmax()), float(shares.max())


def run_shares(weights: Floats, hours: int) -> Floats:
    """The share in the run of so many hours that starts at each hour of the day."""
    by_hour = weights.sum(axis=0)
    return np.asarray(sum(np.roll(by_hour, -step) for step in range(hours)) / by_hour.sum())
