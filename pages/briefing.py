"""Arrange the chosen findings, add notes, and download them as one printable file."""

from datetime import date

import streamlit as st

from analytics.briefing.options import BriefingOptions
from analytics.briefing.run import briefing_html
from analytics.briefing.widgets import editor
from analytics.render.exports import Download
from analytics.web import briefing, desk, downloads, page

context, mine = page.begin("briefing", filtered=False), desk.mine()
st.write(
    "One file that opens offline and prints cleanly, always from the latest data. "
    "To add a finding, choose **Add to briefing** beside it on any page."
)
if not mine.granted.can_edit:
    st.caption(f"What you change here is for this browser only, and lasts up to {desk.HELD_DAYS} days.")
if (chosen := briefing.current(mine)).entries:

    def html() -> str:
        return briefing_html(
            briefing.current(mine), context.workspace, BriefingOptions(detail=context.detail)
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        file = Download(
            "Download the briefing", f"briefing-{date.today()}.html", lambda: html().encode(), primary=True
        )
        downloads.button(file, after_edits=True)
        preview = st.toggle("Preview")
    with st.container():
        if preview:
            with st.spinner("Working…", show_time=True):
                st.iframe(html(), height=800)
    editor(chosen, context)
