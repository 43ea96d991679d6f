"""Forecasting: the hit rate of every model on five real cases, and the error of each area trend."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import geopandas as gpd
import numpy as np

from analytics.analysis.files import incidents_from
from analytics.core.filter import Filter
from analytics.forecast.options import BacktestOptions, TrendOptions
from analytics.forecast.run.hot_spots import compare
from analytics.forecast.run.layers import Layers
from analytics.forecast.run.trend import forecast_areas
from analytics.reading import read_incidents, read_layer
from analytics.store.incidents import Incidents
from benchmarks.harness import REAL_DATA, Figure

CITIES = REAL_DATA / "cities"
# The file, the offense, the first window, days, windows, and boxes for about 1% of the city.
CASES = {
    "Chicago burglary": ("chicago/burglary_2016.csv.gz", "", date(2016, 9, 11), 7, 16, 258),
    "Chicago assault": ("chicago/aggravated_assault.csv.gz", "", date(2018, 1, 3), 28, 26, 258),
    "Portland burglary": ("portland/burglary_vehicle.csv.gz", "burglary", date(2015, 6, 4), 28, 26, 177),
    "Portland vehicle theft": (
        "portland/burglary_vehicle.csv.gz",
        "motor vehicle theft",
        date(2015, 6, 4),
        28,
        26,
        177,
    ),
    "Vancouver theft from vehicles": (
        "vancouver/crimes_2020.csv.gz",
        "Theft from Vehicle",
        date(2020, 9, 11),
        7,
        16,
        55,
    ),
}
AREAS = {
    "chicago/aggravated_assault.csv.gz": "beats.geojson",
    "portland/burglary_vehicle.csv.gz": "districts.geojson",
    "vancouver/crimes_2020.csv.gz": "neighbourhoods.geojson",
}


def run() -> Iterator[Figure]:
    gains = defaultdict(list)
    for name in CASES:
        for method, gain, figure in _hot_spots(name):
            gains[method].append(gain)
            yield figure
    for method, each in gains.items():
        mean, target = float(np.exp(np.log(each).mean())), 1.29 if method == "auto" else None
        yield Figure(
            f"Hits over the fixed grid's, {method}", mean, at_least=target, detail=f"{len(each)} cases"
        )
    yield from _trends()


def _hot_spots(name: str) -> Iterator[tuple[str, float, Figure]]:
    path, offense, start, days, windows, boxes = CASES[name]
    file = CITIES / path
    incidents = incidents_from(
        Incidents.of(read_incidents(file).rows), filter=Filter(offenses=(offense,) if offense else ())
    )
    options = BacktestOptions(
        methods=("all",), start=start, days=days, windows=windows, boxes=boxes, cell_m=150
    )
    boundary = read_layer(file.with_name("boundary.geojson"))
    scores = compare(incidents, options, Layers.of(boundary)).scores
    # Only rtm gets factors, since Chicago's date from after its burglaries.
    layers = Layers.of(boundary, None, _factors(file, incidents, start))
    scores |= compare(incidents, replace(options, methods=("rtm",)), layers).scores
    for method, score in scores.items():
        detail = f"fixed grid {score.grid_hit_rate:.1%}, PAI {score.pai:.1f}, PEI* {score.pei:.2f}"
        yield (
            method,
            score.hit_rate / score.grid_hit_rate,
            Figure(f"{name}, {method}", 100 * score.hit_rate, "%", detail=detail),
        )


def _factors(file: Path, incidents: Incidents, start: date) -> dict[str, gpd.GeoDataFrame]:
    """The city's factor file or, where it has none, the places of its other offenses before the start."""
    if (factors := file.with_name("factors.csv.gz")).exists():
        return {factors.name: read_layer(factors)}
    earlier = incidents.everything().but(last=start - timedelta(1))
    others = [name for name in earlier.offense_names() if name not in incidents.filter.offenses]
    places = {name: earlier.but(offenses=[name]).query("incidents/located") for name in others}
    return {
        name: gpd.GeoDataFrame(geometry=gpd.points_from_xy(rows["lon"], rows["lat"]), crs=4326)
        for name, rows in places.items()
    }


def _trends() -> Iterator[Figure]:
    for path, areas in AREAS.items():
        file = CITIES / path
        incidents, layers = (
            Incidents.of(read_incidents(file).rows),
            Layers.of(areas=read_layer(file.with_name(areas))),
        )
        errors = forecast_areas(incidents, TrendOptions(), layers).trends.errors
        for method in ("pooled", "weighted", "recent", "average"):
            yield Figure(
                f"{file.parent.name.title()} areas, {method}: error over a plain mean's",
                errors[method] / errors["mean"],
            )
