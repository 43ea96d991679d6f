import re

import pandas as pd
import pytest
import shapely

from analytics import api
from analytics.analysis.context import Context
from analytics.core.units import Units
from analytics.forecast import findings as forecast
from analytics.forecast.options import ForecastOptions
from analytics.overview import findings as overview
from analytics.overview.options import OverviewOptions
from analytics.profile import findings as profile
from analytics.profile.run.stored import SeriesOptions
from analytics.reading.centerlines import read_centerlines
from analytics.spatial.gazetteer import Gazetteer
from analytics.spatial.tracing import trace_streets
from analytics.travel import findings as travel
from analytics.travel.options import TravelOptions
from tests.helpers import real_data
from tests.places.grid import PLANE, STREETS, at, centerlines, crimes, segment


def spots(*rows):
    columns = ["lon", "lat", "address", "area", "incidents"]
    return lambda: pd.DataFrame([(*at(x, y), *rest) for x, y, *rest in rows], columns=columns)


def test_the_streets_name_a_block_a_corner_a_dead_end_and_what_lies_off_them():
    driveway, stub = segment("MALL DRWY", [(500, 400), (500, 450)]), segment("GUM CT", [(1000, 0), (1150, 0)])
    names = Gazetteer(read_centerlines(centerlines(driveway, stub))).names
    assert names([at(480, 390), at(401, 402), at(1100, 5), at(300, -210)]) == [
        "Cedar St from 3rd Ave to 4th Ave",
        "3rd Ave & Cedar St",
        "Gum Ct from 6th Ave to its end",
        "200 m south of Ash St from 2nd Ave to 3rd Ave",
    ]
    assert (
        names([at(410, 440)], ["301 Cedar St"])
        == ["Cedar St from 3rd Ave to 4th Ave"]
        != names([at(410, 440)])
    )


def test_both_sides_of_a_divided_road_are_one_block():
    sides = [segment("PARK BLVD", [(0, y), (200, y)]) for y in (2000, 2020)]
    ends = [
        segment(name, [(x, 1900), (x, 2000), (x, 2020), (x, 2100)])
        for name, x in (("A ST", 0), ("B ST", 200))
    ]
    places = read_centerlines(centerlines(*sides, *ends)).blocks.places.set_index("name")["length_m"]
    assert places["Park Blvd from A St to B St"] == pytest.approx(400, abs=1)
    assert list(places.index).count("A St & Park Blvd") == 1


def test_without_streets_addresses_name_a_place_and_then_areas_do():
    known = spots(
        (0, 0, "812 OAK ST", None, 2),
        (30, 0, "ELM ST", None, 9),
        (5000, 0, None, "12", 1),
        (6000, 0, None, "12", 1),
    )
    assert Gazetteer(spots=known, units=Units.MILES).names(
        [at(10, 0), at(0, 305), at(6000, 0), at(0, 9000)]
    ) == [
        "800 block of Oak St",
        "980 ft north of the 800 block of Oak St",
        "0.31 mi east of the middle of area 12",
        "Latitude 40.08106, longitude -90.00000",
    ]
    beats = {"Uptown": PLANE.unproject(shapely.box(-1000, 8000, 1000, 12000))}
    assert Gazetteer(areas=lambda: beats).name(at(0, 9000)) == "1 km south of the middle of Uptown"


@pytest.mark.parametrize(
    ("address", "count"),
    [("812 Oak St", 4), ("Smith residence", 9), ("812 Oak Way Smith house", 9), ("Behind 812 Oak St", 9)],
)
def test_a_default_viewer_gets_no_name_from_a_rare_or_an_odd_address(address, count):
    assert (
        Gazetteer(spots=spots((0, 0, address, None, count)), fewest=5).name(at(0, 0)).startswith("Latitude")
    )


def test_addresses_trace_the_streets_whatever_was_geocoded_astray():
    rows = crimes()
    rows.loc[:3, ["lon", "lat"]] = [at(9000, 900 * n) for n in range(4)]
    for name, line, _ in (traced := trace_streets(rows, 5)).to_numpy():
        x, y = shapely.get_coordinates(PLANE.project(line)).T
        assert abs(y - 200 * STREETS.index(name.upper())).max() < 13 and x.max() - x.min() > 600
    assert len(traced) == 6


def test_boxes_repeat_places_search_areas_and_busy_streets_are_named(sample):
    context = Context(sample)
    boxes = forecast.hot_spots(context, ForecastOptions(method="count", windows=1))
    assert [text for _, text in boxes.map.labels()] == [str(rank) for rank in boxes.table["Rank"]]
    areas = profile.search_areas(context, SeriesOptions())
    for names in (
        boxes.table["Place"],
        overview.repeats(context, OverviewOptions()).table["Where"],
        areas.table["Where"],
        travel.street_loads(context, TravelOptions()).table["Its busiest block"],
    ):
        assert names.str.contains(r"\w \w+ (?:from|near|&) \w+ \w").all()
    assert re.match(r"Start around \w+ \w+ from ", areas.sentence) and "north to" in areas.table["Where"][0]


def test_every_box_in_washington_has_a_street():
    boxes = api.hot_spots(real_data("exports/dc_2025.csv"), offenses="MOTOR VEHICLE THEFT").table
    assert len(boxes) == 66 and boxes["place"].str.contains("block of| & ").all()
