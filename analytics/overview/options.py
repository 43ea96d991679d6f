"""What a user can choose on the Overview."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any, Self

from analytics.core.filter import WEEKDAYS
from analytics.core.options import Options, option
from analytics.errors import Question

GROUPS = {"offense": "Offense", "area": "Area", "both": "Offense and area"}
CLASSES = ("Violent", "Property", "Other")
# The options that a workspace keeps for all its sheets and briefings.
AGENCY_OPTIONS = ("week_ends", "order")


class OverviewOptions(Options):
    by: str = option("offense", "One row per", "The rows of the sheet.", choices=GROUPS)
    against: str = option(
        "before", "Compare with", "What the sheet compares 7 and 28 days with.",
        choices={"before": "The period before", "last-year": "Last year"},
    )  # fmt: skip
    week_ends: str | None = option(
        None,
        "Weeks end on",
        "Periods end on the latest such day.",
        choices=WEEKDAYS,
        unset="The data's last day",
    )
    order: tuple[tuple[str, str], ...] = option(
        (), "Offense order", "The sheet's next row, with its subtotal: violent, property or other.",
        form="OFFENSE=SUBTOTAL", unset="By the offenses' names",
    )  # fmt: skip
    period_from: date | None = option(
        None, "Period from", "The first day of a period of your own.", unset="None"
    )
    period_to: date | None = option(None, "Period to", "Its last day.", unset="The data's last day")
    against_from: date | None = option(
        None,
        "Against from",
        "The first day of the period to compare it with.",
        unset="As many days, just before",
    )
    against_to: date | None = option(None, "Against to", "That one's last day.", unset="After as many days")
    compare_days: int = option(
        28, "Days to compare", "The length of the two periods on the map of rises and falls.",
        within=(1, 3_650),
    )  # fmt: skip

    def __post_init__(self) -> None:
        super().__post_init__()
        if unknown := [name for _, name in self.order if name.capitalize() not in CLASSES]:
            raise Question(f"A subtotal is violent, property or other, not “{unknown[0]}”.", "--order")

    def as_usual(self, preferences: Mapping[str, Any]) -> Self:
        """With a workspace's choices, where it has none of its own."""
        usual = {name: preferences.get(name) for name in AGENCY_OPTIONS if not getattr(self, name)}
        return replace(self, **{name: value for name, value in usual.items() if value})
