"""Choosing a series, saving it, and changing its crimes."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from analytics.analysis.context import Context
from analytics.analysis.series import SeriesChoice, crime_label
from analytics.core import words
from analytics.core.words import counted
from analytics.errors import InputError
from analytics.profile.widgets import lists, picked
from analytics.profile.widgets.picking import pick_crimes
from analytics.store.series import (
    KIND,
    MOST_CRIMES,
    Crimes,
    change_series,
    crime_keys,
    crimes_in,
    oldest_first,
    save_series,
    with_more,
)
from analytics.store.workspace import LONGEST_NAME
from analytics.web import access, actions, controls, pages, show, trash
from analytics.web.actions import Done
from analytics.web.text import escape

# No saved name starts with a space.
NEW = " new"
_OFF = "profile.off"
_HANDED = "profile handed over"


def hand_over(context: Context) -> None:
    """On another page: make a series of the ticked crimes or of the whole selection, or add them to a saved one."""
    ticked, count = picked.crimes(), context.incidents.summary().incidents
    sources = {"ticked": f"The {len(ticked):,} ticked"} if ticked else {}
    sources |= {"all": f"All {count:,} that match"} if count <= MOST_CRIMES else {}
    saved = [item.name for item in context.workspace.items(KIND) if access.current().can_edit]

    def add() -> Done:
        crimes = (
            picked.crimes()
            if st.session_state.get("series:source") == "ticked"
            else oldest_first(crimes_in(context.incidents))
        )
        name = st.session_state["series:target"]
        done = adopt(crimes, "profile") if name == NEW else _add_picked(context, name, crimes)
        controls.put(_key("profile"), [name])
        controls.put_in_tab("profile.part", None)
        pages.go_to("profile")
        return done

    with st.popover(
        f"To a series ({len(ticked):,} ticked)" if ticked else "To a series", icon=":material/person_search:"
    ):
        if not sources:
            st.caption(
                f"Tick the rows that may be one offender's work, or narrow the filter to {MOST_CRIMES} or fewer."
            )
            return
        with st.form(f"to a series:{len(sources)}", border=False):
            st.radio("Which incidents", list(sources), format_func=sources.__getitem__, key="series:source")
            names = controls.distinct({NEW: "A new series"} | {name: name for name in saved})
            st.selectbox("Which series", list(names), format_func=names.__getitem__, key="series:target")
            actions.button("Add and profile", add, key="to a series", submit=True, type="primary")
        if ticked:
            _start_over(ticked)


def adopt(crimes: Crimes, page: str = "") -> Done:
    """An action: these crimes become the unsaved series, and a page's chosen one."""
    before = picked.crimes()
    picked.change(lambda _: crimes)
    st.session_state[_HANDED] = True
    controls.put(_key(page), [NEW])
    return Done(f"A new series of {counted(len(crimes), 'crime')}.", lambda: picked.change(lambda _: before))


def _key(page: str = "") -> str:
    """Each page, by default this one, has its own chosen series, so that a link to it can keep that."""
    return f"{page or st.session_state['page']}.series"


def filter_note(context: Context) -> None:
    if context.filter.without("dataset", "geography").given and not access.current().is_viewer:
        st.caption(
            "The filter chooses the incidents that are offered for a new series. It leaves a saved series whole."
        )


def series_name(context: Context) -> str:
    """The chosen series, or NEW. A viewer has only the one that their link was made for."""
    items, granted = context.workspace.items(KIND), access.current()
    names = {item.name: item.name for item in items}
    if granted.link and granted.is_viewer:
        # A link that names none gets the series that the page opened on when the link was made.
        earlier = [item.name for item in items if pd.Timestamp(item.saved) <= granted.link.created]
        linked = (controls.get(_key()) or earlier)[:1]
        if not linked or linked[0] not in names:
            raise InputError("This link has no saved series to show. Ask whoever sent it for a new one.")
        return controls.choice("Series", linked, key=_key())
    return controls.choice("Series", names | {NEW: "New series (not saved)"}, key=_key())


def chosen(context: Context, name: str) -> SeriesChoice | None:
    """A saved series, or the unsaved one with the means to pick and save it."""
    if name != NEW:
        return SeriesChoice(name)
    with st.expander("Choose the crimes", expanded=not st.session_state.get(_HANDED)), show.problems():
        pick_crimes(context)
    if not (crimes := picked.crimes()):
        return None
    _save(context, crimes)
    return SeriesChoice(crimes=crimes)


