"""The button that adds a finding to the open briefing."""

from functools import partial
from typing import Any

from analytics.analysis.briefings import BRIEFINGS, USUAL
from analytics.analysis.context import Context
from analytics.analysis.recipes import Briefing, Entry
from analytics.analysis.register import Analysis
from analytics.core.options import Options
from analytics.web import actions
from analytics.web.shelves import Mine
from analytics.web.text import escape

OPEN = "briefing.name"
# In a link that shows a briefing: when that one was first saved, so that no later one of its name is taken for it.
SHARED = "briefing.shared"


def briefings() -> Mine[Briefing]:
    """A viewer starts with nothing, and can add only what their link shows."""
    return Mine(BRIEFINGS, OPEN, {USUAL: Briefing()})


def add_button(analysis: Analysis[Any], context: Context, options: Options) -> None:
    mine, entry = briefings(), Entry.of(analysis, context.filter, options)
    named, name = mine.named(), mine.open_name()
    added, which = entry.id in named[name].ids, f"“{escape(name)}”" if len(named) > 1 else ""
    actions.button(
        f"In {which or 'the briefing'}" if added else f"Add to {which or 'briefing'}",
        partial(mine.change, name, lambda briefing: briefing.adding(entry)),
        key=f"brief:{analysis.id}",
        icon=":material/check:" if added else ":material/playlist_add:",
        type="tertiary",
        disabled=added,
        help="To add it to another briefing, open that one on the Briefing page first." if which else None,
    )
