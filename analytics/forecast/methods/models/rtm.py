"""Risk terrain modeling: which kinds of place raise or lower the risk around them, and how far.

On half-block cells, each factor and distance gives two 0/1 variables: a place is that near, and unusually
many are (at least 2, and the mean + 2 SD). A regression keeps at most one per factor; relative risk is exp(Σ β·x).
Source: a model report of Rutgers's RTMDx, "Analysis Parameters", for the steps but not the density's limit.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from analytics.core.arrays import Flags, Floats
from analytics.errors import InputError, Question
from analytics.forecast.methods import regression
from analytics.forecast.methods.history import History
from analytics.forecast.methods.risk import Risk
from analytics.forecast.methods.study import Study
from analytics.forecast.options import ModelOptions
from analytics.spatial.grid import Grid
from analytics.spatial.kernels import convolve, disc

BLOCK_M = 100.0
BLOCKS = 4
MOST_FACTORS = 30
FEWEST_CELLS = 50
MOST_CELLS = 1_000_000

Measure = Literal["proximity", "density"]


@dataclass(frozen=True)
class Effect:
    """`low` and `high` bound the relative risk at 95%."""

    factor: str
    measure: Measure
    distance_m: float
    relative_risk: float
    low: float
    high: float
    share_of_area: float


@dataclass(frozen=True)
class Terrain:
    effects: tuple[Effect, ...]  # the strongest first
    rejected: tuple[str, ...]
    elsewhere: tuple[str, ...]  # factors with no place in the area
    overdispersed: bool
    block_m: float
    blocks: int
    grid: Grid
    relative_risk: Floats  # against a cell near no factor; zero outside the area

    def on(self, grid: Grid) -> Floats:
        """Shares of the risk, on another grid."""
        own = self.grid
        rows = (grid.south_m - own.south_m + (np.arange(grid.rows) + 0.5) * grid.cell_m) // own.cell_m
        columns = (grid.west_m - own.west_m + (np.arange(grid.columns) + 0.5) * grid.cell_m) // own.cell_m
        values = self.relative_risk.take(rows.astype(int), 0, mode="clip").take(
            columns.astype(int), 1, mode="clip"
        )
        return np.asarray(values / values.sum())

    def density_at(self, xy: Floats) -> Floats:
        """Shares of the risk per square meter."""
        per_m2 = self.relative_risk / (self.relative_risk.sum() * self.grid.cell_m**2)
        return np.append(per_m2, 0)[self.grid.cells(xy)]

    def risk(self, past: History, study: Study) -> Risk:
        if not self.effects:
            raise InputError(
                "No factor is linked to these incidents, so risk terrain modeling has no places to rank. "
                "Add other factors, or choose another model."
            )
        grid = study.grid(self.grid.cell_m)
        # A few yes-or-no variables leave wide ties. The middle of a risky stretch goes before its edge.
        shares = self.on(grid)
        around = ndimage.gaussian_filter(shares, self.blocks * self.block_m / grid.cell_m, mode="constant")
        return Risk.of_cells(grid, shares * (1 + 0.01 * around / around.max()))


def fit(past: History, study: Study, options: ModelOptions) -> Terrain:
    if not study.factors:
        raise Question(
            "Risk terrain modeling needs risk factors, such as bars or bus stops. "
            "Add them on the Data page, under Map layers.",
            "--factors",
        )
    if len(study.factors) > MOST_FACTORS:
        raise InputError(
            f"There are {len(study.factors):,} kinds of risk factor, and the limit is {MOST_FACTORS}. "
            "Name each place by its kind, such as Bar, in a column called factor."
        )
    grid, blocks = _half_blocks(study, options.block_m or BLOCK_M), options.blocks or BLOCKS
    inside = grid.inside(study.outline)
    if inside.sum() < FEWEST_CELLS:
        raise InputError(
            "The area is too small for risk terrain modeling. Choose shorter blocks or a larger area."
        )
    distances_m, centers = (
        [grid.cell_m * step for step in range(1, 2 * blocks + 1)],
        grid.centers()[inside.ravel()],
    )
    variables = {
        (name, measure, distance_m): flags
        for name, shapes in study.factors.items()
        for (measure, distance_m), flags in _variables(shapes, grid, inside, centers, distances_m).items()
        if flags.any() and not flags.all()
    }
    present = list(dict.fromkeys(name for name, _, _ in variables))
    if not present:
        raise InputError(
            "None of the risk factors lies in the area of these incidents. Use this city's factors."
        )
    keys, table = list(variables), np.array(list(variables.values())).T
    counts = grid.count(past.incidents.xy, past.incidents.weight)[inside]
    # The folds are seeded, so that the same input gives the same model.
    kept = regression.thin(table, counts, np.random.default_rng(0))
    model = regression.stepwise(table, counts, kept, [present.index(name) for name, _, _ in keys])

    relative_risk = np.zeros(grid.shape)
    relative_risk[inside] = np.exp(table[:, list(model.columns)] @ model.coefficients[1:])
    effects = []
    for column, beta, error in zip(model.columns, model.coefficients[1:], model.errors[1:], strict=True):
        risk, low, high = np.exp(beta + np.array([0, -1.96, 1.96]) * error).tolist()
        effects.append(Effect(*keys[column], risk, low, high, float(table[:, column].mean())))
    return Terrain(
        effects=tuple(sorted(effects, key=lambda effect: -effect.relative_risk)),
        rejected=tuple(name for name in present if name not in {effect.factor for effect in effects}),
        elsewhere=tuple(name for name in study.factors if name not in present),
        overdispersed=model.dispersion > 0,
        block_m=2 * grid.cell_m,
        blocks=blocks,
        grid=grid,
        relative_risk=relative_risk,
    )


def _half_blocks(study: Study, block_m: float) -> Grid:
    """Cells of half a block, or a multiple of that in an area too large for them."""
    corners = np.reshape(study.outline.bounds, (2, 2))
    cell_m = block_m / 2 * np.ceil(np.sqrt(np.ptp(corners, axis=0).prod() / MOST_CELLS) / (block_m / 2))
    return Grid.covering(study.tiles.projection, corners, float(cell_m), pad_m=2 * cell_m)


def _variables(
    shapes: Any, grid: Grid, inside: Flags, centers: Floats, distances_m: list[float]
) -> dict[tuple[Measure, float], Flags]:
    """Per distance: cells that near to a place, and cells with unusually many that near (mean + 2 SD)."""
    reach = shapely.box(*grid.bounds_m).buffer(distances_m[-1])
    shapes = shapely.clip_by_rect(shapes[shapely.intersects(shapes, reach)], *reach.bounds)
    points = shapely.get_coordinates(shapely.segmentize(shapes, grid.cell_m / 2))
    if not len(points):
        return {}
    nearest_m = KDTree(points).query(centers, distance_upper_bound=distances_m[-1])[0]
    if len(polygons := shapes[shapely.get_dimensions(shapes) == 2]):
        nearest_m[shapely.STRtree(polygons).query(shapely.points(centers), "within")[0]] = 0
    # A line counts by its length, and a polygon once.
    counted = np.where(shapely.get_dimensions(shapes) == 2, shapely.centroid(shapes), shapes)
    per_cell = grid.count(shapely.get_coordinates(shapely.segmentize(counted, grid.cell_m)))
    variables: dict[tuple[Measure, float], Flags] = {}
    for distance_m in distances_m:
        variables["proximity", distance_m] = nearest_m <= distance_m
        density = convolve(per_cell, disc(grid.cell_m, distance_m))[inside].round()
        # Where a single place already passes the limit, this would be proximity again.
        variables["density", distance_m] = density >= max(density.mean() + 2 * density.std(), 2)
    return variables
