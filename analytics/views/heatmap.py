"""Incidents as a smooth density."""

import numpy as np
from scipy import ndimage

from analytics.privacy import SMALLEST_CELL_M, SMALLEST_COUNT
from analytics.spatial.grid import Grid
from analytics.spatial.projection import Floats, Projection, strays
from analytics.units import Units
from analytics.views.colors import Scale
from analytics.views.maps import Surface

CELLS_ACROSS = 320


def _grid(projection: Projection, xy: Floats, incidents: float, detail: bool) -> tuple[Grid, float]:
    """A grid over the points, strays apart, and a smoothing width in meters that suits their number.

    Without `detail`, the cells are too wide to single out a home, and the margin hides the outermost one.
    """
    core = xy[~strays(xy)]
    span_m = max(float(np.ptp(core, axis=0).max()), 500.0)
    width_m = span_m * float(np.clip(0.11 * incidents**-0.25, 1 / 200, 1 / 25))
    if detail:
        return Grid.covering(projection, core, span_m / CELLS_ACROSS, pad_m=3 * width_m), width_m
    cell_m = SMALLEST_CELL_M * np.ceil(2 * width_m / SMALLEST_CELL_M)
    coarse = np.round(core / (4 * cell_m)) * 4 * cell_m
    return Grid.covering(projection, coarse, float(cell_m), pad_m=3 * cell_m), 0.0


def heatmap(
    lon: Floats, lat: Floats, units: Units, *, counts: Floats | None = None, detail: bool = True
) -> Surface:
    """Incidents per square mile or kilometer or, without `detail`, counts in cells that have enough of them."""
    projection = Projection.around(lon, lat)
    xy = projection.to_meters(lon, lat)
    grid, width_m = _grid(projection, xy, len(xy) if counts is None else counts.sum(), detail)
    counts = grid.count(xy, counts)
    if not detail:
        counts[counts < SMALLEST_COUNT] = 0
        scale = Scale.fitting(np.append(counts[counts > 0], SMALLEST_COUNT))
        title = f"Incidents per {units.distance(grid.cell_m)} square"
        return Surface(title, grid, counts, scale, smooth=False, public=True)
    density = ndimage.gaussian_filter(counts, width_m / grid.cell_m) / (grid.cell_m / units.meters) ** 2
    # Bands hold equal shares of the incidents, but the thinnest fifth is left clear.
    starts = np.quantile(density, [0.2, 0.45, 0.65, 0.82, 0.94], weights=density, method="inverted_cdf")
    scale = Scale.of([float(f"{start:.2g}") for start in starts])
    return Surface(f"Incidents per {units.area_symbol}", grid, density, scale)
