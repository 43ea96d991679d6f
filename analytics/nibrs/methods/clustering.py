"""Three ways to cluster profiles, and whether their clusters can be relied on.

Ward and k-means work on distances √(2 − 2r), and take the number with the best mean (b − a) / max(a, b). Two
halves of the incidents are clustered apart, and a cluster's stability is Cohen's κ between its best matches in
them. It holds at 0.6, if the silhouette is over 3 SD above that of shuffled columns. The halving and the
shuffling are ours.
Source: SciPy, `linkage`; scikit-learn, `metrics`; Hennig (2007), as described in R's fpc, `clusterboot`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from analytics.core.arrays import Floats, Ints
from analytics.nibrs.methods.hierarchy import UNCLUSTERED, Node, Partition, leaves
from analytics.nibrs.methods.merger import quasi_clique_merger
from analytics.nibrs.methods.profiles import directions, similarities

MOST_CLUSTERS = 8  # that Ward and k-means try by themselves
SPLITS = 10
SHUFFLES = 19
LEAST_STABILITY = 0.6

Halves = Sequence[tuple[Floats, Floats]]


def partition(profiles: Floats, method: str, clusters: int | None = None) -> Partition:
    """Without a number of `clusters`, Ward and k-means take the one with the best silhouette."""
    if method == "merger":
        return quasi_clique_merger(similarities(profiles))
    rows = directions(profiles)
    labels, _ = _best(rows, _ward(rows) if method == "ward" else _kmeans(rows), clusters)
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return Partition.of(groups, _ward_tree(rows))


def _ward(rows: Floats) -> Callable[[int], Ints]:
    merges = linkage(rows, "ward")
    return lambda count: fcluster(merges, count, "maxclust")


def _kmeans(rows: Floats) -> Callable[[int], Ints]:
    from sklearn.cluster import KMeans

    different = len(np.unique(rows.round(9), axis=0))
    return lambda count: KMeans(min(count, different), n_init=3, random_state=0).fit_predict(rows)


def _ward_tree(rows: Floats) -> Node:
    nodes = leaves(len(rows))
    for left, right in linkage(rows, "ward")[:, :2].astype(int):
        members = np.concatenate([nodes[left].members, nodes[right].members])
        own = rows[members]
        mean_r = ((own.sum(axis=0) ** 2).sum() - (own**2).sum()) / (len(own) * (len(own) - 1))
        nodes.append(Node(members, (mean_r + 1) / 2, (nodes[left], nodes[right])))
    return nodes[-1]


def _best(rows: Floats, cut: Callable[[int], Ints], clusters: int | None = None) -> tuple[Ints, float]:
    """The labels with the best silhouette, and that silhouette."""
    distances = np.sqrt(np.maximum(2 - 2 * rows @ rows.T, 0))
    np.fill_diagonal(distances, 0)
    counts = [clusters] if clusters else range(2, max(2, min(MOST_CLUSTERS, len(rows) // 2)) + 1)
    scored = [(labels, silhouette(distances, labels)) for labels in map(cut, counts)]
    return max(scored, key=lambda pair: pair[1])


def silhouette(distances: Floats, labels: Ints) -> float:
    """Rousseeuw's mean silhouette. It runs thousands of times here, where scikit-learn's checks would dominate."""
    member = labels[:, None] == np.unique(labels)
    if member.shape[1] < 2:
        return 0.0
    sizes, sums = member.sum(axis=0), distances @ member
    peers = member @ sizes - 1
    within = sums[member] / np.maximum(peers, 1)
    between = np.where(member, np.inf, sums / sizes).min(axis=1)
    return float(np.mean((peers > 0) * (between - within) / np.maximum(np.maximum(within, between), 1e-12)))


def halves(folds: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Different ways to take half of the folds, as flags."""
    ways = [(0, *rest) for rest in combinations(range(1, folds), folds // 2 - 1)]
    return [np.isin(range(folds), ways[at]) for at in rng.permutation(len(ways))[:SPLITS]]


@dataclass(frozen=True, eq=False)
class Stability:
    agreement: (
        float  # the mean adjusted Rand index between the clusters of two separate halves of the incidents
    )
    scores: Floats  # each cluster's stability, which is 0 unless the profiles are clumped
    clumped: bool  # more than they are with each column shuffled among the agencies

    @property
    def holds(self) -> np.ndarray:
        """Which clusters can be relied on. It goes by the figure as it is shown."""
        return self.scores.round(2) >= LEAST_STABILITY

    @property
    def reliable(self) -> bool:
        return bool(self.holds.any())


def stability(
    found: Partition,
    profiles: Floats,
    split: Halves,
    method: str,
    clusters: int | None,
    rng: np.random.Generator,
) -> Stability:
    """Clusters each half afresh. Large counts repeat any partition, so clumping is tested as well."""
    from sklearn.metrics import adjusted_rand_score

    # Choosing the number again in every half would make k-means ten times slower.
    count = clusters or max(found.count, 2)
    pairs = [[partition(half, method, count).labels for half in pair] for pair in split]
    agreement = np.mean(
        [adjusted_rand_score(*map(_alone_apart, pair)) * (max(pair[0]) >= 0) for pair in pairs]
    )
    kappas = np.mean([_kappas(*(_matches(found, labels) for labels in pair)) for pair in pairs], axis=0)
    shuffled = np.array([_clumping(rng.permuted(profiles, axis=0)) for _ in range(SHUFFLES)])
    clumped = _clumping(profiles) > shuffled.mean() + 3 * shuffled.std(ddof=1)
    return Stability(float(agreement), np.maximum(kappas, 0) * clumped, bool(clumped))


def _clumping(profiles: Floats) -> float:
    rows = directions(profiles)
    return _best(rows, _ward(rows))[1]


def _alone_apart(labels: Ints) -> Ints:
    """Being left out together is not being in one cluster."""
    return np.where(labels == UNCLUSTERED, -1 - np.arange(len(labels)), labels)


def _matches(found: Partition, labels: Ints) -> Floats:
    """For each cluster, a column that marks the members of the group among `labels` that it mostly is, if any."""
    mine = (found.labels[:, None] == np.arange(found.count)).astype(float)
    theirs = (labels[:, None] == np.arange(max(labels.max(), 0) + 1)).astype(float)
    shared = mine.T @ theirs
    overlap = shared / (mine.sum(axis=0)[:, None] + theirs.sum(axis=0) - shared)
    return np.asarray(theirs[:, overlap.argmax(axis=1)] * (overlap.max(axis=1) > 1 / 2))


def _kappas(one: Floats, other: Floats) -> Floats:
    """Agreement beyond chance. Plain overlap would flatter a cluster that holds nearly everyone."""
    a, b = one.mean(axis=0), other.mean(axis=0)
    return np.asarray(2 * ((one * other).mean(axis=0) - a * b) / np.maximum(a + b - 2 * a * b, 1e-12))
