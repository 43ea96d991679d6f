"""Where to look first for a serial offender."""

from dataclasses import replace

import streamlit as st

from analytics.profile import findings
from analytics.profile.run.stored import SeriesOptions
from analytics.profile.widgets import lists, parts, series
from analytics.profile.widgets.parts import expert_options
from analytics.web import access, controls, page, show
from analytics.web.form import Form

SHARED = {
    "search": "Search areas",
    "next": "Next crime",
    "crimes": "Crimes",
    "compare": "Compare methods",
    "pattern": "Pattern",
}
# A viewer is shown the linked series, and nothing of other offenders.
OWN = {"addresses": "Addresses", "solved": "Solved cases", "accuracy": "Accuracy"}

context = page.begin("profile")
series.filter_note(context)
form = Form(SeriesOptions(), "profile")
part = controls.tabs(SHARED if access.current().is_viewer else SHARED | OWN, key="profile.part")
if part in ("solved", "accuracy"):
    (parts.solved_cases if part == "solved" else parts.diagnostics)(
        context, expert_options(context, form).for_methods
    )
else:
    first, second, third = st.columns(3)
    with first:
        name = series.series_name(context)
    if chosen := series.chosen(context, name):
        with second:
            chosen = series.with_switches(context, chosen)
    if part == "pattern":
        parts.describe(context, chosen)
    elif chosen:
        with third:
            form.draw("method")
        options = replace(expert_options(context, form), series=chosen)
        if part == "search":
            show.finding(findings.search_areas, context, options)
        elif part == "next":
            show.finding(findings.next_crime, context, options)
        elif part == "crimes":
            show.finding(findings.influence, context, options)
            series.changes(context, chosen)
        else:
            (parts.side_by_side if part == "compare" else lists.addresses)(context, options)
