"""A patrol sheet: a few boxes, each with its busiest times and what happened there lately."""

from dataclasses import dataclass
from datetime import timedelta

import geopandas as gpd
import pandas as pd

from analytics.analysis.week import week_table
from analytics.core.calendar import Span, day_of
from analytics.forecast.methods.peaks import Peak, peaks
from analytics.forecast.options import SheetOptions
from analytics.forecast.run.hot_spots import Forecast, box_filter, box_layer, forecast
from analytics.forecast.run.layers import NO_LAYERS, Layers
from analytics.store.incidents import Incidents

PEAK_DAYS = 365


@dataclass(frozen=True)
class Stop:
    peaks: tuple[Peak, Peak] | None
    timed: bool
    lately: int
    offenses: pd.DataFrame  # of those: offense, incidents
    latest: pd.DataFrame  # the last incident's row, however long ago


@dataclass(frozen=True)
class Sheet:
    forecast: Forecast
    boxes: gpd.GeoDataFrame
    stops: list[Stop]
    lately: Span


def patrol_sheet(incidents: Incidents, options: SheetOptions, layers: Layers = NO_LAYERS) -> Sheet:
    result = forecast(incidents, options.forecast, layers)
    layer, last = box_layer(incidents, result, layers), day_of(result.spots.start - 1)
    lately, timed, stops = (
        (last - timedelta(options.lately_days - 1), last),
        incidents.summary().timed > 0,
        [],
    )
    for _, box in layer.iterrows():
        here = incidents.under(box_filter(incidents, incidents.filter, result.left_out, box))
        year = here.but(first=last - timedelta(PEAK_DAYS - 1))
        busiest = peaks(week_table(year).to_numpy(), options.shift) if year.summary().timed else None
        recent = here.but(first=lately[0])
        counts = recent.summary().incidents, recent.query("incidents/per_offense")
        stops.append(Stop(busiest, timed, *counts, here.query("incidents/latest", most=1)))
    return Sheet(result, layer, stops, lately)
