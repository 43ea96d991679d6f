"""Synthetic offenders at any scale, for the profiling tests and benchmarks."""

import numpy as np
import pandas as pd

from analytics.spatial.projection import Floats, Projection

PLANE = Projection(-98.0, 39.0)


def crimes_of(home: Floats, count: int, trip_m: float, rng: np.random.Generator, commuters: float) -> Floats:
    """Each offender has a range of their own, some commute to where they offend, and all return to known places."""
    range_m = trip_m / 2 * rng.lognormal(0, 0.4)
    base = home + (_steps(1, 1.5 * trip_m, rng)[0] if rng.random() < commuters else 0)
    crimes = base + _steps(count, range_m, rng)
    for at in range(1, count):
        if rng.random() < 0.3:
            crimes[at] = crimes[rng.integers(at)] + _steps(1, range_m / 5, rng)[0]
    return crimes


def _steps(count: int, scale_m: float, rng: np.random.Generator) -> Floats:
    turn = rng.uniform(0, 2 * np.pi, count)
    return rng.gamma(2, scale_m, (count, 1)) * np.column_stack([np.cos(turn), np.sin(turn)])


def solved_cases(sizes: list[int], trip_m: float, seed: int = 0, commuters: float = 0.25) -> pd.DataFrame:
    """A file of solved cases, with one offender for each size. They live in a dozen towns and between them."""
    rng = np.random.default_rng(seed)
    towns = rng.uniform(-6, 6, (12, 2)) * trip_m
    widths = np.where(rng.random((len(sizes), 1)) < 0.8, 0.7, 3) * trip_m
    homes = towns[rng.integers(12, size=len(sizes))] + widths * rng.normal(size=(len(sizes), 2))
    crimes = np.vstack(
        [crimes_of(home, n, trip_m, rng, commuters) for home, n in zip(homes, sizes, strict=True)]
    )
    cases = pd.DataFrame({"offender_id": np.repeat([f"P{at:06}" for at in range(len(sizes))], sizes)})
    cases["offense"] = np.repeat(rng.choice(["Burglary", "Robbery", "Theft"], len(sizes)), sizes)
    cases[["crime_lon", "crime_lat"]] = PLANE.to_degrees(crimes)
    cases[["home_lon", "home_lat"]] = PLANE.to_degrees(np.repeat(homes, sizes, axis=0))
    return cases
