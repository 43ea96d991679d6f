"""A forecast with its own backtest, several models on the same windows, and near repeats."""

from dataclasses import dataclass, replace

import numpy as np

from analytics import words
from analytics.analyses.forecast.inputs import NOTABLE_SHARE, Selection
from analytics.analyses.forecast.layers import NO_LAYERS, Layers
from analytics.analyses.forecast.options import ComparisonOptions, ForecastOptions, RepeatOptions
from analytics.errors import InputError
from analytics.forecast.backtest import Score, Window, backtest, corrected, score, usual_starts
from analytics.forecast.calendar import day_number
from analytics.forecast.history import History
from analytics.forecast.hot_spots import Forecaster, HotSpots
from analytics.forecast.knox import Knox, knox
from analytics.forecast.models import FITTERS
from analytics.forecast.models.auto import Mixture
from analytics.forecast.models.rtm import Terrain
from analytics.forecast.study import FEWEST_INCIDENTS, Study
from analytics.memory import remembered
from analytics.spatial.projection import Projection
from analytics.store.incidents import Incidents
from analytics.views.forecast import boxes, models

SAME_PLACE_M = 1.0


@dataclass(frozen=True)
class Forecast:
    spots: HotSpots
    score: Score | None
    left_out: tuple[str, ...]
    warnings: list[str]
    notes: list[str]
    sentence: str


@dataclass(frozen=True)
class Comparison:
    windows: dict[str, list[Window]]
    scores: dict[str, Score]
    notes: list[str]


@remembered
def forecast(incidents: Incidents, options: ForecastOptions, layers: Layers = NO_LAYERS) -> Forecast:
    selection = Selection.of(incidents, options.start)
    history, start = selection.history(options.shift), day_number(selection.start)
    forecaster = _fit(history, start, incidents, options, layers)
    spots = forecaster.forecast(start)

    tested, untested = None, "The history is too short for a backtest of this horizon."
    if starts := usual_starts(history, start, options.days, options.windows):
        plan = replace(options.plan, boxes=len(spots.boxes), cell_m=spots.study.box_m)
        try:
            ground = layers.ground(incidents)
            windows = backtest(history.before(start), starts, ground, plan, options.method, options.settings)
            spots = corrected(spots, windows)
            tested, untested = _score(windows), "No such incident happened in the backtest's windows."
        except InputError as error:
            untested = f"The backtest could not run on the earlier data. {error}"

    warnings, notes = _remarks(forecaster, spots)
    warnings, notes = selection.warnings() + warnings, selection.notes() + selection.calendar_notes() + notes
    instruction = boxes.instruction(spots, options.shift, incidents.offenses, selection.left_out)
    sentence = f"{instruction} {boxes.record(spots, tested) if tested else untested}"
    return Forecast(spots, tested, selection.left_out, warnings, notes, sentence)


@remembered
def fit_terrain(incidents: Incidents, options: ForecastOptions, layers: Layers) -> tuple[Terrain, list[str]]:
    """The risk terrain model and its notes, even when it finds no factor to rank boxes by."""
    selection = Selection.of(incidents, options.start)
    history, start = selection.history(options.shift), day_number(selection.start)
    model = _fit(history, start, incidents, replace(options, method="rtm"), layers).model
    assert isinstance(model, Terrain)
    return model, selection.notes()


def compare(incidents: Incidents, options: ComparisonOptions, layers: Layers = NO_LAYERS) -> Comparison:
    """Back-to-back windows from the start or, without one, up to the end of the data."""
    asked = options.forecast
    selection = Selection.of(incidents, asked.start)
    history = selection.history(asked.shift)
    starts, notes = _starts(selection, history, asked)
    # Every window gets the same boxes, in number and size, settled from before the first.
    study = Study.of(history.before(starts[0]), layers.ground(incidents), asked.plan)
    asked = replace(asked, boxes=study.boxes, coverage_percent=None, cell_m=study.box_m)
    windows, scores = {}, {}
    for method in options.methods or [name for name in FITTERS if name != "rtm" or layers.factors]:
        try:
            tested = _backtest(incidents, replace(asked, method=method), layers, tuple(starts))
        except InputError as error:
            if options.methods or method != "rtm":
                raise
            notes.append(str(error))
            continue
        if not (scored := _score(tested)):
            raise InputError(
                "No such incident happened in these windows. Choose more offenses or other dates."
            )
        windows[method], scores[method] = tested, scored
    return Comparison(windows, scores, selection.notes() + notes)


