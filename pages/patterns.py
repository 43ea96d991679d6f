"""Today's alerts, and a series from its first look to its bulletin."""

from functools import partial

import streamlit as st

from analytics.briefing.widgets.bulletin import Bulletin
from analytics.patterns import findings, widgets
from analytics.profile.findings import next_crime
from analytics.profile.run.stored import SeriesOptions
from analytics.profile.widgets import series
from analytics.web import access, controls, page, show

SCAN = {"alerts": "Alerts", "record": "Track record"}
SERIES = {"series": "A series", "belong": "What may belong", "next": "Next crime", "bulletin": "Bulletin"}

context = page.begin("patterns")
if access.current().is_viewer:
    # They get a series only if their link names it, and no incidents from beyond it.
    SERIES = {part: SERIES[part] for part in SERIES if part != "belong" and controls.get(widgets.SERIES)}
part = controls.tabs(SCAN | SERIES, key=widgets.PART)
if part == "alerts":
    widgets.alerts(context, series.adopt, lambda *of: Bulletin(context, *of).button())
elif part == "record":
    widgets.record(context)
else:
    series.filter_note(context)
    with st.container(width=520):
        name = series.series_name(context)
    if chosen := series.chosen(context, name):
        match part:
            case "series":
                options = widgets.link_options(context, chosen, "searched", "reach_days", "top")
                show.finding(
                    findings.series,
                    context,
                    options,
                    more=Bulletin(context, chosen, columns=options.columns).button,
                )
                series.changes(context, chosen)
            case "belong":
                extend = partial(series.extend, context, chosen.name)
                widgets.candidates(context, widgets.link_options(context, chosen), extend)
            case "next":
                show.finding(next_crime, context, SeriesOptions(series=chosen))
            case "bulletin":
                Bulletin(context, chosen, columns=controls.get("patterns.columns")).editor()
