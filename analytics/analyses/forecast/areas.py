"""Severity-weighted incidents per beat or grid cell, their forecast, and the officers for it."""

from dataclasses import dataclass, replace
from datetime import date

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from analytics.analyses.forecast.inputs import Selection
from analytics.analyses.forecast.layers import NO_LAYERS, Layers
from analytics.analyses.forecast.options import check_limits
from analytics.errors import InputError
from analytics.forecast.calendar import day_number, day_of
from analytics.forecast.offenses import UNMATCHED_WEIGHT, tier_of
from analytics.forecast.officers import place_officers
from analytics.forecast.trends import METHODS, Trends, periods, trends
from analytics.memory import remembered
from analytics.spatial.grid import Grid
from analytics.spatial.projection import Projection, strays
from analytics.store.incidents import Incidents
from analytics.store.layer_guesses import area_key
from analytics.views import words

MOST_AREAS = 2_500
HISTORY_DAYS = 3 * 364
HEAVIEST = 10_000
USUAL_OFFICERS_PER_AREA = 2
NO_TIER, LEFT_OUT = "No tier matched", "Found by looking"


@dataclass(frozen=True)
class TrendOptions:
    """`weights` change offenses' severities. A `cell_m` implies `grid`; no `method` means the best tested."""

    start: date | None = None
    days: int = 7
    method: str | None = None
    grid: bool = False
    cell_m: float | None = None
    weights: tuple[tuple[str, float], ...] = ()
    officers: int | None = None
    minimum: int = 0
    cap: int | None = None
    charted: str | None = None  # an area; by default the busiest

    def __post_init__(self) -> None:
        check_limits(self)
        if self.method not in (None, *METHODS):
            raise InputError(f'There is no method "{self.method}". Choose from {", ".join(METHODS)}.')
        for offense, weight in self.weights:
            if not 0 <= weight <= HEAVIEST:
                raise InputError(f"The weight of {offense} must be from 0 to {HEAVIEST:,}, not {weight:g}.")


@dataclass(frozen=True)
class AreaForecast:
    areas: (
        gpd.GeoDataFrame
    )  # `area`, `incidents`, `forecast`, `low`, `high` and `usual`; a shape may be missing
    trends: Trends  # in the order of `areas`
    start: date
    days: int
    last: date  # the last day of the last period of history
    counts: np.ndarray  # incidents in all areas, per period
    cell_m: float | None
    warnings: list[str]
    notes: list[str]


def severities(incidents: Incidents, options: TrendOptions) -> pd.DataFrame:
    """Each selected offense's `tier` and `weight`. A weight of 0 leaves it out."""
    left_out, edited, rows = Selection.of(incidents, options.start).left_out, dict(options.weights), []
    for offense in incidents.offense_names():
        tier = tier_of(offense)
        name, weight = (tier.name, tier.weight) if tier else (NO_TIER, UNMATCHED_WEIGHT)
        name, weight = (LEFT_OUT, 0) if offense in left_out else (name, weight)
        rows.append((offense, name, float(edited.get(offense, weight))))
    return pd.DataFrame(rows, columns=["offense", "tier", "weight"])


def forecast_areas(incidents: Incidents, options: TrendOptions, layers: Layers = NO_LAYERS) -> AreaForecast:
    return _forecast_areas(
        incidents, replace(options, officers=None, minimum=0, cap=None, charted=None), layers
    )


def roster(result: AreaForecast, options: TrendOptions) -> gpd.GeoDataFrame:
    """The areas with their `officers`, the greatest need first."""
    usual = min(max(USUAL_OFFICERS_PER_AREA, options.minimum), options.cap or np.inf) * len(result.areas)
    placed = place_officers(
        result.trends.forecast, options.officers or int(usual), options.minimum, options.cap
    )
    return result.areas.assign(officers=placed).sort_values("forecast", ascending=False, kind="stable")


