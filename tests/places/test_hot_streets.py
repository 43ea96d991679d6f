from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from analytics import api
from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.places import findings
from analytics.places.methods.hot_streets import concentration, statuses
from analytics.places.options import StreetOptions
from analytics.reading import read_incidents
from analytics.store.datasets import add_export
from analytics.store.layers import add_layer
from tests.helpers import text_of
from tests.places.grid import PLANE, centerlines, crimes, meters, pile


def days(first, last, count):
    return pd.date_range(first, last, periods=count).floor("min")


PLANTED = pd.concat(
    [
        crimes(),
        pile("350 CEDAR ST", 500, 410, days("2024-01-02", "2024-12-28", 80)),
        pile("150 1ST AVE", 10, 100, days("2024-10-10", "2024-12-28", 20)),
        pile("250 2ND AVE", 210, 300, days("2024-01-02", "2024-08-28", 60)),
        pile(
            "450 4TH AVE",
            610,
            700,
            days("2024-02-01", "2024-09-01", 4).append(days("2024-10-10", "2024-12-28", 30)),
        ),
        pile("ELM ST & 5TH AVE", 820, 830, days("2024-01-02", "2024-12-28", 25)),
        pile("1 MALL DR", 500, -400, days("2024-01-02", "2024-12-28", 40)),
    ],
    ignore_index=True,
)


def test_planted_places_get_their_ranks_and_statuses():
    answer = api.hot_streets(PLANTED, streets=centerlines())
    ranked = answer.table.set_index("place")
    assert ranked["status"][ranked["status"] != ""].to_dict() == {
        "Cedar St from 3rd Ave to 4th Ave": "chronic",
        "2nd Ave from Butternut St to Cedar St": "cooling",
        "4th Ave from Dogwood St to Elm St": "rising",
        "Elm St & 5th Ave": "chronic",
        "1st Ave from Ash St to Butternut St": "new",
    } | {
        name: "chronic" for name in ranked.index if " St from" in name and ranked["status"][name] == "chronic"
    }
    assert list(ranked["incidents"][1:3]) == [60, 34] and ranked["incidents"].sum() == len(PLANTED) - 40
    assert (
        answer.sentence.startswith("Cedar St from 3rd Ave to 4th Ave has the most")
        and "1 new, 1 rising and 1 cooling" in answer.sentence
    )


def test_without_addresses_the_counts_are_those_of_geopandas_nearest_join():
    rows, streets = crimes().drop(columns="address"), centerlines()
    points = gpd.GeoDataFrame(geometry=shapely.points(meters(rows)))
    nearest = points.sjoin_nearest(gpd.GeoDataFrame(geometry=PLANE.project(streets.geometry.to_numpy())))
    assert sorted(api.hot_streets(rows, streets=streets).table["incidents"]) == sorted(
        nearest["index_right"].value_counts()
    )


def test_concentration_by_hand_and_by_chance():
    rng, lengths = np.random.default_rng(0), np.full(1000, 100.0)
    quarter, half = concentration(np.r_[30, 15, 10, np.ones(45, int), np.zeros(952, int)], lengths, rng)
    assert (quarter.length, half.length) == pytest.approx((0.001, 0.003))
    # A hundred crimes thrown on a thousand streets look concentrated too.
    _, half = concentration(rng.multinomial(100, lengths / lengths.sum()), lengths, rng)
    assert half.length == pytest.approx(half.by_chance, abs=0.006) and half.by_chance < 0.05


def test_chance_and_a_citywide_change_give_no_status():
    rng, flagged = np.random.default_rng(0), 0
    for season in (1, 2, 0.5) * 20:
        rate = rng.gamma(0.5, 12, 2000)
        found = statuses(
            rng.poisson(rate / 4 * season), rng.poisson(rate * 3 / 4), np.zeros(2000), np.ones(2000), 0.25
        )
        flagged += (found != "").any()
    assert flagged <= 4


def test_a_newly_published_offense_makes_no_place_new():
    published = pile("150 1ST AVE", 10, 100, days("2024-10-10", "2024-12-28", 60), "Vandalism")
    assert "new" not in set(
        api.hot_streets(pd.concat([crimes(), published]), streets=centerlines()).table["status"]
    )


@pytest.fixture
def town(workspace):
    add_export(workspace, "Town", read_incidents(PLANTED), "a.csv")
    add_layer(workspace, "streets", "Streets", centerlines(), "STREET")
    return workspace


def test_a_count_opens_its_incidents_and_a_busy_place_off_the_street_is_told(town):
    context = Context(town, Filter(offenses=("Theft",)))
    found = findings.hot_streets(context, StreetOptions(top=8))
    opened = (replace(context, filter=found.behind.cell(row, "Incidents")) for row in range(len(found.table)))
    assert [each.incidents.summary().incidents for each in opened] == list(found.table["Incidents"])
    assert "40 off the street" in found.notes[0] and "40 are at 1 MALL DR" in found.notes[0]


def test_a_default_viewer_gets_blocks_and_no_house(town):
    found = findings.hot_streets(Context(town, detail=False), StreetOptions(top=500))
    assert found.table["Incidents"].min() >= 5 and "Recent" not in found.table
    assert not any(b"350 CEDAR" in each.build() for each in found.downloads) and "MALL" not in str(
        found.notes
    )


def test_the_command_adds_up_and_a_page_without_streets_says_where_to_get_them(
    beatlens, open_page, town, tmp_path
):
    said = beatlens("streets", "--workspace", "Test", "--out", tmp_path / "a.zip", "--json").json
    assert (said["on_segments"], said["at_intersections"], said["off_street"]) == (len(PLANTED) - 65, 25, 40)
    assert gpd.read_file(tmp_path / "a.zip")["incidents"].sum() == len(PLANTED) - 40
    town.delete("streets", "Streets")
    assert "street centerlines" in text_of(open_page("places", town))
    assert "--streets" not in text_of(open_page("places", town))


def test_streets_without_names_are_named_by_the_addresses():
    assert (
        api.hot_streets(PLANTED, streets=centerlines()[["geometry"]]).table["place"][0]
        == "300 block of Cedar St"
    )
