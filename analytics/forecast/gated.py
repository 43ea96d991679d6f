"""The results that the forecast's findings are handed."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import geopandas as gpd
import numpy as np

from analytics.analysis.context import Context
from analytics.analysis.gate import gated
from analytics.core import words
from analytics.core.privacy import FEW, Gate
from analytics.forecast.methods.knox import Knox
from analytics.forecast.methods.models.rtm import Terrain
from analytics.forecast.methods.study import USUAL_BOX_M
from analytics.forecast.options import BacktestOptions, ForecastOptions, RepeatOptions, TrendOptions
from analytics.forecast.run.hot_spots import (
    Backtest,
    Forecast,
    box_layer,
    compare,
    count_near_repeats,
    fit_terrain,
    forecast,
    past_places,
)
from analytics.forecast.run.layers import stored_layers
from analytics.forecast.run.selection import Selection
from analytics.forecast.run.trend import AreaForecast, Horizon, forecast_areas, roster
from analytics.forecast.views import boxes, comparison, models, terrain
from analytics.render.maps import Surface
from analytics.store.incidents import Incidents


@dataclass(frozen=True)
class Patrol:
    sentence: str
    warnings: list[str]
    notes: list[str]
    boxes: gpd.GeoDataFrame
    box_m: float
    risk: Surface | None
    settings: str


@gated
def patrol(context: Context, gate: Gate, options: ForecastOptions) -> Patrol:
    incidents, layers, units = context.incidents, stored_layers(context), context.units
    result = forecast(incidents, options, layers)
    # A smaller box can hold a single home.
    if (box_m := gate.width_m(result.spots.study.box_m, USUAL_BOX_M)) > result.spots.study.box_m:
        result = forecast(incidents, replace(options, cell_m=box_m), layers)
    if gate.closed:
        result = _off_center(incidents, result)
    spots, layer = result.spots, box_layer(incidents, result, layers, gate)
    if gate.is_few(result.score.hits if result.score else 0):
        result = replace(result, score=None, untested="There are too few incidents to show a test.")
    thin = gate.is_few(layer["past"])
    of_all = words.counted(len(layer), "box", "boxes")
    withheld = f"This link withholds {thin.sum():,} of the {of_all}, each with {FEW} past incidents."
    return Patrol(
        boxes.sentence(result),
        result.warnings + [withheld] * bool(thin.any()),
        result.notes + boxes.method_notes(spots, result.score, units),
        layer[~thin],
        box_m,
        gate.detail(boxes.risk_surface(spots, units)),
        models.settings(spots.model, units),
    )


def _off_center(incidents: Incidents, result: Forecast) -> Forecast:
    """Move each box whose busiest place lies near its middle to the fixed grid's cell for that place.

    A cell of a fixed grid says nothing of where in it the place is.
    """
    placed, places = result.spots.boxes, past_places(incidents, result)
    per_place = places.groupby(["box", "x", "y"], as_index=False)["incidents"].sum()
    busiest = per_place.loc[per_place.groupby("box")["incidents"].idxmax()]
    box, place = busiest["box"].to_numpy(), busiest[["x", "y"]].to_numpy()
    centered = abs(place - placed.centers[box]).max(axis=1, initial=0) < placed.side_m / 6
    centers = placed.centers.copy()
    centers[box[centered]] = (np.floor(place[centered] / placed.side_m) + 0.5) * placed.side_m
    note = "A box that was centered on one address is moved, so that it points to no home."
    spots = replace(result.spots, boxes=replace(placed, centers=centers))
    return replace(result, spots=spots, notes=[*result.notes, note])


@gated
def scores(context: Context, gate: Gate, options: BacktestOptions) -> Backtest:
    """A single box's or window's hits are small counts, so a closed gate lets no windows through."""
    result = compare(context.incidents, options, stored_layers(context))
    for score in result.scores.values():
        gate.require(min(score.hits, score.grid_hit_rate * score.incidents))
    notes = result.notes + comparison.method_notes(result.windows, options.days, context.units)
    return replace(result, windows=gate.detail(result.windows) or {}, notes=notes)


@gated
def risk_terrain(
    context: Context, gate: Gate, options: ForecastOptions
) -> tuple[Terrain, Surface | None, list[str]]:
    """The model, its map and notes. The map's outline may follow the outermost incidents."""
    model, notes = fit_terrain(context.incidents, options, stored_layers(context))
    surface = gate.detail(terrain.surface(model)) if model.effects else None
    return replace(model, relative_risk=np.zeros(0)), surface, notes


@gated
def near_repeats(context: Context, gate: Gate, options: RepeatOptions) -> tuple[Knox, list[str]]:
    """A cell's expected pairs and p-value would give its count away."""
    result = count_near_repeats(context.incidents, options)
    blank = gate.counts(result.observed) * 0
    shown = {name: getattr(result, name) + blank for name in ("observed", "expected", "p_values")}
    return replace(result, **shown), Selection.of(context.incidents, None).notes()


class AreaSeries(NamedTuple):
    title: str
    history: np.ndarray
    forecast: float
    interval: tuple[float, float]


@gated
def area_trends(context: Context, gate: Gate, options: TrendOptions) -> tuple[AreaForecast, list[AreaSeries]]:
    """The forecast of the areas that have enough incidents, and the histories to chart: one area's, and all's."""
    result = _forecast(context, gate, options)
    trends, areas, thin = result.trends, result.areas, gate.is_few(result.areas["incidents"])
    named = np.flatnonzero(areas["area"] == options.charted)
    at = named[0] if len(named) else int(trends.forecast.argmax())
    one = AreaSeries(
        areas["area"][at], trends.history[at], trends.forecast[at], (trends.low[at], trends.high[at])
    )
    total = AreaSeries("All areas", trends.history.sum(axis=0), trends.forecast.sum(), trends.total_interval)
    charted = [gate.detail(one), None if gate.is_few(result.counts).any() else total]
    nothing = np.zeros(0)
    scored = replace(trends, history=nothing, forecast=nothing, low=nothing, high=nothing)
    warnings = result.warnings + _withheld(thin)
    shown = replace(result, areas=areas[~thin], trends=scored, counts=nothing, warnings=warnings)
    return shown, list(filter(None, charted))


class Roster(NamedTuple):
    areas: gpd.GeoDataFrame  # those that have enough incidents
    officers: int  # in all areas
    forecast: float
    period: Horizon
    warnings: list[str]


@gated
def officers(context: Context, gate: Gate, options: TrendOptions) -> Roster:
    result = _forecast(context, gate, options)
    placed, period = roster(result, options), result.horizon
    thin = gate.is_few(placed["incidents"])
    return Roster(
        placed[~thin], int(placed["officers"].sum()), placed["forecast"].sum(), period, _withheld(thin)
    )


def _forecast(context: Context, gate: Gate, options: TrendOptions) -> AreaForecast:
    options = replace(options, cell_m=options.cell_m and gate.width_m(options.cell_m))
    return forecast_areas(context.incidents, options, stored_layers(context))


def _withheld(thin: np.ndarray) -> list[str]:
    return [f"This link withholds the areas that have {FEW} incidents."] * bool(thin.any())
