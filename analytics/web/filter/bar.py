"""The filter at the top of a page: its commonest conditions, panels for the rest, and what is in force."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Any

import streamlit as st

from analytics.analysis.context import Context
from analytics.core.calendar import Span
from analytics.core.conditions import conditions
from analytics.core.filter import NO_DATES, Filter, terms
from analytics.core.schema import FILE_AREA, label
from analytics.errors import InputError, StorageError
from analytics.store.datasets import Dataset
from analytics.store.incidents import Incidents
from analytics.store.incidents.lookup import geographies, usual_geography
from analytics.web import access, actions, controls
from analytics.web.filter import panels, state
from analytics.web.text import escape

_LAST_DAYS = (7, 14, 28, 30, 60, 90, 180, 365)
_ALL, _CHOSEN = "All dates", "Chosen dates"
_BARE: dict[str, Any] = {"label_visibility": "collapsed"}


def filter_bar(context: Context) -> Filter:
    """A viewer's filter is fixed, and each heading says it."""
    datasets = [item.name for item in context.workspace.items("dataset")]
    if not datasets:
        return Filter()
    with st.sidebar:
        name = controls.choice("Dataset", datasets, key="dataset")
    if access.current().is_viewer:
        return replace(state.current(), dataset=name)
    context = replace(context, filter=Filter(dataset=name))
    assert context.dataset
    with state.clearable():
        filter = state.current()
    filter = replace(filter, offenses=Dataset(context.dataset).standing_for(filter.offenses))
    with st.container(key="filter", gap="xsmall"):
        first, second = (
            st.container(horizontal=True, gap="xsmall", vertical_alignment="center") for _ in "12"
        )
        with suppress(StorageError):  # the page says so, and the rest of it may not need the dataset
            with first:
                filter = _common(context.whole, filter)
            with second:
                panels.draw(context, filter)
        with second:
            _in_force(context, filter)
    return replace(filter, dataset=name)


def _common(whole: Incidents, filter: Filter) -> Filter:
    """Returns the filter with the geography that the page shows."""
    offered = geographies(whole)
    if filter.geography not in offered and not filter.areas:
        filter = replace(filter, geography=None)
    state.put(filter)
    if usual := usual_geography(whole):
        filter = replace(filter, geography=filter.geography or usual)
        controls.pin(state.key_of("geography"), [str(filter.geography)])
    areas = []
    with suppress(InputError):  # the page says which geography has gone
        areas = whole.but(geography=filter.geography).area_names()
    for title, name, names in (("Offenses", "offenses", whole.offense_names()), ("Areas", "areas", areas)):
        # A name that has left the data stays, since dropping the last one would mean "all".
        if names := list(dict.fromkeys([*names, *getattr(filter, name)])):
            bound = state.bound(
                state.key_of(name), list(getattr(filter, name)), partial(with_names, name, filter.geography)
            )
            st.multiselect(title, names, placeholder=f"All {name}", select_all=False, **_BARE, **bound)
    if len(offered) > 1:
        labels = controls.distinct(
            offered | {key: f"By {label(key)}" for key in {str(filter.geography)} - {*offered}}
        )
        shown = str(filter.geography)
        bound = state.bound(
            "geography", shown, lambda now, new: replace(now, geography=shown).counted_by(new)
        )
        st.selectbox(
            "Count areas by", list(labels), format_func=labels.__getitem__, width=170, **_BARE, **bound
        )
    if (covered := whole.period()) or filter.given.keys() & NO_DATES.keys():
        _dates(filter, covered or (date.today(), date.today()))
    actions.text(
        st.text_input, "Words", " OR ".join(filter.text), _search, key="control:text",
        placeholder="Words in any column", icon=":material/search:", max_chars=500, **_BARE,
    )  # fmt: skip
    return filter


def with_names(name: str, geography: str | None, filter: Filter, values: list[str]) -> Filter:
    """Areas keep the geography that they were chosen under, though a later layer becomes the usual one."""
    pinned = {"geography": geography} if name == "areas" and geography != FILE_AREA else {}
    return Filter.of(filter.given | pinned | {name: values})


def _search(typed: str) -> None:
    searches = tuple(each for each in typed.strip().split(" OR ") if terms(each))
    state.change(lambda filter: replace(filter, text=searches))


def _dates(filter: Filter, covered: Span) -> None:
    days = filter.last_days
    span = (
        filter.first or min(covered[0], filter.last or covered[0]),
        filter.last or max(covered[1], filter.first or covered[1]),
    )
    recent = {f"Last {count:,} day{'s' * (count > 1)}": count for count in sorted({*_LAST_DAYS, days or 7})}
    shown = (
        _CHOSEN if filter.first or filter.last else next((k for k, v in recent.items() if v == days), _ALL)
    )

    def choose(now: Filter, typed: str | None) -> Filter:
        if typed == _CHOSEN:
            return now.during((covered[1] - timedelta(days - 1) if days else span[0], span[1]))
        found = re.fullmatch(r"(?:last)?\s*([\d,]+)\s*(?:days?)?", str(typed).strip(), re.I)
        if not found and typed not in (_ALL, None):
            raise InputError(f"Type a number of days, such as 45, not “{typed}”. Or choose {_CHOSEN}.")
        return replace(now.without(*NO_DATES), last_days=found and found[1].replace(",", ""))  # type: ignore[arg-type]

    st.selectbox(
        "Dates",
        [_ALL, *recent, _CHOSEN],
        accept_new_options=True,
        width=150,
        **_BARE,
        **state.bound("dates", shown, choose),
    )
    if shown == _CHOSEN:

        def pick(picked: tuple[date, ...]) -> None:
            if len(picked) == 2:  # after one click, the calendar waits for the other end
                state.change(lambda now: now.during((picked[0], picked[1])))

        key, half = "control:days", len(st.session_state.get("control:days") or span) == 1
        st.date_input(
            "From and to", [], min(span[0], controls.EARLIEST), max(span[1], controls.LATEST), format="YYYY-MM-DD",
            width=240, **_BARE, **(actions.on_change(key, pick) if half else actions.bound(key, span, pick)),
        )  # fmt: skip


def _in_force(context: Context, filter: Filter) -> None:
    found = conditions(filter, context.wording)
    for each in found:
        remove = partial(_remove, context, filter.geography, each.text)
        text = each.text if len(each.text) <= 80 else f"{each.text[:79]}…"
        actions.button(
            escape(text), remove, key=f"condition:{found.index(each)}:{hash(each.text)}", icon=":material/close:",
            icon_position="right",
        )  # fmt: skip
    if len(found) > 1:
        state.clear_button()


def _remove(context: Context, geography: str | None, text: str) -> None:
    """From the filter as it is by now, which an earlier click may have changed."""
    now = state.current()
    for each in conditions(replace(now, geography=geography), context.wording):
        if each.text == text:
            state.put(replace(each.rest, geography=now.geography))
