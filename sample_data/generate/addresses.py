"""Line the streets with numbered lots, and put homes and shops on them."""

import numpy as np
import pandas as pd
import shapely

from sample_data.generate import land
from sample_data.generate.sampling import coordinates

FRONTAGE_M = 40
SETBACK_M = 14


def lay_addresses(
    links: pd.DataFrame, zones: pd.DataFrame, beats: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    lots = _lots(links)
    buildable = land.BOUNDARY.buffer(-5).difference(land.FLOODPLAIN).difference(land.PARKS)
    lots = lots[shapely.contains_xy(buildable, coordinates(lots))]
    lots = lots.drop_duplicates("address").reset_index(drop=True)
    xy = coordinates(lots)
    points = shapely.points(xy)
    for column, areas in [("zone", zones), ("beat", beats)]:
        inside = shapely.STRtree(points).query(areas["geometry"].to_numpy(), predicate="contains")
        lots[column] = pd.Series(areas[column].to_numpy()[inside[0]], index=inside[1])

    urbanity, commerce = land.urbanity(xy), land.commerce(xy)
    shop = rng.random(len(lots)) < 0.002 + 0.5 * commerce + lots["arterial"] * (0.03 + 0.25 * urbanity)
    apartments = rng.random(len(lots)) < 0.01 + 0.14 * urbanity
    return lots.assign(
        shop=shop,
        commerce=commerce,
        urbanity=urbanity,
        poverty=land.poverty_rate(xy),
        dwellings=np.where(shop, 0, np.where(apartments, rng.integers(4, 24, len(lots)), 1)),
    ).dropna(ignore_index=True)


def centerlines(links: pd.DataFrame) -> pd.DataFrame:
    """The links as a city publishes them, with each side's range of numbers."""
    first = _even_number(links["start_m"])
    last = np.maximum(
        _even_number(links["start_m"] + shapely.length(links["geometry"].to_numpy())) - 2, first
    )
    ranges = {"left_from": first + 1, "left_to": last + 1, "right_from": first, "right_to": last}
    classes = {"class": np.where(links["arterial"], "arterial", "local")}
    return links[["name", "oneway", "speed_kmh", "geometry"]].assign(**classes, **ranges)


def _even_number(along_m: pd.Series) -> pd.Series:
    return 100 + 2 * (along_m.round(3) // 4).astype(int)


def _lots(links: pd.DataFrame) -> pd.DataFrame:
    """Lots on both sides of every link: odd numbers on the left, even on the right."""
    lengths_m = shapely.length(links["geometry"].to_numpy())
    counts = (lengths_m // FRONTAGE_M).astype(int)
    fronts = links.loc[links.index.repeat(counts)]
    along_m = (
        (fronts.groupby(level=0).cumcount().to_numpy() + 0.5) * lengths_m[fronts.index] / counts[fronts.index]
    )
    here, ahead = (
        shapely.get_coordinates(shapely.line_interpolate_point(fronts["geometry"].to_numpy(), along_m + step))
        for step in (0, 1)
    )
    left = (ahead - here)[:, ::-1] * (-SETBACK_M, SETBACK_M)
    numbers = _even_number(fronts["start_m"] + along_m)
    return pd.concat(
        pd.DataFrame(
            {
                "address": (numbers + odd).astype(str) + " " + fronts["name"],
                "arterial": fronts["arterial"],
                "x": xy[:, 0].round(1),
                "y": xy[:, 1].round(1),
            }
        )
        for odd, xy in [(1, here + left), (0, here - left)]
    )
