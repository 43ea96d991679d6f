"""The profiling methods, and everything that can be set about them."""

from dataclasses import dataclass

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
FEWEST_CELLS, MOST_CELLS = 400, 250_000

# The shares of the probability that search areas hold or, for a mere ranking, the shares of the area.
LEVELS = (0.5, 0.8, 0.9)
TOP_SHARES = (0.01, 0.05, 0.1)


@dataclass(frozen=True)
class Settings:
    """None leaves a setting to the data."""

    prior: str | None = None
    decay: str | None = None
    parameters: tuple[tuple[str, float], ...] = ()  # of the decay, in miles
    fit: bool = False  # fit the decay's parameters to the solved trips
    distance: str = "direct"
    bandwidth_m: float | None = None  # of the Bayesian surfaces
    jtc_weight: float = 0.5  # in the average
    buffer_m: float | None = None  # Rossmo's B
    exponent: float = 1.2  # Rossmo's f and g
    over_zones: bool = False  # rank whole zones rather than grid cells
    cells: int | None = None
    dwellings: str | None = None  # the zones' column of dwellings

    def __post_init__(self) -> None:
        for name, known in (("prior", PRIORS), ("decay", DECAYS), ("distance", DISTANCES)):
            if (value := getattr(self, name)) not in (None, *known):
                raise InputError(f"There is no {name} called “{value}”. Choose from {', '.join(known)}.")
        for label, number, low, high in (
            ("bandwidth in meters", self.bandwidth_m, 1, 1_000_000),
            ("weight of journey to crime", self.jtc_weight, 0, 1),
            ("buffer in meters", self.buffer_m, 0, 1_000_000),
            ("exponent", self.exponent, 0.1, 10),
            ("number of cells", self.cells, FEWEST_CELLS, MOST_CELLS),
        ):
            if number is not None and not low <= number <= high:
                raise InputError(f"The {label} is {number:g}. Give one from {low:,} to {high:,}.")
        if self.fit and self.parameters:
            raise InputError("A decay's parameters are either fitted or given. Leave one of the two out.")
        if self.parameters:
            if self.decay not in DEFAULTS:
                raise InputError(f"Parameters belong to a decay. Choose one of {', '.join(DEFAULTS)}.")
            Decay.named(self.decay, dict(self.parameters))


AUTOMATIC = Settings()
