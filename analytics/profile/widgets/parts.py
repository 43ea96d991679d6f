"""The options of a profile, and the parts of the page that have widgets of their own."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from analytics.analysis.context import Context
from analytics.analysis.series import SeriesChoice
from analytics.profile import findings
from analytics.profile.options import DECAYS, DISTANCES, METHODS, PRIORS, MethodOptions
from analytics.profile.run.stored import SeriesOptions, SeriesPatternOptions
from analytics.spatial.decay import DEFAULTS
from analytics.store.trips import load_zones
from analytics.web import controls, show, trips
from analytics.web.form import Form

_PARAMETERS = {
    "a": "Height",
    "slope": "Slope per mile",
    "rate": "Rate per mile",
    "mean": "Mean",
    "sd": "Standard deviation",
    "peak": "Peak (miles)",
}


def side_by_side(context: Context, options: SeriesOptions) -> None:
    focus, usual = None, {"left": options.method, "right": "jtc" if options.method == "rossmo" else "rossmo"}
    for column, (side, default) in zip(st.columns(2), usual.items(), strict=True):
        with column, show.problems():
            method = controls.choice(f"On the {side}", METHODS, key=f"profile.{side}", default=default)
            with st.spinner("Working…"):
                shown = findings.profile_map(context, replace(options, method=method))
            focus = focus or shown.focus
            show.map(replace(shown, focus=focus), context, side)
    show.finding(findings.methods, context, options)


def describe(context: Context, series: SeriesChoice | None) -> None:
    sources = ({"series": "This series"} if series else {}) | {"filter": "The incidents that pass the filter"}
    form = Form(SeriesPatternOptions(), "profile", "pattern")
    left, right = st.columns([1, 2])
    with left:
        form.values["series"] = (
            series if controls.choice("Describe", sources, key="profile.describe") == "series" else None
        )
    with right:
        form.rest()
    show.finding(findings.pattern, context, form.options)


def solved_cases(context: Context, options: MethodOptions) -> None:
    if context.workspace.item("trips"):
        trips.upload_boxes(expanded=False)
        curve = controls.choice("Curve", DECAYS, key="profile.curve", default=options.decay, width=300)
        fitted = replace(options, decay=curve, fit=True, parameters=())
        show.finding(findings.calibration, context, fitted)
    else:
        st.write(
            "Solved cases fit the profile to your area and check it. They also allow the Bayesian methods."
        )
        trips.upload_boxes(expanded=True)


def diagnostics(context: Context, options: MethodOptions) -> None:
    if not context.workspace.item("trips"):
        solved_cases(context, options)
    elif show.finding(findings.best_method, context, options):
        show.finding(findings.by_crime_type, context, options)
        show.finding(findings.statistics, context, options)


def expert_options(context: Context, form: Form[SeriesOptions]) -> SeriesOptions:
    item = context.workspace.item
    with st.expander("Expert settings"):
        zones, solved = item("zones"), item("trips") and form.draw("use_solved")
        needs = {
            "solved": solved,
            "calibrated": solved,
            "dwellings": zones,
            "streets": context.layer("streets"),
        }

        def possible(choices: Mapping[str, str]) -> dict[str, str]:
            return {name: label for name, label in choices.items() if needs.get(name, True)}

        form.rest(
            "method",
            "parameters",
            *(name for name, can in (("over_zones", zones), ("fit", solved)) if not can),
            prior=possible(PRIORS),
            dwellings={name: name for name in load_zones(zones).attributes} if zones else {},
            distance=possible(DISTANCES),
            decay=possible(DECAYS),
        )
        decay = "" if form.options.fit else form.options.decay or ""
        with st.container(horizontal=True):
            form.values["parameters"] = tuple(
                (
                    name,
                    controls.number(
                        _PARAMETERS[name],
                        -1e4,
                        1e4,
                        key=f"profile.{decay}.{name}",
                        default=usual,
                        format="%g",
                    ),
                )
                for name, usual in DEFAULTS.get(decay, {}).items()
            )
    return form.options
