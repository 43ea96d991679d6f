"""Upload an incident file, check how it was read, and import it."""

import streamlit as st

from analytics.reading import read_incidents
from analytics.store.datasets import add_export
from analytics.ui import access, page, show, uploads
from analytics.ui.text import plain

context = page.begin("data", filtered=False)
if not access.current().can_upload:
    uploads.admission()
for upload in uploads.files("Incident file", key="incidents"):
    reading = read_incidents(upload)
    st.write(plain("; ".join(f"{role}: {header}" for role, header in reading.columns.items())))
    for rows in reading.preview():
        show.table(rows)
    if st.button("Import", type="primary"):
        name = upload.name.split(".")[0] or "Incidents"
        with uploads.destination(name) as workspace:
            add_export(workspace, name, reading, upload.name)
        st.switch_page("pages/overview.py")
