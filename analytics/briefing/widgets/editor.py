"""A briefing's title, filter and findings. Each change is kept at once, and by itself."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from analytics.analysis.context import Context
from analytics.analysis.recipes import Briefing, Entry
from analytics.core.conditions import conditions
from analytics.core.filter import Filter
from analytics.core.schema import FILE_AREA
from analytics.errors import InputError
from analytics.store.incidents.lookup import geographies
from analytics.web import actions, controls
from analytics.web.actions import Done
from analytics.web.filter import state
from analytics.web.shelves import Mine
from analytics.web.text import escape


@dataclass(frozen=True)
class Editor:
    context: Context
    mine: Mine[Briefing]
    name: str

    def draw(self, shown: Briefing) -> None:
        for widget, label, field in (
            (st.text_input, "Title", "title"),
            (st.text_area, "Your opening note", "note"),
        ):
            limit = {"max_chars": 200} if field == "title" else {}
            actions.text(
                widget,
                label,
                getattr(shown, field),
                partial(self._keep, field),
                key=self._key(field),
                **limit,
            )
        if not self.mine.desk.granted.is_viewer and shown.dataset:
            with suppress(InputError):  # its sections say what is wrong with the dataset
                self._scope(shown)
        several = len(self.context.workspace.items("dataset")) > 1
        for at, (entry, narrowed) in enumerate(
            zip(shown.entries, shown.narrowed(shown.filter).entries, strict=True)
        ):
            with st.container(border=True, key=f"entry-{entry.id}"):
                selection = narrowed.selection(self.context.workspace, self.context.detail)
                self._entry(
                    at, entry, ": ".join(filter(None, [entry.filter.dataset if several else "", selection]))
                )

    def _scope(self, shown: Briefing) -> None:
        whole, filter = replace(self.context, filter=Filter(dataset=shown.dataset)).whole, shown.filter
        offered, geography = controls.distinct(geographies(whole)), filter.geography or FILE_AREA
        areas = whole.but(geography=geography).area_names() if geography in offered else []
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for title, field, names in (
                ("Offenses", "offenses", whole.offense_names()),
                ("Areas", "areas", areas),
            ):
                chosen = list(getattr(filter, field))
                if names := list(dict.fromkeys([*names, *chosen])):
                    bound = self._filter(field, chosen, partial(_with, field))
                    st.multiselect(title, names, placeholder=f"All {field}", select_all=False, **bound)
            if len(offered) > 1 or geography not in offered:
                bound = self._filter("geography", geography if geography in offered else None, _counted_by)
                st.selectbox("Which areas", list(offered), None, offered.__getitem__, width=200, **bound)
        with st.container(horizontal=True, vertical_alignment="center"):
            if areas or shown.each_area:
                st.toggle("One for each area", **self._bound("each_area", shown.each_area))
            help = "Without it, the files hold only what a viewing link without detail would show."
            st.toggle("Detail", help=help, **self._bound("detail", shown.detail))
            with suppress(InputError):
                self._further(
                    filter, replace(state.current(), geography=state.current().geography or geography)
                )

    def _further(self, filter: Filter, tabs: Filter) -> None:
        """Hours, places, words and columns are chosen in the filter of the other pages."""
        wording = self.context.wording
        for each in conditions(filter.without("offenses", "areas"), wording):
            rest = replace(each.rest, offenses=filter.offenses, areas=filter.areas)
            actions.button(
                escape(each.text[:80]), partial(self._keep, "filter", rest), key=self._key(f"condition:{each.text}"),
                icon=":material/close:", icon_position="right",
            )  # fmt: skip
        if (said := conditions(tabs, wording)) and tabs != filter:
            actions.button(
                "Use the other pages' filter", partial(self._keep, "filter", tabs), key=self._key("take filter"),
                help=escape("; ".join(each.text for each in said)), type="tertiary", icon=":material/filter_alt:",
            )  # fmt: skip

    def _entry(self, at: int, entry: Entry, selection: str) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{escape(entry.title)}**  \n:small[{escape(selection) or ' '}]")
            st.space("stretch")
            move = partial(self._change, lambda briefing: briefing.moving(entry, at - 1))
            actions.button(
                "Move up",
                move,
                key=self._key(f"up:{entry.id}"),
                icon=":material/arrow_upward:",
                disabled=not at,
            )
            actions.button(
                "Remove",
                partial(self._remove, entry),
                key=self._key(f"remove:{entry.id}"),
                icon=":material/close:",
            )

        def note(text: str) -> None:
            # A note on a finding that someone has just removed brings it back.
            self._change(lambda briefing: briefing.adding(entry).noting(entry, text))

        style = {"placeholder": "Your note", "label_visibility": "collapsed"}
        actions.text(st.text_input, "Your note", entry.note, note, key=self._key(f"note:{entry.id}"), **style)

    def _remove(self, entry: Entry) -> Done | None:
        before = self.mine.named().get(self.name, Briefing())
        if entry.id not in before.ids:
            return None
        entry = before.entries[at := before.ids.index(entry.id)]
        self._change(lambda briefing: briefing.without(entry))
        undo = partial(self._change, lambda briefing: briefing.adding(entry).moving(entry, at))
        return Done(f"Removed “{entry.title}” from the briefing.", undo)

    def _key(self, part: str) -> str:
        return f"briefing:{self.name}:{part}"

    def _change(self, new: Callable[[Briefing], Briefing]) -> None:
        self.mine.change(self.name, new)

    def _keep(self, field: str, value: Any) -> None:
        self._change(lambda briefing: replace(briefing, **{field: value}))

    def _bound(self, field: str, value: object) -> dict[str, Any]:
        return actions.bound(self._key(field), value, partial(self._keep, field))

    def _filter(self, field: str, value: object, new: Callable[[Filter, Any], Filter]) -> dict[str, Any]:
        def keep(typed: object) -> None:
            self._change(lambda briefing: replace(briefing, filter=new(briefing.filter, typed)))

        return actions.bound(self._key(field), value, keep)


def _with(field: str, filter: Filter, values: list[str]) -> Filter:
    return Filter.of(filter.given | {field: values})


def _counted_by(filter: Filter, geography: str | None) -> Filter:
    return filter.counted_by(geography) if geography else filter
