"""What a user can choose, for each of the forecast's questions."""

from datetime import date
from typing import Literal

from analytics.core.options import Options, option
from analytics.errors import InputError

MODELS = {
    "auto": "Automatic mixture",
    "count": "Past counts",
    "kde": "Kernel density (KDE)",
    "promap": "ProMap",
    "sepp": "Self-exciting (SEPP)",
    "rtm": "Risk terrain (RTM)",
}
TREND_METHODS = {
    "pooled": "Pooled model",
    "weighted": "Weighted linear regression",
    "recent": "Recent trend",
    "average": "Average of regression and recent trend",
    "mean": "Plain mean",
}
MOST_BOXES = 5_000
HEAVIEST = 10_000


class PeriodOptions(Options):
    days: int = option(7, "Days ahead", "The length of the period that is forecast.", within=(1, 365))


class ShiftOptions(PeriodOptions):
    shift: tuple[int, int] | None = option(
        None, "Shift", "Only these whole hours, such as 22-6.", form="FROM-TO", unset="All hours"
    )

    def __post_init__(self) -> None:
        if isinstance(typed := vars(self)["shift"], str):
            object.__setattr__(self, "shift", typed.replace(":00", ""))
        super().__post_init__()
        if self.shift and not (
            0 <= min(self.shift) <= max(self.shift) <= 24 and (self.shift[1] - self.shift[0]) % 24
        ):
            raise InputError(
                "A shift runs from one hour, 0 to 24, to another. For the whole day, choose none."
            )


class PatrolOptions(ShiftOptions):
    """What the patrols need, whatever the model."""

    boxes: int | None = option(
        None, "Boxes", "How many to patrol. By default, enough to cover 1% of the area.",
        within=(1, MOST_BOXES),
    )  # fmt: skip
    coverage_percent: float | None = option(
        None, "Percent of the area", "The boxes' share of it, in place of their number.",
        within=(0.01, 50), flag="coverage", when={"boxes": [None]},
    )  # fmt: skip
    cell_m: float | None = option(
        None, "Box size", "A box's side. In a city, 150 m by default.", within=(25, 20_000)
    )
    windows: int = option(
        13, "Backtest windows", "How many back-to-back periods are tested.", within=(1, 200)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.boxes and self.coverage_percent:
            raise InputError("Both a number of boxes and a share of the area are given. Give one of them.")


class ModelOptions(Options):
    """A model ignores those that are not its own."""

    group = "Model settings"
    history_days: int | None = option(
        None, "Days of history", "Learn from only this many.", within=(7, 36_500)
    )
    bandwidth_m: float | None = option(
        None, "Bandwidth", "How far an incident's risk spreads, in auto, kde, promap, and the background of sepp.",
        within=(10, 3_000), when={"method": ["auto", "kde", "promap", "sepp"]},
    )  # fmt: skip
    half_life_days: float | None = option(
        None, "Half-life in days", "How fast an incident fades, in auto and the triggering of sepp.",
        within=(1, 36_500), flag="half-life", when={"method": ["auto", "sepp"]},
    )  # fmt: skip
    kernel: Literal["gaussian", "quartic"] = option(
        "gaussian", "Kernel", "The kernel of kde.", when={"method": ["kde"]}
    )
    ring_m: float | None = option(
        None, "Ring width", "Of promap's rings.", within=(5, 1_000), when={"method": ["promap"]}
    )
    trigger_m: float | None = option(
        None, "Trigger width", "The spread of sepp's triggering.", within=(10, 1_000),
        when={"method": ["sepp"]},
    )  # fmt: skip
    block_m: float | None = option(
        None, "Block length", "For rtm; 100 m by default.", within=(30, 1_000), when={"method": ["rtm"]}
    )
    blocks: int | None = option(
        None, "Reach in blocks", "The farthest that a factor reaches, in rtm.", within=(1, 6),
        when={"method": ["rtm"]}, unset="4",
    )  # fmt: skip


class ForecastOptions(ModelOptions, PatrolOptions):
    method: str = option("auto", "Model", "What ranks the places.", choices=MODELS)
    start: date | None = option(None, "Start", "The first day.", unset="The day after the data")


class BacktestOptions(ModelOptions, PatrolOptions):
    methods: tuple[str, ...] = option(
        ("auto",), "Models", "Those to compare with the count map.",
        choices={"all": "All models", **MODELS}, flag="method", unset=MODELS["auto"],
    )  # fmt: skip
    start: date | None = option(None, "First window", "Its first day.", unset="The windows end with the data")

    def forecast(self, method: str) -> ForecastOptions:
        return ForecastOptions(
            **{name: value for name, value in vars(self).items() if name != "methods"}, method=method
        )


class SheetOptions(ShiftOptions):
    boxes: int = option(8, "Places", "As many as one page holds.", within=(1, 10))
    lately_days: int = option(
        28, "Lately, in days", "How far back each place's incidents are listed.", within=(1, 365)
    )
    start: date | None = option(None, "Start", "The first day.", unset="The day after the data")

    @property
    def forecast(self) -> ForecastOptions:
        return ForecastOptions(days=self.days, shift=self.shift, boxes=self.boxes, start=self.start)


class RepeatOptions(Options):
    band_m: float = option(100.0, "Distance band", "The width of each.", within=(10, 2_000))
    band_days: int = option(7, "Time band in days", "The length of each.", within=(1, 90))
    bands: int = option(4, "Bands", "How many, of distance and of time.", within=(1, 8))
    history_days: int = option(
        365, "Days of history", "Over many years, hot spots that come and go would pass for near repeats.",
        within=(7, 36_500),
    )  # fmt: skip
    shuffles: int = option(
        199, "Shuffles", "How often the dates are shuffled, to see what chance gives.", within=(19, 999)
    )


class TrendOptions(PeriodOptions):
    start: date | None = option(None, "Start", "The first day.", unset="The day after the data")
    method: str | None = option(
        None, "Method", "How each area is forecast.", choices=TREND_METHODS, unset="Best in the backtest"
    )
    grid: bool = option(False, "Per grid cell", "Use a grid, even if there are beats.")
    cell_m: float | None = option(
        None, "Cell size", "Use a grid of this size.", within=(25, 20_000), when={"grid": [True]}
    )
    weights: tuple[tuple[str, float], ...] = option(
        (), "Weights", "An offense's severity. 0 leaves it out.", form="OFFENSE=WEIGHT", flag="weight",
        unset="By tier",
    )  # fmt: skip
    officers: int | None = option(
        None, "Officers", "How many to place.", within=(1, 100_000), unset="Two per area"
    )
    minimum: int = option(0, "Minimum per area", "The fewest officers in an area.", within=(0, 1_000))
    cap: int | None = option(
        None, "Cap per area", "The most officers in an area.", within=(1, 100_000), unset="None"
    )
    charted: str | None = option(
        None, "Chart", "The area whose history is drawn.", unset="The busiest", page_only=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for offense, weight in self.weights:
            if not 0 <= weight <= HEAVIEST:
                raise InputError(f"The weight of {offense} must be from 0 to {HEAVIEST:,}, not {weight:g}.")
