import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from analytics import api
from analytics.core.proactive import is_proactive
from analytics.errors import InputError
from analytics.forecast.methods.offenses import tier_of
from analytics.forecast.methods.officers import place_officers
from analytics.forecast.methods.trends import METHODS, pooled, recent_trend, trends, weighted_regression
from analytics.forecast.options import TrendOptions
from analytics.forecast.run.trend import forecast_areas
from analytics.forecast.views.areas import officer_features
from tests.forecast.towns import PLANE, read, town


def test_weighted_regression_by_hand():
    assert weighted_regression(np.array([[3.0, 0, 6, 2]])) == pytest.approx([(3 + 0 + 18 + 8) / 10])


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([9, 1, 2, 3, 4, 5], 6),  # the 9 breaks the trend
        ([50, 2, 6, 1, 3, 6], 3.6 + 1 * 3),  # slope (4 − 5 + 2 + 3) / 4 through the mean, 3 steps on
        ([50, 0.96, 2, 6, 1, 3, 6], 18.96 / 6 + 1.008 * 3.5),  # a step of 1.04 is within 0.05 of 1
        ([50, 0.94, 2, 6, 1, 3, 6], 6.6),  # and one of 1.06 is not
        ([4, 2], 0),
    ],
)
def test_recent_trend_by_hand(points, expected):
    assert recent_trend(np.array([points], float)) == pytest.approx([expected])


def test_the_average_is_floored_at_zero():
    daily = np.array([[9.0, 9, 0, 0, 0], [1, 2, 3, 4, 5]])
    assert trends(daily, 1, method="average").forecast == pytest.approx([0, (55 / 15 + 6) / 2])


def test_pooled_knows_weekdays_and_shares():
    daily = np.outer([3, 1], np.tile([1.0, 1, 1, 1, 1, 2, 2], 100))
    assert pooled(daily, 0, 1) == pytest.approx([3, 1], rel=0.03)
    assert pooled(daily, 5, 2) == pytest.approx([6, 2], rel=0.03)


def test_intervals_hold_nine_in_ten_and_the_best_method_is_chosen():
    rng = np.random.default_rng(0)
    daily = rng.poisson(np.outer(rng.uniform(0.5, 6, 500), np.linspace(1, 2, 287))).astype(float)
    result, actual = trends(daily[:, :-7], 7), daily[:, -7:].sum(axis=1)
    assert result.method == "pooled"
    assert np.mean((result.low <= actual) & (actual <= result.high)) == pytest.approx(0.9, abs=0.04)


@pytest.fixture(scope="module")
def busy():
    return town(count=14_000, days=140)


@pytest.mark.parametrize("method", METHODS)
def test_an_unfinished_week_is_not_a_fall(busy, method):
    late = (busy["date"] >= "2024-05-15") & (busy.index % 5 > 0)
    result = forecast_areas(read(busy[~late]), TrendOptions(method=method))
    assert result.areas["forecast"].sum() == pytest.approx(700 * 4, rel=0.1)
    assert "look incomplete" in " ".join(result.notes)


def test_a_gap_and_stray_dates_are_not_zeros(busy):
    rows = busy[~busy["date"].between("2024-04-01", "2024-04-29")].copy()
    rows.loc[[0, 1], "date"] = pd.to_datetime(["2004-01-01", "2025-05-01"])
    result = forecast_areas(read(rows), TrendOptions(method="mean"))
    assert str(result.horizon.start) == "2024-05-20"
    assert result.areas["forecast"].sum() == pytest.approx(700 * 4, rel=0.03)
    assert "Skipped 28 days" in " ".join(result.notes)


def test_weights_can_be_edited_and_unmatched_offenses_are_named(busy):
    rows = busy.assign(offense=np.where(busy["beat"] == "West", "Code 12", "Robbery"))
    usual = forecast_areas(read(rows), TrendOptions())
    edited = forecast_areas(read(rows), TrendOptions(weights=(("Code 12", 3),), method=usual.trends.method))
    assert "No severity tier matched Code 12" in " ".join(usual.notes)
    assert list(edited.areas["usual"] / usual.areas["usual"]) == pytest.approx([1, 3])


