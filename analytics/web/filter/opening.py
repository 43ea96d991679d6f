"""From a count on any page to the incidents behind it, and back."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from analytics.core.filter import Filter
from analytics.web import access, actions, controls, pages
from analytics.web.filter import state
from analytics.web.tables import Clicks

PART = "incidents.part"
_CAME_FROM, _OPENINGS = "came from", "openings"


def allowed() -> bool:
    """A viewer's filter is fixed."""
    return not access.current().is_viewer


def open_incidents(filter: Filter | None) -> None:
    """An action. The filter becomes every page's, so the way back restores the earlier one."""
    if filter is None:
        return
    keys = ["dataset", PART, *state.settings_of(filter)]
    before = {key: controls.get(key) or None for key in keys}
    st.session_state[_CAME_FROM] = st.session_state["page"], before
    st.session_state[_OPENINGS] = st.session_state.get(_OPENINGS, 0) + 1
    state.put(filter)
    controls.put_in_tab(PART, ["list"])
    pages.go_to("incidents")


def button(filter: Filter, key: str, label: str = "See the incidents") -> None:
    if allowed():
        action = partial(open_incidents, filter)
        actions.button(label, action, key=f"open:{key}", type="tertiary", icon=":material/list:")


def on_select(name: str, clicked: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments for a chart or a map whose click opens incidents. It starts afresh after each."""
    key = f"{name}:{st.session_state.get(_OPENINGS, 0)}"
    return {"key": key, "on_select": actions.on_change(key, clicked)["on_change"]}


def cells(name: str, rows: pd.DataFrame, behind: Callable[[int, str], Filter | None]) -> Clicks:
    key = f"{name}:{st.session_state.get(_OPENINGS, 0)}:{pd.util.hash_pandas_object(rows).sum()}"
    return Clicks(key, lambda row, column: open_incidents(behind(row, column)))


def way_back(page: str) -> None:
    """It lasts until the user leaves the Incidents page."""
    came_from, settings = st.session_state.get(_CAME_FROM) or ("", {})
    if page != "incidents" or not came_from:
        st.session_state[_CAME_FROM] = None
        return

    def back() -> None:
        for key, values in settings.items():
            controls.put_in_tab(key, values)
        st.session_state[_CAME_FROM] = None
        pages.go_to(came_from)

    where = "the earlier filter" if came_from == page else pages.PAGES[came_from].title
    actions.button(f"Back to {where}", back, key="way back", icon=":material/arrow_back:")
