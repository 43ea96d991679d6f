import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from analytics import api
from analytics.core.addresses import parse, titled
from analytics.reading import read_layer
from analytics.reading.centerlines import read_address_points, read_centerlines
from analytics.spatial.geocoder import Geocoder
from analytics.store.layer_guesses import guess_label
from tests.helpers import SAMPLE, real_data
from tests.places.grid import at, centerlines, crimes, meters, segment


def placed(*addresses, layer=None, **sources):
    return Geocoder(read_centerlines(centerlines() if layer is None else layer), **sources).place(addresses)


@pytest.mark.parametrize(
    "spellings",
    [
        ["123 N MAIN ST", "123 North Main Street", "123 n. main st Apt 4", "123A Main St N #2", "ALDI, 123 N MAIN ST"],
        ["800 block of Oak Ave", "8XX OAK AV", "008XX OAK AVENUE", "800 - 899 BLOCK OF OAK AVE", "800 BLK OAK AVE"],
        ["5TH AVE & W 42ND ST", "West 42 St / Fifth Avenue", "5 AVE AND W 42 STREET", "0 5TH AV @ W 42ND ST"],
        ["12 Saint Mark's Pl", "12 ST MARKS PLACE", "12 1/2 St. Marks Pl"],
        ["9 Martin Luther King Jr. Blvd", "9 MLK BLVD", "9 Dr M L King Boulevard"],
        ["Töölönkatu 12 A", "12 Toolonkatu"],
        ["7 Elm Rd, Salem, MA 01970", "7 ELM RD SALEM MA", "7 Elm Road, City of Salem"],
    ],
)  # fmt: skip
def test_the_spellings_of_an_address_are_one(spellings):
    assert len({parse(text).key for text in spellings}) == 1


def test_different_addresses_stay_apart():
    texts = [
        "100 E ST NW",
        "100 E ST NE",
        "100 EAST AVE",
        "100 WEST ST",
        "100 AVENUE N",
        "100 12TH ST",
        "100 13TH ST",
    ]
    assert len({parse(text).key for text in texts}) == len(texts)
    assert [parse(text).low for text in ("42 ST", "HWY 5", "1ST AVE", "37-12 74TH ST")] == [
        None,
        None,
        None,
        3712,
    ]
    assert titled("N MCBRIDE ST & 3RD AVE NW") == "N McBride St & 3rd Ave NW"


def test_any_text_is_placed_or_not_without_a_fault():
    rng = np.random.default_rng(0)
    words = [
        "0",
        "100",
        "9" * 30,
        "XX",
        "-",
        "&",
        "/",
        ",",
        "#",
        "BLOCK",
        "OF",
        "ST",
        "N",
        "ASH",
        "1ST",
        "AVE",
        "(",
        "²",
        "",
    ]
    found = placed(
        *(" ".join(rng.choice(words, rng.integers(1, 7))) for _ in range(3000)),
        known=crimes(9).assign(incidents=1),
    )
    assert (found["lon"].isna() == (found["reason"] != "")).all()


def test_numbers_lie_along_their_side_blocks_at_their_middle_and_crossings_where_they_meet():
    found = placed(
        "301 Cedar St", "398 Cedar St", "300 block of Cedar St", "Cedar & 4th", "350 Buternut Street"
    )
    expected = [(415, 410), (585, 390), (500, 400), (600, 400), (502, 190)]
    assert meters(found) == pytest.approx(np.array(expected), abs=3)
    assert list(found["match"]) == ["number", "number", "block", "intersection", "near spelling"]


def test_a_range_that_runs_backwards_and_a_streets_other_name():
    layer = centerlines(segment("GUM LN", [(0, 2000), (200, 2000)], 198, 100, ALT1_NAME="ROUTE 9"))
    assert meters(placed("100 Gum Ln", "198 Rte 9", layer=layer)) == pytest.approx(
        np.array([(185, 1990), (15, 1990)]), abs=1
    )


