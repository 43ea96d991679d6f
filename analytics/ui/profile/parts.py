"""The parts of the page that have widgets of their own."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.profile import accuracy, pattern, search
from analytics.analyses.profile.stored import ProfileOptions, SeriesChoice
from analytics.profiling.settings import DECAYS, METHODS, Settings
from analytics.reading.addresses import read_addresses
from analytics.ui import access, controls, downloads, show, trips, uploads
from analytics.ui.profile.picking import reading_options
from analytics.ui.text import plain
from analytics.views.exports import table_download

_ADDRESSES = {
    "name": ["First address", "Second address"],
    "longitude": [-101.5304, -101.4803],
    "latitude": [42.3919, 42.4043],
}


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


def addresses(context: Context, options: ProfileOptions) -> None:
    files = uploads.files(
        "Addresses of interest, with coordinates", key="addresses",
        help="The list is not stored, unless you add its ranking to the briefing.",
    )  # fmt: skip
    if not files:
        downloads.button(table_download("Addresses template", "addresses_template", pd.DataFrame(_ADDRESSES)))
        return
    found = read_addresses(*reading_options(files[0], "addresses"))
    if found.notes:
        st.caption(plain(" ".join(found.notes)))
    places = (np.where(np.isnan(axis), None, axis).tolist() for axis in (found.lon, found.lat))  # type: ignore[call-overload]
    listed = tuple(map(search.Address, found.names(), *places))
    show.finding(search.ranked_addresses, context, search.AddressOptions(options, listed))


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
    solved, zones = context.workspace.item("trips"), context.workspace.item("zones")
    if solved:
        curve = controls.choice("Curve", DECAYS, key="profile.curve", default=settings.decay, width=300)
        fitted = replace(settings, decay=curve, fit=True, parameters=())
        show.finding(accuracy.calibration, context, accuracy.AccuracyOptions(fitted))
    else:
        st.write(
            "Solved cases fit the profile to your area and check it. They also allow the Bayesian methods."
        )
    if access.current().can_upload:
        with st.expander(
            plain(f"Solved cases: {solved.name if solved else 'none yet'}"), expanded=not solved
        ):
            trips.trips_upload()
        with st.expander(plain(f"Zones (optional): {zones.name if zones else 'none yet'}")):
            trips.zones_upload()


def diagnostics(context: Context, settings: Settings) -> None:
    options = accuracy.AccuracyOptions(settings)
    if not context.workspace.item("trips"):
        solved_cases(context, settings)
    elif show.finding(accuracy.best_method, context, options):
        show.finding(accuracy.by_crime_type, context, options)
        show.finding(accuracy.statistics, context, options)
