"""Whole forecasts, from rows as users have them."""

from dataclasses import replace
from datetime import date

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from analytics import api
from analytics.analysis.context import Context
from analytics.errors import InputError
from analytics.forecast.gated import patrol
from analytics.forecast.methods.history import shift_share
from analytics.forecast.methods.models import FITTERS
from analytics.forecast.options import BacktestOptions, ForecastOptions
from analytics.forecast.run.hot_spots import box_layer, compare, forecast
from analytics.forecast.run.hot_spots import tested_layer as layer_of_tests
from analytics.forecast.run.layers import Layers
from analytics.forecast.views.boxes import sentence
from analytics.forecast.views.comparison import verdict
from analytics.reading import read_incidents
from analytics.store.datasets import add_export
from tests.forecast.towns import HOT_SPOT, PLANE, holds_hot_spot, read, town

QUICK = ForecastOptions(windows=1)
WITHOUT_FACTORS = [method for method in FITTERS if method != "rtm"]


def shapes(*in_meters):
    return gpd.GeoDataFrame(geometry=PLANE.unproject(np.array(in_meters)), crs=4326)


def squares(rows, options=QUICK, layers=Layers()):  # noqa: B008
    incidents = read(rows)
    return box_layer(incidents, forecast(incidents, options, layers), layers)


@pytest.mark.parametrize("method", FITTERS)
def test_nothing_later_informs_a_window(method):
    rows, start = town(), date(2024, 8, 1)
    # The future has another offense, another extent and another hot spot.
    future = town(count=3000, days=60, side_m=6000).assign(offense="Arson")
    future["date"] += pd.Timestamp(start) - pd.Timestamp("2024-01-01")
    layers = Layers.of(factors={"Bars": shapes(shapely.Point(HOT_SPOT))})
    options = BacktestOptions(methods=(method,), start=start, windows=2)
    tested = layer_of_tests(compare(read(pd.concat([rows, future])), options, layers))
    live = squares(rows[rows["date"] < str(start)], replace(options.forecast(method), windows=1), layers)
    first = tested[tested["start"] == str(start)]
    assert list(first.geometry) == list(live.geometry)
    assert method == "rtm" or holds_hot_spot(live.geometry[0])


@pytest.mark.parametrize("method", ["auto", "promap"])
def test_expected_incidents_and_the_backtest_match_the_truth(method):
    result = forecast(read(town(count=6000)), ForecastOptions(method=method, boxes=1))
    assert result.spots.total == pytest.approx(150, rel=0.08)
    assert result.spots.expected[0] == pytest.approx(30, rel=0.15)
    assert result.score.hit_rate_interval[0] < 0.2 < result.score.hit_rate_interval[1]


def test_it_says_so_when_it_does_no_better():
    rows = town()
    rows[["lon", "lat"]] = rows[["lon", "lat"]].to_numpy()[1 + rows.index % 3]
    result = forecast(read(rows), ForecastOptions(boxes=3, cell_m=50))
    assert "did no better than the count map" in sentence(result)


def test_a_share_of_the_area_and_a_boundary():
    layers = Layers.of(boundary=shapes(shapely.box(0, 0, 1500, 3000)))
    result = forecast(read(town()), replace(QUICK, coverage_percent=10.1, cell_m=150), layers)
    assert len(result.spots.boxes) == 20
    assert "outside the boundary" in result.warnings[0]


def test_offenses_found_by_looking_are_left_out_unless_chosen():
    drugs = town(count=900, seed=1).assign(offense="Narcotics", lon=lambda rows: rows["lon"] + 0.01)
    incidents = read(pd.concat([town(count=600), drugs]))
    usual, chosen = forecast(incidents, QUICK), forecast(api.read(incidents, offenses=["narcotics"]), QUICK)
    assert (usual.spots.incidents, usual.left_out, usual.warnings) == (600, ("Narcotics",), [])
    assert "Left out Narcotics" in usual.notes[0] and "all offenses but Narcotics" in sentence(usual)
    assert chosen.spots.incidents == forecast(read(drugs), QUICK).spots.incidents == 900
    assert "by looking" in chosen.warnings[0]


