"""The row of a finding's table that is picked, and shown on its map."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import cast

import pandas as pd
import streamlit as st

from analytics.render.colors import GREEN
from analytics.render.finding import Behind
from analytics.render.maps import Features, Map
from analytics.web import actions
from analytics.web.filter import opening
from analytics.web.tables import Clicks
from analytics.web.text import escape

CLOSE_UP_M = 900
HINT = "Click a row to see it on the map, or a place on the map to find its row."


@dataclass(frozen=True)
class Pin:
    """The rows begin with a rank and a name. Other rows start afresh."""

    key: str
    rows: pd.DataFrame
    behind: Behind

    @cached_property
    def _slot(self) -> str:
        return f"pinned:{self.key}:{pd.util.hash_pandas_object(self.rows).sum()}"

    @property
    def row(self) -> int | None:
        return cast("int | None", st.session_state.get(self._slot))

    def pick(self, row: int | None) -> None:
        st.session_state[self._slot] = row

    def clicks(self) -> Clicks:
        """A count also opens its incidents."""

        def cell(row: int, column: str) -> None:
            self.pick(row)
            opening.open_incidents(self.behind.cell and self.behind.cell(row, column))

        return replace(opening.cells(self.key, self.rows, lambda *_: None), cell=cell, marked=self.row)

    def marked(self, shown: Map) -> Map:
        if (row := self.row) is None:
            return shown
        top, close = shown.layers[-1], shown.close_up(row, CLOSE_UP_M)
        assert isinstance(top, Features)
        size, labels = top.sizes()[row] + 3, [str(self.rows.iloc[row, 0])]
        picked = Features("Picked", [top.geometry[row]], GREEN, size=size, filled=False, labels=labels)
        return replace(close, layers=[*close.layers, picked])

    def describe(self, layer: int) -> None:
        """The row itself, which the table may have scrolled out of sight."""
        if (row := self.row) is None:
            return
        (_, rank), (_, name), *rest = (
            (header, cell) for header, cell in self.rows.iloc[row].dropna().items() if cell != ""
        )
        with st.container(key=f"picked-{self.key}", gap=None):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{escape(f'{rank}. {name}')}**", width="content")
                if self.behind.feature:
                    opening.button(self.behind.feature(layer, row), f"{self.key}:picked", "See its incidents")
                unpick = partial(self.pick, None)
                actions.button(
                    "Show them all",
                    unpick,
                    key=f"unpin:{self.key}",
                    type="tertiary",
                    icon=":material/zoom_out_map:",
                )
            st.caption(escape(" · ".join(f"{header}: {cell}" for header, cell in rest)))
