"""Tables on a page, whose rows can be ticked and whose cells and headers can be clicked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from analytics.render.looks import COLORS, FAINT, Look
from analytics.web import actions

LONG_TEXT = 90
MOST_STYLED_ROWS, MOST_UNSCROLLED_ROWS = 1_500, 40
DEGREES = ("Latitude", "Longitude", "lat", "lon")  # other numbers show three decimals at most


@dataclass(frozen=True)
class Picks:
    """Which of a table's rows are picked. `key` changes with the rows."""

    key: str
    get: Callable[[], list[int]]
    set: Callable[[Sequence[int]], object]


@dataclass(frozen=True)
class Clicks:
    """The actions for a click on a cell, by its row and header, and on a header. `key` changes with the rows."""

    key: str
    cell: Callable[[int, str], object]
    header: Callable[[str], object] | None = None  # without it, the browser sorts the rows that it has
    marked: int | None = None  # the row that looks chosen


def table(
    rows: pd.DataFrame,
    *,
    picks: Picks | None = None,
    clicks: Clicks | None = None,
    look: Look | None = None,
    **style: Any,
) -> None:
    columns = {
        name: st.column_config.NumberColumn(format="%.5f" if name in DEGREES else "localized")
        for name in rows.select_dtypes("number")
    }
    style |= {"hide_index": True, "placeholder": "", "column_config": columns}
    style["width"] = "stretch" if picks or rows.shape[1] > 4 else "content"
    # The browser would size a column by its usual cell, and cut the few that are filled.
    for name, texts in rows.select_dtypes("string").items():
        if texts.isna().mean() > 0.5 and texts.notna().any():
            columns[name] = st.column_config.TextColumn(
                width=24 + 7 * int(max(texts.str.len().max(), len(name)))
            )
    if wordy := [name for name in rows.select_dtypes("string") if rows[name].str.len().gt(LONG_TEXT).any()]:
        columns |= {name: st.column_config.TextColumn(width="large") for name in wordy}
        style.setdefault("row_height", 84)  # tall rows make their text wrap
    shown = _set_out(rows, look, style) if look and look.columns else rows
    if not (picks or clicks):
        st.dataframe(shown, **style)
        return
    key, marked = f"table:{picks and picks.key}:{clicks and clicks.key}", clicks and clicks.marked
    ticked, had = picks.get() if picks else [], st.session_state.get(key, {}).get("selection", {})
    cells = [tuple(cell) for cell in had.get("cells", ()) if cell[0] == marked]
    cells = cells or ([] if marked is None else [(marked, rows.columns[0])])

    def keep(state: Any) -> object:
        now = state["selection"]
        if clicks and clicks.header and now.get("columns"):
            return clicks.header(now["columns"][0])
        if clicks and now.get("cells") and tuple(now["cells"][0]) not in cells:
            return clicks.cell(*now["cells"][0])
        return picks and picks.set(now["rows"])

    if (sorted(had.get("rows", ())), [*map(tuple, had.get("cells", ()))], [*had.get("columns", ())]) != (
        ticked,
        cells,
        [],
    ):
        st.session_state[key] = {"selection": {"rows": ticked, "cells": cells, "columns": []}}
    modes = {"multi-row": picks, "single-cell": clicks, "single-column": clicks and clicks.header}
    style["selection_mode"] = [mode for mode, wanted in modes.items() if wanted]
    st.dataframe(shown, key=key, on_select=actions.on_change(key, keep)["on_change"], **style)


def _set_out(rows: pd.DataFrame, look: Look, style: dict[str, Any]) -> Any:
    """Its colors are see-through, so that they suit a dark page too. Without them, the arrows still mark changes."""
    texts = look.texts(rows)
    for name in rows:
        column, config = look.columns.get(name), dict[str, Any](pinned=True)
        if column:
            label = column.alone or column.header
            pixels = 20 + 7 * max(len(label), *map(len, texts[name]))
            config = {
                "label": label,
                "help": f"{column.band}: {column.header}",
                "width": pixels,
                "alignment": "right",
            }
        style["column_config"][name] = st.column_config.TextColumn(**config)
    style |= {"row_height": 28, "height": "content" if len(rows) <= MOST_UNSCROLLED_ROWS else 700}
    if len(rows) > MOST_STYLED_ROWS:
        return texts
    marks = {mark: f"font-weight: bold; background-color: {ink}38" for mark, (ink, _) in COLORS.items()}
    marks |= {FAINT: f"color: {COLORS[FAINT][0]}", "": ""}
    totals = [
        "font-weight: bold; background-color: #8a919c40; ",
        "font-weight: bold; background-color: #8a919c1c; ",
        "",
    ]
    css = {
        name: [
            totals[level] + marks[mark]
            for level, mark in zip(look.levels, look.marks_of(rows, name), strict=True)
        ]
        for name in rows
    }
    return texts.style.apply(lambda _: pd.DataFrame(css), axis=None)
