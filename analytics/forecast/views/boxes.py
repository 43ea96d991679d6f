"""A hot-spot forecast, for the person who sends the patrols."""

from datetime import timedelta

import numpy as np
import pandas as pd
from scipy import ndimage

from analytics.core import words
from analytics.core.calendar import day_of
from analytics.core.units import Units
from analytics.forecast.methods.backtest import Score
from analytics.forecast.methods.hot_spots import HotSpots
from analytics.forecast.run.hot_spots import Forecast
from analytics.render.colors import BLUES, RED, Scale
from analytics.render.maps import Features, Surface

COUNT_MAP = "The count map is the cells of a fixed grid that had the most earlier incidents."
_HEADERS = {
    "rank": "Rank",
    "place": "Place",
    "expected": "Expected incidents",
    "past": "Past incidents",
    "area": "Area",
    "address": "Commonest address",
    "lon": "Longitude",
    "lat": "Latitude",
}


def sentence(result: Forecast) -> str:
    spots, shift, left_out = result.spots, result.options.shift, result.left_out
    first, count = day_of(spots.start), len(spots.boxes)
    when = words.days(first, first + timedelta(spots.study.days - 1))
    hours = f", {shift[0]:02}:00 to {shift[1]:02}:00" if shift else ""
    what = f"all offenses but {words.listed(left_out, 3)}" if left_out else words.listed(result.offenses, 3)
    these = "this box" if count == 1 else f"these {count:,} boxes"
    tested = record(spots, result.score) if result.score else result.untested
    return f"Patrol {these}, {when}{hours}{f', for {what}' if what else ''}. {tested}"


def record(spots: HotSpots, score: Score) -> str:
    """The backtest in a sentence."""
    days = spots.study.days
    horizon = {1: "day's", 7: "week's"}.get(days, f"{days} days'")
    interval = f" (95% interval {span(score.hit_rate_interval)})" if score.hit_rate_interval else ""
    return (
        f"In {words.counted(score.windows, 'test')} on earlier dates, boxes like these, on "
        f"{area_share(score)} of the area, caught {words.percent(score.hit_rate)} of the next "
        f"{horizon} incidents{interval}; the count map caught {words.percent(score.grid_hit_rate)}.{doubt(score)}"
    )


def area_share(score: Score) -> str:
    """Whole boxes seldom make exactly the share asked for, and 0.99% would only distract."""
    return words.percent(round(score.coverage, 3) if score.coverage > 0.005 else score.coverage)


def doubt(score: Score) -> str:
    """What to add when a lead over the count map is not clear."""
    if score.hit_rate <= score.grid_hit_rate:
        return " So it did no better than the count map."
    if not score.gain_interval:
        return " That is too few tests to say that it does better."
    return " That lead could be chance, so it may do no better." if score.gain_interval[0] <= 0 else ""


def span(interval: tuple[float, float]) -> str:
    return f"{words.percent(interval[0])} to {words.percent(interval[1])}"


def method_notes(spots: HotSpots, score: Score | None, units: Units) -> list[str]:
    study = spots.study
    where = "inside the boundary" if study.bounded else "around the incidents"
    return [
        f"Boxes are {units.distance(study.box_m)} square, and the area is the {units.area(study.area_m2)} {where}.",
        f"Learned from {words.counted(spots.incidents, 'incident')}. Expect about {spots.total:,.0f} in the whole "
        f"area, {spots.expected.sum():,.1f} of them in the boxes.",
        *([f"The tests held {score.incidents:,.0f} incidents. {COUNT_MAP}"] if score else []),
    ]


def box_table(layer: pd.DataFrame) -> pd.DataFrame:
    columns = [name for name in _HEADERS if name in layer]
    table = pd.DataFrame(layer[columns]).round({"expected": 2 if layer["expected"].min() >= 0.05 else 3})
    # As text, since a table shows numbers to three decimals, which is a block.
    as_text = {name: table[name].map("{:.5f}".format) for name in ("lon", "lat")}
    return table.assign(**as_text).rename(columns=_HEADERS)


def box_features(layer: pd.DataFrame, box_m: float, units: Units) -> Features:
    tips = [f"Box {box.rank}: {box.place}, {box.expected:.2g} expected" for box in layer.itertuples()]
    title = f"Boxes to patrol ({units.distance(box_m)})"
    return Features(
        title, layer["geometry"], RED, size=2.5, filled=False, tips=tips, labels=list(layer["rank"])
    )


def risk_surface(spots: HotSpots, units: Units) -> Surface:
    """The model's risk, blurred to be readable behind the boxes. The thinner half is left clear."""
    tiles, cells = spots.study.tiles, spots.risk.per_cell()
    split = len(cells) // tiles.rows
    shares = cells.reshape(tiles.rows, split, tiles.columns, split).sum(axis=(1, 3)) / max(cells.sum(), 1)
    density = ndimage.gaussian_filter(shares, 1) * spots.total / (tiles.cell_m / units.meters) ** 2
    starts = np.quantile(density, [0.4, 0.65, 0.85], weights=density + 1e-30, method="inverted_cdf")
    scale = Scale.of([max(words.significant(start), 1e-6) for start in starts], BLUES[:3])
    return Surface(f"Expected per {units.area_symbol}", tiles, density, scale)
