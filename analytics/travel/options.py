"""What a user can choose in a travel project, stage by stage."""

import math
from enum import IntEnum
from typing import Any, Literal, NamedTuple, Self

from analytics.core import words
from analytics.core.options import Options, option, options_of
from analytics.core.privacy import SMALLEST_CELL_M
from analytics.spatial.decay import DEFAULTS

MOST_ZONES = 3_000
NONE = " none"  # in place of a stored item's name, none of which starts with a space
MODELS = {
    "negative-binomial": "Negative binomial",
    "poisson": "Poisson",
    "ols": "Least squares (OLS)",
    "observed": "None: the observed totals",
}
WITH_BETA = ("power", "negative-exponential")
IMPEDANCES = {
    "auto": "Automatic: power or exponential",
    **{name: name.replace("-", " ").capitalize() for name in (*WITH_BETA, *DEFAULTS)},
    "observed": "None: the observed trips",
}
CONSTRAINTS = {"both": "Origins and destinations", "origins": "Origins", "destinations": "Destinations"}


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
WAYS = {"walk": "on foot", "bike": "by bike", "drive": "by car", "bus": "by bus", "train": "by train"}
# Assumed, in meters a second. The other modes go at the streets' own speeds.
PACES = {"walk": 5 / 3.6, "bike": 15 / 3.6}


class SetupOptions(Options):
    group = Stage.SETUP.title
    trips: str | None = option(None, "Solved cases", "", unset="The latest", page_only=True)
    zones: str | None = option(None, "Zones", "", unset="The latest", page_only=True)
    streets: str | None = option(None, "Streets", "", unset="The latest", page_only=True)
    factors: str | None = option(None, "Risk factors, for a grid", "", unset="The latest", page_only=True)
    grid_m: float | None = option(
        None, "Or a grid of squares", "Their size, in place of a zones file. Without zones, 1 km.",
        within=(SMALLEST_CELL_M, 100_000), flag="grid-km",
    )  # fmt: skip
    offenses: tuple[str, ...] = option((), "Offenses", "Keep only these.", flag="offense", unset="All")
    destination_flag: str | None = option(
        None, "Destination zones",
        "A column that is 0 for zones that offenders come from, but whose crimes you do not record.",
        unset="All zones",
    )  # fmt: skip
    unknown_external: bool = option(
        False, "Unknown zones are external", "Take zones that only the trips name to be outside."
    )


class GenerationOptions(Options):
    group = Stage.GENERATION.title
    model: str = option(
        "negative-binomial", "Model", "The regression of each zone's trips on its attributes.", choices=MODELS
    )
    predictors: tuple[str, ...] = option(
        (), "Predictors", "Attributes of the zones.", flag="predictor", unset="Chosen automatically"
    )
    eliminate: bool = option(False, "Drop named predictors that add nothing", "Those with p over 0.05.")
    external_trips: float | None = option(
        None, "External trips", "Those from homes outside the zones.", within=(0, math.inf),
        unset="As observed",
    )  # fmt: skip
    hold: Literal["destinations", "origins"] = option(
        "destinations", "Balance by holding", "The end whose total is kept."
    )


class DistributionOptions(Options):
    group = Stage.DISTRIBUTION.title
    impedance: str = option("auto", "Impedance", "How trips grow rarer with distance.", choices=IMPEDANCES)
    beta: float | None = option(
        None, "β (per km)", "Use this, and do not calibrate.", within=(0, 100), unset="Calibrated",
        when={"impedance": WITH_BETA},
    )  # fmt: skip
    constraint: str = option(
        "both", "Hold the totals of", "The totals that the trips must meet.", choices=CONSTRAINTS
    )
    distance: str = option(
        "straight", "Distance", "Between zones.",
        choices={"straight": "Straight line", "streets": "Along the streets"},
    )  # fmt: skip
    within_zone: float = option(
        0.5, "Trip inside a zone", "Its length, in square roots of the zone's area.", within=(0.01, 2)
    )
    minimum: float = option(
        0.0, "Minimum trips per cell",
        "Smaller cells become zero, and the rest grow to keep the total. Even 0.05 can move many trips.",
        within=(0, math.inf),
    )  # fmt: skip
    bin_m: float = option(
        1_000.0, "Bin for trip lengths", "Observed and predicted lengths are compared in these.",
        within=(50, math.inf), flag="bin-km",
    )  # fmt: skip


