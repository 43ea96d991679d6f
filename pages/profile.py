"""Where to look first for a serial offender."""

import streamlit as st

from analytics.analyses import profile
from analytics.ui import page, show

context = page.begin("profile")
context.incidents.require_places()
recent = context.incidents.query("incidents/latest", most=500).dropna(subset="lon")
st.write("Pick the incidents of the series.")
picked = st.dataframe(recent, hide_index=True, on_select="rerun", height=250, key="picked").selection["rows"]
crimes = tuple(map(tuple, recent.iloc[picked][["lon", "lat"]].to_numpy().tolist()))
show.finding(profile.search_areas, context, profile.ProfileOptions(crimes))
