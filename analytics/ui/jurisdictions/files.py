"""Adding and removing NIBRS files."""

import streamlit as st

from analytics.analyses.context import Context
from analytics.analyses.jurisdictions.quality import template
from analytics.reading.nibrs import read_nibrs
from analytics.store.nibrs import KIND, add_nibrs, stored_files
from analytics.ui import access, controls, downloads, show, uploads
from analytics.ui.text import plain
from analytics.views.exports import table_download


def manage_files(context: Context) -> None:
    if not access.current().can_upload:
        st.info("You cannot add data here. Create a workspace on the Data page, or ask this one's owner.")
        return
    st.write(
        "Add a state's NIBRS zip from the FBI's Crime Data Explorer, just as it was downloaded; several states or "
        "years can go together. Or add a CSV with each jurisdiction's population, and either one row per incident "
        "or one row of counts per jurisdiction."
    )
    chosen = uploads.files("NIBRS zips or CSV files", key="nibrs", several=True)
    if chosen and st.button("Add", type="primary"):
        with show.problems():
            with st.spinner("Reading…", show_time=True):
                files = read_nibrs(chosen)
                with uploads.destination(files[0].name) as workspace:
                    add_nibrs(workspace, files)
            for setting in ("tab", "files", "offenses", "target", "agency"):
                controls.put(f"jurisdictions.{setting}", None)
            st.rerun()
    downloads.button(table_download("Template for counts", "jurisdictions", template(), public=True))
    if access.current().can_edit:
        _stored(context)


def _stored(context: Context) -> None:
    for file in stored_files(context.workspace):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.write(plain(file.name))
            with st.popover("Remove"):
                if st.button("Remove it for good", key=f"remove nibrs:{file.name}"):
                    context.workspace.delete(KIND, file.name)
                    st.rerun()
