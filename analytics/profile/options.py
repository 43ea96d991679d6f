"""The profiling methods, and everything that can be set about them."""

from dataclasses import replace
from typing import Self

from analytics.core.options import Options, option
from analytics.errors import InputError
from analytics.spatial.decay import DEFAULTS, Decay

METHODS = {
    "auto": "Automatic",
    "jtc": "Journey to crime",
    "general": "All offenders' homes, P(O)",
    "conditional": "Homes for these zones, P(O|Jtc)",
    "product": "Bayesian product",
    "average": "Bayesian average",
    "bayes": "Full Bayesian",
    "rossmo": "Rossmo's formula",
    "cmd": "Center of minimum distance",
}
# The methods that need an origin-destination matrix, and those that use a distance decay.
FROM_MATRIX = ("general", "conditional", "product", "average", "bayes")
WITH_DECAY = ("jtc", "product", "average", "bayes")

DECAYS = {"calibrated": "Calibrated", **{name: name.replace("-", " ").capitalize() for name in DEFAULTS}}
DISTANCES = {"direct": "Direct", "manhattan": "Manhattan", "streets": "Along the streets"}
PRIORS = {"solved": "Solved cases' homes", "dwellings": "Dwellings", "none": "None"}

# The shares of the probability that search areas hold or, for a mere ranking, the shares of the area.
LEVELS = (0.5, 0.8, 0.9)
TOP_SHARES = (0.01, 0.05, 0.1)
WEIGHTS = {"equal": "Each crime equally", "later": "Later crimes more", "places": "Each place once"}


class MethodOptions(Options):
    """What the methods go by, in a profile and in the diagnostics."""

    group = "Methods"
    prior: str | None = option(
        None, "Prior of the automatic method",
        "Solved cases, the default if there are any, carry the pattern of past arrests. Dwellings are the zones'.",
        choices=PRIORS,
    )  # fmt: skip
    dwellings: str | None = option(
        None, "Column of dwellings", "Of the zones. Naming one makes it the prior.",
        when={"prior": ["dwellings"]},
    )  # fmt: skip
    over_zones: bool | None = option(
        None, "Rank whole zones", "Zones are ranked in place of grid cells.", switches={"grid": False},
        unset="On, if a zones file is named",
    )  # fmt: skip
    cells: int | None = option(
        None, "Grid cells", "By default, 40,000 in a profile and 9,000 in diagnostics.", within=(400, 250_000)
    )
    distance: str | None = option(
        None, "Distance", "Of journey to crime: direct or, if a street file is named, along the streets.",
        choices=DISTANCES,
    )  # fmt: skip
    decay: str | None = option(
        None, "Decay",
        "How the chance of a trip falls with its length: calibrated with solved cases, else negative exponential.",
        choices=DECAYS,
    )  # fmt: skip
    fit: bool = option(
        False, "Fit to the solved cases", "Fit the decay's parameters to their trips.",
        when={"decay": list(DEFAULTS)},
    )  # fmt: skip
    parameters: tuple[tuple[str, float], ...] = option(
        (), "Parameters", "One of the decay's, in miles.", form="NAME=VALUE", flag="parameter",
        unset="The customary ones",
    )  # fmt: skip
    bandwidth_m: float | None = option(
        None, "Bandwidth", "Of the Bayesian surfaces; by default cross-validated.", within=(1, 1e6)
    )
    jtc_weight: float = option(0.5, "Weight of journey to crime", "In the Bayesian average.", within=(0, 1))
    buffer_m: float | None = option(
        None, "Rossmo's buffer", "By default, from the crimes' spacing.", within=(0, 1e6)
    )
    exponent: float = option(1.2, "Rossmo's exponents", "Both f and g.", within=(0.1, 10))

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "prior", self.prior or ("dwellings" if self.dwellings else None))
        object.__setattr__(
            self, "parameters", tuple((name.lower(), value) for name, value in self.parameters)
        )
        if self.fit and self.parameters:
            raise InputError("A decay's parameters are either fitted or given. Leave one of the two out.")
        if self.parameters:
            if self.decay not in DEFAULTS:
                raise InputError(f"Parameters belong to a decay. Choose one of {', '.join(DEFAULTS)}.")
            Decay.named(self.decay, dict(self.parameters))

    @property
    def distance_name(self) -> str:
        return DISTANCES[self.distance or "direct"].lower()

    def for_files(self, *, zones: bool, streets: bool) -> Self:
        """Someone who names a file wants it used. A workspace's are there for other pages too."""
        over_zones = zones if self.over_zones is None else self.over_zones
        return replace(
            self, over_zones=over_zones, distance=self.distance or ("streets" if streets else None)
        )

    @property
    def for_methods(self) -> "MethodOptions":
        """Without a subclass's options, so that the methods share their cached calibrations."""
        return MethodOptions.part_of(self)


class ProfileOptions(MethodOptions):
    method: str = option(
        "auto", "Method", "Only the automatic one gives probabilities; the others rank places.",
        choices=METHODS,
    )  # fmt: skip


class PatternOptions(Options):
    weigh: str = option(
        "equal", "Weigh", "How much each crime counts in the centers and the spread.", choices=WEIGHTS
    )
    area_m2: float | None = option(
        None, "Study area", "For the nearest neighbor index; by default the rectangle around the crimes.",
        within=(1, 1e14), flag="area-km2",
    )  # fmt: skip


AUTOMATIC = MethodOptions()
