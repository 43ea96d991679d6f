"""The settings of every jurisdiction finding."""

from dataclasses import dataclass


@dataclass(frozen=True)
class JurisdictionOptions:
    files: tuple[str, ...] = ()  # stored state-years or tables; none means all of the latest one's kind
    offenses: tuple[str, ...] = ()  # none means assaults
    target: str | None = None  # none means the first of the usual targets that has enough events
    columns: str = "standard"  # one of COLUMN_SETS
    min_population: int = 2_500  # for rates
    min_incidents: int = 30  # for shares
    basis: str = "shares"  # one of BASES
    method: str = "merger"  # one of METHODS
    clusters: int | None = None  # for Ward and k-means
    weighted: bool = False  # weigh each attribute by its correlation with the target
    agency: str | None = None  # the ORI whose peers are listed; none means the busiest


PRESETS = {
    "standard": JurisdictionOptions(),
    "paper": JurisdictionOptions(columns="paper", min_population=10_001, basis="rates", weighted=True),
}
