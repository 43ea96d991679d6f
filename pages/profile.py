"""Where to look first for a serial offender."""

import streamlit as st

from analytics.analyses.profile import search
from analytics.analyses.profile.stored import ProfileOptions, SeriesChoice
from analytics.profiling.settings import METHODS
from analytics.ui import access, controls, page, show, trash
from analytics.ui.profile import parts, series
from analytics.ui.profile.addresses import addresses
from analytics.ui.profile.settings import expert_settings

SHARED = {"search": "Search areas", "crimes": "Crimes", "compare": "Compare methods", "pattern": "Pattern"}
# A viewer is shown the linked series, and nothing of other offenders.
OWN = {"addresses": "Addresses", "solved": "Solved cases", "accuracy": "Accuracy"}

context = page.begin("profile")
part = controls.tabs(SHARED if access.current().is_viewer else SHARED | OWN, key="profile.part")
if part in ("solved", "accuracy"):
    settings, _ = expert_settings(context)
    (parts.solved_cases if part == "solved" else parts.diagnostics)(context, settings)
else:
    first, second, third = st.columns(3)
    with first:
        name = series.series_name(context)
    chosen: SeriesChoice | None = SeriesChoice(name)
    if name == series.NEW:
        chosen = SeriesChoice(crimes=crimes) if (crimes := series.draft(context)) else None
    if chosen:
        with second:
            chosen = series.with_switches(context, chosen)
    if part == "pattern":
        parts.describe(context, chosen)
    elif chosen:
        with third:
            method = controls.choice("Method", METHODS, key="profile.method")
        options = ProfileOptions(chosen, method, *expert_settings(context))
        if part == "search":
            show.finding(search.search_areas, context, options)
        elif part == "crimes":
            show.finding(search.influence, context, options)
            if chosen.name and (item := context.workspace.item("series", chosen.name)):
                trash.delete_button(item, "Delete this series", "Its incidents stay in the dataset.")
        else:
            (parts.side_by_side if part == "compare" else addresses)(context, options)
