"""The default: a mixture of recent and old, sharp and smooth maps, weighted by how well each foresaw.

Risk is Σ wₖ·fₖ. Each EM round sets wₖ = (incidents that map k explains + 20·priorₖ) / (those it expects +
20). Plain likelihood would weight the maps to suit the whole city, most of which never gets a box. So the
weights are fitted twice: first everywhere, then with the stress on the places that the first fit ranks high.
Source: Beatlens's own, on the EM step for mixture weights, as in scikit-learn's `GaussianMixture`.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy import ndimage

from analytics.core.arrays import Floats, Ints
from analytics.errors import InputError
from analytics.forecast.methods.history import Events, History
from analytics.forecast.methods.models import rtm
from analytics.forecast.methods.risk import Risk
from analytics.forecast.methods.study import Study
from analytics.forecast.options import ModelOptions
from analytics.spatial.grid import Grid
from analytics.spatial.kernels import gaussian_reader, kde

HALF_LIVES_DAYS = (14.0, 90.0, 365.0, 1460.0)
WIDTHS_IN_BOXES = (0.0, 1 / 3, 4 / 3, 4.0)
SAME_PLACE_IN_BOXES = 1 / 10  # when the weights are fitted, the exact place is a kernel this wide
PLACE_IN_BOXES = 1 / 3  # other offenses this close are one pile
MOST_WINDOWS = 52
MOST_TARGETS = 6_000
# Risk factors are slow to fit, and get next to no weight once each box's worth of ground has this many incidents.
THIN_PER_BOX = 4
FOCUS_AREA = 2  # times the boxes' area
WEIGHT_ELSEWHERE = 0.1
# Each fit leans on the weights before it as if on this many incidents, which steadies it on thin data.
PRIOR_INCIDENTS = 20
ROUNDS = 200


@dataclass(frozen=True)
class Part:
    related: bool  # drawn from all offenses and hours, not only the chosen ones
    width_m: float  # zero is the exact place
    half_life_days: float


@dataclass(frozen=True)
class Mixture:
    """The weights add up to about one: they are scaled to expect the right number in the hot spots."""

    parts: dict[Part, float]
    even: float
    terrain_weight: float
    terrain: rtm.Terrain | None
    terrain_problem: str  # why the risk factors could not be used
    windows: int  # on which the weights were fitted

    def weighted(self, weights: Floats) -> "Mixture":
        *parts, even, on_terrain = weights.tolist()
        return replace(
            self, parts=dict(zip(self.parts, parts, strict=True)), even=even, terrain_weight=on_terrain
        )

    def risk(self, past: History, study: Study) -> Risk:
        sources = _sources(past, study, any(part.related for part in self.parts))
        shares = {}
        for related, half_life in {(part.related, part.half_life_days) for part in self.parts}:
            faded = sources[related].faded(half_life)
            shares[related, half_life] = faded / faded.sum()

        def weights(width_m: float) -> Floats:
            totals = {related: np.zeros(len(events)) for related, events in sources.items()}
            for part, weight in self.parts.items():
                if part.width_m == width_m:
                    totals[part.related] += weight * shares[part.related, part.half_life_days]
            return np.concatenate(list(totals.values()))

        grid, xy = study.grid(study.box_m / 3), np.concatenate([events.xy for events in sources.values()])
        spread = self.terrain_weight * self.terrain.on(grid) if self.terrain else np.zeros(grid.shape)
        for width_m in sorted({part.width_m for part in self.parts} - {0}):
            spread += _smooth(study, grid, xy, width_m, weights(width_m))
        return Risk(grid, spread, xy, weights(0), self.even)


def fit(past: History, study: Study, options: ModelOptions) -> Mixture:
    half_lives = [options.half_life_days] if options.half_life_days else list(HALF_LIVES_DAYS)
    widths = [0, options.bandwidth_m] if options.bandwidth_m else [study.box_m * w for w in WIDTHS_IN_BOXES]
    has_related = past.related and past.related.weight.sum() > past.incidents.weight.sum()
    sources = _sources(past, study, bool(has_related))
    parts = [Part(*values) for values in product(sources, widths, half_lives)]
    terrain, problem = _terrain(past, study, options)
    targets, starts = _earlier_windows(past, study.days)
    model = Mixture(dict.fromkeys(parts, 0.0), 0, 0, terrain, problem, len(set(starts)))

    # A column per part, then one for the even map and one for the terrain.
    columns = [
        _density_ahead(source, targets, starts, width_m or SAME_PLACE_IN_BOXES * study.box_m, half_lives)
        for source, width_m in product(sources.values(), widths)
    ]
    on_terrain = terrain.density_at(targets.xy) if terrain else np.zeros(len(targets))
    density = np.column_stack([*columns, np.full(len(targets), 1 / study.area_m2), on_terrain])
    equal = np.append(np.ones(len(parts) + 1), bool(terrain))
    weights = _fit_weights(density, targets.weight, targets.weight.sum(), equal / equal.sum())
    if not targets or not (earlier := past.before(int(starts[0]))).incidents:
        return model.weighted(weights)

    grid, focus = _focus(model.weighted(weights).risk(earlier, study), study)
    inside = np.append(focus, False)[grid.cells(targets.xy)]
    stress = np.where(inside, 1, WEIGHT_ELSEWHERE) * targets.weight
    due = _due_in_focus(model, sources, study, grid, focus, targets, starts)
    due = due + WEIGHT_ELSEWHERE * (targets.weight.sum() - due)
    return model.weighted(_fit_weights(density, stress, due, weights))


def _sources(past: History, study: Study, related: bool) -> dict[bool, Events]:
    """By `Part.related`. Other offenses are damped: one shop's 500 thefts say nothing about burglary."""
    others = past.related or past.incidents
    return {False: past.incidents} | ({True: others.damped(PLACE_IN_BOXES * study.box_m)} if related else {})