class SplitOptions(Options):
    group = Stage.SPLIT.title
    curves: tuple[Curve, ...] = option(
        CURVES, "Curves", f"That of {words.listed(MODES, 5)}. In a command, the others keep theirs.",
        form="MODE=HEIGHT,PEAK_KM,SPREAD", flag="curve", unset="Placeholders",
    )  # fmt: skip

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(
            self, "curves", tuple(each._replace(mode=each.mode.lower()) for each in self.curves)
        )


class AssignmentOptions(Options):
    group = Stage.ASSIGNMENT.title
    modes: tuple[str, ...] = option(
        (), "Modes", "Assign only their trips.", choices={mode: mode.title() for mode in MODES}, flag="mode",
        unset="All",
    )  # fmt: skip
    by: str = option(
        "length", "Routes", "What a route minimizes.", choices={"length": "Shortest", "time": "Quickest"}
    )
    one_way: str = option(
        "obey", "One-way streets",
        "Obey the file's codes, ignore them, or run every line one way, as it is drawn.",
        choices={"obey": "Obey the file’s codes", "ignore": "Ignore them", "single": "Every line is one-way, as drawn"},
        switches={"ignore-one-way": "ignore", "single-directional": "single"},
    )  # fmt: skip
    one_way_column: str | None = option(
        None, "One-way column", "Of the streets. Used only when the codes are obeyed."
    )
    one_way_codes: tuple[tuple[str, str], ...] = option(
        (), "One-way codes", "What one means: forward, backward, both or closed.", form="CODE=WAY",
        flag="one-way-code",
    )  # fmt: skip
    speed_column: str | None = option(None, "Speed column", "Of the streets.")
    speed_unit: str | None = option(
        None, "Speed unit", "Of that column.", choices={"mph": "mph", "kmh": "km/h"}, unset="From the header"
    )


class WhatIfOptions(Options):
    group = Stage.WHAT_IF.title
    changes: tuple[Change, ...] = option(
        (), "Changes", "A new value for a zone's attribute.", form="ZONE:COLUMN=VALUE", flag="change",
        unset="None",
    )  # fmt: skip
    closed: tuple[str, ...] = option(
        (), "Close streets", "Whole streets, by name.", flag="close", unset="None"
    )
    closed_at: tuple[tuple[float, float], ...] = option(
        (), "Close blocks", "The block at a place.", form="LON,LAT", flag="close-at", unset="None"
    )


class TravelOptions(
    WhatIfOptions, AssignmentOptions, SplitOptions, DistributionOptions, GenerationOptions, SetupOptions
):
    """The model or impedance `observed` passes the data through its stage."""

    def of_stage(self, stage: Stage) -> dict[str, Any]:
        return {name: getattr(self, name) for name in options_of(STAGE_OPTIONS[stage])}

    def through(self, stage: Stage) -> Self:
        """Without the options that come after a stage, and so cannot affect it."""
        return type(self)(**{k: v for own in Stage if own <= stage for k, v in self.of_stage(own).items()})

    @property
    def timed_mode(self) -> str:
        """The one whose speeds time the routes: the fastest of those that are assigned."""
        return (
            max(self.modes, key=PACES.__getitem__)
            if self.modes and set(self.modes) <= set(PACES)
            else "drive"
        )

    @property
    def asks_what_if(self) -> bool:
        return any(self.of_stage(Stage.WHAT_IF).values())


STAGE_OPTIONS = TravelOptions.__bases__[::-1]
