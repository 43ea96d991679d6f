"""A tree of ever larger groups."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from analytics.core.arrays import Flags, Floats, Ints

UNCLUSTERED = -1


@dataclass(frozen=True, eq=False)
class Node:
    members: Ints
    density: float  # the mean similarity of its pairs
    children: tuple["Node", ...] = ()


@dataclass(frozen=True, eq=False)
class Partition:
    """Clusters numbered from 0, the largest first, and the tree that they were cut from."""

    labels: Ints
    tree: Node

    @classmethod
    def of(cls, groups: list[Ints], tree: Node) -> "Partition":
        """A group of one is no cluster, and neither is a group of all."""
        labels = np.full(len(tree.members), UNCLUSTERED)
        real = [group for group in groups if 1 < len(group) < len(labels)]
        for label, group in enumerate(sorted(real, key=lambda group: (-len(group), group.min()))):
            labels[group] = label
        return cls(labels, tree)

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    def nested(self, similarity: Floats) -> Node:
        """A tree in which each cluster is one branch, as it need not be in the one that it came from."""
        alone = np.flatnonzero(self.labels == UNCLUSTERED)
        nodes = [_pruned(self.tree, self.labels == label, similarity) for label in range(self.count)]
        nodes += [Node(np.array([at]), 1.0) for at in alone]
        means = np.array(
            [np.isin(np.arange(len(similarity)), node.members) / len(node.members) for node in nodes]
        )
        apart = squareform(1 - means @ similarity @ means.T, checks=False).clip(0)
        for left, right in linkage(apart, "average")[:, :2].astype(int):
            nodes.append(joined([nodes[left], nodes[right]], similarity))
        return nodes[-1]


def _pruned(tree: Node, kept: Flags, similarity: Floats) -> Node:
    top_down, done = [tree], dict[Node, Node]()
    for node in top_down:
        top_down += [child for child in node.children if kept[child.members].any()] * (
            not kept[node.members].all()
        )
    for node in reversed(top_down):
        children = [done[child] for child in node.children if child in done]
        done[node] = joined(children, similarity) if children else node
    return done[tree]


def leaves(count: int) -> list[Node]:
    return [Node(np.array([at]), 1.0) for at in range(count)]


def joined(children: list[Node], similarity: Floats) -> Node:
    if len(children) == 1:
        return children[0]
    members = np.concatenate([child.members for child in children])
    return Node(members, density(similarity, members), tuple(children))


def density(similarity: Floats, members: Ints) -> float:
    block = similarity[np.ix_(members, members)]
    return float((block.sum() - block.trace()) / (len(members) * (len(members) - 1)))
