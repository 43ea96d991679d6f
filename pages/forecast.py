"""Where to send patrols next, and how far to trust that."""

import streamlit as st

from analytics.analyses import forecast
from analytics.ui import controls, downloads, page, show
from analytics.ui.forecast import areas, hot_spots
from analytics.views.forecast.terrain import template

PARTS = {
    "boxes": "Hot spots",
    "compare": "Compare models",
    "terrain": "Risk terrain",
    "repeats": "Near repeats",
    "areas": "Area trends and officers",
}

context = page.begin("forecast")
match controls.tabs(PARTS, key="forecast.part"):
    case "boxes":
        show.finding(forecast.hot_spots, context, hot_spots.forecast_options())
    case "compare":
        show.finding(forecast.model_comparison, context, hot_spots.comparison_options())
    case "terrain":
        if context.workspace.items("factors"):
            show.finding(forecast.risk_terrain, context, hot_spots.terrain_options())
        st.caption(
            "Risk terrain modeling needs places such as bars or bus stops. Upload them on the Data page, as a map "
            "layer of risk factors: a table with a kind and coordinates for each place, GeoJSON, or a shapefile."
        )
        downloads.button(template())
    case "repeats":
        show.finding(forecast.near_repeats, context, hot_spots.repeat_options())
    case "areas":
        options = areas.trend_options(context)
        if show.finding(forecast.area_trends, context, options):
            show.finding(forecast.officer_placement, context, options)
