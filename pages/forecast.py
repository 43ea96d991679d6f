"""Where to send patrols next, and how far to trust that."""

import streamlit as st

from analytics.core.options import options_of
from analytics.forecast import findings, widgets
from analytics.forecast.options import (
    BacktestOptions,
    ForecastOptions,
    ModelOptions,
    PatrolOptions,
    RepeatOptions,
)
from analytics.forecast.views.terrain import template
from analytics.web import controls, downloads, page, show
from analytics.web.form import Form

PARTS = {
    "boxes": "Hot spots",
    "sheet": "Patrol sheet",
    "compare": "Compare models",
    "terrain": "Risk terrain",
    "repeats": "Near repeats",
    "areas": "Area trends and officers",
}

context = page.begin("forecast")
match controls.tabs(
    {part: PARTS[part] for part in PARTS if context.detail or part != "sheet"}, key="forecast.part"
):
    case "boxes":
        form = Form(ForecastOptions(), "forecast", "{method}", options_of(ModelOptions))
        show.finding(findings.hot_spots, context, widgets.patrol_options(form, "method"))
    case "sheet":
        show.finding(findings.sheet, context, widgets.sheet_options(context))
    case "compare":
        tests = Form(
            BacktestOptions(), "forecast", "backtest", ["methods", "start", *options_of(ModelOptions)]
        )
        show.finding(findings.model_comparison, context, widgets.patrol_options(tests, "methods"))
    case "terrain":
        if context.layers("factors"):
            terrain = Form(ForecastOptions(method="rtm"), "forecast", "rtm")
            show.finding(findings.risk_terrain, context, terrain.finish("method", *options_of(PatrolOptions)))
        st.caption(
            "Risk terrain modeling needs places such as bars or bus stops. Upload them on the Data page, as a map "
            "layer of risk factors: a table with a kind and coordinates for each place, GeoJSON, or a shapefile."
        )
        downloads.button(template())
    case "repeats":
        repeats = Form(RepeatOptions(), "forecast", "repeats")
        repeats.row("band_m", "band_days")
        show.finding(findings.near_repeats, context, repeats.finish())
    case "areas":
        options = widgets.trend_options(context)
        if show.finding(findings.area_trends, context, options):
            show.finding(findings.officer_placement, context, options)
