"""What the two analyses give, and how much data each needs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.core.arrays import Floats
from analytics.nibrs.methods.clustering import Stability
from analytics.nibrs.methods.correlation import PlaceboTest
from analytics.nibrs.methods.hierarchy import Node, Partition
from analytics.nibrs.methods.profiles import similarities

PER = 100_000  # rates are per this many residents a year
FEWEST_EVENTS, FEWEST_WITH_EVENTS, FEWEST_TO_RANK = 20, 3, 5
FEWEST_TO_CLUSTER, MOST_TO_CLUSTER = 8, 3_000


def has_enough_events(events: pd.Series) -> bool:
    return bool(events.sum() >= FEWEST_EVENTS and (events > 0).sum() >= FEWEST_WITH_EVENTS)


@dataclass(frozen=True, eq=False)
class Ranking:
    """`table` adds to the matrix's agencies: rank, likelihood, events, rate, low, high, overall_rate, and
    whether the rate is clearly `above` average.
    """

    target: str
    table: pd.DataFrame
    correlations: pd.DataFrame  # between the attributes; the target's column is its character vector
    test: PlaceboTest | None  # None where there is no ranking
    declined: str | None  # why not: too few "jurisdictions" or "events", or a "constant" rate
    lacking: list[str]  # attributes left out, since some file does not have them
    constant: list[str]  # attributes left out, since they are the same everywhere
    min_population: int
    rare: list[str]  # attributes with too few events for their correlations to mean much
    with_overall: float  # the correlation of the target's rate with the overall rate


@dataclass(frozen=True, eq=False)
class Profiles:
    """The jurisdictions that are compared, as shares of their incidents or as rates."""

    basis: str
    agencies: pd.DataFrame
    counts: pd.DataFrame
    bases: Floats  # each agency's incidents, or its person-years in units of PER
    typical: Floats  # each attribute's share or rate in a typical agency
    values: Floats  # the profiles
    halves: list[tuple[Floats, Floats]]  # the profiles of separate halves of the incidents
    weighted_by: str | None
    lacking: list[str]
    constant: list[str]

    def marks(self, rows: np.ndarray) -> pd.DataFrame:
        """By attribute, what sets these agencies apart, most telling first: their `count`, `value` and `typical`."""
        counts = self.counts.to_numpy()[rows]
        table = pd.DataFrame(
            {
                "strength": self.values[rows].mean(axis=0),
                "count": counts.sum(axis=0),
                "value": (counts / self.bases[rows, None]).mean(axis=0),
                "typical": self.typical,
            },
            self.counts.columns,
        )
        return table.sort_values("strength", key=abs, ascending=False, kind="stable")

    def peers(self, ori: str, count: int = 8) -> pd.DataFrame:
        """The agencies most like one: their correlation `r`, the attributes that both have `more` and `less` of,
        and the share of halves in which each `stays` among the closest."""
        at = self.agencies.index.get_loc(ori)

        def closest(values: Floats) -> tuple[np.ndarray, Floats]:
            r = 2 * similarities(values, [at])[0] - 1
            order = np.argsort(-r, kind="stable")
            return order[order != at][: min(count, len(r) // 2)], r

        found, r = closest(self.values)
        again = [closest(half)[0] for pair in self.halves for half in pair]
        rows = []
        for peer in found[r[found] > 0]:
            mine, theirs = self.values[at], self.values[peer]
            common = np.minimum(abs(mine), abs(theirs)) * (mine * theirs > 0)
            why = [column for column in np.argsort(-common, kind="stable")[:3] if common[column] > 0]
            more, less = ([self.counts.columns[c] for c in why if mine[c] * sign > 0] for sign in (1, -1))
            rows.append(
                (self.agencies.index[peer], r[peer], more, less, np.mean([peer in near for near in again]))
            )
        return pd.DataFrame(rows, columns=["ori", "r", "more", "less", "stays"]).set_index("ori")


@dataclass(frozen=True, eq=False)
class Clusters:
    profiles: Profiles
    method: str
    partition: Partition
    stability: Stability
    tree: Node  # in which each cluster is a branch

    @property
    def steadiness(self) -> float:
        """The stability of each jurisdiction's cluster, on average. Being in none counts as 0."""
        return float(np.append(self.stability.scores, 0)[self.partition.labels].mean())

    @property
    def names(self) -> list[str]:
        """A to Z, then A2 and so on."""
        return [
            chr(65 + at % 26) + (str(at // 26 + 1) if at > 25 else "") for at in range(self.partition.count)
        ]

    @property
    def members(self) -> list[np.ndarray]:
        """Each cluster's rows."""
        return [np.flatnonzero(self.partition.labels == label) for label in range(self.partition.count)]

    @property
    def table(self) -> pd.DataFrame:
        """The agencies, with each one's `cluster` (null for none) and whether that `holds`."""
        labels = self.partition.labels
        return self.profiles.agencies.assign(
            cluster=np.array([*self.names, None], dtype=object)[labels],
            holds=np.append(self.stability.holds, False)[labels],
        )