def test_a_shift_has_its_own_hot_spot():
    rows = town(count=3000)
    rows.loc[rows["date"].dt.hour.between(6, 21), "lon"] += 0.01
    assert holds_hot_spot(squares(rows, replace(QUICK, shift=(22, 6))).geometry[0])
    assert not holds_hot_spot(squares(rows).geometry[0])


def test_a_time_window_is_shared_among_shifts():
    shares = shift_share(np.array([23.0, 6, 22, 18, 0]), np.array([0.0, 0, 0, 16, 48]), (22, 6))
    assert shares == pytest.approx([1, 0, 1, 0.5, 1 / 3], abs=1e-5)


def test_an_open_time_window_is_not_yet_known():
    rows = town().rename(columns={"date": "occurred_from"})
    rows["occurred_to"] = rows["occurred_from"] + pd.Timedelta(days=10)
    result = forecast(read(rows), replace(QUICK, start=date(2024, 8, 1)))
    assert result.spots.incidents == (rows["occurred_to"] < "2024-08-01").sum()
    assert result.spots.total == pytest.approx(1500 / 40, rel=0.15)


def test_an_unfinished_week_does_not_lower_the_forecast():
    rows = town(count=14_000, days=140)
    result = forecast(read(rows[(rows["date"] < "2024-05-14") | (rows.index % 5 == 0)]), QUICK)
    assert result.spots.total == pytest.approx(700, rel=0.03)


@pytest.mark.parametrize("method", WITHOUT_FACTORS)
def test_a_stray_point_and_stray_dates_change_nothing(method):
    rows = town()
    rows.loc[700, ["lon", "lat"]] = 12.5, 41.9
    rows.loc[[3, 4], "date"] = pd.to_datetime(["1994-01-01", "2025-09-01"])
    layer = squares(rows, replace(QUICK, method=method))
    assert holds_hot_spot(layer.geometry[0]) and len(layer) == 5
    assert layer["start"][0] == "2024-10-07"


@pytest.mark.parametrize(
    ("method", "side_m", "box_m"),
    [*((method, 400, 50) for method in WITHOUT_FACTORS), ("auto", 500_000, 600)],
)
def test_a_campus_and_a_state_get_boxes_to_suit(method, side_m, box_m):
    result = forecast(
        read(town(count=300, side_m=side_m)), ForecastOptions(method=method, boxes=5, windows=1)
    )
    spots = result.spots
    center = PLANE.to_meters(*spots.study.tiles.projection.to_degrees(spots.boxes.centers[0]).T)[0]
    assert spots.study.box_m == pytest.approx(box_m, rel=0.1)
    assert abs(center - HOT_SPOT * side_m / 3000).max() < side_m / 20


@pytest.mark.parametrize("method", WITHOUT_FACTORS)
def test_a_short_history_gives_boxes_and_says_that_they_are_untested(method):
    result = forecast(read(town(count=25, days=12)), ForecastOptions(method=method, days=28))
    assert len(result.spots.boxes) and result.score is None
    assert "too short" in sentence(result)


def test_a_late_start_is_warned_of():
    assert "56 days before" in forecast(read(town()), replace(QUICK, start=date(2024, 12, 1))).warnings[0]


def test_factors_of_another_city_do_not_stop_the_default():
    layers = Layers.of(factors={"Bars": shapes(shapely.Point(9e5, 9e5))})
    assert "this city's factors" in forecast(read(town(count=300)), QUICK, layers).warnings[0]
    with pytest.raises(InputError, match="None of the risk factors lies"):
        forecast(read(town()), replace(QUICK, method="rtm"), layers)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (town(count=12), {}, "needs 20 earlier incidents"),
        (town(days=3), {}, "needs 7 days"),
        (town().assign(date=lambda rows: rows["date"].dt.strftime("%Y-%m")), {}, "only months"),
        (town().assign(date=lambda rows: rows["date"].dt.date), {"shift": (22, 6)}, "only dates"),
        (town().drop(columns="date"), {}, "needs dates"),
        (town().drop(columns=["lon", "lat"]), {}, "needs coordinates"),
        (town().assign(lon=-100.1234, lat=40.1234), {}, "one point"),
        (town(), {"start": date(2030, 1, 1)}, "more than a year"),
        (town(), {"start": date(2020, 1, 1)}, "nothing is known"),
        (town(side_m=900_000), {"cell_m": 150}, "too large for boxes this small"),
        (town(side_m=400), {"boxes": 100}, "more than half"),
        (town(), {"method": "rtm"}, "needs risk factors"),
        (town(), {"cell_m": float("nan")}, "must be a number"),
        (town(), {"shift": (6, 6)}, "A shift runs"),
        (town(count=100), {"history_days": 7}, "longer history"),
    ],
)
def test_bad_input_is_named(rows, options, message):
    with pytest.raises(InputError, match=message):
        forecast(read(rows), ForecastOptions(**options))


