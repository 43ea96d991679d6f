"""Every setting of a travel project, and the stage that each belongs to."""

import math
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, Literal, NamedTuple, Self

from analytics.errors import InputError

MOST_ZONES = 3_000

Model = Literal["negative-binomial", "poisson", "ols", "observed"]
Hold = Literal["destinations", "origins"]
Form = Literal[
    "auto",
    "power",
    "negative-exponential",
    "linear",
    "normal",
    "lognormal",
    "truncated-exponential",
    "observed",
]
Constraint = Literal["both", "origins", "destinations"]
Distance = Literal["straight", "streets"]
Cost = Literal["length", "time"]
OneWay = Literal["obey", "ignore", "single"]
SpeedUnit = Literal["mph", "kmh"]


class Stage(IntEnum):
    SETUP = 0
    GENERATION = 1
    DISTRIBUTION = 2
    SPLIT = 3
    ASSIGNMENT = 4
    WHAT_IF = 5

    @property
    def title(self) -> str:
        return (
            "Set-up",
            "Trip generation",
            "Trip distribution",
            "Mode split",
            "Network assignment",
            "What if",
        )[self]


STAGES = (Stage.GENERATION, Stage.DISTRIBUTION, Stage.SPLIT, Stage.ASSIGNMENT)


class Curve(NamedTuple):
    """A mode's accessibility: a bell over the logarithm of distance, `height` high at `peak_m`."""

    mode: str
    height: float
    peak_m: float
    spread: float


class Change(NamedTuple):
    zone: str
    attribute: str
    value: float


CURVES = (
    Curve("walk", 1.0, 300.0, 1.0),
    Curve("bike", 0.1, 1_500.0, 0.8),
    Curve("drive", 1.0, 8_000.0, 1.3),
    Curve("bus", 0.15, 5_000.0, 0.8),
    Curve("train", 0.03, 12_000.0, 0.7),
)
MODES = tuple(curve.mode for curve in CURVES)


# The setting with which each stage's begin in `Plan`.
_FIRST = ("trips", "model", "impedance", "curves", "modes", "changes")


@dataclass(frozen=True)
class Plan:
    """None leaves a setting to the method. The model or impedance "observed" passes the data through its stage."""

    # Stored data by name; None is the latest.
    trips: str | None = None
    zones: str | None = None
    streets: str | None = None
    grid_m: float | None = None  # squares of this size, in place of a zones file
    offenses: tuple[str, ...] = ()
    destination_flag: str | None = None  # an attribute that is 0 for origin-only zones
    unknown_external: bool = False

    model: Model = "negative-binomial"
    predictors: tuple[str, ...] = ()  # none: chosen from all the attributes
    eliminate: bool = False
    external_trips: float | None = None
    hold: Hold = "destinations"

    impedance: Form = "auto"
    beta: float | None = None
    constraint: Constraint = "both"
    distance: Distance = "straight"
    within_zone: float = 0.5  # a trip inside a zone is this times √area long
    minimum: float = 0.0
    bin_m: float = 1_000.0

    curves: tuple[Curve, ...] = CURVES

    modes: tuple[str, ...] = ()  # none: all
    by: Cost = "length"
    one_way: OneWay = "obey"
    one_way_column: str | None = None
    one_way_codes: tuple[tuple[str, str], ...] = ()  # a code, and the name of its Way
    speed_column: str | None = None
    speed_unit: SpeedUnit | None = None

    changes: tuple[Change, ...] = ()
    closed: tuple[str, ...] = ()  # whole streets, by name
    closed_at: tuple[tuple[float, float], ...] = ()  # single blocks, by longitude and latitude

    def of(self, stage: Stage) -> dict[str, Any]:
        """One stage's own settings."""
        names = [field.name for field in fields(self)]
        limits = [*map(names.index, _FIRST), len(names)]
        return {name: getattr(self, name) for name in names[limits[stage] : limits[stage + 1]]}

    def through(self, stage: Stage) -> Self:
        """The plan without the settings that come after a stage, and so cannot affect it."""
        return type(self)(**{k: v for own in Stage if own <= stage for k, v in self.of(own).items()})

    @property
    def asks_what_if(self) -> bool:
        return any(self.of(Stage.WHAT_IF).values())


def require_within(name: str, value: float, low: float, high: float = math.inf) -> None:
    if not (math.isfinite(value) and low <= value <= high):
        allowed = f"from {low:,g} to {high:,g}" if math.isfinite(high) else f"from {low:,g} up"
        raise InputError(f"{name} is {value:g}. Give a number {allowed}.")