def test_what_is_unsure_gets_no_point_and_a_reason():
    twins = [
        segment(f"{side} PINE ST", [(x, 3000), (x + 200, 3000)], 100, 198)
        for side, x in (("N", 0), ("S", 5000))
    ]
    alike = [
        segment(name, [(0, y), (200, y)], 100, 198) for name, y in (("MARTIN RD", 4000), ("MARVIN RD", 6000))
    ]
    reasons = {
        "100 Quokka St": "unknown street",
        "150 Marlin Rd": "unknown street",
        "150 7th Ave": "unknown street",
        "150 E Pine St": "unknown street",
        "150 Cedar Ave": "unknown street",
        "9870 Cedar St": "no such number",
        "Cedar St": "no number or cross street",
        "0 Cedar St": "no number or cross street",
        "0 UNKNOWN": "no address",
        "Cedar St & Ash St": "streets do not meet",
        "150 Pine St": "fits several places",
        "150 Cedar St, Shelbyville": "another town",
    }
    found = placed(*reasons, layer=centerlines(*twins, *alike))
    assert dict(zip(found["address"], found["reason"], strict=True)) == reasons and found["lon"].isna().all()


def test_a_town_tells_two_streets_of_one_name_apart():
    towns = (("SALEM CITY", 0), ("DOVER", 9000))
    layer = centerlines(
        *(segment("MAIN ST", [(x, 3000), (x + 200, 3000)], 100, 198, L_CITY=town) for town, x in towns)
    )
    found = placed("150 Main St, Dover, NH", "150 MAIN ST SALEM", "150 Main St", layer=layer)
    assert (
        meters(found[:2])[:, 0] == pytest.approx([9102, 102], abs=1)
        and found["reason"][2] == "fits several places"
    )


@pytest.mark.parametrize(
    "headers",
    [
        "FULLNAME LFROMHN LTOHN RFROMHN RTOHN",
        "Label FromAddr_L ToAddr_L FromAddr_R ToAddr_R",
        "streetname lf_fadd lf_toadd rt_fadd rt_toadd",
        "ST_NAME FROMLEFT TOLEFT FROMRIGHT TORIGHT",
        "FULL_NAME LEFTADD1 LEFTADD2 RGTADD1 RGTADD2",
        "Street_Name Left_Low Left_High Right_Low Right_High",
    ],
)
def test_ranges_are_found_under_any_citys_headers(headers):
    layer = centerlines().set_axis([*headers.split(), "geometry"], axis=1).assign(FromNode="7", ToNode="8")
    assert placed("301 Cedar St", layer=layer).equals(placed("301 Cedar St"))


def test_a_line_that_is_repeated_for_each_of_its_names_is_one_street():
    layer = centerlines()
    again = layer[layer["STREET"] == "CEDAR ST"].assign(STREET="STATE RTE 5")
    layer = pd.concat([again, layer])
    assert sorted(read_centerlines(layer).blocks.places["name"]) == sorted(
        read_centerlines(centerlines()).blocks.places["name"]
    )
    found = placed(
        "301 State Route 5", "301 Cedar St", "State Rte 5 & 2nd Ave", "Cedar St & State Rte 5", layer=layer
    )
    assert (
        meters(found[:3]) == pytest.approx(np.array([(415, 410), (415, 410), (200, 400)]), abs=1)
        and found["reason"][3]
    )


def test_a_name_in_parts_is_joined():
    layer = centerlines()
    layer[["ST_NAME", "ST_TYPE"]] = layer.pop("STREET").str.split(expand=True)
    layer["PRE_DIR"] = np.where(layer["ST_NAME"] == "ASH", "W", None)
    assert {"W Ash St", "2nd Ave"} <= set(read_centerlines(layer, guess_label(layer, "streets")).names)