def test_a_boundary_of_another_city_is_named():
    with pytest.raises(InputError, match="boundary holds almost none"):
        forecast(read(town()), QUICK, Layers.of(boundary=shapes(shapely.box(9e5, 9e5, 91e4, 91e4))))


def test_windows_past_the_data_are_not_scored():
    incidents = read(town())
    result = compare(incidents, BacktestOptions(methods=("count",), start=date(2024, 9, 27)))
    assert result.scores["count"].windows == 2
    assert "scored on 3 days" in " ".join(result.notes)
    with pytest.raises(InputError, match="nothing to score"):
        compare(incidents, BacktestOptions(methods=("count",), start=date(2024, 11, 1)))


def test_without_detail_no_box_is_thin_or_centered_on_a_home(workspace):
    rows, home = town(count=300), PLANE.to_degrees([2203.0, 2417.0])[0]
    rows.loc[1::12, ["lon", "lat"]] = home
    incidents = read(rows)
    result = forecast(incidents, replace(QUICK, boxes=12))
    add_export(workspace, "Town", read_incidents(rows), "town.csv")
    full, shared = (
        patrol(Context(workspace, detail=d), replace(QUICK, boxes=12)).boxes for d in (True, False)
    )
    assert shared["past"].min() >= 5 > full["past"].min()

    def center(layer):
        box = layer[layer.contains(shapely.Point(home))]
        return result.spots.study.tiles.projection.to_meters(box["lon"], box["lat"])[0]

    assert center(shared) % 150 == pytest.approx([75, 75], abs=0.2)
    assert abs(center(full) - center(shared)).max() > 5


@pytest.mark.parametrize("shift", [None, (22, 6)])
def test_another_offenses_pile_draws_no_box(shift):
    shop = town(count=4000, seed=1).assign(offense="Shoplifting")
    shop[["lon", "lat"]] = PLANE.to_degrees(np.random.default_rng(0).normal((2500, 2500), 3, (len(shop), 2)))
    rows = pd.concat([town(count=300), town(count=2000, seed=2).assign(offense="Theft"), shop])
    incidents = read(rows).but(offenses=("Burglary",))
    layer = box_layer(incidents, forecast(incidents, replace(QUICK, boxes=5, shift=shift)))
    assert holds_hot_spot(layer.geometry[0])
    assert not layer.contains(shapely.Point(shop.lon[0], shop.lat[0])).any()


def test_a_tie_is_called_a_tie_and_a_clear_lead_is_not():
    rows, options = town(count=3000), BacktestOptions(methods=("kde", "auto"), boxes=1, windows=8)
    close = compare(read(rows), options)
    assert sorted(close.best) == ["auto", "kde"] and verdict(close, 7).startswith("It is a tie")
    # Bars, far from the hot spot, draw a few incidents.
    rows.loc[1::10, ["lon", "lat"]] = PLANE.to_degrees(
        np.random.default_rng(0).normal((2500, 2500), 25, (300, 2))
    )
    layers = Layers.of(factors={"Bars": shapes(shapely.Point(2500, 2500))})
    clear = compare(read(rows), replace(options, methods=("rtm", "count")), layers)
    assert clear.best == ["count"]
    assert verdict(clear, 7).startswith("Past counts did best") and verdict(clear, 7).count("count map") <= 2


def test_a_model_that_cannot_run_leaves_the_others_compared():
    result = compare(read(town()), BacktestOptions(methods=("rtm", "kde"), windows=2))
    assert list(result.scores) == ["kde"]
    (warning,) = result.warnings
    assert "needs risk factors" in warning and "--" not in warning
