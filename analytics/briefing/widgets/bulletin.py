"""A series' bulletin."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import streamlit as st

from analytics.analysis.briefings import bulletin
from analytics.analysis.context import Context
from analytics.analysis.recipes import Briefing
from analytics.analysis.series import SeriesChoice
from analytics.briefing.views.files import FORMATS
from analytics.briefing.views.layout import layout
from analytics.briefing.widgets.parts import preference
from analytics.render.exports import Download
from analytics.store.letterhead import agency_of
from analytics.store.series import crime_keys, set_text
from analytics.web import actions, desk, downloads
from analytics.web.desk import Desk

LONGEST_TEXT = 1_500  # it keeps a bulletin to two pages
_TEXTS = "bulletin texts"


@dataclass(frozen=True)
class Bulletin:
    """Of a series. The text of one that this visitor has not saved, or cannot change, waits on their desk."""

    context: Context
    series: SeriesChoice
    title: str = ""
    columns: Sequence[str] = ()
    mine: Desk = field(default_factory=desk.mine)

    def button(self, _: object = None) -> None:
        downloads.button(self._file("Bulletin", ".pdf"))

    def editor(self) -> None:
        granted, shown = self.mine.granted, self._briefing()
        if not granted.is_viewer:
            actions.text(
                st.text_area, "Your own text", shown.note, self._keep, key=f"bulletin text:{self.series.name}",
                max_chars=LONGEST_TEXT, placeholder="Suspects, vehicles, what officers should do, whom to call",
            )  # fmt: skip
        if granted.can_edit:
            with st.container(horizontal=True):
                workspace, help = self.context.workspace, "For all of this workspace's bulletins."
                preference(workspace, "agency", "Agency", agency_of(workspace), help)
                preference(workspace, "handling", "Handling notice", shown.handling, help)
        with st.container(horizontal=True):
            downloads.button(
                replace(self._file("Download the bulletin", ".pdf"), primary=True), after_edits=True
            )
            downloads.button(page := self._file("HTML", ".html"), after_edits=True)
        with st.spinner("Working…", show_time=True):
            st.iframe(page.build().decode(), height=900)

    def _file(self, label: str, extension: str) -> Download:
        def build() -> bytes:
            return FORMATS[extension](layout(self._briefing(), self.context.workspace))

        return Download(label, f"bulletin-{date.today()}{extension}", build)

    def _briefing(self) -> Briefing:
        stored = bulletin(self.context, self.series, self.title, self.columns)
        return replace(
            stored, note=self.mine.draft(_TEXTS).get(self._slot) or stored.note, detail=self.context.detail
        )

    @property
    def _slot(self) -> str:
        """By its first crime, so that the text stays with a series that grows or is saved, and follows no other."""
        return crime_keys(self.series.load(self.context)[:1])[0]

    def _keep(self, text: str) -> None:
        if stored := self.mine.granted.can_edit and self.series.name:
            set_text(self.context.workspace, stored, text)
        others = {slot: each for slot, each in self.mine.draft(_TEXTS).items() if slot != self._slot}
        self.mine.change(_TEXTS, lambda _: others if stored else others | {self._slot: text})
