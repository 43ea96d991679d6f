"""Where the main streets run, by the incidents that have them in their addresses.

A street's places are put in order along their principal axis, and averaged a few at a time. Source: Beatlens's own.
"""

from typing import Any

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree

from analytics.core.addresses import parse, titled
from analytics.core.arrays import Floats
from analytics.spatial.projection import Projection

MOST_STREETS = 400
STEP_M, LONGEST_GAP_M, SHORTEST_M = 150.0, 700.0, 300.0
STEEPEST = 1.2  # across the axis, for each meter along it


def trace_streets(spots: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """The `name`, `line` and `middle` of each, the busiest first.

    With `fewest` at 1, a street that has too few places for a line has one of them as its middle.
    Each vertex is the mean of `fewest` places or more."""
    named = [
        (text, each, titled(written))
        for text in spots["address"].unique()
        if (address := parse(text)).is_plain
        for each, written in zip(address.streets, address.written, strict=True)
    ]
    streets = pd.DataFrame(named, columns=["address", "street", "name"]).astype({"address": "str"})
    streets["street"] = pd.factorize(streets["street"])[0]
    places = (
        spots.astype({"address": "str"})
        .merge(streets, on="address")
        .drop_duplicates(["street", "lon", "lat"])
    )
    found = []
    if len(places):
        projection, by_street = Projection.around(places["lon"], places["lat"]), places.groupby("street")
        for street in by_street.size().nlargest(MOST_STREETS).index:
            own = by_street.get_group(street)
            xy = projection.to_meters(own["lon"], own["lat"])
            if (lines := _lines(xy, fewest)) or fewest == 1:
                central = shapely.Point(xy[np.hypot(*(xy - np.median(xy, axis=0)).T).argmin()])
                middle = (
                    max(lines, key=lambda line: line.length).interpolate(0.5, normalized=True)
                    if lines
                    else central
                )
                found.append(
                    (own["name"].mode()[0], *projection.unproject([shapely.MultiLineString(lines), middle]))
                )
    return pd.DataFrame(found, columns=["name", "line", "middle"])


def _lines(xy: Floats, fewest: int) -> list[Any]:
    xy = xy[KDTree(xy).query(xy, k=3)[0][:, 2] <= LONGEST_GAP_M]  # without what was geocoded astray
    if len(xy) <= 2 * fewest:
        return []
    axis = np.linalg.eigh(np.cov(xy.T))[1][:, 1]
    xy = xy[np.argsort(xy @ axis)]
    along, starts = xy @ axis, [0]
    while (start := max(starts[-1] + fewest, int(np.searchsorted(along, along[starts[-1]] + STEP_M)))) <= len(
        xy
    ) - fewest:
        starts.append(start)
    middles = np.add.reduceat(xy, starts) / np.diff([*starts, len(xy)])[:, None]
    steps = np.diff(middles, axis=0)
    broken = (np.hypot(*steps.T) > LONGEST_GAP_M) | (
        abs(steps @ (axis[::-1] * (1, -1))) > STEEPEST * (steps @ axis)
    )
    runs = (shapely.LineString(run) for run in np.split(middles, np.flatnonzero(broken) + 1) if len(run) > 1)
    return [run.simplify(30) for run in runs if run.length >= SHORTEST_M]
