"""How an agency compares with its peers, which jurisdictions show a crime pattern, and which are alike."""

import streamlit as st

from analytics.nibrs import findings
from analytics.nibrs.widgets import chosen_options, manage_files, standing
from analytics.store.nibrs import stored_files
from analytics.web import access, controls, page, show

FINDINGS = {
    "standing": findings.standing,
    "index": findings.likelihood,
    "correlations": findings.correlations,
    "clusters": findings.clusters,
    "peers": findings.peers,
    "quality": findings.data_quality,
}

context = page.begin("nibrs", filtered=False)
if not stored_files(context.workspace):
    st.info("This page needs NIBRS data, and there is none here yet.")
    manage_files(context)
else:
    parts = {name: finding.title for name, finding in FINDINGS.items()}
    tab = controls.tabs(
        parts | ({} if access.current().is_viewer else {"files": "Add files"}), key="nibrs.part"
    )
    if tab == "files":
        manage_files(context)
    elif tab == "standing":
        with show.problems():
            standing(context)
    else:
        with show.problems():
            options = chosen_options(context, tab)
            show.finding(FINDINGS[tab], context, options)
            if tab == "quality":
                show.finding(findings.counts, context, options)
