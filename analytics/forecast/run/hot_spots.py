"""Ranked boxes with their backtest, several models on the same windows, and near repeats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import geopandas as gpd
import numpy as np
import pandas as pd

from analytics.analysis.context import Context
from analytics.analysis.gazetteer import gazetteer_of
from analytics.core import words
from analytics.core.arrays import Floats
from analytics.core.cache import cached
from analytics.core.calendar import day_number, day_of
from analytics.core.filter import Filter
from analytics.core.privacy import OPEN, Gate
from analytics.core.schema import OFFENSE
from analytics.errors import InputError
from analytics.forecast.methods.backtest import Score, Window, backtest, corrected, score, ties, usual_starts
from analytics.forecast.methods.history import History
from analytics.forecast.methods.hot_spots import Forecaster, HotSpots
from analytics.forecast.methods.knox import Knox, knox
from analytics.forecast.methods.models.auto import Mixture
from analytics.forecast.methods.models.base import Model
from analytics.forecast.methods.models.rtm import Terrain
from analytics.forecast.methods.models.sepp import Sepp
from analytics.forecast.methods.placement import Boxes
from analytics.forecast.methods.study import FEWEST_INCIDENTS, Study
from analytics.forecast.options import MODELS, BacktestOptions, ForecastOptions, RepeatOptions
from analytics.forecast.run.layers import NO_LAYERS, Layers, stored_layers
from analytics.forecast.run.selection import NOTABLE_SHARE, Selection
from analytics.spatial.projection import Projection
from analytics.spatial.shapes import as_text
from analytics.store.incidents import Incidents

SAME_PLACE_M = 1.0


@dataclass(frozen=True)
class Forecast:
    spots: HotSpots
    score: Score | None
    left_out: tuple[str, ...]
    warnings: list[str]
    notes: list[str]
    untested: str  # why there is no score
    offenses: tuple[str, ...]
    options: ForecastOptions


@dataclass(frozen=True)
class Backtest:
    windows: dict[str, list[Window]]
    scores: dict[str, Score]
    best: list[str]  # the model that caught most, and those tied with it
    warnings: list[str]  # why a model is missing
    notes: list[str]


@cached
def forecast(incidents: Incidents, options: ForecastOptions, layers: Layers = NO_LAYERS) -> Forecast:
    selection = Selection.of(incidents, options.start)
    history, start = selection.history(options.shift), day_number(selection.start)
    forecaster = Forecaster.fit(history, start, layers.for_study(incidents), options)
    spots = forecaster.forecast(start)

    tested, untested = None, "The history is too short for a backtest of this horizon."
    if starts := usual_starts(history, start, options.days, options.windows):
        alike = replace(options, boxes=len(spots.boxes), coverage_percent=None, cell_m=spots.study.box_m)
        try:
            windows = backtest(history.before(start), starts, layers.for_study(incidents), alike)
            spots = corrected(spots, windows)
            tested, untested = _score(windows), "No such incident happened in the backtest's windows."
        except InputError as error:
            untested = f"The backtest could not run on the earlier data. {error}"

    warnings, notes = _remarks(forecaster, spots)
    warnings, notes = selection.warnings() + warnings, selection.notes() + selection.calendar_notes() + notes
    return Forecast(
        spots, tested, selection.left_out, warnings, notes, untested, incidents.filter.offenses, options
    )


@cached
def fit_terrain(incidents: Incidents, options: ForecastOptions, layers: Layers) -> tuple[Terrain, list[str]]:
    """The risk terrain model and its notes, even when it finds no factor to rank boxes by."""
    selection = Selection.of(incidents, options.start)
    history, start = selection.history(options.shift), day_number(selection.start)
    model = Forecaster.fit(history, start, layers.for_study(incidents), replace(options, method="rtm")).model
    assert isinstance(model, Terrain)
    return model, selection.notes()


def compare(incidents: Incidents, options: BacktestOptions, layers: Layers = NO_LAYERS) -> Backtest:
    """Back-to-back windows from the start or, without one, up to the end of the data."""
    selection = Selection.of(incidents, options.start)
    history = selection.history(options.shift)
    starts, notes = _starts(selection, history, options)
    # Every window gets the same boxes, in number and size, settled from before the first.
    study = Study.of(history.before(starts[0]), layers.for_study(incidents), options)
    options = replace(options, boxes=study.boxes, coverage_percent=None, cell_m=study.box_m)
    windows, scores, refusals = {}, {}, {}
    every = [name for name in MODELS if name != "rtm" or layers.factors] * ("all" in options.methods)
    for method in dict.fromkeys(
        [name for name in (*options.methods, *every) if name != "all"] or BacktestOptions.methods
    ):
        try:
            tested = _backtest(incidents, options.forecast(method), layers, tuple(starts))
        except InputError as error:
            refusals[method] = error
            continue
        if not (scored := _score(tested)):
            raise InputError(
                "No such incident happened in these windows. Choose more offenses or other dates."
            )
        windows[method], scores[method] = tested, scored
    if not windows:
        raise next(iter(refusals.values()))
    warnings = [f"{MODELS[method]} is left out. {error}" for method, error in refusals.items()]
    return Backtest(
        windows, scores, ties(windows, np.random.default_rng(0)), warnings, selection.notes() + notes
    )


@cached
def _backtest(
    incidents: Incidents, options: ForecastOptions, layers: Layers, starts: tuple[int, ...]
) -> list[Window]:
    history = Selection.of(incidents, options.start).history(options.shift)
    return backtest(history, starts, layers.for_study(incidents), options)


def _remarks(forecaster: Forecaster, spots: HotSpots) -> tuple[list[str], list[str]]:
    """Warnings and notes."""
    model, past = spots.model, forecaster.history.incidents.before(spots.start)
    warnings, notes = model_warnings(model), []
    if spots.study.factors and isinstance(model, Mixture) and not (model.terrain or warnings):
        notes.append("The risk factors were not used: they join only a thin history that they are linked to.")
    if (outside := forecaster.outside) > NOTABLE_SHARE:
        warnings.append(f"{outside:.0%} of the incidents lie outside the boundary, and were left out.")
    elif outside:
        notes.append("Left out the few incidents that lie outside the boundary.")
    _, first, counts = np.unique(past.xy @ (1, 1j), return_index=True, return_counts=True)
    if (stacked := counts.max()) > max(FEWEST_INCIDENTS, NOTABLE_SHARE * len(past)):
        (box,) = spots.boxes.holding(past.xy[[first[counts.argmax()]]])
        where = f", in box {box + 1}" if box >= 0 else ""
        warnings.append(
            f"{words.percent(stacked / len(past))} of the incidents share one point{where}. "
            "If it only stands in for unknown places, such as a police station, pass over its box; it flatters the "
            "backtest too."
        )
    if (placed := len(spots.boxes)) < spots.study.boxes:
        notes.append(f"The model finds risk for only {placed:,} of the {spots.study.boxes:,} boxes.")
    return warnings, notes


def _score(windows: list[Window]) -> Score | None:
    return score(windows, np.random.default_rng(0))


def _starts(selection: Selection, history: History, options: BacktestOptions) -> tuple[list[int], list[str]]:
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


@cached
def count_near_repeats(incidents: Incidents, options: RepeatOptions) -> Knox:
    """The first distance band is the same place."""
    selection = Selection.of(incidents, None)
    events = selection.events().during(day_number(selection.end) - options.history_days, options.history_days)
    xy = Projection.around(*events.xy.T).to_meters(*events.xy.T) if events else events.xy
    steps = range(1, options.bands + 1)
    limits_m = [SAME_PLACE_M, *(options.band_m * step for step in steps)]
    limits_days = [options.band_days * step for step in steps]
    return knox(xy, events.day, limits_m, limits_days, options.shuffles, np.random.default_rng(0))


def model_warnings(model: Model) -> list[str]:
    match model:
        case Mixture() if model.terrain_problem:
            return [f"The risk factors were not used. {model.terrain_problem}"]
        case Sepp() if not model.converged:
            return ["The self-exciting model did not converge, so its settings are rough."]
        case Terrain() if model.elsewhere:
            return [f"Not used, having no place in this area: {words.listed(model.elsewhere)}."]
    return []


def box_layer(
    incidents: Incidents, result: Forecast, layers: Layers = NO_LAYERS, gate: Gate = OPEN
) -> gpd.GeoDataFrame:
    """A square per box, with its `place`, `past` incidents and, where known, its `area` and commonest `address`."""
    spots, projection = result.spots, result.spots.study.tiles.projection
    boxes, places = spots.boxes, past_places(incidents, result)
    layer = _squares(boxes, projection, result.options.method, spots.start, spots.expected)
    layer["past"] = np.bincount(places["box"], places["incidents"], len(boxes)).astype(int)
    centers = projection.to_degrees(boxes.centers)
    # A box is named for its busiest place. That may be one home, so a default viewer's is named for its middle.
    busiest = places.sort_values("incidents", ascending=False, kind="stable").drop_duplicates("box")
    named = busiest[: 0 if gate.closed else None].set_index("box").reindex(range(len(boxes)))
    at = named[["lon", "lat"]].fillna(pd.DataFrame(centers, columns=["lon", "lat"]))
    layer["place"] = gazetteer_of(incidents, gate).names(at, named["address"].tolist())
    layer["area"] = _commonest(places, "area", len(boxes))
    if layers.areas:
        layer["area"] = pd.Series(layers.area_at(centers), dtype="str").fillna(layer["area"])
    layer["address"] = gate.detail(_commonest(places, "address", len(boxes)))
    layer["lon"], layer["lat"] = centers.round(6).T
    return layer.drop(columns=[name for name in ("area", "address") if layer[name].isna().all()])


def boxes_for(context: Context, start: date, days: int, count: int) -> gpd.GeoSeries:
    """The squares to patrol in an operation. A long one gets those of its first weeks."""
    options, layers = (
        ForecastOptions(start=start, days=min(days, 28), boxes=count, windows=1),
        stored_layers(context),
    )
    return box_layer(context.incidents, forecast(context.incidents, options, layers), layers).geometry


def box_filter(incidents: Incidents, filter: Filter, left_out: Sequence[str], box: pd.Series) -> Filter:
    """The filter of these incidents, narrowed to the past ones in a row of `box_layer`."""
    if left_out:
        kept = [name for name in incidents.offense_names() if name not in left_out]
        unnamed = incidents.but(where=[(OFFENSE, "")]).summary().incidents
        filter = filter.having(OFFENSE, *kept, *[None] * bool(unnamed))
    last = date.fromisoformat(box["start"]) - timedelta(1)
    return filter.narrowed(
        Filter(last=last, inside=(as_text(box["geometry"]),), shape_name=f"box {box['rank']}")
    )


def past_places(incidents: Incidents, result: Forecast) -> pd.DataFrame:
    """The places of earlier incidents in the boxes, each with its `x`, `y` and `box`."""
    spots = result.spots
    places = incidents.query("forecast/places", start=day_of(spots.start), left_out=result.left_out)
    xy = spots.study.tiles.projection.to_meters(places["lon"], places["lat"])
    return places.assign(x=xy[:, 0], y=xy[:, 1], box=spots.boxes.holding(xy)).query("box >= 0")


def tested_layer(comparison: Backtest) -> gpd.GeoDataFrame:
    """Every window's boxes, with their `hits`."""
    layers = [
        _squares(w.boxes, w.projection, method, w.start, w.expected).assign(hits=w.hits.round(3))
        for method, windows in comparison.windows.items()
        for w in windows
    ]
    return pd.concat(layers, ignore_index=True)


def _squares(
    boxes: Boxes, projection: Projection, method: str, start: int, expected: Floats
) -> gpd.GeoDataFrame:
    columns = {"method": method, "start": str(day_of(start)), "rank": np.arange(len(boxes)) + 1}
    squares = projection.squares(boxes.centers, boxes.side_m)
    return gpd.GeoDataFrame(columns | {"expected": expected.round(4)}, geometry=squares, crs=4326)


def _commonest(places: pd.DataFrame, column: str, boxes: int) -> pd.Series:
    counts = places.groupby(["box", column])["incidents"].sum().sort_values(ascending=False, kind="stable")
    return (
        counts.reset_index()
        .drop_duplicates("box")
        .set_index("box")[column]
        .reindex(range(boxes))
        .astype("str")
    )