@remembered
def _forecast_areas(incidents: Incidents, options: TrendOptions, layers: Layers) -> AreaForecast:
    selection, weights = Selection.of(incidents, options.start), severities(incidents, options)
    start = day_number(selection.start)
    recorded = selection.calendar().before(start).recorded
    recorded = recorded[recorded > recorded.max(initial=-(10**6)) - max(HISTORY_DAYS, 8 * options.days)]
    rows = selection.incidents.query(
        "forecast/severity",
        names=tuple(weights["offense"]),
        weights=tuple(weights["weight"]),
        unmatched=UNMATCHED_WEIGHT,
    )
    rows = rows[rows["day"].isin(recorded)]
    if rows.empty:
        raise InputError(
            "No earlier incident has a weight above 0. Choose more offenses or dates, or other weights."
        )
    names, shapes, cell_m = _assign(rows, selection.incidents, options, layers)
    if len(shapes) > MOST_AREAS:
        raise InputError(
            f"There are {len(shapes):,} areas, and the limit is {MOST_AREAS:,}. Choose larger ones."
        )
    area, span = shapes.index.get_indexer(names), recorded[-1] - recorded[0] + 1
    day, weight = rows["day"].to_numpy()[area >= 0] - recorded[0], rows["weight"].to_numpy()[area >= 0]
    daily = (
        np.bincount(area[area >= 0] * span + day, weight, len(shapes) * span).astype(float).reshape(-1, span)
    )
    daily[:, ~np.isin(recorded[0] + np.arange(span), recorded)] = np.nan
    result = trends(daily, options.days, int(start - recorded[-1] - 1), options.method)

    columns = {
        "area": shapes.index,
        "incidents": np.bincount(area + 1, minlength=len(shapes) + 1)[1:],
        "forecast": result.forecast,
        "low": result.low,
        "high": result.high,
        "usual": options.days * np.nanmean(daily[:, -364:], axis=1),
    }
    left_out = tuple(weights.loc[(weights["tier"] == LEFT_OUT) & (weights["weight"] == 0), "offense"])
    notes = replace(selection, left_out=left_out).notes() + selection.calendar_notes()
    warnings = replace(selection, left_out=tuple(weights.loc[weights["weight"] == 0, "offense"])).warnings()
    if unmatched := [
        name
        for name in weights.loc[weights["tier"] == NO_TIER, "offense"]
        if name not in dict(options.weights)
    ]:
        notes.append(
            f"No severity tier matched {words.listed(unmatched, 8)}, so each weighs {UNMATCHED_WEIGHT:g}."
        )
    if nowhere := float(np.mean(area < 0)):
        said = f"{words.percent(nowhere)} of the incidents lie in no area, and were left out."
        (warnings if nowhere > 0.1 else notes).append(said)
    counts = options.days * periods(np.bincount(day, minlength=span)[None].astype(float), options.days)[0]
    areas = gpd.GeoDataFrame(columns, geometry=shapes.to_numpy(), crs=4326)
    return AreaForecast(
        areas, result, selection.start, options.days, day_of(recorded[-1]), counts, cell_m, warnings, notes
    )


def _assign(
    rows: pd.DataFrame, incidents: Incidents, options: TrendOptions, layers: Layers
) -> tuple[pd.Series, pd.Series, float | None]:
    """Each incident's area, each area's shape, and the size of the cells if the areas are a grid's."""
    named, located = rows["area"].dropna(), rows.dropna(subset="lon")
    if options.grid or options.cell_m or not (layers.areas or len(named) > len(rows) / 2):
        return _cells(rows, options.cell_m)
    drawn = {area_key(name): name for name in layers.areas}
    on_map = rows["area"].map({name: drawn.get(area_key(name)) for name in named.unique()})
    if on_map.notna().mean() > 0.5:
        names = on_map.fillna(rows["area"])
    elif layers.areas and len(located):
        names = pd.Series(layers.area_at(located[["lon", "lat"]].to_numpy()), located.index).reindex(
            rows.index
        )
    else:
        names = rows["area"]
        drawn = {}
    if names.isna().all():
        raise InputError("None of the incidents lies in the map's areas. Use this city's areas, or a grid.")
    # An area without a shape is a dot near its incidents, rounded so that it marks no address.
    middles = (rows[["lon", "lat"]].groupby(names).median() * 200).round() / 200
    dots = {name: shapely.Point(lon, lat) if lon == lon else None for name, lon, lat in middles.itertuples()}
    shapes = {name: layers.areas[name] for name in drawn.values() if name in dots or not incidents.areas}
    return names, pd.Series(dots | shapes, dtype=object).sort_index(), None


def _cells(rows: pd.DataFrame, cell_m: float | None) -> tuple[pd.Series, pd.Series, float]:
    """Grid cells, named by row from the north and column from the west. By default there are about 50."""
    located = rows.dropna(subset="lon")
    if located.empty:
        raise InputError(
            "A grid needs coordinates, and these incidents have none. Use an export with places or beats."
        )
    projection = Projection.around(located["lon"], located["lat"])
    xy = projection.to_meters(located["lon"], located["lat"])
    core = xy[~strays(xy)]
    cell_m = cell_m or 250 * float(np.ceil(np.sqrt(np.ptp(core, axis=0).prod() / 64 + 1) / 250))
    grid = Grid.covering(projection, core, cell_m)
    cells = pd.Series(grid.cells(xy), located.index)
    used = np.unique(cells[cells >= 0])
    row, column = np.divmod(used, grid.columns)
    west, south = grid.west_m + column * cell_m, grid.south_m + row * cell_m
    names = [f"R{grid.rows - r} C{c + 1}" for r, c in zip(row, column, strict=True)]
    shapes = projection.unproject(shapely.box(west, south, west + cell_m, south + cell_m))
    return (
        cells.map(dict(zip(used, names, strict=True))).reindex(rows.index),
        pd.Series(shapes, names),
        cell_m,
    )
