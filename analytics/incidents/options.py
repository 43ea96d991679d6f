"""What a user can choose of a list of incidents, and of their counts."""

from analytics.core.options import Options, option


class IncidentOptions(Options):
    by: str | None = option(
        None, "Count by", "Any column or layer, or offense, area, hour, weekday, day, week, month or year.",
        unset="No counts",
    )  # fmt: skip
    across: str | None = option(None, "And by", "A second one, to cross with the first.", unset="Nothing")
    show: tuple[str, ...] = option(
        (), "Columns", "A column to list.", unset="The main ones, and in a file all of them"
    )
    sort: str | None = option(None, "Sort by", "The column that orders the list.", unset="The latest first")
    descending: bool = option(False, "Descending", "Put that column's greatest value first.")
    every_column: bool = option(
        False, "Every column", "A file has those that are not listed too.", page_only=True
    )
