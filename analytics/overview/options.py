"""What a user can choose on the Overview."""

from analytics.core.options import Options, option

GROUPS = {"offense": "Offense", "area": "Area", "both": "Offense and area"}


class OverviewOptions(Options):
    by: str = option("offense", "One row per", "The rows of the table of periods.", choices=GROUPS)
    compare_days: int = option(
        28, "Days to compare", "The length of the two periods on the map of rises and falls.",
        within=(1, 3_650),
    )  # fmt: skip