def test_the_sources_are_tried_best_first():
    known = pd.DataFrame(
        [("301 CEDAR STREET", *at(420, 440), 3), ("UNKNOWN", *at(0, 0), 9)],
        columns=["address", "lon", "lat", "incidents"],
    )
    points = gpd.GeoDataFrame(
        {"NUMBER": ["301", "303"], "STREET": "Cedar St"}, geometry=[shapely.Point(at(425, 425))] * 2
    )
    found = placed(
        "301 Cedar St", "303 Cedar St", "305 Cedar St", "307 Cedar St", "Unknown",
        known=known, points=[read_address_points(points)], by_hand={"307 CEDAR STREET": at(1, 2)},
    )  # fmt: skip
    assert list(found["match"]) == ["known", "point", "number", "hand", "none"]
    assert meters(found[:2]) == pytest.approx(np.array([(420, 440), (425, 425)]), abs=0.2)


def test_a_known_address_in_two_places_is_not_placed():
    rows = [
        ("5 Oak St", *at(0, 0), 3),
        ("5 Oak St", *at(900, 0), 2),
        ("7 Oak St", *at(0, 0), 9),
        ("7 Oak St", *at(900, 0), 1),
    ]
    found = Geocoder(known=pd.DataFrame(rows, columns=["address", "lon", "lat", "incidents"])).place(
        ["5 Oak St", "7 Oak St"]
    )
    assert list(found["reason"]) == ["fits several places", ""] and abs(meters(found[1:])).max() < 1


def test_a_house_goes_by_its_blocks_incidents_only_on_the_very_same_street():
    known = pd.DataFrame(
        [("500 block of N Oak St", *at(0, 0), 3)], columns=["address", "lon", "lat", "incidents"]
    )
    assert list(
        Geocoder(known=known).place(["523 North Oak Street", "523 Oak St", "623 N Oak St"])["match"]
    ) == ["block", "none", "none"]


def test_another_citys_streets_place_nothing_though_they_share_a_name():
    found = placed(
        *(f"{n} {street}" for n in range(101, 120) for street in ("Elm St", "Bay St", "Cove Rd", "Dock St"))
    )
    assert set(found["reason"]) == {"the streets are another city's"} and found["lon"].isna().all()


def test_streets_say_what_they_cannot_do():
    bare = centerlines()[["STREET", "geometry"]]
    assert "cannot place a house number" in read_centerlines(bare).limits[0]
    assert list(placed("301 Cedar St", "Cedar St & 2nd Ave", layer=bare)["reason"]) == [
        "the streets have no address ranges",
        "",
    ]
    assert (
        "no names" in read_centerlines(bare[["geometry"]]).limits[0]
        and not read_centerlines(centerlines()).limits
    )


def test_the_samples_addresses_come_back_to_their_lots():
    rows = (
        pd.read_csv(SAMPLE / "incidents.csv.gz").dropna(subset="longitude").drop_duplicates("address")[:2000]
    )
    found = api.geocode(rows[["address"]], streets=SAMPLE / "streets.geojson").table
    plane = read_centerlines(read_layer(SAMPLE / "streets.geojson")).projection
    apart_m = np.hypot(
        *(
            plane.to_meters(found["lon"], found["lat"]) - plane.to_meters(rows["longitude"], rows["latitude"])
        ).T
    )
    assert np.mean(apart_m < 25) > 0.99


def test_cambridges_own_ranges_come_back_to_their_segments():
    layer = read_layer(real_data("streets/cambridge_centerlines.geojson.gz"))
    own = layer[(layer["L_From"].astype(float) > 0) & (layer["L_To"].astype(float) > 0)]
    found = placed(*(own["L_From"] + " " + own["Street"].str.upper()), layer=layer)
    has = found["lon"].notna().to_numpy()
    points = shapely.points(found[["lon", "lat"]].to_numpy()[has])
    assert has.mean() > 0.97 and shapely.dwithin(points, own.geometry.to_numpy()[has], 0.001).mean() > 0.99
