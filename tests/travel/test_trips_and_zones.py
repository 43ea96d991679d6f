import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from analytics.errors import InputError, Question
from analytics.reading import ReadOptions
from analytics.reading.trips import read_trips
from analytics.reading.zones import read_zones
from analytics.store import trips as store

CENTROIDS = "zone,lon,lat,area_km2,homes\n01,-90.00,40.0,1,10\n02,-89.99,40.0,2,\n03,-89.98,40.0,1,30\n"


def squares(tmp_path, **columns):
    shapes = [shapely.box(-90 + at / 100, 40, -89.99 + at / 100, 40.01) for at in range(2)]
    gpd.GeoDataFrame(columns, geometry=shapes, crs=4326).to_file(tmp_path / "zones.shp")
    return read_zones(tmp_path / "zones.shp")


def counted(trips, zones, **options):
    matrix = store.count_trips(store.place_trips(trips.rows, zones, **options))
    return {(row.ORIGIN, row.DEST): row.FREQ for row in matrix.table(zones).itertuples()}


@pytest.mark.parametrize(
    "header",
    [
        "home_lon,home_lat,crime_lon,crime_lat",
        "HOMEX,HOMEY,INCIDX,INCIDY",
        "ORIGINX,ORIGINY,DESTX,DESTY",
        "Suspect Longitude,Suspect Latitude,Longitude,Latitude",
        "ResidenceLng,ResidenceLat,OffenseLng,OffenseLat",
        "offender_home_x,offender_home_y,x,y",
    ],
)
def test_coordinates_are_found_from_general_words(write, header):
    rows = read_trips(write("t.csv", f"{header}\n-90.1,40.1,-90.2,40.2\n")).rows
    assert rows[["home_lon", "home_lat", "crime_lon", "crime_lat"]].iloc[0].tolist() == [
        -90.1,
        40.1,
        -90.2,
        40.2,
    ]


def test_columns_can_be_named_and_are_asked_for(write):
    file = write("t.csv", "a,b,c\nZ1,Z2,4\n")
    with pytest.raises(Question, match="each home"):
        read_trips(file)
    trips = read_trips(file, columns={"home_zone": "a", "crime_zone": "2", "count": "c"})
    assert trips.rows[["home_zone", "crime_zone", "weight"]].iloc[0].tolist() == ["Z1", "Z2", 4]


def test_a_matrix_with_an_unknown_count_column_is_asked_about(write):
    file = write("t.csv", "ORIGIN,DEST,Burglaries\n1,2,30\n2,1,4\n")
    with pytest.raises(Question, match="Burglaries"):
        read_trips(file)
    assert read_trips(file, columns={"count": ""}).rows.weight.tolist() == [1, 1]


def test_number_formats_leave_ids_and_attributes_whole(write):
    zones = read_zones(
        write("z.csv", "zone;lon;lat;change\n5.180.271;4,29;52,11;(4,5)\n5.180.373;4,30;52,10;−2\n")
    )
    assert (zones.ids, zones.attributes.change.tolist()) == (("5180271", "5180373"), [-4.5, -2])


def test_projected_coordinates_need_their_system(write):
    file = write("t.csv", "home_x,home_y,crime_x,crime_y\n500000,4427757,501000,4427757\n")
    with pytest.raises(Question, match="coordinate system"):
        read_trips(file)
    rows = read_trips(file, ReadOptions(crs="EPSG:32616")).rows
    assert (rows.home_lon[0], rows.home_lat[0]) == pytest.approx((-87, 40), abs=1e-4)


def test_missing_homes_and_repeated_charges_are_reported(write):
    text = "offender,case_no,offense,home_zone,crime_zone,weight\n"
    text += "A,1,Theft,1,2,180\nA,1,Fraud,1,2,180\nB,1,Theft,,2,150\nC,2,Theft,1,,9\n"
    trips = read_trips(write("t.csv", text))
    assert trips.rows.offender.tolist() == ["A", "B"]
    assert trips.rows.weight.tolist() == [1, 1]  # an offender's weight is no number of trips
    assert all(
        words in " ".join(trips.notes) for words in ("1 row without a home", "repeating", "without a crime")
    )


@pytest.mark.parametrize("count", ["-1", "many", ""])
def test_a_bad_count_names_its_line(write, count):
    with pytest.raises(InputError, match="line 3"):
        read_trips(write("t.csv", f"ORIGIN,DEST,FREQ\n1,2,3\n2,1,{count}\n2,2,1\n"))


def test_centroids_keep_their_ids_areas_and_blanks(write):
    zones = read_zones(write("z.csv", CENTROIDS))
    assert zones.ids == ("01", "02", "03")
    assert zones.area_m2.tolist() == [1e6, 2e6, 1e6]
    assert zones.attributes.homes.isna().tolist() == [False, True, False]


def test_an_area_without_a_unit_is_asked_about(write):
    file = write("z.csv", CENTROIDS.replace("area_km2", "area"))
    with pytest.raises(Question, match="Which unit"):
        read_zones(file)
    assert read_zones(file, area_unit="ha").area_m2[0] == 1e4


def test_polygons_win_over_centroid_columns(tmp_path):
    zones = squares(tmp_path, TAZ=[1.0, 2.0], lon=[-89.995, -89.985], lat=[40.005, 40.005], jobs=[3, 4])
    assert zones.ids == ("1", "2")
    assert list(zones.attributes) == ["jobs"]
    assert zones.area_m2 == pytest.approx(853.9 * 1110.3, rel=1e-3)


