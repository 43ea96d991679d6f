"""Clicks anywhere on a map, and shapes drawn on it. Streamlit's own map reports only clicks on features."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files

import streamlit as st

from analytics.web import actions

Point = tuple[float, float]  # longitude, latitude
NEAR_PIXELS = 10  # a click this close to something is on it
_SCRIPT = files(__package__).joinpath("pointer.js").read_text(encoding="utf-8")


def listen(key: str, pointed: Callable[[Sequence[Point], float], object], *, drawing: bool) -> None:
    """Listen to the map in the container with this key. `pointed` gets the points, and the meters to a pixel."""

    def changed() -> None:
        if sent := st.session_state[f"pointer:{key}"].get("pointed"):
            points = [(float(lon), float(lat)) for lon, lat in sent["points"]]
            actions.later(partial(pointed, points, float(sent["pixel_m"])))

    mount = st.components.v2.component("pointer", js=_SCRIPT)
    mount(key=f"pointer:{key}", data={"frame": key, "drawing": drawing}, on_pointed_change=changed)
