"""Where to send patrols next."""

import streamlit as st

from analytics.analyses import forecast
from analytics.forecast.hot_spots import METHODS
from analytics.ui import controls, page, show

context = page.begin("forecast")
with st.expander("Settings"):
    options = forecast.ForecastOptions(
        method=controls.choice("Model", METHODS, key="forecast.method", default="kde"),
        days=controls.number("Days ahead", 1, 90, key="forecast.days", default=7),
        boxes=controls.number("Boxes", 1, 1000, key="forecast.boxes", default=40),
    )
show.finding(forecast.boxes, context, options)
