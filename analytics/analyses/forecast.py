"""Hot-spot forecasts."""

from dataclasses import dataclass
from datetime import date, timedelta

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.forecast.hot_spots import HotSpots, hits, hot_spots
from analytics.memory import remembered
from analytics.store.incidents import Incidents
from analytics.views import words
from analytics.views.colors import RED
from analytics.views.exports import layer_downloads
from analytics.views.finding import Finding
from analytics.views.maps import Features, Map


@dataclass(frozen=True)
class ForecastOptions:
    method: str = "kde"
    start: date | None = None
    days: int = 7
    boxes: int = 40
    cell_m: float = 150.0


def next_day(incidents: Incidents) -> date:
    incidents.require_days()
    covered = incidents.period()
    assert covered
    return (incidents.last or covered[1]) + timedelta(1)


@remembered
def forecast(incidents: Incidents, options: ForecastOptions, start: date) -> tuple[HotSpots, int, int]:
    """The boxes from `start`, the incidents that then fell in them, and all that happened."""
    rows = incidents.located().dropna()
    lonlat, day = rows[["lon", "lat"]].to_numpy(), ((rows.start - pd.Timestamp(start)).dt.days).to_numpy()
    spots = hot_spots(lonlat, day, 0, options.days, options.method, options.boxes, options.cell_m)
    later = lonlat[(day >= 0) & (day < options.days)]
    return spots, hits(spots, later), len(later)


def box_layer(spots: HotSpots, method: str, start: date) -> gpd.GeoDataFrame:
    centers, half = spots.grid.centers()[spots.ranked], spots.grid.cell_m / 2
    squares = spots.grid.projection.unproject(shapely.box(*(centers - half).T, *(centers + half).T))
    columns = {"rank": np.arange(len(centers)) + 1, "expected": spots.expected.ravel()[spots.ranked].round(3)}
    return gpd.GeoDataFrame({"method": method, "start": str(start), **columns}, geometry=squares, crs=4326)


def backtest(incidents: Incidents, options: ForecastOptions, starts: list[date]) -> dict[str, float]:
    windows = [forecast(incidents, options, start) for start in starts]
    hit_rate = sum(caught for _, caught, _ in windows) / max(sum(total for *_, total in windows), 1)
    spots = windows[-1][0]
    hull = shapely.MultiPoint(spots.grid.centers()[spots.expected.ravel() > 0]).convex_hull
    coverage = min(1.0, len(spots.ranked) * options.cell_m**2 / max(hull.area, 1))
    return {"hit_rate": hit_rate, "coverage": coverage, "pai": hit_rate / coverage}


@finding("forecast", "Hot spots")
def boxes(context: Context, options: ForecastOptions) -> Finding:
    start = options.start or next_day(context.incidents)
    layer = box_layer(forecast(context.incidents, options, start)[0], options.method, start)
    scores = backtest(
        context.incidents, options, [start - timedelta(options.days * k) for k in range(8, 0, -1)]
    )
    tips = [f"Box {rank}" for rank in layer["rank"]]
    return Finding(
        f"Patrol these {len(layer)} boxes from {words.day(start)}. Boxes like these, on "
        f"{words.percent(scores['coverage'])} of the area, caught {words.percent(scores['hit_rate'])} of the "
        f"incidents that followed (PAI {scores['pai']:.1f}).",
        map=Map([Features("Boxes", layer.geometry, RED, tips=tips)], backdrop(context)),
        table=pd.DataFrame({"Rank": layer["rank"], "Expected incidents": layer["expected"]}),
        notes=[f"{context.selection()}."],
        downloads=layer_downloads("boxes", lambda: layer),
    )
