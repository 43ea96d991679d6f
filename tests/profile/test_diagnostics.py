import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import cochrans_q

from analytics.errors import InputError
from analytics.profile.methods import significance
from analytics.profile.methods.diagnostics import summarize
from analytics.profile.methods.profiler import Profiler
from analytics.profile.options import METHODS, MethodOptions
from analytics.profile.run.inputs import ProfileInputs
from analytics.profile.run.profiles import diagnose
from analytics.reading.trips import read_trips
from analytics.reading.zones import read_zones
from benchmarks.profile_offenders import solved_cases
from tests.helpers import real_data


def scores_of(errors_km):
    """Scores in which each offender's hit score is ten times the error."""
    rows = pd.DataFrame(errors_km, columns=list(METHODS)).rename_axis("offender")
    scores = rows.reset_index().melt("offender", var_name="method", value_name="error_km")
    return scores.assign(
        hit_score=10 * scores.error_km, probability=1 / scores.error_km, searched_km2=1, region=0.6
    )


def test_summaries_by_hand():
    summary = summarize(scores_of([[1, 1, 1, *[9] * 6], [2, 6, 5, *[9] * 6], [6, 2, 9, *[9] * 6]]))
    auto = summary.loc["auto"]
    assert (auto.mean_error_km, auto.median_error_km, auto.sd_error_km) == pytest.approx((3, 2, 7**0.5))
    for measure in ("error_km", "hit_score", "probability"):
        assert summary[f"times_best_{measure}"].tolist() == pytest.approx([4 / 3, 4 / 3, 1 / 3, *[0] * 6])
    assert (auto.within_1_mi, auto.within_3_mi, auto.within_5_mi) == pytest.approx((100 / 3, 200 / 3, 100))
    assert (auto.in_50_region, auto.in_80_region) == (0, 100)


def test_cochrans_q_agrees_with_statsmodels():
    successes = pd.DataFrame(np.random.default_rng(0).random((40, 5)) < [0.3, 0.4, 0.5, 0.6, 0.7])
    peer = cochrans_q(successes.to_numpy(int))
    assert significance.cochran_q(successes) == pytest.approx((peer.statistic, peer.pvalue))


def test_another_method_is_recommended_only_for_a_real_gain():
    errors = np.random.default_rng(0).uniform(1, 3, (40, 9))
    assert significance.verdict(scores_of(errors)).recommended == "auto"
    errors[:, list(METHODS).index("rossmo")] /= 2
    assert significance.verdict(scores_of(errors)).recommended == "rossmo"
    tests = significance.tests(scores_of(errors))
    assert tests.p[0] < 0.001 and (tests.bonferroni_p < 0.05).sum() == 8


def test_methods_that_never_differ():
    assert (significance.tests(scores_of(np.ones((12, 9)))).p == 1).all()


def test_no_offenders_own_trips_score_them(monkeypatch):
    seen, surfaces = [], Profiler.surfaces

    def watched(profiler, series, area, methods):
        solved = profiler.solved
        counted = solved.trips[solved.in_matrix(np.arange(len(solved.trips)))].sum()
        seen.append((np.isin(series.xy, solved.crime).any(), solved.matrix.sum() - counted))
        return surfaces(profiler, series, area, methods)

    monkeypatch.setattr(Profiler, "surfaces", watched)
    found = diagnose(
        ProfileInputs(read_trips(solved_cases([4] * 5 + [1] * 40, 500))), MethodOptions(cells=400)
    )
    assert seen == [(False, 0)] * 5
    assert "mostly chance" in found.warnings[0]
    assert found.scores.drop(columns=["probability", "region"]).notna().all(axis=None)
    assert sum(part.offender.nunique() for part in found.by_crime_type().values()) == 5


def test_cases_without_series_are_refused(cases):
    with pytest.raises(InputError, match="offender_id"):
        diagnose(ProfileInputs(read_trips(cases.drop(columns="offender_id"))))
    with pytest.raises(InputError, match="0 offenders with three or more"):
        diagnose(ProfileInputs(read_trips(cases.drop_duplicates("offender_id"))))


def test_on_real_series_the_default_beats_the_center_of_minimum_distance():
    background = ProfileInputs(
        read_trips(real_data("hague/trips.csv")), read_zones(real_data("hague/zones.csv"))
    )
    summary = summarize(diagnose(background, MethodOptions(over_zones=True)).scores)
    assert summary.mean_hit_score["cmd"] == pytest.approx(19.66, abs=0.2)
    assert summary.mean_hit_score["auto"] < 14.5


@pytest.mark.parametrize(("with_zones", "hit_score"), [(True, 13.1), (False, 14)])
def test_homes_at_the_centers_of_zones_are_not_found_in_one_cell(with_zones, hit_score):
    zones = read_zones(real_data("hague/zones.csv")) if with_zones else None
    found = diagnose(ProfileInputs(read_trips(real_data("hague/trips.csv")), zones))
    assert summarize(found.scores).mean_hit_score["auto"] == pytest.approx(hit_score, abs=0.6)
    assert found.area.grid is None and "centers of zones" in found.warnings[0]


def test_homes_at_their_own_addresses_are_searched_for_on_a_grid(background):
    assert diagnose(background, MethodOptions(cells=400)).area.grid
