import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, cohen_kappa_score, silhouette_score

from analytics.analysis.context import Context
from analytics.errors import InputError
from analytics.nibrs import findings
from analytics.nibrs.methods.clustering import _kappas, partition, silhouette
from analytics.nibrs.methods.merger import quasi_clique_merger
from analytics.nibrs.options import METHODS, NibrsOptions
from analytics.nibrs.run.counting import count_matrix
from analytics.nibrs.run.grouping import by_method, cluster, profiles
from analytics.nibrs.views import clusters
from analytics.nibrs.views.sentences import named
from analytics.reading import Upload
from analytics.reading.nibrs import read_nibrs
from analytics.store.nibrs import add_nibrs, stored_files
from sample_data.generate.nibrs import zipped
from tests.helpers import real_data


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("sizes", [(100, 25, 8, 3), (60, 4), (12, 12, 12)])
def test_the_merger_recovers_clusters_of_very_different_sizes_in_any_row_order(sizes, seed):
    rng = np.random.default_rng(seed)
    truth = np.repeat(range(len(sizes)), sizes)
    rows = rng.normal(size=(len(sizes), 57))[truth] + rng.normal(0, 0.5, (len(truth), 57))
    for order in (np.arange(len(truth)), rng.permutation(len(truth))):
        assert adjusted_rand_score(truth[order], partition(rows[order], "merger").labels) == 1


@pytest.mark.parametrize("seed", range(5))
def test_row_order_changes_nothing_even_in_noise(seed):
    rng = np.random.default_rng(seed)
    rows, order = rng.normal(size=(50, 12)), rng.permutation(50)
    found = partition(rows, "merger")
    assert sorted(found.tree.members) == list(range(50))
    assert adjusted_rand_score(found.labels[order], partition(rows[order], "merger").labels) == 1


def test_a_graph_worked_by_hand():
    # Two triangles, and a vertex that is near neither.
    graph = np.full((7, 7), 0.3)
    graph[:3, :3], graph[3:6, 3:6], graph[6], graph[:, 6] = 0.9, 0.8, 0.1, 0.1
    np.fill_diagonal(graph, 1)
    assert quasi_clique_merger(graph).labels.tolist() == [0, 0, 0, 1, 1, 1, -1]
    assert quasi_clique_merger(np.ones((5, 5))).count == 0


def test_the_silhouette_is_scikit_learns():
    rows, labels = np.random.default_rng(0).normal(size=(20, 3)), np.array([0] * 9 + [1] * 10 + [2])
    assert silhouette(cdist(rows, rows), labels) == pytest.approx(silhouette_score(rows, labels))


@pytest.mark.parametrize("method", METHODS)
def test_the_samples_planted_clusters_are_found_and_hold(matrix, planted, method):
    found = cluster(matrix, NibrsOptions(method=method))
    assert adjusted_rand_score(planted[0]["cluster"], found.table["cluster"]) == 1
    assert found.table["holds"].all()
    assert (
        clusters.cluster_table(matrix, found, [*map(found.profiles.marks, found.members)])["What marks it"]
        .iloc[3]
        .startswith("Weapon: firearm")
    )


@pytest.mark.parametrize("seed", range(2))
def test_incidents_shuffled_among_agencies_give_no_reliable_clusters(planted, seed):
    incidents = planted[1]["NIBRS_incident"]
    shuffled = incidents.assign(AGENCY_ID=np.random.default_rng(seed).permutation(incidents["AGENCY_ID"]))
    upload = Upload("shuffled.zip", zipped(planted[1] | {"NIBRS_incident": shuffled}, level=1))
    matrix = count_matrix(read_nibrs([upload]))
    for method in (*METHODS, "auto"):
        assert "no reliable clusters on shares" in clusters.sentence(
            cluster(matrix, NibrsOptions(method=method))
        )


def test_large_counts_with_no_groups_give_no_reliable_clusters():
    counts = pd.DataFrame(np.random.default_rng(0).integers(2_000, 8_000, (30, 10))).add_prefix("kind ")
    frame = counts.assign(agency=[f"Town {at}" for at in range(30)], incidents=10_000)
    found = cluster(count_matrix(read_nibrs([frame])), NibrsOptions(method="ward"))
    assert found.stability.agreement > 0.4
    assert not found.stability.scores.any()


@pytest.mark.parametrize("name", ["LA-2019", "MN-2018", "VT-2024"])
def test_real_states_get_groups_whose_verdict_figures_and_tree_agree(workspace, name):
    add_nibrs(workspace, read_nibrs([real_data(f"nibrs/{name}.zip")]))
    matrix = count_matrix(stored_files(workspace))
    found, mine = cluster(matrix, NibrsOptions()), matrix.agencies["total"].nlargest(20).index[-1]
    assert found.steadiness == max(each.steadiness for each in by_method(matrix, NibrsOptions()))
    assert not [key for key in found.profiles.counts if re.search("race|ethnic|resid", key)]
    shown = findings.clusters(Context(workspace), NibrsOptions(agency=mine))
    reliable = shown.table["Reliable"] == "Yes"
    assert reliable.tolist() == (shown.table["Stability"] >= 0.6).tolist()
    assert (
        ("no reliable clusters" in shown.sentence) == ("add another year" in shown.sentence) != reliable.any()
    )
    assert ["unreliable" not in label for label in shown.map.layers[1].scale.labels][:5] == reliable.tolist()[
        :5
    ]
    assert shown.table["Members"].str.contains(matrix.agencies["name"][mine], regex=False).any()
    assert shown.table["What marks it"].str.contains("% of assaults").all()
    for each in by_method(matrix, NibrsOptions()):
        branches = [each.tree]
        for node in branches:
            branches += node.children
        assert {tuple(rows) for rows in each.members} <= {tuple(sorted(node.members)) for node in branches}


def test_stability_is_cohens_kappa():
    one, other = np.random.default_rng(0).random((2, 40, 1)) < 0.8
    assert _kappas(1.0 * one, 1.0 * other) == pytest.approx([cohen_kappa_score(one, other)])


@pytest.mark.parametrize(
    ("mine", "said"), [("e", "A, B, E and 3 more"), ("b", "A, B, C and 3 more"), (None, "A, B, C and 3 more")]
)
def test_my_agency_is_never_among_those_more(mine, said):
    assert named(pd.Series(list("ABCDEF"), list("abcdef")), mine) == said


def test_peers_come_from_the_same_planted_cluster(matrix, planted):
    truth = planted[0].set_index("ORI")["cluster"]
    peers = profiles(matrix, NibrsOptions()).peers(truth.index[truth == "guns and gangs"][0]).head(3)
    assert set(truth[peers.index]) == {"guns and gangs"}
    assert all("weapon_firearm" in why for why in peers["more"])
    assert (peers["stays"] == 1).all()


def test_only_the_papers_preset_uses_race_and_it_depends_on_the_target(matrix):
    assert not [key for key in profiles(matrix, NibrsOptions()).counts if "race" in key or "resid" in key]
    hate, gang = (
        profiles(matrix, replace(NibrsOptions(preset="paper"), target=t)) for t in ("hate crime", "gangland")
    )
    assert "victim_race_white" in hate.counts
    assert "weapon_firearm" not in hate.counts
    assert not np.allclose(hate.values, gang.values)


def test_too_few_jurisdictions(matrix):
    fifth = int(matrix.agencies["total"].nlargest(5).iloc[-1])
    with pytest.raises(InputError, match=r"Too few jurisdictions to cluster or compare: 5 have at least"):
        cluster(matrix, NibrsOptions(min_incidents=fifth))
