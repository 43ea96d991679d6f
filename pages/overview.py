"""The weekly picture, where a workspace opens."""

import streamlit as st

from analytics.analysis import gated
from analytics.overview import findings, widgets
from analytics.overview.options import OverviewOptions
from analytics.patterns.widgets import mention
from analytics.web import controls, page, show
from analytics.web.form import Form

PARTS = {"summary": "Summary", "table": "CompStat sheet", "shifts": "Rise and fall", "times": "Day and hour"}
DETAILED_PARTS = {"repeats": "Repeat addresses", "recent": "Recent incidents"}

context = page.begin("overview")
has = gated.contents(context)
form = Form(OverviewOptions(), "overview")

match controls.tabs(PARTS | DETAILED_PARTS if context.detail else PARTS, key="overview.part"):
    case "summary":
        form.values["week_ends"] = next(iter(controls.get("overview.week_ends")), None)
        panels = [findings.headline, findings.density, findings.weekly]
        # Without days the first panel can only say why it is missing, so it goes last.
        first, *rest = panels if has.days else [*panels[1:], panels[0]]
        show.finding(first, context, form.options)
        alerts = st.container()
        for analysis in rest:
            show.finding(analysis, context, form.options)
        with alerts:  # last, so that nothing waits for the scan
            mention(context)
    case "table":
        show.finding(findings.table, context, widgets.sheet_options(context, form))
    case "shifts":
        form.draw("compare_days", width=230, step=7)
        show.finding(findings.rise_and_fall, context, form.options)
    case "times":
        show.finding(findings.day_and_hour, context, form.options)
    case "repeats":
        show.finding(findings.repeats, context, form.options)
    case "recent":
        show.finding(findings.recent, context, form.options)
