"""Arrange the chosen findings, add notes, and download them as one printable file."""

from datetime import date

import streamlit as st

from analytics.ui import access, briefing, downloads, page
from analytics.views.exports import Download

context = page.begin("briefing", filtered=False)
st.write(
    "One file that opens offline and prints cleanly, always from the latest data. "
    "To add a finding, choose **Add to briefing** beside it on any page."
)
if not access.current().can_edit:
    st.caption("What you change here lasts as long as this tab.")
chosen = briefing.current()
if chosen.entries:

    def html() -> str:
        return chosen.html(context.workspace, detail=context.detail)

    with st.container(horizontal=True, vertical_alignment="center"):
        file = Download(
            "Download the briefing", f"briefing-{date.today()}.html", lambda: html().encode(), True
        )
        downloads.button(file, primary=True)
        preview = st.toggle("Preview")
    if preview:
        with st.spinner("Working…", show_time=True):
            st.iframe(html(), height=800)
    briefing.editor(context.workspace)
