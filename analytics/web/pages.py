"""The dashboard's pages, by the name of their file in pages/."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from analytics.paths import ROOT


class PageInfo(NamedTuple):
    title: str
    icon: str


PAGES = {
    "data": PageInfo("Data", "upload_file"),
    "overview": PageInfo("Overview", "dashboard"),
    "incidents": PageInfo("Incidents", "manage_search"),
    "patterns": PageInfo("Patterns", "notifications_active"),
    "places": PageInfo("Hot streets", "signpost"),
    "forecast": PageInfo("Forecast", "local_fire_department"),
    "operations": PageInfo("Operations", "fact_check"),
    "profile": PageInfo("Offender profile", "person_search"),
    "nibrs": PageInfo("Jurisdictions", "hub"),
    "travel": PageInfo("Travel demand", "route"),
    "briefing": PageInfo("Briefing", "description"),
    "share": PageInfo("Share", "share"),
}

# The features that a link without detail cannot cover.
DETAIL_ONLY = ("patterns", "operations", "profile")
DESTINATION = "destination"


def page_file(name: str) -> Path:
    return ROOT / "pages" / f"{name}.py"


def go_to(name: str) -> None:
    """For an action: the page that its run then opens."""
    st.session_state[DESTINATION] = name
