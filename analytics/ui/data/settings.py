"""The workspace's own settings."""

import streamlit as st

from analytics.analyses.context import Context
from analytics.store.workspace import LONGEST_NAME, Workspace
from analytics.store.workspaces import delete_workspace, rename_workspace
from analytics.ui import access, server, show
from analytics.ui.data.draft import finish
from analytics.ui.data.manage import delete_button
from analytics.units import Units


def settings(context: Context) -> None:
    workspace, owner = context.workspace, access.current().is_owner
    if workspace.read_only:
        st.write("The sample is read-only. Importing a file of your own starts a private workspace.")
        return
    with st.form("workspace settings", width=520):
        name = st.text_input("Name of the workspace", workspace.name, LONGEST_NAME, disabled=not owner)
        units = st.radio(
            "Distances", list(Units), list(Units).index(context.units), str.capitalize, horizontal=True
        )
        saved = st.form_submit_button("Save", type="primary")
    if saved:
        with show.problems():
            if owner:
                rename_workspace(workspace, name)
            workspace.prefer(units=units)
            finish("Saved.")
    st.caption("A workspace has its own datasets, layers and links. Start another to keep a project apart.")
    with st.container(horizontal=True):
        if st.button("Start another workspace", icon=":material/add:"):
            access.switch_to(access.SAMPLE)
            step = (
                "Create it below" if server.settings().hosted else "Import a file to start the new workspace"
            )
            finish(f"{step}. {workspace.name} stays in the Workspace menu.")
        if owner:
            warning = "Its datasets, layers, briefing and log go too, and its links stop working."
            delete_button("Delete the workspace", workspace.name, warning, lambda: _delete(workspace))


def _delete(workspace: Workspace) -> None:
    delete_workspace(workspace)
    access.switch_to(access.SAMPLE)
