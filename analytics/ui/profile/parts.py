"""The parts of the page that have widgets of their own."""

from dataclasses import replace

import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.profile import accuracy, pattern, search
from analytics.analyses.profile.stored import ProfileOptions, SeriesChoice
from analytics.profiling.settings import DECAYS, METHODS, Settings
from analytics.ui import controls, show, trips


def side_by_side(context: Context, options: ProfileOptions) -> None:
    focus, usual = None, {"left": options.method, "right": "jtc" if options.method == "rossmo" else "rossmo"}
    for column, (side, default) in zip(st.columns(2), usual.items(), strict=True):
        with column, show.problems():
            method = controls.choice(f"On the {side}", METHODS, key=f"profile.{side}", default=default)
            with st.spinner("Working…"):
                shown = search.profile_map(context, replace(options, method=method))
            focus = focus or shown.focus
            show.map(replace(shown, focus=focus), context, side)
    show.finding(search.methods, context, options)


def describe(context: Context, series: SeriesChoice | None) -> None:
    sources = ({"series": "This series"} if series else {}) | {
        "filter": "The incidents in the sidebar's filter"
    }
    units = context.units
    with st.container(horizontal=True):
        source = controls.choice("Describe", sources, key="profile.describe")
        weights = controls.choice("Weigh", pattern.WEIGHTS, key="profile.weights")
        area = controls.optional_number(
            f"Study area ({units.area_symbol})", 0.001, 1e6, key="profile.area",
            help="For the nearest neighbor index. Automatic is the rectangle around the crimes.",
        )  # fmt: skip
    options = pattern.PatternOptions(
        series if source == "series" else None, weights, area and area * units.meters**2
    )
    show.finding(pattern.pattern, context, options)


def solved_cases(context: Context, settings: Settings) -> None:
    if context.workspace.item("trips"):
        trips.upload_boxes(expanded=False)
        curve = controls.choice("Curve", DECAYS, key="profile.curve", default=settings.decay, width=300)
        fitted = replace(settings, decay=curve, fit=True, parameters=())
        show.finding(accuracy.calibration, context, accuracy.AccuracyOptions(fitted))
    else:
        st.write(
            "Solved cases fit the profile to your area and check it. They also allow the Bayesian methods."
        )
        trips.upload_boxes(expanded=True)


def diagnostics(context: Context, settings: Settings) -> None:
    options = accuracy.AccuracyOptions(settings)
    if not context.workspace.item("trips"):
        solved_cases(context, settings)
    elif show.finding(accuracy.best_method, context, options):
        show.finding(accuracy.by_crime_type, context, options)
        show.finding(accuracy.statistics, context, options)
