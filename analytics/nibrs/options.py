"""What a user can choose when jurisdictions are compared."""

from typing import Any

from analytics.core.options import Options, option, options_of
from analytics.errors import InputError

COLUMN_SETS = {
    "standard": "Without race, ethnicity and residence",
    "demographic": "With race, ethnicity and residence",
    "paper": "The paper's 57 columns",
}
BASES = {"shares": "Shares: what kind of crime", "rates": "Rates: how much of each kind"}
METHODS = {"merger": "Quasi-clique merger", "ward": "Ward", "kmeans": "k-means"}
AUTO = "auto"
PRESETS: dict[str, dict[str, Any]] = {
    "standard": {
        "columns": "standard",
        "min_population": 2_500,
        "basis": "shares",
        "weighted": False,
        "method": AUTO,
    },
    "paper": {
        "columns": "paper",
        "min_population": 10_001,
        "basis": "rates",
        "weighted": True,
        "method": "merger",
    },
}
_PRESET = "From the set-up"


class NibrsOptions(Options):
    files: tuple[str, ...] = option(
        (), "Data", "The state-years or tables to use.", unset="The latest", page_only=True
    )
    preset: str = option(
        "standard", "Set-up", "It sets the attributes, the fewest residents, the basis, the weighting and the method.",
        choices={"standard": "Standard", "paper": "As in Zhao et al. (2014)"},
    )  # fmt: skip
    offenses: tuple[str, ...] = option(
        (), "Which crimes", "The offenses to count: a code, a name, or all.", flag="offense", unset="Assaults"
    )
    target: str | None = option(
        None, "Of which kind", "The target: all, hate-crime, drug-dealing, gangland, juvenile-gang or any attribute.",
        unset="All of the chosen offenses; with none chosen, the first that has enough events",
    )  # fmt: skip
    columns: str = option(
        None, "Attributes", "Those to compare. Demographic adds race, ethnicity and residence.",
        choices=COLUMN_SETS, unset=_PRESET,
    )  # fmt: skip
    min_population: int = option(
        None, "Fewest residents", "For a jurisdiction to have rates.", within=(0, 10**7), unset=_PRESET
    )
    min_incidents: int = option(
        30, "Fewest incidents", "For a jurisdiction to have shares.", within=(10, 10**5)
    )
    basis: str = option(None, "Compare on", "What jurisdictions are alike in.", choices=BASES, unset=_PRESET)
    method: str = option(
        None, "Clustering method", "The merger finds its own number of clusters.",
        choices={AUTO: "The steadiest on this data", **METHODS}, unset=_PRESET,
    )  # fmt: skip
    clusters: int | None = option(
        None, "Clusters", "How many Ward or k-means makes.", within=(2, 1_500),
        when={"method": [AUTO, "ward", "kmeans"]},
    )  # fmt: skip
    weighted: bool = option(
        None, "Compare on what goes with the target", "Weigh each attribute by its correlation with the target.",
        switches={"unweighted": False}, unset=_PRESET,
    )  # fmt: skip
    agency: str | None = option(
        None, "My agency", "The one to compare with others, by its ORI or name.", unset="Not chosen"
    )
    peers: tuple[str, ...] = option(
        (), "Its peers", "By ORI or name.", flag="peer", unset="The closest in population"
    )
    peer_count: int = option(8, "Most peers", "How many are picked by population.", within=(1, 100))
    any_type: bool = option(
        False, "Peers of any type", "Otherwise cities go with cities, and counties with counties."
    )
    charted: str | None = option(
        None, "Offense", "The one to show agency by agency.", unset="Its commonest", page_only=True
    )

    def __post_init__(self) -> None:
        for name, value in PRESETS[options_of(NibrsOptions)["preset"].clean(self.preset)].items():
            if getattr(self, name) is None:
                object.__setattr__(self, name, value)
        super().__post_init__()
        if self.clusters and self.method == "merger":
            raise InputError("The merger finds its own number of clusters. Choose the method ward or kmeans.")
