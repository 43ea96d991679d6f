"""On a synthetic town, whose busy places drift, and in which nothing is done unless a test does it."""

from datetime import date, timedelta

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from scipy import stats

from analytics import api
from analytics.errors import InputError
from analytics.operations.methods.displacement import Displacement
from analytics.operations.methods.expected import Expectation
from analytics.operations.run.places import areas_shape
from analytics.spatial.projection import Projection
from analytics.spatial.shapes import polygons

PLANE, FIRST, START, DAYS = Projection(-90.2, 38.6), date(2023, 1, 1), 420, 56
ASKED = {"start": FIRST + timedelta(START), "days": DAYS}


def town(seed):
    rng, places = np.random.default_rng(seed), 250
    centers, usual = rng.uniform(0, 10_000, (places, 2)), rng.gamma(2, 0.06, places)
    rates = usual[:, None] * rng.lognormal(0, 0.15, (places, (START + DAYS) // 28)).repeat(28, axis=1)
    counts = rng.poisson(rates * (1 + 0.4 * np.sin(np.arange(START + DAYS) / 58)))
    place, day = (each.ravel().repeat(counts.ravel()) for each in np.indices(counts.shape))
    x, y = (centers[place] + rng.normal(0, 50, (len(day), 2))).T
    return pd.DataFrame({"x": x, "y": y, "day": day, "place": place, "offense": "Burglary"}), centers


def export(rows):
    lon, lat = PLANE.to_degrees(rows[["x", "y"]]).T
    when = (pd.Timestamp(FIRST) + pd.to_timedelta(rows["day"].to_numpy(), "D")).strftime("%Y-%m-%d")
    beats = np.where(rows["x"] < 3_000, np.where(rows["y"] < 3_000, "Corner", "West"), "East")
    return pd.DataFrame(
        {"date": when, "offense": rows["offense"].to_numpy(), "beat": beats, "lon": lon, "lat": lat}
    )


def circles(centers, radius_m=200):
    return gpd.GeoDataFrame(
        geometry=PLANE.unproject(shapely.buffer(shapely.points(centers), radius_m)), crs=4326
    )


def within(rows, centers, radius_m=200):
    return shapely.intersects_xy(
        shapely.multipoints(centers).buffer(radius_m, quad_segs=8), rows["x"], rows["y"]
    )


@pytest.fixture(scope="module")
def busy():
    rows, centers = town(0)
    return rows, centers[rows["place"].value_counts().index[:6]]


def test_a_spike_that_fades_is_not_credited_as_a_plain_before_and_after_test_would():
    verdicts, credited, totals = [], 0, np.zeros(2)
    for seed in range(10):
        rows, centers = town(seed)
        lately, earlier = (
            np.bincount(rows["place"][days], minlength=len(centers))
            for days in (rows["day"].between(START - DAYS, START - 1), rows["day"] < START - DAYS)
        )
        usual = earlier * lately.sum() / earlier.sum()
        chosen = centers[np.argsort((usual - lately) / np.sqrt(1 + usual))[:6]]
        found = api.evaluate(export(rows), circles(chosen), **ASKED, buffer_m=0).table.loc["targets"]
        before = (within(rows, chosen) & rows["day"].between(START - DAYS, START - 1)).sum()
        credited += stats.binom.cdf(found["observed"], before + found["observed"], 0.5) < 0.025
        verdicts.append(found["verdict"])
        totals += found[["observed", "expected"]].to_numpy(float)
    assert credited >= 3 and verdicts.count("unclear") >= 9 and totals[0] == pytest.approx(totals[1], rel=0.1)


def test_crime_that_is_moved_round_the_corner_falls_in_the_targets_and_rises_in_the_buffer(
    busy, beatlens, tmp_path
):
    rows, centers = busy
    moved = within(rows, centers) & (rows["day"] >= START) & (np.arange(len(rows)) % 5 < 3)
    rows = rows.assign(x=rows["x"] + 300 * moved)
    export(rows).to_csv(tmp_path / "town.csv", index=False)
    circles(centers).to_file(tmp_path / "targets.geojson")
    flags = "--targets", tmp_path / "targets.geojson", "--start", ASKED["start"], "--days", DAYS
    found = beatlens("evaluate", tmp_path / "town.csv", *flags, "--json").json
    assert (found["verdict"], found["buffer"]["verdict"]) == ("fell", "rose")
    assert found["observed"] == (within(rows, centers) & (rows["day"] >= START)).sum() < found["low"]
    assert (
        found["change_low"] < -60 < found["change_high"] < 0 and "may have moved there" in found["sentence"]
    )
    again = api.evaluate(export(rows).iloc[::-1], tmp_path / "targets.geojson", **ASKED).table.loc["targets"]
    assert again["expected"] == pytest.approx(found["expected"])


def test_a_plan_needs_no_later_data_and_gives_no_verdict(busy):
    rows, centers = busy
    plans = [
        api.evaluate(export(each), circles(centers), **ASKED, plan=True)
        for each in (rows, rows[rows["day"] < START])
    ]
    assert plans[0].sentence == plans[1].sentence and "verdict" not in plans[0].table
    assert f"a fall of {plans[0].table['detectable_fall']['targets']:.0f}% or more" in plans[0].sentence
    longer = api.evaluate(export(rows), circles(centers), start=ASKED["start"], days=3 * DAYS, plan=True)
    assert longer.table["detectable_fall"]["targets"] < plans[0].table["detectable_fall"]["targets"]


def test_the_interval_and_the_fall_that_could_be_seen_mean_what_they_say():
    rng, (mean, size) = np.random.default_rng(0), (60, 40)

    def judged(factor):
        counts = rng.negative_binomial(size, size / (size + mean * factor), 1_500)
        return [Expectation(0, int(count), mean, mean + mean**2 / size) for count in counts]

    assert np.mean([each.verdict == "unclear" for each in judged(1)]) == pytest.approx(0.955, abs=0.02)
    fall = judged(1)[0].detectable
    cut = judged(1 - fall)
    assert np.mean([each.verdict == "fell" for each in cut]) == pytest.approx(0.8, abs=0.03)
    intervals = np.array([each.change_interval for each in cut])
    assert np.mean((intervals[:, 0] < -fall) & (-fall < intervals[:, 1])) == pytest.approx(0.955, abs=0.02)
    assert [each.verdict == "fell" for each in cut] == list(intervals[:, 1] < 0)
    assert Expectation(0, 0, 2.0, 2.5).detectable is None


def test_a_control_area_gives_the_weighted_displacement_difference(busy):
    assert Displacement.of([50, 30, 45, 25], [30, 35, 50, 24]) == Displacement(
        -19, pytest.approx(-52.32), pytest.approx(14.32)
    )
    rows, centers = busy
    found = api.evaluate(
        export(rows), circles(centers[:1]), control=circles(centers[1:2]), **ASKED, buffer_m=0
    )
    sign = np.select([rows["day"] >= START, rows["day"] >= START - DAYS], [1, -1])
    assert found.result.control.difference == sign @ (
        1 * within(rows, centers[:1]) - within(rows, centers[1:2])
    )


def test_what_police_find_by_looking_is_left_out_unless_it_is_chosen(busy):
    rows, centers = busy
    found = rows[within(rows, centers) & (rows["day"] >= START)]
    both = export(pd.concat([rows, pd.concat([rows[::3], found]).assign(offense="Drug violation")]))
    usual, chosen = (
        api.evaluate(both, circles(centers), **ASKED, offenses=own) for own in ([], ["Drug violation"])
    )
    assert usual.table["observed"]["targets"] == len(found) and not usual.warnings
    assert chosen.table["verdict"]["targets"] == "rose" and "by looking" in chosen.warnings[0]


def test_an_area_without_a_layer_is_outlined_by_its_incidents(busy):
    rows = export(busy[0])
    rows.loc[rows.index[::500], "beat"] = "Corner"  # misfiled
    shape = polygons([areas_shape(api.read(rows), ["Corner"])[0]])
    inside = shapely.intersects_xy(shape, rows["lon"], rows["lat"])
    assert np.mean(inside == (export(busy[0])["beat"] == "Corner")) > 0.998


@pytest.mark.parametrize(
    ("targets", "kept", "asked", "reason"),
    [
        (circles([[60_000, 0]]), "day >= 0", {}, "targets lie outside the data"),
        (circles([[5_000, 5_000]], 6_000), "day >= 0", {}, "no comparable places"),
        (circles([[2_000, 5_000]], 3_500), "day >= 0", {}, "no comparable places"),
        (circles([[5_000, 5_000]]).boundary.to_frame(), "day >= 0", {}, "no polygon"),
        (None, f"day >= {START - 100}", {}, "needs 112 days of data before it, and there are 100"),
        (None, "day >= 0", {"start": "2019-01-01"}, "too little history"),
        (None, f"day < {START + 50}", {}, "before the operation is over"),
        (None, "day >= 0", {"last": FIRST + timedelta(START + 54)}, "before the operation is over"),
        (None, "day >= 0", {"start": "2030-01-01"}, "before the operation begins"),
        (None, "day >= 0", {"start": "9999-12-30"}, "cannot begin"),
        (
            None,
            f"not {START + 10} <= day < {START + 30}",
            {},
            "few or no incidents on 20 of the operation's days",
        ),
        (None, "day >= 0", {"start": None}, "first day"),
    ],
)
def test_bad_input_gets_its_reason_and_no_verdict(busy, targets, kept, asked, reason):
    rows, centers = busy
    with pytest.raises(InputError, match=reason):
        api.evaluate(
            export(rows.query(kept)), circles(centers) if targets is None else targets, **ASKED | asked
        )
