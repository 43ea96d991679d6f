"""What a user can choose for a hot-spot forecast, and within which limits."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from analytics.errors import InputError
from analytics.forecast.models import FITTERS, Settings
from analytics.forecast.study import MOST_BOXES, Plan

# By field name, for every set of options in this package: a name for users, the least and the most.
LIMITS: dict[str, tuple[str, Any, Any]] = {
    "days": ("Days ahead", 1, 365),
    "boxes": ("Boxes", 1, MOST_BOXES),
    "coverage_percent": ("Percent of the area", 0.01, 50.0),
    "cell_m": ("Size in meters", 25.0, 20_000.0),
    "windows": ("Backtest windows", 1, 200),
    "history_days": ("Days of history", 7, 36_500),
    "bandwidth_m": ("Bandwidth in meters", 10.0, 3_000.0),
    "half_life_days": ("Half-life in days", 1.0, 36_500.0),
    "ring_m": ("Ring width in meters", 5.0, 1_000.0),
    "trigger_m": ("Trigger width in meters", 10.0, 1_000.0),
    "block_m": ("Block length in meters", 30.0, 1_000.0),
    "blocks": ("Farthest reach in blocks", 1, 6),
    "band_m": ("Distance band in meters", 10.0, 2_000.0),
    "band_days": ("Time band in days", 1, 90),
    "bands": ("Bands", 1, 8),
    "shuffles": ("Shuffles", 19, 999),
    "officers": ("Officers", 1, 100_000),
    "minimum": ("Minimum per area", 0, 1_000),
    "cap": ("Cap per area", 1, 100_000),
}


def check_limits(options: object) -> None:
    for field, (name, least, most) in LIMITS.items():
        if (value := getattr(options, field, None)) is not None and not least <= value <= most:
            raise InputError(f"{name} must be from {least:,g} to {most:,g}, not {value:,g}.")


@dataclass(frozen=True)
class ForecastOptions:
    """No start means the day after the data ends. `shift` is from one hour to another, such as (22, 6)."""

    method: str = "auto"
    start: date | None = None
    days: int = 7
    boxes: int | None = None
    coverage_percent: float | None = None
    cell_m: float | None = None
    shift: tuple[int, int] | None = None
    windows: int = 13
    settings: Settings = Settings()  # noqa: RUF009 (frozen)

    def __post_init__(self) -> None:
        check_limits(self)
        check_limits(self.settings)
        if self.method not in FITTERS:
            raise InputError(f'There is no model "{self.method}". Choose from {", ".join(FITTERS)}.')
        if self.boxes and self.coverage_percent:
            raise InputError("Both a number of boxes and a share of the area are given. Give one of them.")
        if self.shift and not (
            0 <= min(self.shift) <= max(self.shift) <= 24 and (self.shift[1] - self.shift[0]) % 24
        ):
            raise InputError(
                "A shift runs from one hour, 0 to 24, to another. For the whole day, choose none."
            )

    @property
    def plan(self) -> Plan:
        return Plan(self.days, self.boxes, self.coverage_percent and self.coverage_percent / 100, self.cell_m)


@dataclass(frozen=True)
class ComparisonOptions:
    """No methods means all that the data allows. `forecast.start` is the first window's start."""

    methods: tuple[str, ...] = ()
    forecast: ForecastOptions = ForecastOptions()


@dataclass(frozen=True)
class RepeatOptions:
    """Over many years, hot spots that come and go would pass for near repeats, so the default is one."""

    band_m: float = 100.0
    band_days: int = 7
    bands: int = 4
    history_days: int = 365
    shuffles: int = 199

    def __post_init__(self) -> None:
        check_limits(self)