def _labels(crimes: Crimes) -> dict[str, str]:
    return {key: crime_label(at + 1, crimes[at]) for at, key in enumerate(crime_keys(crimes))}


def with_switches(context: Context, series: SeriesChoice) -> SeriesChoice:
    labels = _labels(series.load(context))
    off = controls.several(
        "Switch off", labels, key=_OFF, placeholder="No crime",
        help="See how much the profile depends on a crime whose link to the series is doubtful.",
    )  # fmt: skip
    return SeriesChoice(series.name, series.crimes, off)


def changes(context: Context, series: SeriesChoice) -> None:
    """The means to add crimes to a saved series, to remove some from any, and to delete it."""
    item = context.workspace.item(KIND, series.name) if series.name else None
    if item and not access.current().can_edit:
        return
    crimes = series.load(context)
    if item:
        with st.expander("Add crimes"), show.problems():
            pick_crimes(context, crimes)
            if new := picked.crimes():
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.caption(
                        escape(f"Picked: {words.listed(list(_labels(new).values()), 6)}."), width="content"
                    )
                    add = partial(_add_picked, context, item.name, new)
                    actions.button("Add them to this series", add, key=f"extend:{item.name}", type="primary")
                    _start_over(new)
    _removing(context, series, _labels(crimes))
    if item:
        trash.delete_button(item, "Delete this series", "Its incidents stay in the dataset.")


def _removing(context: Context, series: SeriesChoice, labels: dict[str, str]) -> None:
    key = f"remove crimes:{series.name}"
    field = actions.emptied("which", by=key)

    def remove() -> Done:
        if not (gone := st.session_state[field]):
            raise InputError("Choose the crimes to remove first.")
        return _change(
            context,
            series.name,
            lambda old: tuple(c for c, k in zip(old, crime_keys(old), strict=True) if k not in gone),
        )

    with (
        st.expander("Remove crimes"),
        st.form(key, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.multiselect(
            "Which crimes", labels, format_func=labels.__getitem__, key=field, select_all=False, width=420
        )
        actions.button("Remove them", remove, key=key, submit=True, type="primary")


def extend(context: Context, name: str | None, crimes: Crimes) -> Done:
    return _change(context, name, partial(with_more, crimes=crimes))


def _add_picked(context: Context, name: str, crimes: Crimes) -> Done:
    done = extend(context, name, crimes)
    picked.setting(crimes, ())
    return done


def _change(context: Context, name: str | None, change: Callable[[Crimes], Crimes]) -> Done:
    """Of the saved series with this name, or of the unsaved one."""
    if name:
        old, new = change_series(context.workspace, name, change)
    else:
        new = change(old := picked.crimes())
        picked.change(lambda _: new)
    did = ("Removed {} from", "Added {} to")[len(new) >= len(old)].format(
        counted(abs(len(new) - len(old)), "crime")
    )
    return Done(
        f"{did} {f'“{name}”' if name else 'the series'}.", partial(_change, context, name, lambda _: old)
    )


def _start_over(crimes: Crimes) -> None:
    def clear() -> Done:
        st.session_state[_HANDED] = False
        picked.change(lambda _: ())
        return Done(
            f"Dropped the {counted(len(crimes), 'picked crime')}.", lambda: picked.setting(crimes, crimes)
        )

    actions.button("Start over", clear, key="start over", type="tertiary")


def _save(context: Context, crimes: Crimes) -> None:
    def save() -> str:
        name, replace = st.session_state["series:name"], st.session_state["series:replace"]
        saved = save_series(context.workspace, name, crimes, lists.kept(context, None), replace=replace)
        lists.change(context, None, lambda _: {})
        picked.setting(crimes, ())
        st.session_state[_HANDED] = False
        controls.put(_key(), [saved.name])
        return f"Saved the {saved}."

    can_edit = access.current().can_edit
    with st.container(horizontal=True, vertical_alignment="center"):
        why = " Save it to name or share it." if can_edit else " The sample city cannot be changed."
        st.caption(f"{counted(len(crimes), 'crime')}, not saved.{why}", width="content")
        _start_over(crimes)
        if not can_edit:
            return
        with st.popover("Save series", icon=":material/save:"), st.form("save series", border=False):
            st.text_input("Name", max_chars=LONGEST_NAME, key="series:name")
            st.checkbox("Replace a series of the same name, which goes to the trash", key="series:replace")
            actions.button("Save", save, key="save series", submit=True, type="primary")
