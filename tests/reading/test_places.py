import numpy as np
import pytest
from pyproj import Transformer

from analytics.errors import InputError, Question
from analytics.reading import offer_systems, read_table, to_numbers
from tests.reading.files import lines, noted, points, read, upload

HERE = (-87.65, 41.85)


def projected(crs, lon, lat):
    return Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("lat;long", "41.85;-87.65"),
        ("Latitud;Longitud", "41,850;-87,650"),
        ("lat;lon", "41.85 N;87.65 W"),
        ("lat;lon", "41°51′00″N;87°39′W"),
        ("lat;lon", "+41.85;−87.65"),
        ("X;Y", "41.85;-87.65"),
        ("X Coordinate;Y Coordinate;Latitude;Longitude", "1170000;1888000;41.85;-87.65"),
        ("home_lon;home_lat;crime_lon;crime_lat", "-88.1;42.2;-87.65;41.85"),
        ("Location", "(41.85, -87.65)"),
        ("Location", '"100 MAIN ST\nCHICAGO, IL\n(41.85, -87.65)"'),
        ("lon_lat", "-87.65,41.85"),
        ("the_geom", "POINT (-87.65 41.85)"),
        ("a;b", "41.85000;-87.65000"),
    ],
)
def test_spellings_of_one_point(header, row):
    assert points(read(f"offense;{header}", f"Theft;{row}")) == [HERE]


def test_unnamed_degrees_that_fit_either_way_are_asked_about():
    with pytest.raises(Question, match="Which is x"):
        read("offense,a,b", "Theft,52.51234,13.41234")


@pytest.mark.parametrize(
    "placeholder", ["0,0", "-1,-1", ",", "NA,NA", " , ", "0E-9,0E-9", "0,41.85", "-87.65,", "999,999"]
)
def test_placeholders_are_unmapped_and_still_counted(placeholder):
    reading = read("offense,lon,lat", "Theft,-87.65,41.85", f"Assault,{placeholder}", "Theft,-87.65,41.85")
    assert points(reading) == [HERE, None, HERE]
    assert reading.report.unmapped_by_offense.to_numpy().tolist() == [["Assault", 1, 1]]


def test_longitude_zero_is_real_in_london():
    assert points(read("lon,lat", "0,51.48", "-0.08,51.5")) == [(0, 51.48), (-0.08, 51.5)]


@pytest.mark.parametrize(
    ("crs", "lon", "lat"),
    [("ESRI:102696", -90.25, 38.64), ("EPSG:2913", -122.6, 45.5), ("32610", -123.1, 49.27)],
)
def test_projected_coordinates_need_their_system(crs, lon, lat):
    x, y = projected(crs, lon, lat)
    rows = ["XCoord,YCoord", f'"{x:,.1f}","{y:,.1f}"', "0,0"]
    with pytest.raises(Question) as asked:
        read(*rows)
    assert asked.value.option == "--crs"
    assert points(read(*rows, crs=crs)) == [(lon, lat), None]
    assert points(read("x,y", f"{y},{x}", crs=crs, swap_axes=True)) == [(lon, lat)]


def test_a_wrong_system_is_refused_and_a_needless_one_ignored():
    with pytest.raises(Question, match="far outside"):
        read("x,y", "491511.6,5459023.7", crs="EPSG:2263")
    with pytest.raises(InputError, match="not a coordinate system"):
        read("x,y", "491511.6,5459023.7", crs="state plane please")
    assert points(read("x,y", "-87.65,41.85", crs="EPSG:3435")) == [HERE]


@pytest.mark.parametrize(
    ("crs", "lon", "lat", "place"),
    [
        ("ESRI:102696", -90.25, 38.64, "Missouri"),
        ("EPSG:2269", -122.6, 45.5, "Portland, Oregon"),
        ("EPSG:26910", -123.1, 49.27, "BC"),
        ("EPSG:27700", -1.55, 53.8, "england"),
        ("EPSG:3857", -83.05, 42.35, "Michigan"),
    ],
)
def test_the_right_system_is_offered_first(crs, lon, lat, place):
    best = offer_systems(upload(lines("x,y", "{},{}".format(*projected(crs, lon, lat)))), place)[0]
    assert best.code == crs
    assert (best.lon, best.lat) == pytest.approx((lon, lat), abs=0.005)


def test_an_unknown_place_is_refused():
    with pytest.raises(InputError, match="not a known state"):
        offer_systems(upload("x,y\n491511,5459023\n"), "Narnia")


def test_stacked_and_far_points_are_reported():
    spread = [f"{-87.6 - n / 1000},41.8,{n} Elm St" for n in range(60)]
    reading = read("lon,lat,address", *spread, *["-87.7,41.9,Station"] * 12, "-91.7,36.6,Elsewhere")
    assert reading.report.stacked_points[["address", "incidents"]].to_numpy().tolist() == [["Station", 12]]
    assert list(reading.report.far_points.address) == ["Elsewhere"]
    assert noted(reading, "police station")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["1,234;1", "1,234,567;1"], [1234, 1234567]),
        (["1,234;1", "0,5;1"], [1.234, 0.5]),
        (["1.234;1", "1.234.567,5;1"], [1234, 1234567.5]),
        (["1,234;0.5", "12;1"], [1234, 12]),
        (["1.234;0,5", "12;1"], [1234, 12]),
        (["1.234;1", "12;1"], [1.234, 12]),
        (["1 234,5;1", "(3);1", "n/a;1", "inf;1"], [1234.5, -3, np.nan, np.nan]),
    ],
)
def test_numbers_take_their_mark_from_the_column_or_the_file(rows, expected):
    np.testing.assert_array_equal(to_numbers(read_table(upload(lines("a;b", *rows))), "a"), expected)


def test_a_comma_that_nothing_settles_is_asked_about():
    table = read_table(upload("a;b\n1,234;1\n"))
    with pytest.raises(Question, match="line 2"):
        to_numbers(table, "a")
    assert (to_numbers(table, "a", "point")[0], to_numbers(table, "a", "comma")[0]) == (1234, 1.234)


def test_a_small_local_grid_is_not_taken_for_degrees():
    with pytest.raises(Question, match="local grid"):
        read("x,y", "1.5,2.5", "30.5,41.5", "50.5,80.5")
