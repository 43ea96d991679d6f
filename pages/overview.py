"""The weekly picture, where a workspace opens."""

import streamlit as st

from analytics.analyses import gated, overview
from analytics.analyses.overview import OverviewOptions
from analytics.ui import access, controls, page, show
from analytics.ui.profile import picked, series

PARTS = {"summary": "Summary", "table": "Compare periods", "shifts": "Rise and fall", "times": "Day and hour"}
DETAILED_PARTS = {"repeats": "Repeat addresses", "recent": "Recent incidents"}
LENGTHS = {"7": "7 days", "28": "28 days", "91": "13 weeks", "364": "52 weeks"}

context = page.begin("overview")
has = gated.has(context)
match controls.tabs(PARTS | DETAILED_PARTS if context.detail else PARTS, key="overview.part"):
    case "summary":
        panels = [overview.headline, overview.density, overview.weekly]
        # Without days the first panel can only say why it is missing, so it goes last.
        for analysis in panels if has.days else [*panels[1:], panels[0]]:
            show.finding(analysis, context, OverviewOptions())
    case "table":
        group = controls.choice("One row per", overview.GROUPS, key="overview.group", width=240)
        show.finding(overview.table, context, OverviewOptions(group))
    case "shifts":
        days = controls.choice("Compare the last", LENGTHS, key="overview.compare", default="28", width=240)
        show.finding(overview.rise_and_fall, context, OverviewOptions(shift_days=int(days)))
    case "times":
        show.finding(overview.day_and_hour, context, OverviewOptions())
    case "repeats":
        show.finding(overview.repeats, context, OverviewOptions())
    case "recent":
        length = (
            int(controls.choice("The last", LENGTHS, key="overview.recent", width=240)) if has.days else 7
        )
        options = OverviewOptions(recent_days=length)
        if has.places and not access.current().is_viewer:
            rows = overview.latest(context.incidents, length)
            picks = picked.among(rows), picked.among(rows.dropna(subset="lon"))
            show.finding(overview.recent, context, options, picks=picks)
            st.caption("Click pins or tick rows that may be one offender's work.")
            series.hand_over()
        else:
            show.finding(overview.recent, context, options)
