"""Give some cases an offender with a home, chosen so that the trips look like journeys to crime."""

import numpy as np
import pandas as pd
import shapely

from sample_data.generate import land
from sample_data.generate.offenses import OFFENSES
from sample_data.generate.sampling import Floats, bump, coordinates, distance_m, draw

# Offenders by their number of solved crimes.
CAREERS = {12: 4, 11: 4, 10: 5, 9: 6, 8: 8, 7: 11, 6: 15, 5: 22, 4: 32, 3: 48, 2: 230, 1: 1230}
OUTSIDE_SHARE = 0.05
COMMUTER_SHARE = 0.2
MARAUDER_DECAY_M = 650
COMMUTER_DECAY_M = 3000
CLUSTER_M = 400
CAREER_DAYS = 120


def solve_cases(cases: pd.DataFrame, addresses: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    cases = cases[cases["x"].notna() & ~cases["open_series"]]
    sizes = np.repeat(list(CAREERS), list(CAREERS.values()))
    homes = _homes(len(sizes), addresses, rng)
    xy, days = coordinates(cases), cases["hour"].to_numpy() / 24
    offenses = pd.factorize(cases["offense"])[0]
    unsolved = np.array(cases["offense"].map({offense.name: offense.clearance for offense in OFFENSES}))
    offender = np.full(len(cases), -1)

    for number, (size, home) in enumerate(zip(sizes, homes, strict=True)):
        commuter = rng.random() < COMMUTER_SHARE
        decay_m = (COMMUTER_DECAY_M if commuter else MARAUDER_DECAY_M) * rng.lognormal(0, 0.3)
        reach = np.exp(-distance_m(xy, home) / decay_m)
        crimes = list(draw(unsolved * reach, 1, rng))
        unsolved[crimes[0]] = 0
        if size > 1:
            # Offenders keep to one kind of crime, one stretch of time, and places they already know.
            habit = np.where(offenses == offenses[crimes[0]], 1, 0.03)
            habit *= np.exp(-0.5 * ((days - days[crimes[0]]) / CAREER_DAYS) ** 2)
            familiar = np.full(len(cases), 0.002 if commuter else 0.12)
            while len(crimes) < size:
                familiar += bump(xy, xy[crimes[-1]], CLUSTER_M) / len(crimes)
                crimes += list(draw(unsolved * reach * habit * familiar, 1, rng))
                unsolved[crimes[-1]] = 0
        offender[crimes] = number

    solved, offender = cases[offender >= 0], offender[offender >= 0]
    trips = pd.DataFrame(
        {
            "offender_id": [f"P{number + 1:04}" for number in pd.factorize(offender)[0]],
            "case_id": solved["case_number"],
            "offense": solved["offense"],
            "x": solved["x"],
            "y": solved["y"],
            "home_x": homes[offender, 0],
            "home_y": homes[offender, 1],
        }
    )
    return trips.sort_values(["offender_id", "case_id"])


def _homes(count: int, addresses: pd.DataFrame, rng: np.random.Generator) -> Floats:
    homes = coordinates(addresses)[draw(addresses["dwellings"] * addresses["poverty"], count, rng)]
    outside = np.flatnonzero(rng.random(count) < OUTSIDE_SHARE)
    for i in outside:
        ring = land.BOUNDARY.buffer(200 + rng.exponential(1200)).exterior
        homes[i] = shapely.get_coordinates(ring.interpolate(rng.random(), normalized=True))[0]
    return homes
