"""Arranging a briefing, writing its notes, and a series' bulletin."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from analytics.analysis.context import Context
from analytics.analysis.recipes import Briefing, Entry, agency_of, bulletin
from analytics.analysis.series import SeriesChoice
from analytics.briefing.options import BriefingOptions
from analytics.briefing.run import briefing_html
from analytics.render.exports import Download
from analytics.store.series import crime_keys, set_text
from analytics.web import actions, desk, downloads
from analytics.web.actions import Done
from analytics.web.briefing import change, current
from analytics.web.desk import Desk
from analytics.web.text import escape

LONGEST_TEXT = 1_500  # it keeps a bulletin to two pages
_TEXTS = "bulletin texts"


def editor(shown: Briefing, context: Context) -> None:
    """The title, the notes, and the order of the findings. Each change is kept at once, and by itself."""

    def keep(name: str, text: Any) -> None:
        change(lambda briefing: replace(briefing, **{name: text}))

    actions.text(st.text_input, "Title", shown.title, partial(keep, "title"), key="title", max_chars=200)
    actions.text(st.text_area, "Your opening note", shown.note, partial(keep, "note"), key="opening note")
    for at, entry in enumerate(shown.entries):
        with st.container(border=True, key=f"entry-{entry.id}"):
            with st.container(horizontal=True, vertical_alignment="center"):
                source = entry.source(context.workspace, context.detail)
                st.markdown(f"**{escape(entry.analysis.title)}**  \n:small[{escape(source) or ' '}]")
                st.space("stretch")
                move = partial(_move, entry, at - 1)
                actions.button(
                    "Move up", move, key=f"up:{entry.id}", icon=":material/arrow_upward:", disabled=not at
                )
                actions.button(
                    "Remove", partial(_remove, entry), key=f"remove:{entry.id}", icon=":material/close:"
                )
            style = {"placeholder": "Your note", "label_visibility": "collapsed"}
            actions.text(
                st.text_input, "Your note", entry.note, partial(_note, entry), key=f"note:{entry.id}", **style
            )


@dataclass(frozen=True)
class Bulletin:
    """Of a series. The text of one that this visitor has not saved, or cannot change, waits on their desk."""

    context: Context
    series: SeriesChoice
    title: str = ""
    columns: Sequence[str] = ()
    mine: Desk = field(default_factory=desk.mine)

    def button(self, _: object = None) -> None:
        downloads.button(self._file("Bulletin"))

    def editor(self) -> None:
        granted, shown = self.mine.granted, self._briefing()
        if not granted.is_viewer:
            actions.text(
                st.text_area, "Your own text", shown.note, self._keep, key=f"bulletin text:{self.series.name}",
                max_chars=LONGEST_TEXT, placeholder="Suspects, vehicles, what officers should do, whom to call",
            )  # fmt: skip
        if granted.can_edit:
            with st.container(horizontal=True):
                self._preference("agency", "Agency", agency_of(self.context.workspace))
                self._preference("handling", "Handling notice", shown.handling)
        downloads.button(file := replace(self._file("Download the bulletin"), primary=True), after_edits=True)
        with st.spinner("Working…", show_time=True):
            st.iframe(file.build().decode(), height=900)

    def _file(self, label: str) -> Download:
        options = BriefingOptions(detail=self.context.detail)
        return Download(
            label,
            f"bulletin-{date.today()}.html",
            lambda: briefing_html(self._briefing(), self.context.workspace, options).encode(),
        )

    def _briefing(self) -> Briefing:
        stored = bulletin(self.context, self.series, self.title, self.columns)
        return replace(stored, note=self.mine.draft(_TEXTS).get(self._slot) or stored.note)

    @property
    def _slot(self) -> str:
        """By its first crime, so that the text stays with a series that grows or is saved, and follows no other."""
        return crime_keys(self.series.load(self.context)[:1])[0]

    def _keep(self, text: str) -> None:
        if stored := self.mine.granted.can_edit and self.series.name:
            set_text(self.context.workspace, stored, text)
        others = {slot: each for slot, each in self.mine.draft(_TEXTS).items() if slot != self._slot}
        self.mine.change(_TEXTS, lambda _: others if stored else others | {self._slot: text})

    def _preference(self, name: str, label: str, value: str) -> None:
        def keep(text: str) -> None:
            self.context.workspace.prefer(**{name: text.strip() or None})

        help = "For all of this workspace's bulletins."
        actions.text(st.text_input, label, value, keep, key=f"bulletin {name}", max_chars=200, help=help)


def _note(entry: Entry, note: str) -> None:
    # A note on a finding that someone has just removed brings it back.
    change(lambda briefing: briefing.adding(entry).noting(entry, note))


def _move(entry: Entry, at: int) -> None:
    change(lambda briefing: briefing.moving(entry, at))


def _remove(entry: Entry) -> Done | None:
    before = current(desk.mine())
    if entry.id not in before.ids:
        return None
    entry = before.entries[at := before.ids.index(entry.id)]
    change(lambda briefing: briefing.without(entry))
    undo = partial(change, lambda briefing: briefing.adding(entry).moving(entry, at))
    return Done(f"Removed “{entry.analysis.title}” from the briefing.", undo)
