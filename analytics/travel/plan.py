"""Every setting of a travel project, and the stage that each belongs to."""

import math
from dataclasses import dataclass, field, fields, replace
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


def _of(stage: Stage, default: Any) -> Any:
    return field(default=default, metadata={"stage": stage})


@dataclass(frozen=True)
class Plan:
    """None leaves a setting to the method. The model or impedance "observed" passes the data through its stage."""

    # Stored data by name; None is the latest.
    trips: str | None = _of(Stage.SETUP, None)
    zones: str | None = _of(Stage.SETUP, None)
    streets: str | None = _of(Stage.SETUP, None)
    grid_m: float | None = _of(Stage.SETUP, None)  # squares of this size, in place of a zones file
    offenses: tuple[str, ...] = _of(Stage.SETUP, ())
    destination_flag: str | None = _of(Stage.SETUP, None)  # an attribute that is 0 for origin-only zones
    unknown_external: bool = _of(Stage.SETUP, False)

    model: Model = _of(Stage.GENERATION, "negative-binomial")
    predictors: tuple[str, ...] = _of(Stage.GENERATION, ())  # none: chosen from all the attributes
    eliminate: bool = _of(Stage.GENERATION, False)
    external_trips: float | None = _of(Stage.GENERATION, None)
    hold: Hold = _of(Stage.GENERATION, "destinations")

    impedance: Form = _of(Stage.DISTRIBUTION, "auto")
    beta: float | None = _of(Stage.DISTRIBUTION, None)
    constraint: Constraint = _of(Stage.DISTRIBUTION, "both")
    distance: Distance = _of(Stage.DISTRIBUTION, "straight")
    within_zone: float = _of(Stage.DISTRIBUTION, 0.5)  # a trip inside a zone is this times √area long
    minimum: float = _of(Stage.DISTRIBUTION, 0.0)
    bin_m: float = _of(Stage.DISTRIBUTION, 1_000.0)

    curves: tuple[Curve, ...] = _of(Stage.SPLIT, CURVES)

    modes: tuple[str, ...] = _of(Stage.ASSIGNMENT, ())  # none: all
    by: Cost = _of(Stage.ASSIGNMENT, "length")
    one_way: OneWay = _of(Stage.ASSIGNMENT, "obey")
    one_way_column: str | None = _of(Stage.ASSIGNMENT, None)
    one_way_codes: tuple[tuple[str, str], ...] = _of(Stage.ASSIGNMENT, ())  # a code, and the name of its Way
    speed_column: str | None = _of(Stage.ASSIGNMENT, None)
    speed_unit: SpeedUnit | None = _of(Stage.ASSIGNMENT, None)

    changes: tuple[Change, ...] = _of(Stage.WHAT_IF, ())
    closed: tuple[str, ...] = _of(Stage.WHAT_IF, ())  # whole streets, by name
    closed_at: tuple[tuple[float, float], ...] = _of(
        Stage.WHAT_IF, ()
    )  # single blocks, by longitude and latitude

    def of(self, stage: Stage) -> dict[str, Any]:
        """One stage's own settings."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.metadata["stage"] == stage}

    def through(self, stage: Stage) -> Self:
        """The plan without the settings that come after a stage, and so cannot affect it."""
        return replace(self, **{f.name: f.default for f in fields(self) if f.metadata["stage"] > stage})  # type: ignore[arg-type]

    @property
    def asks_what_if(self) -> bool:
        return any(self.of(Stage.WHAT_IF).values())


def require_within(name: str, value: float, low: float, high: float = math.inf) -> None:
    if not (math.isfinite(value) and low <= value <= high):
        allowed = f"from {low:,g} to {high:,g}" if math.isfinite(high) else f"from {low:,g} up"
        raise InputError(f"{name} is {value:g}. Give a number {allowed}.")
