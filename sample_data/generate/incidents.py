"""Simulate what happened: an offense, a lot (a row of the addresses) and the true time of each incident."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from sample_data.generate.offenses import BURGLARY, OFFENSES, THEFT_FROM_VEHICLE, Offense
from sample_data.generate.sampling import Floats, bump, coordinates, distance_m, draw

START = pd.Timestamp("2023-01-01")
END = pd.Timestamp("2025-12-14 23:59")
DAYS = (END - START).days + 1

NEAR_REPEAT_M = 100
NEAR_REPEAT_DAYS = 6
SAME_ADDRESS_SHARE = 0.2

SPIKE_BEAT = "B05"
SPIKE_INCIDENTS = 40
SPIKE_DAYS = 28
SPIKE_METHOD = "Catalytic converter cut"

SERIES_HOME = (-2500.0, -900.0)
SERIES_METHOD = "Forced rear door"
SERIES_DATES = ["09-09", "09-18", "09-30", "10-08", "10-21", "10-29", "11-06", "11-19"]


def simulate_incidents(
    addresses: pd.DataFrame, factors: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """One row per incident; `hour` counts from the start of the first day. A planted one has its offender's `habit`."""
    ordinary = [_ordinary(offense, addresses, factors, rng) for offense in OFFENSES]
    spike = _spike(addresses, rng).assign(habit=SPIKE_METHOD)
    series = _open_series(addresses, rng).assign(open_series=True, habit=SERIES_METHOD)
    return pd.concat([pd.concat([*ordinary, spike]).assign(open_series=False), series], ignore_index=True)


def _ordinary(
    offense: Offense, addresses: pd.DataFrame, factors: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    hours = draw(_hourly_rate(offense), offense.count, rng) + rng.random(offense.count)
    lots = draw(_address_risk(offense, addresses, factors, rng), offense.count, rng)
    generations = [pd.DataFrame({"lot": lots, "hour": hours})]
    while len(generations[-1]):
        generations.append(_near_repeats(generations[-1], offense, coordinates(addresses), rng))
    return pd.concat(generations).assign(offense=offense.name)


def _hourly_rate(offense: Offense) -> Floats:
    clock = pd.date_range(START, END, freq="h")
    hour, day = clock.hour.to_numpy() + 0.5, clock.day_of_year.to_numpy()
    peaks = [np.exp(3.5 * (np.cos(2 * np.pi * (hour - peak) / 24) - 1)) for peak in offense.peak_hours]
    daily = np.mean(peaks, axis=0) + (0.07 if offense.home_weight else 0.003)  # Shops close at night.
    week_hour = clock.day_of_week.to_numpy() * 24 + hour
    weekly = np.where((week_hour > 4 * 24 + 18) & (week_hour < 6 * 24 + 18), offense.weekend, 1)
    seasonal = 1 + offense.seasonal_swing * np.cos(2 * np.pi * (day - offense.busiest_day) / 365.25)
    trend = (1 + offense.yearly_change) ** (np.arange(len(clock)) / (24 * 365.25))
    return np.asarray(daily * weekly * seasonal * trend)


def _address_risk(
    offense: Offense, addresses: pd.DataFrame, factors: pd.DataFrame, rng: np.random.Generator
) -> Floats:
    risk = offense.home_weight * addresses["dwellings"] ** 0.7 + offense.shop_weight * addresses["shop"]
    risk *= addresses["poverty"] ** offense.poverty_power
    risk *= rng.lognormal(0, offense.address_spread, len(addresses))
    for effect in offense.effects:
        places = KDTree(coordinates(factors[factors["factor"] == effect.factor]))
        near = places.query(coordinates(addresses))[0] <= effect.distance_m
        risk *= np.where(near, effect.relative_risk, 1)
    return np.asarray(risk)


def _near_repeats(
    earlier: pd.DataFrame, offense: Offense, xy: Floats, rng: np.random.Generator
) -> pd.DataFrame:
    parents = earlier.iloc[
        np.repeat(np.arange(len(earlier)), rng.poisson(offense.near_repeats, len(earlier)))
    ]
    count = len(parents)
    moves = rng.normal(0, NEAR_REPEAT_M, (count, 2)) * (rng.random((count, 1)) > SAME_ADDRESS_SHARE)
    lots = KDTree(xy).query(xy[parents["lot"]] + moves)[1]
    # Whole days later, give or take an hour, which keeps the offense's daily rhythm.
    hours = parents["hour"] + 24 * rng.geometric(1 / NEAR_REPEAT_DAYS, count) + rng.normal(0, 1, count)
    return pd.DataFrame({"lot": lots, "hour": hours})[hours < 24 * DAYS]


def _spike(addresses: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """A run of car break-ins in the evenings, around the middle of one beat."""
    xy, in_beat = coordinates(addresses), (addresses["beat"] == SPIKE_BEAT).to_numpy()
    lots = draw(in_beat * bump(xy, xy[in_beat].mean(axis=0), 300), SPIKE_INCIDENTS, rng)
    days = rng.integers(DAYS - SPIKE_DAYS + 1, DAYS, SPIKE_INCIDENTS)
    hours = 24 * days + rng.uniform(19, 24, SPIKE_INCIDENTS)
    return pd.DataFrame({"lot": lots, "hour": hours, "offense": THEFT_FROM_VEHICLE})


def _open_series(addresses: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Weekday burglaries by one offender who spares the blocks right around home."""
    trip_m = distance_m(coordinates(addresses), SERIES_HOME)
    weights = (addresses["dwellings"] > 0) * (trip_m > 250) * np.exp(-trip_m / 400)
    days = (pd.to_datetime([f"2025-{date}" for date in SERIES_DATES]) - START).days.to_numpy()
    lots = draw(weights, len(days), rng, replace=False)
    return pd.DataFrame(
        {"lot": lots, "hour": 24 * days + rng.uniform(10, 15, len(days)), "offense": BURGLARY}
    )
