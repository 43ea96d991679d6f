"""Forecasts made as of earlier dates, scored on what then happened.

Pooled over the windows, the hit rate is n/N, PAI = (n/N) / (a/A), and PEI* = n/n*, with n* the hits of boxes
placed with hindsight. Intervals resample whole windows, paired with the fixed grid and widened to Student's
t. The hit rate's is never narrower than Jeffreys's, from Beta(n + ½, N − n + ½).
Source: the R package ptools, `pai`; statsmodels, `stats.proportion` (Jeffreys). The resampling is ours.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from analytics.core.arrays import Floats
from analytics.forecast.methods.history import Events, History
from analytics.forecast.methods.hot_spots import Forecaster, HotSpots
from analytics.forecast.methods.placement import Boxes, place
from analytics.forecast.methods.risk import Risk
from analytics.forecast.methods.study import FEWEST_DAYS, FEWEST_INCIDENTS, Study, StudyLayers
from analytics.forecast.options import ForecastOptions
from analytics.spatial.projection import Projection

# Settings are fitted again when the history has grown by this much. Every window sees the latest incidents.
REFIT_GROWTH = 1.2
TRUSTED_HITS = 5  # added to both sides of the correction, which steadies it on thin data
RESAMPLES = 2_000
FEWEST_WINDOWS = 4  # for an interval


@dataclass(frozen=True)
class Window:
    start: int
    projection: Projection
    boxes: Boxes
    expected: Floats  # per box
    hits: Floats  # per box
    incidents: float
    most: float  # what as many boxes could have caught, with hindsight
    grid_hits: Floats  # per cell of the count map on a fixed grid, the best first
    box_share: float  # one box, as a share of the area


@dataclass(frozen=True)
class Score:
    """Pooled over the windows. Intervals are 95%, and None when there are too few windows."""

    windows: int
    incidents: float
    hits: float
    coverage: float
    hit_rate: float
    pai: float
    pei: float
    grid_hit_rate: float
    grid_pei: float
    hit_rate_interval: tuple[float, float] | None
    gain_interval: tuple[float, float] | None  # of the hit rate over the fixed grid's


def usual_starts(history: History, end: int, days: int, windows: int) -> list[int]:
    """Up to this many windows that end by `end`, are recorded, and have a quarter of the history before them."""
    calendar, known = history.calendar.before(end), np.sort(history.incidents.before(end).known)
    if len(known) < 2 * FEWEST_INCIDENTS or len(calendar.recorded) <= FEWEST_DAYS:
        return []
    earliest = max(known[max(len(known) // 4, FEWEST_INCIDENTS * 3 // 2)], calendar.recorded[FEWEST_DAYS])
    starts = range(int(calendar.recorded[-1]) + 1 - days, int(earliest), -days)[: 4 * windows]
    return [start for start in starts if calendar.covers(start, days)][:windows][::-1]


def backtest(
    history: History, starts: Sequence[int], layers: StudyLayers, options: ForecastOptions
) -> list[Window]:
    """`starts` ascend. Nothing from a window or later informs its boxes."""
    windows, fitted_on = [], 0
    for start in starts:
        if (known := np.count_nonzero(history.incidents.known < start)) >= REFIT_GROWTH * fitted_on:
            forecaster, fitted_on = Forecaster.fit(history, start, layers, options), int(known)
        spots, study = forecaster.forecast(start), forecaster.study
        past = forecaster.history.incidents.before(start)
        actual = forecaster.history.incidents.during(start, options.days)
        hits, grid_hits = spots.boxes.hits(actual), count_map_hits(past, actual, study)
        windows.append(
            Window(
                start=start,
                projection=study.tiles.projection,
                boxes=spots.boxes,
                expected=spots.expected,
                hits=hits,
                incidents=float(actual.weight.sum()),
                most=max(_hindsight(actual, study), hits.sum(), grid_hits.sum()),
                grid_hits=grid_hits,
                box_share=study.box_m**2 / study.area_m2,
            )
        )
    return windows


def corrected(spots: HotSpots, windows: Sequence[Window]) -> HotSpots:
    """With its expected incidents scaled by how far earlier boxes fell short of theirs, or passed them.

    The places that rank highest have partly been lucky, so their counts promise too much of them.
    """
    hits = sum(window.hits.sum() for window in windows) + TRUSTED_HITS
    promised = sum(window.boxes.share.sum() * window.incidents for window in windows) + TRUSTED_HITS
    share = spots.boxes.share * min(hits / promised, 1 / spots.boxes.share.sum())
    return replace(spots, boxes=replace(spots.boxes, share=share))


def count_map_hits(past: Events, actual: Events, study: Study) -> Floats:
    """Hits in the cells with the most earlier incidents. Ties are shared, and four grid origins averaged."""
    hits = np.zeros(study.boxes)
    for shift in np.array([(0, 0), (0, 0.5), (0.5, 0), (0.5, 0.5)]) * study.box_m:
        before, after = (study.tiles.count(events.xy + shift, events.weight) for events in (past, actual))
        _, tie, cells = np.unique(-before[before > 0].round(6), return_inverse=True, return_counts=True)
        ranked = np.repeat(np.bincount(tie, after[before > 0]) / cells, cells)[: study.boxes]
        hits[: len(ranked)] += ranked / 4
    return hits


def ties(windows: Mapping[str, Sequence[Window]], rng: np.random.Generator) -> list[str]:
    """The model that caught most, and then those that it did not beat by more than chance."""
    best, *others = sorted(windows, key=lambda name: -sum(window.hits.sum() for window in windows[name]))

    def beaten(rival: str) -> bool:
        pairs = zip(windows[best], windows[rival], strict=True)
        lead = score([replace(own, grid_hits=theirs.hits) for own, theirs in pairs], rng)
        return bool(lead and lead.gain_interval and lead.gain_interval[0] > 0)

    return [best, *(name for name in others if not beaten(name))]


def _hindsight(actual: Events, study: Study) -> float:
    if len(actual) <= study.boxes:
        return float(actual.weight.sum())
    return float(place(Risk.of_events(actual, study), study).hits(actual).sum())


def score(windows: Sequence[Window], rng: np.random.Generator) -> Score | None:
    """None if nothing happened in the windows. The intervals resample whole windows, paired with the grid."""
    table = np.array([(w.incidents, w.hits.sum(), w.grid_hits.sum()) for w in windows]).reshape(-1, 3)
    incidents, hits, grid_hits = table.sum(axis=0).tolist()
    if not incidents:
        return None
    coverage = float(np.mean([len(w.boxes) * w.box_share for w in windows]))
    hindsight = float(sum(w.most for w in windows)) or 1
    table, rate_interval, gain_interval = table[table[:, 0] > 0], None, None
    if (count := len(table)) >= FEWEST_WINDOWS:
        totals, own, grid = table[rng.integers(count, size=(RESAMPLES, count))].sum(axis=1).T
        # A plain bootstrap of a few windows is too narrow, so its tails are widened to Student's t.
        tail = special.ndtr(np.sqrt(count / (count - 1)) * special.stdtrit(count - 1, 0.025))
        low, high = np.quantile([own / totals, (own - grid) / totals], [tail, 1 - tail], axis=1).tolist()
        # Resampling shows no doubt when no window has a hit, so it is never narrower than chance alone.
        least, most = special.betaincinv(hits + 0.5, max(incidents - hits, 0) + 0.5, [0.025, 0.975]).tolist()
        rate_interval, gain_interval = (min(low[0], least), max(high[0], most)), (low[1], high[1])
    return Score(
        windows=len(windows),
        incidents=incidents,
        hits=hits,
        coverage=coverage,
        hit_rate=hits / incidents,
        pai=hits / incidents / coverage,
        pei=hits / hindsight,
        grid_hit_rate=grid_hits / incidents,
        grid_pei=grid_hits / hindsight,
        hit_rate_interval=rate_interval,
        gain_interval=gain_interval,
    )
