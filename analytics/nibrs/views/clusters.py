"""Clusters in words, in tables and as a tree. All go by one figure, each cluster's stability."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from analytics.core import words
from analytics.nibrs.methods.clustering import LEAST_STABILITY
from analytics.nibrs.methods.hierarchy import Node
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.methods.results import Clusters
from analytics.nibrs.options import METHODS
from analytics.nibrs.views.sentences import named
from analytics.render.colors import CATEGORIES, GRAY, Scale, spread

MOST_NAMED_LEAVES = 80
_COLORS = CATEGORIES[:-2]  # yellow text cannot be read, and gray is for no cluster
STABILITY_NOTE = (
    "The incidents are split in two at random, ten times, and each half is clustered afresh. A group's stability is "
    "1 if both halves always give it, and 0 if they agree only by chance or if the jurisdictions clump no more than "
    f"shuffled ones do. From {LEAST_STABILITY} it is reliable."
)


def sentence(clusters: Clusters, others: Sequence[Clusters] = (), mine: str | None = None) -> str:
    table, holds, basis = clusters.table, clusters.stability.holds, clusters.profiles.basis
    if holds.any():
        found = words.counted(int(holds.sum()), "reliable cluster")
        said = f"On {basis}, {table['holds'].sum()} of {len(table)} jurisdictions fall into {found}."
        if not holds.all():
            said += f" Marked as unreliable: {words.listed(list(np.array(clusters.names)[~holds]), 8)}."
        return said + _own(table, mine)
    why = "two halves of the same incidents give different groups"
    if not (clusters.stability.clumped and len(holds)):
        why = "they clump no more than they would by chance" if len(holds) else "they form no separate groups"
    said = f"There are no reliable clusters on {basis} among these {len(table)} jurisdictions: {why}."
    said += " The groups shown are only a sketch." * bool(len(holds)) + _own(table, mine)
    if better := [METHODS[other.method] for other in others if other.stability.reliable]:
        return f"{said} Another method finds some: try {' or '.join(better)}."
    return f"{said} For steadier groups, add another year or a neighboring state. Or compare with peers by population."


def _own(table: pd.DataFrame, mine: str | None) -> str:
    if mine not in table.index:
        return ""
    own = table.loc[mine]
    if pd.isna(own["cluster"]):
        return f" {own['name']} is in none."
    return f" {own['name']} is in {own['cluster']}{'' if own['holds'] else ', which is unreliable'}."


def methods_note(found: Clusters, by_method: Sequence[Clusters], automatic: bool) -> str:
    each = [
        f"{METHODS[other.method]} {other.steadiness:.2f} ({other.stability.holds.sum()} of "
        f"{words.counted(other.partition.count, 'group')} reliable)"
        for other in by_method
    ]
    chosen = f"{METHODS[found.method]} is shown{', as the steadiest on this data' * automatic}."
    return f"{chosen} Mean stability by method: {'; '.join(each)}."


def colored(found: Clusters) -> tuple[pd.DataFrame, Scale]:
    """With a `value`, `tip` and `label`. An unreliable group is pale. The last color serves all the rest."""
    labels = [
        name if holds else f"{name} (unreliable)"
        for name, holds in zip(found.names, found.stability.holds, strict=True)
    ]
    colors = [
        color if holds else spread(("#ffffff", color), 3)[1]
        for color, holds in zip(_COLORS, found.stability.holds, strict=False)
    ]
    shown = labels if len(labels) <= len(_COLORS) else [*labels[: len(_COLORS) - 1], "Others"]
    table, at = found.table, found.partition.labels
    tips = table["name"] + ": " + np.array([*(f"group {label}" for label in labels), "in no group"])[at]
    value = np.where(at < 0, np.nan, np.minimum(at, len(_COLORS) - 1))
    return table.assign(value=value, tip=tips, label=_letters(found)), Scale(
        tuple(range(len(shown))), tuple(colors), tuple(shown)
    )


def _letters(found: Clusters) -> pd.Series:
    table = found.table
    return (table["cluster"].fillna("") + np.where(table["holds"] | table["cluster"].isna(), "", "?")).astype(
        str
    )


def membership_table(clusters: Clusters) -> pd.DataFrame:
    table = clusters.table.sort_values(["cluster", "name"])
    scores = dict(zip(clusters.names, clusters.stability.scores.round(2), strict=True))
    return pd.DataFrame(
        {
            "Cluster": table["cluster"].fillna("None"),
            "Jurisdiction": table["name"],
            "Reliable": np.where(table["holds"], "Yes", "No"),
            "Stability": table["cluster"].map(scores),
            "State": table["state"],
            "County": table["county"],
            "ORI": table.index,
        }
    )


def cluster_table(
    matrix: Matrix, clusters: Clusters, marked: Sequence[pd.DataFrame], mine: str | None = None
) -> pd.DataFrame:
    """A row for each cluster: its size, its stability, and what marks it."""
    profiles, steadiness, rows = clusters.profiles, clusters.stability, []
    amount, unit = (
        (words.percent, f"of {matrix.subject}")
        if profiles.basis == "shares"
        else (words.amount, "per 100,000 a year")
    )
    for label, (name, members) in enumerate(zip(clusters.names, clusters.members, strict=True)):
        marks = [
            f"{matrix.attributes[mark.Index].label}, {amount(mark.value)} {unit} (typical {amount(mark.typical)})"
            for mark in marked[label].head(3).itertuples()
        ]
        largest = profiles.agencies.iloc[members].sort_values("total", ascending=False)["name"]
        verdict = "Yes" if steadiness.holds[label] else "No", steadiness.scores[label].round(2)
        rows.append((name, len(members), *verdict, "; ".join(marks), named(largest, mine, 6)))
    return pd.DataFrame(
        rows, columns=["Cluster", "Size", "Reliable", "Stability", "What marks it", "Members"]
    )


def dendrogram(found: Clusters, mine: str | None) -> Any:
    """Each cluster is a branch in its color, dashed if it is unreliable. What lies above the clusters is gray."""
    tree, table, labels = found.tree, found.table, found.partition.labels
    count, colors = (
        len(table),
        [*(_COLORS[min(at, len(_COLORS) - 1)] for at in range(found.partition.count)), GRAY],
    )
    doubted = np.append(~found.stability.holds, False)
    place = np.argsort(tree.members)
    smallest = 1 if count <= 400 else count // 200
    top_down = [tree]
    for node in top_down:
        top_down += node.children if len(node.members) > smallest else []
    ends: dict[Node, tuple[float, float]] = {}
    segments = []

    def pen(node: Node) -> tuple[str, bool]:
        own = labels[node.members]
        label = own[0] if (own == own[0]).all() else -1
        return colors[label], bool(doubted[label])

    for node in reversed(top_down):
        drawn = [child for child in node.children if child in ends]
        # A group is never drawn as more alike than its parts.
        r = min([2 * node.density - 1, *(ends[child][0] for child in drawn)])
        ends[node] = r, float(place[node.members].mean())
        segments += [(ends[child][0], r, ends[child][1], ends[child][1], *pen(child)) for child in drawn]
        if drawn:
            segments.append((r, r, ends[drawn[0]][1], ends[drawn[-1]][1], *pen(node)))
    x = alt.X(
        "x:Q",
        title="Mean correlation within the group",
        scale=alt.Scale(domain=[1, min(ends[tree][0], 0) - 0.03], nice=False),
    )
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[count, -1], nice=False))
    paint = alt.Color("color:N", scale=None)
    lines = pd.DataFrame(segments, columns=["x", "x2", "y", "y2", "color", "doubted"]).round(3)
    dash = alt.condition("datum.doubted", alt.value([3, 3]), alt.value([1, 0]))
    chart: Any = (
        alt.Chart(lines).mark_rule(strokeWidth=1.5).encode(x, y, paint, x2="x2:Q", y2="y2:Q", strokeDash=dash)
    )
    names = (table["name"] + " · " + _letters(found)).str.removesuffix(" · ")
    leaves = pd.DataFrame({"x": 1.0, "y": place, "name": names, "color": np.array(colors)[labels]})
    every = count <= MOST_NAMED_LEAVES
    for weight, rows in (
        ("normal", leaves[(leaves.index != mine) & every]),
        ("bold", leaves[leaves.index == mine]),
    ):
        text = alt.Chart(rows).mark_text(align="right", dx=-4, limit=220, fontWeight=weight)  # type: ignore[arg-type]
        chart += text.encode(x, y, paint, text="name:N")
    title = "How the groups nest" + " (dashed, with a question mark: unreliable)" * bool(doubted.any())
    return chart.properties(title=title, height=14 * count + 110 if every else 600)
