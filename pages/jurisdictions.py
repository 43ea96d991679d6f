"""Which jurisdictions show a crime pattern, and which are alike."""

import streamlit as st

from analytics.analyses import jurisdictions
from analytics.analyses.jurisdictions import gated
from analytics.analyses.jurisdictions.stored import SYNTHETIC
from analytics.store.nibrs import stored_files
from analytics.ui import access, controls, page, show
from analytics.ui.jurisdictions.files import manage_files
from analytics.ui.jurisdictions.settings import settings

FINDINGS = {
    "index": jurisdictions.likelihood,
    "correlations": jurisdictions.correlations,
    "clusters": jurisdictions.clusters,
    "peers": jurisdictions.peers,
    "quality": jurisdictions.data_quality,
}

context = page.begin("jurisdictions", filtered=False)
if not stored_files(context.workspace):
    st.info("This page needs NIBRS data, and there is none here yet.")
    manage_files(context)
else:
    parts = {name: finding.title for name, finding in FINDINGS.items()}
    tab = controls.tabs(
        parts | ({} if access.current().is_viewer else {"files": "Add files"}), key="jurisdictions.part"
    )
    if tab == "files":
        manage_files(context)
    else:
        with show.problems():
            options = settings(context, tab)
            if any(file.meta["synthetic"] for file in gated.files(context, options.files)):
                st.caption(SYNTHETIC)
            show.finding(FINDINGS[tab], context, options)
            if tab == "quality":
                show.finding(jurisdictions.counts, context, options)
