"""What a user can choose when a briefing is written."""

from analytics.core.filter import WEEKDAYS
from analytics.core.options import Options, option

STARTS = {"weekly": "Weekly command", "district": "District", "roll-call": "Roll call"}


class BriefingOptions(Options):
    briefing: str | None = option(
        None, "Briefing", "Which of a workspace's.", unset="The only one, or that named Briefing"
    )
    kind: str | None = option(
        None,
        "Starting point",
        "Write this, in place of a workspace's own.",
        choices=STARTS,
        unset="weekly, for a file",
    )
    each_area: bool | None = option(
        None, "One for each area", "A file for each, with the area in its name.", unset="As the briefing says"
    )
    title: str | None = option(None, "Title", "In place of the briefing's own.", unset="Its own")
    note: str | None = option(None, "Opening note", "In place of the briefing's own.", unset="Its own")
    agency: str | None = option(None, "Agency", "The name at the head.", unset="The workspace's")
    week_ends: str | None = option(
        None, "Weeks end on", "For the figures and sheets.", choices=WEEKDAYS, unset="The workspace's"
    )
    detail: bool = option(True, "Detail", "Without it, only what a default viewing link would show.")
    issue: bool = option(False, "Issue", "Keep it in the workspace, as it is sent.")
