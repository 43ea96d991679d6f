"""The filter's conditions that fold away: days and hours, a place, any column, and saved filters."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from analytics.analysis.context import Context
from analytics.core import words
from analytics.core.filter import LARGEST_RADIUS_M, WEEKDAYS, Filter
from analytics.core.units import FOOT_M, Units
from analytics.reading import Upload, read_layer
from analytics.spatial.shapes import as_text
from analytics.store import filters
from analytics.store.incidents import Incidents, selected
from analytics.store.incidents.lookup import UnknownPlace, center_of
from analytics.store.workspace import LONGEST_NAME
from analytics.web import access, actions, controls, pages, trash, uploads
from analytics.web.filter import opening, state
from analytics.web.text import escape

SHIFTS = {"06:00-14:00": "Days", "14:00-22:00": "Evenings", "22:00-06:00": "Nights"}
TOOL = "map tool"
_RADIUS, _NOT_FOUND, _COLUMN = "radius", "place not found", "filter column"


def draw(context: Context, filter: Filter) -> None:
    whole = context.whole
    has = whole.summary()
    for offered, title, icon, panel in (
        (
            has.dated and not has.by_month,
            "Days and hours",
            "schedule",
            partial(_times, filter, has.timed > 0),
        ),
        (has.located, "Near a place", "location_on", partial(_place, context, filter)),
        (True, "Any column", "view_column", partial(_column, whole, filter)),
        (True, "Saved", "bookmark", partial(_saved, context, filter)),
    ):
        if offered:
            with st.popover(title, icon=f":material/{icon}:", key=f"panel:{title}"), st.container(width=380):
                panel()


def _setting(name: str) -> Any:
    return lambda filter, value: Filter.of(filter.given | {name: value})


def _times(filter: Filter, timed: bool) -> None:
    bound = state.bound("weekday", list(filter.weekdays), _setting("weekdays"))
    st.pills("Days", list(WEEKDAYS), format_func=str.title, selection_mode="multi", **bound)
    if not timed:
        return
    bound = state.bound("hours", list(filter.hours), _setting("hours"))
    st.pills(
        "Hours", list(dict.fromkeys([*SHIFTS, *filter.hours])), selection_mode="multi",
        format_func=lambda hours: escape(f"{SHIFTS.get(hours, '')} {hours.replace(':00', '')}"), **bound,
    )  # fmt: skip
    bound = state.bound("other hours", "", lambda now, typed: replace(now, hours=(*now.hours, typed)))
    st.text_input("Other hours", placeholder="Such as 20-4, or 14:30-18", **bound)
    st.toggle(
        "Match any part of a time window", **state.bound("any-part", filter.any_part, _setting("any_part"))
    )
    st.caption("Otherwise the start must match. The hours after midnight belong to the next day.")


def radius_m(context: Context, filter: Filter) -> float:
    """The circle's, or what the next one will get."""
    usual = 1000 * FOOT_M if context.units is Units.MILES else 300.0
    return filter.radius_m or float(st.session_state.get(_RADIUS, usual))


def radius_box(context: Context, filter: Filter, key: str, **style: Any) -> None:
    symbol, scale = ("feet", FOOT_M) if context.units is Units.MILES else ("meters", 1.0)

    def keep(now: Filter, typed: float) -> Filter:
        st.session_state[_RADIUS] = meters = min(max(round(typed * scale, 4), 1), LARGEST_RADIUS_M)
        return replace(now, radius_m=meters) if now.near else now

    shown = words.significant(radius_m(context, filter) / scale, 6)
    st.number_input(
        f"Within ({symbol})", 1.0, step=100.0, format="%g", **style, **state.bound(key, shown, keep)
    )


def center_on(context: Context, center: str) -> None:
    """An action. A place that is not found leaves the filter as it was."""
    st.session_state[_NOT_FOUND] = None
    try:
        center_of(context.whole, center)
    except UnknownPlace as unknown:
        st.session_state[_NOT_FOUND] = center, unknown
    else:
        state.change(lambda now: replace(now, near=(center,), radius_m=radius_m(context, now)))


def keep_inside(shapes: Any, name: str) -> None:
    state.change(lambda now: replace(now, inside=(as_text(shapes),), shape_name=name))


