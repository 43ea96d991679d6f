"""The selection as a map and a table that follow each other, a page at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
import shapely
import streamlit as st

from analytics.analysis.context import Context
from analytics.core import schema
from analytics.core.filter import LARGEST_RADIUS_M
from analytics.errors import InputError
from analytics.incidents import findings, run, views
from analytics.incidents.options import IncidentOptions
from analytics.incidents.widgets import incident
from analytics.render.colors import ORANGE, RED
from analytics.render.listing import incident_tips
from analytics.render.maps import Features, Map
from analytics.web import access, actions, controls, pointer, show, tables
from analytics.web.filter import panels
from analytics.web.tables import Picks
from analytics.web.text import escape

PAGE_ROWS = run.BLOCK_ROWS // 2
MAP_HEIGHT = 430
CLICK_PIXELS = 12
_TOOLS = {"open": "Opens an incident", "circle": "Centers a circle", "shape": "Draws a shape"}
_PAGE, _SORT, _DESCENDING = "incidents.page.part", "incidents.sort", "incidents.descending"


def chosen_options(context: Context) -> IncidentOptions:
    """A column that has gone is left out of the list, which hides no incident."""
    known = context.whole.source.columns
    sort = next((key for key in controls.get(_SORT) if key in known), None)
    show = tuple(key for key in controls.get("incidents.show") if key in known)
    every = controls.get("incidents.every_column") != ["False"]
    return IncidentOptions(
        show=show, sort=sort, descending=bool(sort and controls.get(_DESCENDING)), every_column=every
    )


@dataclass(frozen=True)
class Listing:
    """`picks_among` gives the ticks of some rows, for a series."""

    context: Context
    options: IncidentOptions
    picks_among: Callable[[pd.DataFrame], Picks] | None

    @cached_property
    def count(self) -> int:
        return self.context.incidents.summary().incidents

    @cached_property
    def columns(self) -> list[str]:
        return run.listed_columns(self.context.incidents, self.options)

    @cached_property
    def _order(self) -> str:
        """A page's number means nothing in another list."""
        return f"{hash((self.context.incidents, self.options.sort, self.options.descending)) % 2**24:x}"

    @cached_property
    def page(self) -> int:
        order, _, number = controls.position(_PAGE).partition("-")
        return (
            min(int(number) - 1, self.pages - 1)
            if order == self._order and number.isdecimal() and int(number)
            else 0
        )

    @property
    def pages(self) -> int:
        return max(-(-self.count // PAGE_ROWS), 1)

    @cached_property
    def rows(self) -> pd.DataFrame:
        number, skip = divmod(self.page * PAGE_ROWS, run.BLOCK_ROWS)
        return run.block(self.context.incidents, self.options, number).iloc[skip : skip + PAGE_ROWS]

    def turn_to(self, page: int) -> None:
        controls.put_in_tab(_PAGE, [f"{self._order}-{page + 1}"])

    def draw(self, shown: Map | None) -> None:
        plain, opened = views.plain(self.rows), incident.opened(self.context, self.columns)
        picks = self.picks_among and self.picks_among(plain)
        left, right = st.columns([3, 2]) if shown else (None, st.container())
        if shown and left:
            with left:
                self._map(shown, plain, plain.iloc[picks.get() if picks else []], opened)
        with right, st.container(height=MAP_HEIGHT + 45 if shown else "content", border=True):
            incident.draw(self.context, opened)
        self._table(picks, opened)

    def draw_empty(self) -> None:
        """The map stays, so that the user sees where the circle lies and can click elsewhere."""
        with suppress(InputError):  # the page has said it
            if not self.count and (shown := findings.selection_map(self.context)):
                nothing = views.plain(self.rows)
                self._map(shown, nothing, nothing, None)

    def open(self, number: int) -> None:
        """An action: show an incident, and the page that has it."""
        incident.put_open(self.context, number)
        if number not in self.rows.index.get_level_values("incident"):
            turns = run.order(self.context.incidents, self.options)["incident"]
            self.turn_to(int(np.argmax(turns == number)) // PAGE_ROWS)

    def _map(self, shown: Map, rows: pd.DataFrame, ticked: pd.DataFrame, opened: pd.DataFrame | None) -> None:
        tool = "open"
        if not access.current().is_viewer:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption("A click on the map", width="content")
                tool = st.session_state.get(panels.TOOL, tool)
                bound = actions.bound("tool", tool, partial(st.session_state.__setitem__, panels.TOOL))
                st.segmented_control(
                    "Tool",
                    list(_TOOLS),
                    format_func=_TOOLS.__getitem__,
                    required=True,
                    label_visibility="collapsed",
                    **bound,
                )
        if tool == "circle":
            panels.radius_box(self.context, self.context.filter, "map radius", width=200)
        if tool == "shape":
            st.caption("Click each corner, then the first one again.")
        with st.container(key="incident-map", gap="xsmall"):
            pointer.listen("incident-map", partial(self._pointed, tool), drawing=tool == "shape")
            many = self.context.incidents.summary().located > findings.MOST_DOTS
            marks = [
                _pins("In the table", rows if many else rows[:0], size=4),
                _pins("Ticked", ticked, color=RED, size=7),
                _pins("Open", rows[:0] if opened is None else views.plain(opened)[:1], color=ORANGE, size=9),
            ]
            marked = replace(
                shown, layers=[*shown.layers, *marks], focus=shown.bounds() if shown.drawn() else None
            )
            show.map(marked, self.context, "incidents", height=MAP_HEIGHT)

    def _pointed(self, tool: str, points: Sequence[pointer.Point], pixel_m: float) -> None:
        st.session_state[panels.TOOL] = "open"
        (lon, lat), *_ = points
        if len(points) > 2:
            panels.keep_inside(shapely.Polygon(points), "the drawn shape")
        elif tool == "circle":
            panels.center_on(self.context, f"{lon:.6f},{lat:.6f}")
        elif there := run.closest(
            self.context.incidents, lon, lat, min(max(CLICK_PIXELS * pixel_m, 1), LARGEST_RADIUS_M)
        ):
            # Each further click on a point opens its next incident.
            now = incident.open_number(self.context)
            self.open(there[(there.index(now) + 1) % len(there)] if now in there else there[0])

    def _table(self, picks: Picks | None, opened: pd.DataFrame | None) -> None:
        numbers = list(self.rows.index.get_level_values("incident"))
        shown = views.as_text(self.rows, self.columns, self.context.filter.geography)
        with st.container(horizontal=True, vertical_alignment="center"):
            first = self.page * PAGE_ROWS
            st.markdown(f"{first + 1:,} to {first + len(numbers):,} of {self.count:,}", width="content")
            for label, step, icon in (("Previous", -1, "chevron_left"), ("Next", 1, "chevron_right")):
                actions.button(
                    label, partial(self.turn_to, self.page + step), key=f"page:{label}", icon=f":material/{icon}:",
                    disabled=not 0 <= self.page + step < self.pages,
                )  # fmt: skip
            if self.pages > 2:
                bound = actions.bound("page number", self.page + 1, lambda typed: self.turn_to(typed - 1))
                st.number_input("Page", 1, self.pages, label_visibility="collapsed", width=110, **bound)
                st.caption(f"of {self.pages:,} pages", width="content")
            st.space("stretch")
            if not access.current().is_viewer:
                with st.popover("Columns and order", icon=":material/swap_vert:"), st.container(width=380):
                    self._arrange()
        number = None if opened is None else opened.index[0][0]
        clicks = tables.Clicks(
            f"incidents:{self._order}:{self.page}",
            lambda row, _column: self.open(int(numbers[row])),
            None
            if access.current().is_viewer
            else lambda header: self._sort(self.columns[shown.columns.get_loc(header)]),
            numbers.index(number) if number in numbers else None,
        )
        with st.container(key="incident-table"):
            tables.table(shown, picks=picks, clicks=clicks, height="content", row_height=28)
        way = "descending" if self.options.descending else "ascending"
        hint = (
            "" if access.current().is_viewer else " Click a header to sort by it, and tick rows for a series."
        )
        order = (
            f"Sorted by {schema.label(sort)}, {way}" if (sort := self.options.sort) else "The latest first"
        )
        st.caption(escape(f"{order}. Click a row to open it.{hint}"))

    def _sort(self, key: str) -> None:
        """A second click on a header turns the order round."""
        rising = key == self.options.sort and not self.options.descending
        controls.put(_SORT, [key])
        controls.put(_DESCENDING, [True] if rising else None)

    def _arrange(self) -> None:
        source = self.context.whole.source
        labels = {each.key: each.label for each in source.offered()} | {
            key: schema.label(key) for key in self.columns
        }
        controls.several(
            "Columns",
            labels,
            key="incidents.show",
            default=run.listed_columns(self.context.incidents, IncidentOptions()),
        )
        controls.choice("Sort by", {"": "The latest first"} | labels, key=_SORT)
        if self.options.sort:
            st.toggle("Descending", **controls.bound(_DESCENDING, self.options.descending, False))
        st.toggle(
            "Files have every column",
            **controls.bound("incidents.every_column", self.options.every_column, True),
        )


def _pins(title: str, rows: pd.DataFrame, **style: object) -> Features:
    mapped = rows.dropna(subset="lon")
    return Features.points(title, mapped["lon"], mapped["lat"], tips=incident_tips(mapped), **style)  # type: ignore[arg-type]
