"""The options of a profile, and the parts of the page that have widgets of their own."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import pandas as pd
import pyarrow as pa
import streamlit as st

from analytics.analysis.context import Context
from analytics.analysis.gazetteer import placed_in
from analytics.errors import InputError
from analytics.profile import findings
from analytics.profile.options import DECAYS, DISTANCES, METHODS, PRIORS, MethodOptions
from analytics.profile.run.stored import Address, SeriesChoice, SeriesOptions, SeriesPatternOptions
from analytics.profile.widgets.series import reading_options
from analytics.reading.addresses import read_addresses
from analytics.render.exports import table_download
from analytics.spatial.decay import DEFAULTS
from analytics.store.trips import load_zones
from analytics.web import actions, controls, desk, downloads, pending, show, trips, uploads
from analytics.web.actions import Done
from analytics.web.form import Form
from analytics.web.pending import Pending
from analytics.web.text import escape

_PARAMETERS = {
    "a": "Height",
    "slope": "Slope per mile",
    "rate": "Rate per mile",
    "mean": "Mean",
    "sd": "Standard deviation",
    "peak": "Peak (miles)",
}
_DRAFT = "addresses"
_TEMPLATE = {
    "name": ["First address", "Second address"],
    "address": ["100 Example St", "200 Sample Ave"],
    "longitude": [-101.5304, -101.4803],
    "latitude": [42.3919, 42.4043],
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


def addresses(context: Context, options: SeriesOptions) -> None:
    help = "The list is kept for your next visit, until you remove it or upload another."
    field = actions.emptied("typed", by="rank address")
    with (
        st.form("typed address", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(
            "An address", max_chars=200, placeholder="A house, or two streets", width=420, key=field
        )
        actions.button("Rank it", partial(_keep_typed, context, field), key="rank address", submit=True)
    if file := uploads.box("Or a list of addresses, with or without coordinates", key=_DRAFT, help=help):
        _keep_read(file, context)
    if not (kept := desk.mine().draft(_DRAFT)):
        downloads.button(table_download("Addresses template", "addresses_template", pd.DataFrame(_TEMPLATE)))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(escape(" ".join([f"The list is from {kept['file']}.", *kept["notes"]])), width="content")
        actions.button("Remove the list", partial(_remove, kept), key="remove addresses", type="tertiary")
    listed = tuple(Address(*row) for row in kept["rows"])
    show.finding(findings.ranked_addresses, context, replace(options, addresses=listed))


def _keep_typed(context: Context, field: str) -> None:
    text = " ".join(st.session_state[field].split())
    if not text:
        return
    typed = pa.table({"address": [text], "lon": pa.nulls(1, pa.float64()), "lat": pa.nulls(1, pa.float64())})
    (found,) = placed_in(context, typed).to_pylist()
    if found["reason"]:
        raise InputError(
            f"“{text}” cannot be placed: {found['reason']}. Check it, or upload it with its coordinates."
        )
    kept = desk.mine().draft(_DRAFT) or {"file": "what you typed", "notes": [], "rows": []}
    _keep(
        kept
        | {"rows": [*(row for row in kept["rows"] if row[0] != text), (text, found["lon"], found["lat"])]}
    )


def _keep_read(file: Pending, context: Context) -> None:
    asked = reading_options(file)

    def read() -> None:
        found = read_addresses(*asked)
        if len(found.rows) > findings.MOST_ADDRESSES:
            raise InputError(f"A list can have {findings.MOST_ADDRESSES:,} addresses. Upload a shorter one.")
        places = placed_in(context, found.rows).select(["lon", "lat"]).to_pydict().values()
        _keep(
            {
                "file": file.upload.name,
                "notes": found.notes,
                "rows": [*zip(found.names(), *places, strict=True)],
            }
        )

    file.once("list", asked, read)


def _keep(kept: desk.Json) -> None:
    desk.mine().change(_DRAFT, lambda _: kept)


def _remove(kept: desk.Json) -> Done:
    pending.put(_DRAFT, None)
    _keep({})
    return Done(f"Removed the list from {kept['file']}.", partial(_keep, kept))