def _smooth(study: Study, grid: Grid, xy: Floats, width_m: float, weights: Floats | None = None) -> Floats:
    # A wide kernel needs no fine cells, and costs far less without them.
    own = study.tiles if width_m > study.box_m else grid
    split = grid.rows // own.rows
    return (kde(own, xy, width_m, weights) / split**2).repeat(split, 0).repeat(split, 1)


def _terrain(past: History, study: Study, options: ModelOptions) -> tuple[rtm.Terrain | None, str]:
    if not study.factors or len(past.incidents) > THIN_PER_BOX * study.area_m2 / study.box_m**2:
        return None, ""
    try:
        terrain = rtm.fit(past, study, options)
    except InputError as error:
        return None, str(error)
    return (terrain if terrain.effects else None), ""


def _earlier_windows(past: History, days: int) -> tuple[Events, Ints]:
    """The incidents of the latest windows, each with its window's start. Half of the history stays before."""
    events, end = past.incidents, int(past.incidents.day[-1]) + 1
    starts = end - ((end - 1 - events.day) // days + 1) * days
    earliest = max(events.day[len(events) // 2] + 1, end - min(MOST_WINDOWS * days, max(365, 13 * days)))
    kept = np.flatnonzero(starts >= earliest)
    kept = kept[:: len(kept) // MOST_TARGETS + 1]
    return events[kept], starts[kept]


def _density_ahead(
    source: Events, targets: Events, starts: Ints, width_m: float, half_lives: list[float]
) -> Floats:
    """Per half-life, the density at each target of what was known when the target's window began."""
    faded, order = (
        np.array([source.faded(days) for days in half_lives]),
        np.argsort(source.known, kind="stable"),
    )
    bins, reader = gaussian_reader(source.xy[order], targets.xy, width_m)
    faded, known = faded[:, order], source.known[order]
    totals, sums = np.zeros((reader.shape[1], len(half_lives))), np.zeros(len(half_lives))
    density, seen = np.zeros((len(targets), len(half_lives))), 0
    for start in np.unique(starts):
        new = slice(seen, seen := int(np.searchsorted(known, start)))
        for column, weights in zip(totals.T, faded[:, new], strict=True):
            np.add.at(column, bins[new], weights)
        sums += faded[:, new].sum(axis=1)
        rows = slice(*np.searchsorted(starts, [start, start + 1]))
        density[rows] = reader[rows] @ totals / np.maximum(sums, 1e-300)
    return density


def _focus(risk: Risk, study: Study) -> tuple[Grid, np.ndarray]:
    """Which cells, flattened, compete for boxes."""
    split = risk.grid.rows // study.tiles.rows
    in_box = ndimage.uniform_filter(risk.per_cell(), split).ravel()
    cells = min(FOCUS_AREA * study.boxes * split**2, len(in_box))
    return risk.grid, in_box >= max(np.partition(in_box, -cells)[-cells], 1e-12)


def _due_in_focus(
    model: Mixture,
    sources: dict[bool, Events],
    study: Study,
    grid: Grid,
    focus: np.ndarray,
    targets: Events,
    starts: Ints,
) -> Floats:
    """How many of the targets each map, on its own, expected in the focus."""
    centers, due = grid.centers()[focus], []
    # A kernel is symmetric: the share of it that falls in the focus is the smoothed focus at its center.
    falls_inside = {
        width_m: np.append(_smooth(study, grid, centers, width_m) if width_m else focus, 0)
        for width_m in {part.width_m for part in model.parts}
    }
    cells = {related: grid.cells(source.xy) for related, source in sources.items()}
    for part in model.parts:
        source = sources[part.related]
        faded, seen = source.faded(part.half_life_days), np.searchsorted(source.day, starts) - 1
        inside = np.cumsum(faded * falls_inside[part.width_m][cells[part.related]])
        due.append(targets.weight @ (inside[seen] / np.maximum(np.cumsum(faded)[seen], 1e-300)))
    even = min(len(centers) * grid.cell_m**2 / study.area_m2, 1)
    on_terrain = model.terrain.on(grid).ravel() @ focus if model.terrain else 0
    return np.append(due, targets.weight.sum() * np.array([even, on_terrain]))


def _fit_weights(density: Floats, counted: Floats, due: Floats | float, prior: Floats) -> Floats:
    """The weights under which the targets were most likely, by expectation-maximization.

    `counted` is how much each target counts, and `due` how much each map expects on that scale.
    """
    weights = prior
    for _ in range(ROUNDS):
        explained = weights * ((counted / (density @ weights)) @ density)
        weights = (explained + PRIOR_INCIDENTS * prior) / (due + PRIOR_INCIDENTS)
    return weights