def test_a_grid_needs_no_beats_and_beats_need_no_coordinates(busy):
    cells = forecast_areas(read(busy.drop(columns="beat")), TrendOptions())
    beats = forecast_areas(read(busy.drop(columns=["lon", "lat"])), TrendOptions())
    assert cells.cell_m == 500 and list(beats.areas["area"]) == ["East", "West"]
    assert cells.areas["incidents"].sum() == beats.areas["incidents"].sum() == len(busy)


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({}, [12, 6, 2, 0]),
        ({"minimum": 2}, [11, 5, 2, 2]),
        ({"cap": 8}, [8, 8, 4, 0]),
        ({"cap": 6}, [6, 6, 6, 2]),
    ],
)
def test_officers_by_hand(limits, expected):
    assert place_officers(np.array([6.0, 3, 1, 0]), 20, **limits).tolist() == expected


def test_officers_add_up_within_their_limits():
    rng = np.random.default_rng(0)
    for _ in range(500):
        need, minimum = rng.exponential(size=rng.integers(1, 12)).round(), int(rng.integers(3))
        cap = minimum + int(rng.integers(1, 6))
        officers = int(rng.integers(max(1, minimum * len(need)), cap * len(need) + 1))
        placed = place_officers(need, officers, minimum, cap)
        assert placed.sum() == officers and minimum <= placed.min() and placed.max() <= cap
        assert not ((need[:, None] > need) & (placed[:, None] < placed)).any()


def test_impossible_limits_are_named():
    with pytest.raises(InputError, match="takes 6 officers"):
        place_officers(np.ones(3), 5, minimum=2)
    with pytest.raises(InputError, match="holds 3 officers"):
        place_officers(np.ones(3), 5, cap=1)


def test_offense_names():
    assert all(map(is_proactive, ["NARCOTICS", "Drug/Narcotic Violations", "Warrant Arrest", "D.U.I."]))
    assert all(map(is_proactive, ["Stop and Frisk", "STOP, QUESTION AND FRISK", "Traffic stop", "Warrants"]))
    with_victims = (
        "Burglary - Drug Store|CRASH/FAIL STOP AND RENDER AID|FAIL TO STOP AND GIVE INFO|DUI accident"
    )
    with_victims += "|Obstruction of breathing|Drug overdose|Warranty fraud|Service call|Assault on officer"
    assert not any(map(is_proactive, with_victims.split("|")))
    weights = {
        "HOMICIDE": 10,
        "Aggravated assault": 6,
        "Theft of Vehicle": 4,
        "Theft from Vehicle": 2,
        "Mischief": 1,
    }
    assert {name: tier_of(name).weight for name in weights} == weights


def test_a_few_staffed_areas_stand_out_among_many_and_are_labelled():
    cells = [shapely.box(at, 0, at + 1, 1) for at in range(200)]
    areas = pd.DataFrame({"area": [f"B{at}" for at in range(200)], "officers": [2, 1, 1] + [0] * 197})
    (layer,) = officer_features(areas.assign(geometry=cells))
    assert layer.scale.labels == ("1", "2") and layer.colors()[3:] == [None] * 197
    assert layer.colors()[0] != layer.colors()[1] == layer.colors()[2]
    assert list(filter(None, layer.labels)) == ["B0: 2", "B1: 1", "B2: 1"]


def test_an_area_without_crime_is_not_among_those_with_the_most():
    beats = PLANE.unproject(
        np.array([shapely.box(x, 0, x + 1500, 3000) for x in (0, 1500, 3000, 4500, 6000)])
    )
    layer = gpd.GeoDataFrame({"beat": ["West", "East", "Empty", "Lake", "Park"]}, geometry=beats, crs=4326)
    sentence = api.area_trends(town(), areas=layer).sentence
    assert "weighted by severity, in West and East." in sentence
