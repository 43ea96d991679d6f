"""Where and when a series strikes next."""

import numpy as np
import pandas as pd
import pytest
import shapely

from analytics import api
from analytics.errors import InputError
from analytics.profile.methods.area import SearchArea
from analytics.profile.methods.next_place import WIDTHS_M, NextPlace
from tests.helpers import SAMPLE
from tests.patterns.town import PLANE, rows_at, series, town

AREA = SearchArea.between(PLANE, np.full(2, -6000.0), np.full(2, 6000.0), 3600)


def offenders(count, rng, width_m=900):
    """Each crime falls around one of the earlier ones, by the model's own kernel."""
    for _ in range(count):
        crimes = [rng.uniform(-2000, 2000, 2)]
        for _ in range(4):
            turn = rng.uniform(0, 2 * np.pi)
            crimes.append(rng.choice(crimes) + rng.gamma(2, width_m) * np.array([np.cos(turn), np.sin(turn)]))
        yield np.array(crimes)


def test_it_finds_the_width_of_synthetic_offenders_and_its_areas_hold_what_they_claim():
    rng, model = np.random.default_rng(0), NextPlace.over(AREA, np.zeros(len(AREA.xy)))
    weights = model.fitted([*offenders(200, rng)])
    assert WIDTHS_M[weights.argmax()] == 900 and weights.max() > 0.7 and weights.sum() == pytest.approx(1)
    regions = np.array([*map(NextPlace(AREA, model.background, weights).region, offenders(300, rng))])
    assert [(regions <= level).mean() for level in (0.25, 0.5, 0.8)] == pytest.approx(
        [0.25, 0.5, 0.8], abs=0.08
    )


def test_a_tight_series_gets_a_smaller_area_and_a_busy_place_draws_it():
    tight, wide = (rows_at([(n * step, n % 2 * step) for n in range(8)], range(8)) for step in (60, 900))
    assert api.next_crime(tight).result.size_m2(0.5) < api.next_crime(wide).result.size_m2(0.5) / 5
    two = rows_at([(-1000, 0), (1000, 0)], [1, 2], name="S")
    for side in (-1000, 1000):
        found = api.next_crime(two, usual=town(rows_at((side, 0), range(200), name="B"))).result
        assert PLANE.to_meters(*found.likeliest)[0] == pytest.approx((side, 0), abs=100)


def test_the_rectangle_is_the_mean_and_one_standard_deviation():
    found = api.next_crime(rows_at([(0, 0), (300, 800), (600, 400)], [1, 2, 3])).result
    assert shapely.bounds(PLANE.project(found.rectangle)) == pytest.approx([0, 0, 600, 800], abs=0.5)


def test_its_days_and_hours_are_its_own_windows_shrunk_toward_the_usual():
    fridays = series(days=[2, 9, 23, 44], hours=22)
    rows = fridays.assign(end_date=(pd.to_datetime(fridays["date"]) + pd.Timedelta(hours=4)).astype(str))
    answer = api.next_crime(rows)
    found, even = answer.result, 4 / 7
    assert found.weekdays.series * 8 == pytest.approx([even] * 4 + [even + 2] * 2 + [even])
    assert "Likeliest hours: 21:00 to 03:00" in answer.sentence and found.gaps.days == (7, 14, 21)
    assert "is due Feb 21 to Mar 7, 2025, with a chance of about 50%" in answer.sentence
    assert answer.warnings == ["4 crimes say little about the next. The series may have ended."]
    later = api.next_crime(rows, usual=town())
    assert "was due" in later.sentence and "no crime in the 255 days" in later.warnings[0]


def test_dates_without_times_give_days_but_no_hours_and_no_dates_give_only_places():
    rows = series(days=[2, 9, 23, 44])
    said = api.next_crime(rows.assign(date=rows["date"].str[:10])).sentence
    assert "Friday" in said and "hours" not in said
    assert "Likeliest" not in api.next_crime(rows[["longitude", "latitude"]]).sentence


def test_another_citys_incidents_and_cases_are_passed_over():
    alone = api.next_crime(series())
    answer = api.next_crime(series(), usual=SAMPLE / "incidents.csv.gz", solved=SAMPLE / "solved_cases.csv")
    assert answer.sentence == alone.sentence and "another area" in answer.warnings[0]


def test_one_crime_is_refused_and_crimes_at_one_address_are_not():
    with pytest.raises(InputError, match="One crime is no series"):
        api.next_crime(series()[:1])
    found = api.next_crime(rows_at((0, 0), range(5))).result
    assert PLANE.to_meters(*found.likeliest)[0] == pytest.approx((0, 0), abs=30)


def test_the_command_gives_each_zone_a_probability_and_writes_the_areas(beatlens, tmp_path):
    files = "--solved", SAMPLE / "solved_cases.csv", "--zones", SAMPLE / "zones.geojson"
    found = beatlens(
        "next", SAMPLE / "open_series.csv", *files, "--out", out := tmp_path / "a.csv", "--json"
    ).json
    assert len(found["zones"]) == 80 and sum(found["zones"].values()) == pytest.approx(1)
    assert all(area["held"] >= area["chance"] - 0.1 for area in found["areas"]) and len(pd.read_csv(out)) == 4
