"""Severity-weighted incidents per beat or grid cell, their forecast, and the officers for it."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from analytics.analysis.files import incidents_from
from analytics.core import words
from analytics.core.cache import cached
from analytics.core.calendar import day_number, day_of
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.forecast.methods.offenses import UNMATCHED_WEIGHT, tier_of
from analytics.forecast.methods.officers import place_officers
from analytics.forecast.methods.trends import Trends, periods, trends
from analytics.forecast.options import TrendOptions
from analytics.forecast.run.layers import NO_LAYERS, Layers
from analytics.forecast.run.selection import NOTABLE_SHARE, Selection
from analytics.spatial.grid import Grid
from analytics.spatial.projection import Projection, outliers
from analytics.store.incidents import Incidents
from analytics.store.layer_guesses import area_key

MOST_AREAS = 2_500
HISTORY_DAYS = 3 * 364
USUAL_OFFICERS_PER_AREA = 2
NO_TIER, LEFT_OUT = "No tier matched", "Found by looking"


@dataclass(frozen=True)
class Horizon:
    start: date
    days: int
    history_ends: date  # the last day of the last period of history

    @property
    def last(self) -> date:
        return self.start + timedelta(self.days - 1)

    def __str__(self) -> str:
        return words.days(self.start, self.last)


@dataclass(frozen=True)
class AreaForecast:
    areas: (
        gpd.GeoDataFrame
    )  # `area`, `incidents`, `forecast`, `low`, `high` and `usual`; a shape may be missing
    trends: Trends  # in the order of `areas`
    horizon: Horizon
    counts: np.ndarray  # incidents in all areas, per period
    cell_m: float | None
    warnings: list[str]
    notes: list[str]


def spelled_as_in(incidents: Incidents, options: TrendOptions) -> TrendOptions:
    """With the offenses of typed weights as the data spells them. One that it lacks is an error."""
    each = (
        incidents_from(incidents.everything(), filter=Filter(offenses=(name,))) for name, _ in options.weights
    )
    names = [one.filter.offenses[0] for one in each]
    return replace(options, weights=tuple(zip(names, (weight for _, weight in options.weights), strict=True)))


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


@cached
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
    names, shapes, cell_m = assign_areas(
        rows, layers, grid=options.grid, cell_m=options.cell_m, whole_map=not incidents.is_local
    )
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
    warnings, notes = _remarks(selection, weights, options, nowhere=float(np.mean(area < 0)))
    counts = options.days * periods(np.bincount(day, minlength=span)[None].astype(float), options.days)[0]
    areas = gpd.GeoDataFrame(columns, geometry=shapes.to_numpy(), crs=4326)
    return AreaForecast(
        areas,
        result,
        Horizon(selection.start, options.days, day_of(recorded[-1])),
        counts,
        cell_m,
        warnings,
        notes,
    )


def _remarks(
    selection: Selection, weights: pd.DataFrame, options: TrendOptions, nowhere: float
) -> tuple[list[str], list[str]]:
    """Warnings and notes. `nowhere` is the share of the incidents that lie in no area."""
    weightless = set(weights.loc[weights["weight"] == 0, "offense"])
    left_out = tuple(name for name in selection.left_out if name in weightless)
    notes = replace(selection, left_out=left_out).notes() + selection.calendar_notes()
    warnings = replace(selection, left_out=tuple(weightless)).warnings()
    unmatched = weights.loc[weights["tier"] == NO_TIER, "offense"]
    if names := words.listed([name for name in unmatched if name not in dict(options.weights)], 8):
        notes.append(f"No severity tier matched {names}, so each weighs {UNMATCHED_WEIGHT:g}.")
    if nowhere:
        said = f"{words.percent(nowhere)} of the incidents lie in no area, and were left out."
        (warnings if nowhere > NOTABLE_SHARE else notes).append(said)
    return warnings, notes


def assign_areas(
    rows: pd.DataFrame, layers: Layers, *, grid: bool, cell_m: float | None, whole_map: bool
) -> tuple[pd.Series, pd.Series, float | None]:
    """Each incident's area, each area's shape, and the size of the cells if the areas are a grid's.

    `rows` has `area`, `lon` and `lat`. With `whole_map`, the map's areas without incidents count too.
    """
    named, located = rows["area"].dropna(), rows.dropna(subset="lon")
    if grid or cell_m or not (layers.areas or len(named) > len(rows) / 2):
        return _cells(rows, cell_m)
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
    shapes = {name: layers.areas[name] for name in drawn.values() if name in dots or whole_map}
    return names, pd.Series(dots | shapes, sorted(dots | shapes, key=words.natural), object), None


def _cells(rows: pd.DataFrame, cell_m: float | None) -> tuple[pd.Series, pd.Series, float]:
    """Grid cells, named by row from the north and column from the west. By default there are about 50."""
    located = rows.dropna(subset="lon")
    if located.empty:
        raise InputError(
            "A grid needs coordinates, and these incidents have none. Use an export with places or beats."
        )
    projection = Projection.around(located["lon"], located["lat"])
    xy = projection.to_meters(located["lon"], located["lat"])
    core = xy[~outliers(xy)]
    cell_m = cell_m or 250 * float(np.ceil(np.sqrt(np.ptp(core, axis=0).prod() / 64 + 1) / 250))
    grid = Grid.covering(projection, core, cell_m)
    cells = pd.Series(grid.cells(xy), located.index)
    used = np.unique(cells[cells >= 0])
    row, column = np.divmod(used, grid.columns)
    names = pd.Series([f"R{grid.rows - r} C{c + 1}" for r, c in zip(row, column, strict=True)], used)
    shapes = projection.squares(grid.centers()[used], cell_m)
    return cells.map(names).reindex(rows.index), pd.Series(shapes, list(names)), cell_m