def test_duplicate_zone_ids_are_refused(write):
    with pytest.raises(InputError, match=r"duplicate zone ids.*01"):
        read_zones(write("z.csv", CENTROIDS.replace("03,", "01,")))


def test_ids_match_however_a_spreadsheet_left_them(write):
    trips = read_trips(write("t.csv", "ORIGIN,DEST,FREQ\n1.0,2,3\n01,002,1\nexternal,3,2\n"))
    assert counted(trips, read_zones(write("z.csv", CENTROIDS))) == {("01", "02"): 4, ("EXTERNAL", "03"): 2}


def test_ids_that_differ_only_in_zeros_stay_apart(write):
    zones = read_zones(write("z.csv", "tract,lon,lat\n1.1,-90,40\n1.10,-89.99,40\n"))
    assert counted(read_trips(write("t.csv", "ORIGIN,DEST,FREQ\n1.10,1.1,3\n")), zones) == {
        ("1.10", "1.1"): 3
    }


def test_unknown_zones_are_refused_unless_external(write):
    trips, zones = (
        read_trips(write("t.csv", "ORIGIN,DEST,FREQ\n1,2,3\n77,2,1\n")),
        read_zones(write("z.csv", CENTROIDS)),
    )
    with pytest.raises(InputError, match=r"unknown home zones.*77"):
        counted(trips, zones)
    assert counted(trips, zones, unknown_is_external=True) == {("01", "02"): 3, ("EXTERNAL", "02"): 1}


def test_trips_from_outside_are_external(tmp_path, write):
    text = "home_lon,home_lat,lon,lat\n"
    text += "-89.995,40.005,-89.985,40.005\n-89.5,40.2,-89.985,40.005\n-89.995,40.005,-89.2,40.3\n"
    trips = read_trips(write("t.csv", text))
    assert counted(trips, squares(tmp_path, zone=["A", "B"])) == {
        ("A", "B"): 1,
        ("EXTERNAL", "B"): 1,
        ("A", "EXTERNAL"): 1,
    }
    by_centroid = counted(
        trips, read_zones(write("z.csv", "zone,lon,lat\nA,-89.995,40.005\nB,-89.985,40.005\n"))
    )
    assert by_centroid == {("A", "B"): 1, ("EXTERNAL", "B"): 1, ("A", "EXTERNAL"): 1}


def test_another_kind_of_zone_with_the_same_numbers_gives_way_to_coordinates(tmp_path, write):
    trips = read_trips(write("t.csv", "home_lon,home_lat,lon,lat,beat\n-89.995,40.005,-89.985,40.005,1\n"))
    assert counted(trips, squares(tmp_path, zone=["1", "2"])) == {("1", "2"): 1}


def test_a_home_known_only_by_another_kind_of_zone_is_missing(tmp_path, write):
    text = "home_lon,home_lat,home_zip,lon,lat\n-89.995,40.005,61601,-89.985,40.005\n,,61602,-89.985,40.005\n"
    assert counted(read_trips(write("t.csv", text)), squares(tmp_path, zone=["A", "B"])) == {("A", "B"): 1}


def test_trips_of_another_city_are_refused(town, write):
    with pytest.raises(InputError, match="same city"):
        store.place_trips(town.trips.rows, read_zones(write("z.csv", CENTROIDS)))


def test_the_matrix_agrees_with_a_spatial_join(town):
    rows, polygons = town.trips.rows, gpd.GeoDataFrame(geometry=town.zones.polygons)
    home, crime = (
        gpd.GeoDataFrame(geometry=gpd.points_from_xy(rows[f"{end}_lon"], rows[f"{end}_lat"]))
        .sjoin(polygons)
        .index_right
        for end in ("home", "crime")
    )
    pairs = (
        pd.concat([home.groupby(level=0).min(), crime.groupby(level=0).min()], axis=1).dropna().astype(int)
    )
    joined = np.zeros((80, 80))
    np.add.at(joined, tuple(pairs.to_numpy().T), 1)
    matrix = store.count_trips(store.place_trips(rows, town.zones))
    assert matrix.cells.freq.sum() == len(rows)
    assert (matrix.dense() >= joined).all()
    assert matrix.dense().sum() - joined.sum() < 25  # those just over the city line


def test_a_grid_holds_every_crime(town):
    placed = store.place_trips(town.trips.rows, store.grid_zones(town.trips.rows, 1500))
    assert (placed.dest >= 0).all()


def test_stored_items_come_back_as_they_were(workspace, town, write):
    pd.testing.assert_frame_equal(
        store.load_trips(store.add_trips(workspace, "t", town.trips)).rows, town.trips.rows
    )
    bare = read_zones(write("bare.csv", "zone,lon,lat\nA,-89.995,40.005\nB,-89.985,40.005\n"))
    for zones in (town.zones, read_zones(write("z.csv", CENTROIDS)), bare):
        loaded = store.load_zones(store.add_zones(workspace, "z", zones))
        assert loaded.ids == zones.ids
        assert loaded.area_m2.tolist() == zones.area_m2.tolist()
        assert np.array_equal(loaded.attributes, zones.attributes, equal_nan=True)
