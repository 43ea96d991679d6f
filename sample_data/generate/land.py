"""The lie of the land: city limits, river, parks, and where commerce and poverty gather."""

import numpy as np
import pandas as pd
import shapely
from scipy.interpolate import CubicSpline
from shapely import affinity

from sample_data.generate.sampling import Floats, bump

# Stepped like the limits of a city that grew by annexing one parcel at a time.
BOUNDARY = shapely.from_wkt(
    """POLYGON ((-6000 2700, -5150 2700, -5150 3500, -3650 3500, -3650 3950, -2000 3950, -2000 4500,
    450 4500, 450 4000, 2050 4000, 2900 4350, 3750 3550, 3750 2750, 5150 2750, 5150 1300, 6000 1300,
    6000 -500, 5550 -500, 5550 -1900, 5900 -2900, 5000 -3600, 3600 -3600, 3600 -4050, 2000 -4050,
    2000 -4500, -500 -4500, -500 -3800, -2100 -3800, -2950 -4200, -4150 -3000, -4150 -2050, -5250 -2050,
    -5250 -450, -5650 -450, -5650 1100, -6000 1100, -6000 2700))"""
)

_COURSE = CubicSpline(
    [-6600, -5200, -3900, -2600, -1300, 0, 1300, 2500, 3700, 4900, 6600],
    [2500, 1950, 2150, 1000, 50, -450, -1150, -950, -1900, -2500, -2350],
)
RIVER = shapely.LineString([(x, round(float(_COURSE(x)))) for x in range(-6600, 6601, 120)])
RIVER_HALF_WIDTH_M = 150
FLOODPLAIN = RIVER.buffer(RIVER_HALF_WIDTH_M)

DOWNTOWN = (350.0, 350.0)
# The first streets were laid out along the river; later ones follow the compass.
OLD_TOWN_DEGREES = -24
OLD_TOWN = affinity.rotate(shapely.box(-1250, -1750, 1850, 1500), OLD_TOWN_DEGREES, origin=(0, 0))

PARKS = shapely.union_all(
    [
        affinity.rotate(affinity.scale(shapely.Point(x, y).buffer(1), length_m, width_m), degrees)
        for x, y, length_m, width_m, degrees in [
            (-2350, 2450, 520, 380, 20),
            (2450, 2450, 330, 430, 0),
            (4050, -750, 520, 400, -30),
            (-2350, -2450, 380, 300, 40),
            (800, -3650, 520, 230, 0),
            (-4050, 700, 330, 450, 0),
            (900, 850, 120, 90, OLD_TOWN_DEGREES),
        ]
    ]
)

SHOPPING_CENTERS = [(-3200.0, -1600.0), (3200.0, 1600.0), (-1600.0, 3200.0), (1600.0, -3200.0)]


def boundary_table() -> pd.DataFrame:
    return pd.DataFrame({"name": ["Alder Falls (synthetic)"], "geometry": [BOUNDARY]})


def urbanity(xy: Floats) -> Floats:
    """1 downtown, falling toward 0 at the city limits."""
    return 0.5 * bump(xy, DOWNTOWN, 900) + 0.5 * bump(xy, DOWNTOWN, 3000)


def commerce(xy: Floats) -> Floats:
    """About 1 downtown and at the shopping centers, 0 far from them."""
    centers: Floats = np.max([bump(xy, center, 260) for center in SHOPPING_CENTERS], axis=0)
    return bump(xy, DOWNTOWN, 520) + centers


def poverty_rate(xy: Floats) -> Floats:
    return (
        0.05
        + 0.30 * bump(xy, (-500, -1400), 1000)
        + 0.26 * bump(xy, (2400, 300), 850)
        + 0.15 * bump(xy, (-2300, 1500), 800)
    )
