"""A synthetic town of 6 km, whose crime has no pattern until a test plants one."""

import numpy as np
import pandas as pd

from analytics.spatial.projection import Projection

PLANE, FIRST, DAYS = Projection(-90.2, 38.6), pd.Timestamp("2025-01-01"), 300
LAST = FIRST + pd.Timedelta(days=DAYS - 1)
ENTRIES = {"Door": 0.6, "Window": 0.37, "Roof": 0.03}


def rows_at(xy, days, offense="Burglary", hours=None, name="C", seed=0, **columns):
    """`days` count from the town's first."""
    rng, count = np.random.default_rng(seed), len(days)
    lon, lat = PLANE.to_degrees(np.broadcast_to(xy, (count, 2))).T
    hours = rng.uniform(0, 24, count) if hours is None else hours
    when = FIRST + pd.to_timedelta(np.asarray(days) * 24 + hours, unit="h")
    rows = {
        "case_number": [f"25-{name}{number:05}" for number in range(count)],
        "date": when.strftime("%Y-%m-%d %H:%M"),
        "offense": offense,
        "longitude": lon.round(6),
        "latitude": lat.round(6),
        "entry": rng.choice(list(ENTRIES), count, p=list(ENTRIES.values())),
    }
    return pd.DataFrame(rows | columns)


def town(*planted, count=1500, days=DAYS, offense="Burglary", seed=1):
    rng = np.random.default_rng(seed)
    usual = rows_at(rng.uniform(-3000, 3000, (count, 2)), rng.integers(0, days, count), offense, seed=seed)
    return pd.concat([usual, *planted], ignore_index=True)


def series(center=(1000, 500), days=(291, 292, 294, 295, 296, 298, 299), name="S", **columns):
    """In a ring of 100 m."""
    turns = 2.4 * np.arange(len(days))
    return rows_at(center + 100 * np.column_stack([np.cos(turns), np.sin(turns)]), days, name=name, **columns)


def apart_m(alert, center=(1000, 500)):
    return np.hypot(*PLANE.to_meters(alert.lon, alert.lat)[0] - center)
