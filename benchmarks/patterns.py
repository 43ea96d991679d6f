"""The scan, on a year of Chicago's burglaries."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from analytics import api
from analytics.core import cache
from analytics.patterns.options import ScanOptions
from analytics.patterns.run.scanning import scanned
from analytics.spatial.projection import Projection
from benchmarks.harness import REAL_DATA, Figure, seconds


def scan_s(rows: pd.DataFrame) -> float:
    """From incidents that are read to alerts, with nothing cached."""
    incidents = api.read(rows)

    def work() -> None:
        cache.clear()
        assert len(scanned(incidents, ScanOptions()).by_chance) == 999

    return seconds(work)


def run() -> Iterator[Figure]:
    rows = pd.read_csv(REAL_DATA / "cities/chicago/burglary_2016.csv.gz").drop(columns="id")
    plane = Projection.around(rows["lon"], rows["lat"])
    xy, rng = plane.to_meters(rows["lon"], rows["lat"]), np.random.default_rng(0)
    peer, ours = seconds(lambda: KDTree(xy).query_pairs(750, output_type="ndarray"), 9), scan_s(rows)
    detail = f"{ours:.2f} s; {peer * 1000:.0f} ms"
    yield Figure("A scan with 999 shuffles, over a KD-tree's pairs", ours / peer, at_most=100, detail=detail)
    # The same city, ten times as dense. Dates are drawn afresh, or the copies would be one event.
    lon, lat = plane.to_degrees(xy.repeat(10, axis=0) + rng.normal(0, 100, (10 * len(xy), 2))).T
    many = scan_s(pd.DataFrame({"date": rng.choice(rows["datetime"], len(lon)), "lon": lon, "lat": lat}))
    yield Figure("Ten times the incidents", many / ours, at_most=15, detail=f"{many:.1f} s")