@remembered
def _backtest(
    incidents: Incidents, options: ForecastOptions, layers: Layers, starts: tuple[int, ...]
) -> list[Window]:
    history = Selection.of(incidents, options.start).history(options.shift)
    return backtest(history, starts, layers.ground(incidents), options.plan, options.method, options.settings)


def _fit(
    history: History, start: int, incidents: Incidents, options: ForecastOptions, layers: Layers
) -> Forecaster:
    return Forecaster.fit(
        history, start, layers.ground(incidents), options.plan, options.method, options.settings
    )


def _remarks(forecaster: Forecaster, spots: HotSpots) -> tuple[list[str], list[str]]:
    """Warnings and notes."""
    model, past = spots.model, forecaster.history.incidents.before(spots.start)
    warnings, notes = models.warnings(model), []
    if spots.study.factors and isinstance(model, Mixture) and not (model.terrain or warnings):
        notes.append("The risk factors were not used: they join only a thin history that they are linked to.")
    if (outside := forecaster.outside) > NOTABLE_SHARE:
        warnings.append(f"{outside:.0%} of the incidents lie outside the boundary, and were left out.")
    elif outside:
        notes.append("Left out the few incidents that lie outside the boundary.")
    stacked = np.unique(past.xy @ (1, 1j), return_counts=True)[1].max()
    if stacked > max(FEWEST_INCIDENTS, NOTABLE_SHARE * len(past)):
        warnings.append(
            f"{words.percent(stacked / len(past))} of the incidents share one point. If it only stands in for "
            "unknown places, such as a police station, pass over its box; it flatters the backtest too."
        )
    if (placed := len(spots.boxes)) < spots.study.boxes:
        notes.append(f"The model finds risk for only {placed:,} of the {spots.study.boxes:,} boxes.")
    return warnings, notes


def _score(windows: list[Window]) -> Score | None:
    return score(windows, np.random.default_rng(0))


def _starts(selection: Selection, history: History, options: ForecastOptions) -> tuple[list[int], list[str]]:
    end, ended = day_number(selection.end), f"The data ends before {words.day(selection.end)}"
    if options.start:
        starts = list(range(day_number(options.start), end, options.days)[: options.windows])
        if not starts:
            raise InputError(f"{ended}, so there is nothing to score. Choose an earlier start.")
    elif not (starts := usual_starts(history, end, options.days, options.windows)):
        raise InputError(
            f"The history is too short to test windows of {words.counted(options.days, 'day')}. "
            "Choose fewer days or more offenses, or use a longer export."
        )
    notes = []
    if len(starts) < options.windows:
        notes.append(f"The data holds only {len(starts)} of the {options.windows} windows.")
    if starts[-1] + options.days > end:
        notes.append(f"{ended}, so the last window is scored on {words.counted(end - starts[-1], 'day')}.")
    return starts, notes


@remembered
def count_near_repeats(incidents: Incidents, options: RepeatOptions) -> Knox:
    """The first distance band is the same place."""
    selection = Selection.of(incidents, None)
    events = selection.events().during(day_number(selection.end) - options.history_days, options.history_days)
    xy = Projection.around(*events.xy.T).to_meters(*events.xy.T) if events else events.xy
    steps = range(1, options.bands + 1)
    limits_m = [SAME_PLACE_M, *(options.band_m * step for step in steps)]
    limits_days = [options.band_days * step for step in steps]
    return knox(xy, events.day, limits_m, limits_days, options.shuffles, np.random.default_rng(0))
