"""A synthetic town on a square grid, whose every address has a known place."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from analytics.spatial.projection import Projection

PLANE, BLOCK_M = Projection(-90.0, 40.0), 200
AVENUES = ["1ST AVE", "2ND AVE", "3RD AVE", "4TH AVE", "5TH AVE", "6TH AVE"]  # run north, from x = 0
STREETS = ["ASH ST", "BUTTERNUT ST", "CEDAR ST", "DOGWOOD ST", "ELM ST", "FIR ST"]  # run east, from y = 0


def at(x, y):
    return tuple(PLANE.to_degrees([x, y])[0].tolist())


def meters(rows):
    return PLANE.to_meters(rows["lon"], rows["lat"])


def segment(name, points, first=None, last=None, **more):
    """Odd numbers are on the left."""
    ranges = (
        {}
        if first is None
        else {"L_F_ADD": first + 1, "L_T_ADD": last + 1, "R_F_ADD": first, "R_T_ADD": last}
    )
    cells = {key: str(value) for key, value in ({"STREET": name} | ranges | more).items()}
    return cells | {"geometry": PLANE.unproject(shapely.LineString(points))}


def centerlines(*more):
    rows = []
    for line, (street, avenue) in enumerate(zip(STREETS, AVENUES, strict=True)):
        for step in range(5):
            ends, first = np.array([[step, line], [step + 1, line]]) * BLOCK_M, 100 * (step + 1)
            rows += [
                segment(street, ends, first, first + 98),
                segment(avenue, ends[:, ::-1], first, first + 98),
            ]
    return gpd.GeoDataFrame([*rows, *more], crs=4326)


def crimes(count=600, seed=0, days=364):
    """With coordinates that lie 12 m from their street."""
    rng = np.random.default_rng(seed)
    line, number = (
        rng.integers(6, size=count),
        rng.integers(5, size=count) * 100 + rng.integers(110, 190, count),
    )
    xy = np.column_stack([(number - 100) * 2.0, line * BLOCK_M + np.where(number % 2, 12, -12)])
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(days * 1440, size=count), "min")
    lon, lat = PLANE.to_degrees(xy).round(6).T
    return pd.DataFrame(
        {
            "case_number": [f"24-{seed}{n:05}" for n in range(count)],
            "date": when.strftime("%Y-%m-%d %H:%M"),
            "offense": rng.choice(["Burglary", "Theft"], count),
            "address": [f"{n} {STREETS[i]}" for n, i in zip(number, line, strict=True)],
            "lon": lon,
            "lat": lat,
        }
    )


def pile(address, x, y, times, offense="Theft"):
    lon, lat = at(x, y)
    cases = [f"P{address[:3]}-{n:04}" for n in range(len(times))]
    columns = {
        "date": pd.DatetimeIndex(times).strftime("%Y-%m-%d %H:%M"),
        "offense": offense,
        "address": address,
    }
    return pd.DataFrame({"case_number": cases, **columns, "lon": lon, "lat": lat})
