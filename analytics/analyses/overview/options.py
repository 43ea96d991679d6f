"""The Overview's settings."""

from dataclasses import dataclass

GROUPS = {"offense": "Offense", "area": "Area", "both": "Offense and area"}


@dataclass(frozen=True)
class OverviewOptions:
    group: str = "offense"  # the table's rows
    shift_days: int = 28  # the length of the two periods that the change map compares
    recent_days: int = 7
