"""Ranked boxes from the count map or KDE, and their rolling backtest."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from analytics.errors import InputError
from analytics.spatial.grid import Grid
from analytics.spatial.projection import Floats, Projection, strays

METHODS = {"count": "Count map", "kde": "Kernel density (KDE)"}
FEWEST_INCIDENTS = 20
MOST_CELLS = 4_000_000


@dataclass(frozen=True)
class HotSpots:
    grid: Grid
    expected: Floats  # incidents per cell over the horizon
    ranked: np.ndarray  # the chosen cells, best first


def hot_spots(
    lonlat: Floats, day: Floats, start: float, days: int, method: str, boxes: int, cell_m: float
) -> HotSpots:
    """Boxes for the `days` from `start`, from earlier incidents only."""
    past = day < start
    if past.sum() < FEWEST_INCIDENTS:
        raise InputError(
            f"A forecast needs {FEWEST_INCIDENTS} earlier incidents with a date and a place, and there are "
            f"{past.sum()}. Choose more offenses or a longer period."
        )
    projection = Projection.around(*lonlat[past].T)
    xy = projection.to_meters(*lonlat[past].T)
    grid = Grid.covering(projection, xy[~strays(xy)], cell_m, pad_m=2 * cell_m)
    if grid.rows * grid.columns > MOST_CELLS:
        raise InputError("The area is too large for boxes this small. Choose an area or larger boxes.")
    counts = grid.count(xy)
    surface = ndimage.gaussian_filter(counts, 0.5, mode="constant") if method == "kde" else counts
    expected = surface * days / max(start - day[past].min(), 1)
    ranked = np.argsort(-expected.ravel(), kind="stable")[:boxes]
    return HotSpots(grid, expected, ranked[expected.ravel()[ranked] > 0])


def hits(forecast: HotSpots, lonlat: Floats) -> int:
    cells = forecast.grid.cells(forecast.grid.projection.to_meters(*lonlat.T))
    return int(np.isin(cells, forecast.ranked).sum())
