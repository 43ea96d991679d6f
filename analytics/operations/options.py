"""What defines an operation."""

from datetime import date

from analytics.core.options import Options, option


class OperationOptions(Options):
    start: date | None = option(None, "Start", "The operation's first day.", unset="None")
    days: int = option(28, "Days", "How long it lasts.", within=(1, 730))
    buffer_m: float = option(
        200.0, "Buffer", "The width of the ring around the targets, where crime may move. 0 for none.",
        within=(0, 5_000),
    )  # fmt: skip
    plan: bool = option(False, "Plan", "Only say how large a fall could be seen, as before it starts.")
    name: str = option("", "Name", "Without targets, the stored operation of this name.", page_only=True)
    dataset: str | None = option(None, "Dataset", "", page_only=True)
    offenses: tuple[str, ...] = option((), "Offenses", "", page_only=True)
    targets: str = option("", "Targets", "As WKT.", page_only=True)
    places: str = option("", "Places", "What to call the targets.", page_only=True)
    control: str = option("", "Control area", "As WKT.", page_only=True)
    control_places: str = option("", "Control places", "What to call the control area.", page_only=True)
