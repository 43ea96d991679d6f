"""Adding and removing NIBRS files."""

from functools import partial

import streamlit as st

from analytics import words
from analytics.analyses.context import Context
from analytics.analyses.jurisdictions.quality import template
from analytics.reading.nibrs import read_nibrs
from analytics.store.nibrs import add_nibrs, stored_files
from analytics.ui import access, actions, controls, downloads, trash, uploads
from analytics.ui.pending import Pending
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
    if pending := uploads.box("NIBRS zips or CSV files", key="nibrs", several=True):
        actions.button(
            "Add", pending.as_shown(partial(_add, pending)), key=pending.key("add"), type="primary"
        )
    downloads.button(table_download("Template for counts", "jurisdictions", template()))
    for file in stored_files(context.workspace) if access.current().can_edit else ():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.write(plain(file.name))
            trash.delete_button(file)


def _add(pending: Pending) -> str:
    files = read_nibrs(pending.uploads)
    with uploads.destination(files[0].name, pending) as workspace:
        add_nibrs(workspace, files)
    for setting in ("files", "offenses", "target", "agency"):
        controls.put(f"jurisdictions.{setting}", None)
    return f"Added {words.listed([file.name for file in files], 8)}."
