"""Hot spots, their backtests, near repeats and area trends.

`forecast`, `compare`, `fit_terrain`, `count_near_repeats` and `forecast_areas` need only `Incidents`.
The rest are findings.
"""

from analytics.analyses.forecast.area_findings import area_trends, officer_placement
from analytics.analyses.forecast.areas import TrendOptions, forecast_areas, roster
from analytics.analyses.forecast.boxes import box_layer
from analytics.analyses.forecast.findings import hot_spots, model_comparison, risk_terrain
from analytics.analyses.forecast.layers import Layers
from analytics.analyses.forecast.options import ComparisonOptions, ForecastOptions, RepeatOptions
from analytics.analyses.forecast.repeats import near_repeats
from analytics.analyses.forecast.runs import compare, count_near_repeats, fit_terrain, forecast

__all__ = [
    "ComparisonOptions",
    "ForecastOptions",
    "Layers",
    "RepeatOptions",
    "TrendOptions",
    "area_trends",
    "box_layer",
    "compare",
    "count_near_repeats",
    "fit_terrain",
    "forecast",
    "forecast_areas",
    "hot_spots",
    "model_comparison",
    "near_repeats",
    "officer_placement",
    "risk_terrain",
    "roster",
]