def _place(context: Context, filter: Filter) -> None:
    def typed(text: str) -> None:
        if text.strip():
            center_on(context, text.strip())
        else:
            st.session_state[_NOT_FOUND] = None
            state.change(lambda now: now.without("near", "radius_m"))

    radius_box(context, filter, "radius")
    sought, unknown = st.session_state.get(_NOT_FOUND) or ("".join(filter.near[:1]), None)
    hint = "An address, two streets, a store's name, or a case number"
    actions.text(
        st.text_input, "Of this place", sought, typed, key="control:near", placeholder=hint, max_chars=200
    )
    if unknown is not None:
        st.caption(
            escape(f"{unknown.cause} {'Choose one of these:' if unknown.nearest else 'Click the map.'}")
        )
        for address in unknown.nearest:
            actions.button(escape(address), partial(center_on, context, address), key=f"center:{address}")
    with st.container(horizontal=True):
        for label, tool, icon in (
            ("Click a point", "circle", "ads_click"),
            ("Draw a shape", "shape", "polyline"),
        ):
            actions.button(label, partial(_take_tool, tool), key=f"tool:{tool}", icon=f":material/{icon}:")
    uploads.at_once("Or upload a shape", _keep_file, key="shape")


def _keep_file(file: Upload) -> actions.Done | None:
    layer = read_layer(file)
    keep_inside(layer.geometry, file.name)
    notes = " ".join(layer.attrs["notes"])
    return actions.Done(f"{file.name}: {notes}", failed=True) if notes else None


def _take_tool(tool: str) -> None:
    st.session_state[TOOL], st.session_state["panel:Near a place"] = tool, False
    controls.put_in_tab(opening.PART, ["list"])
    pages.go_to("incidents")


def _column(whole: Incidents, filter: Filter) -> None:
    labels = controls.distinct({each.key: each.label for each in whole.source.offered()})
    key = st.session_state.get(_COLUMN)
    bound = actions.bound(
        "control:column", key if key in labels else None, partial(st.session_state.__setitem__, _COLUMN)
    )
    st.selectbox("Column", list(labels), None, labels.__getitem__, placeholder="Choose a column", **bound)
    if key not in labels:
        return
    column, own = whole.source.column(key), filter.only_column(key)
    chosen = [value for _, value in own.where]
    known = whole.but(
        geography=filter.geography if filter.geography in whole.source.columns else None
    ).commonest(key)

    def keep_values(now: Filter, values: list[str]) -> Filter:
        return replace(now, where=(*now.without_column(key).where, *((key, value) for value in values)))

    def keep_end(at: int, now: Filter, typed: str) -> Filter:
        ends = list(next(iter(now.only_column(key).between), (key, "", "")))
        ends[at] = typed.strip()
        kept = now.without_column(key).between
        changed = replace(now, between=(*kept, (key, ends[1], ends[2])) if any(ends[1:]) else kept)
        selected(whole, changed.only_column(key)).summary()  # what is no number or date is refused at once
        return changed

    values = list(
        dict.fromkeys([*(sorted(known, key=words.natural) if column.is_number else known), "", *chosen])
    )
    st.multiselect(
        "Is one of", values, format_func=lambda value: value or "(blank)", accept_new_options=True, select_all=False,
        placeholder="Choose or type a value", **state.bound(f"where:{key}", chosen, keep_values),
    )  # fmt: skip
    if column.is_number or column.is_date:
        ends, hint = next(iter(own.between), (key, "", "")), "2025-03-31" if column.is_date else None
        with st.container(horizontal=True):
            for at, title in ((1, "Or is from"), (2, "Up to")):
                keep = partial(lambda at, typed: state.change(lambda now: keep_end(at, now, typed)), at)
                actions.text(
                    st.text_input, title, ends[at], keep, key=f"control:end {at}:{key}", placeholder=hint
                )


def _saved(context: Context, filter: Filter) -> None:
    workspace = context.workspace

    def use(name: str) -> actions.Done:
        st.session_state["panel:Saved"] = False
        return controls.replace_all(
            state.settings_of(filters.load_filter(workspace, name)), f"Using the filter “{name}”."
        )

    def save() -> str:
        now = replace(state.current(), geography=filter.geography)
        name, replacing = st.session_state["filter:name"], st.session_state["filter:replace"]
        saved = filters.save_filter(workspace, name, now, replace=replacing)
        st.session_state["panel:Saved"] = False
        return f"Saved the filter “{saved.name}”."

    for item in sorted(workspace.items(filters.KIND), key=lambda item: words.natural(item.name)):
        with st.container(horizontal=True, vertical_alignment="center"):
            actions.button(
                escape(item.name), partial(use, item.name), key=f"use:{item.name}", width="stretch"
            )
            trash.delete_button(item)
    if not access.current().can_edit:
        st.caption(
            "In a workspace of your own, you can save a filter by name. The sample city cannot be changed."
        )
        return
    with st.form("save filter", border=False):
        st.text_input("Save this filter as", max_chars=LONGEST_NAME, key="filter:name")
        st.checkbox("Replace a filter of the same name, which goes to the trash", key="filter:replace")
        actions.button("Save the filter", save, key="save filter", submit=True, type="primary")
