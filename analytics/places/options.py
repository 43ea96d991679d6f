"""What a user can choose about hot streets."""

from analytics.core.options import Options, option


class StreetOptions(Options):
    top: int = option(25, "Places listed", "The files have them all.", within=(1, 500))
    recent_days: int | None = option(
        None, "Recent days", "A status compares these last days with the earlier ones.", within=(7, 3_650),
        unset="90, or a third of the dates",
    )  # fmt: skip
    reach_m: float = option(
        100.0, "Farthest from a street", "An incident that lies farther is off the street.", within=(10, 500)
    )
