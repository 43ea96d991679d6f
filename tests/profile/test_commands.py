import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import pytest

from tests.helpers import SAMPLE

SERIES, SOLVED, ZONES, STREETS = (
    SAMPLE / name for name in ("open_series.csv", "solved_cases.csv", "zones.geojson", "streets.geojson")
)
HOME = -101.530362, 42.391894


@pytest.fixture
def file(tmp_path):
    def write(text, name="file.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_the_planted_home_is_in_the_smallest_area(beatlens, file):
    places = file(f"name,lon,lat\nfar,-101.44,42.36\nblank,,\nhome,{HOME[0]},{HOME[1]}\n")
    result = beatlens("profile", SERIES, "--solved", SOLVED, "--at", places, "--json").json
    far, blank, home = result["at"]
    assert result["probability"] and not result["warnings"]
    assert (home["name"], blank["score"]) == ("home", None)
    assert home["region"] < 0.5 and far["region"] > 0.99


def test_a_matrix_gives_the_surface_of_the_cases_that_it_counts(beatlens, tmp_path):
    from analytics.reading.trips import read_trips
    from analytics.reading.zones import read_zones
    from analytics.store.trips import count_trips, place_trips

    zones = read_zones(ZONES)
    count_trips(place_trips(read_trips(SOLVED).rows, zones)).table(zones).to_csv(
        tmp_path / "matrix.csv", index=False
    )
    options = ("--zones", ZONES, "--method", "conditional", "--bandwidth", 600, "--json")
    cases, matrix = (
        beatlens(
            "profile", SERIES, "--solved", solved, "--accumulator", tmp_path / "sums.csv", *options
        ).json["zones"]
        for solved in (SOLVED, tmp_path / "matrix.csv")
    )
    assert matrix == pytest.approx(cases) and sum(matrix.values()) == pytest.approx(1)
    assert len(pd.read_csv(tmp_path / "sums.csv")) == 80
    unchecked = beatlens(
        "profile", SERIES, "--solved", tmp_path / "matrix.csv", "--zones", ZONES, "--json"
    ).json
    assert not unchecked["probability"] and "not yet checked" in unchecked["warnings"][0]
    assert "Add their zones file" in beatlens("profile", SERIES, "--solved", tmp_path / "matrix.csv").err


@pytest.mark.parametrize("extension", ["geojson", "shp", "mif", "zip"])
def test_gis_files_hold_the_surface_and_its_areas(beatlens, tmp_path, extension):
    out, areas = tmp_path / f"surface.{extension}", tmp_path / f"areas.{extension}"
    result = beatlens("profile", SERIES, "--cells", 900, "--out", out, "--areas", areas, "--json").json
    assert gpd.read_file(out).score.sum() == pytest.approx(1, abs=1e-4)
    polygons = gpd.read_file(areas)
    measured = polygons.to_crs(polygons.estimate_utm_crs()).area / 1e6
    assert measured.tolist()[::-1] == pytest.approx(
        [area["area_km2"] for area in result["search_areas"]], rel=0.01
    )


def test_the_ascii_grid_peaks_at_the_best_guess(beatlens, tmp_path):
    result = beatlens("profile", SERIES, "--method", "rossmo", "--out", tmp_path / "grid.asc", "--json").json
    lines = (tmp_path / "grid.asc").read_text().splitlines()
    header, values = {line.split()[0]: float(line.split()[1]) for line in lines[:6]}, np.loadtxt(lines[6:])
    assert values.shape == (header["nrows"], header["ncols"]) and values.sum() == pytest.approx(1)
    row, column = np.unravel_index(values.argmax(), values.shape)
    x = header["xllcorner"] + (column + 0.5) * header["cellsize"]
    y = header["yllcorner"] + (header["nrows"] - row - 0.5) * header["cellsize"]
    place = pyproj.Proj((tmp_path / "grid.prj").read_text())(x, y, inverse=True)
    assert place == pytest.approx((result["best_guess"]["lon"], result["best_guess"]["lat"]), abs=1e-7)


def test_a_river_without_a_bridge_counts_along_the_streets(beatlens, file):
    # Two banks, 220 m apart, which meet only at their northern ends.
    banks = '{"type":"LineString","coordinates":[[10,50],[10,50.03],[10.003,50.03],[10.003,50]]}'
    streets = file(
        f'{{"type":"FeatureCollection","features":[{{"type":"Feature","geometry":{banks}}}]}}', "s.geojson"
    )
    crimes, places = (
        file("lon,lat\n10,50.001\n10,50.002\n10,50.004\n"),
        file("lon,lat\n10.003,50.002\n10,50.012\n", "a.csv"),
    )
    for options, across_is_nearer in (([], True), (["--streets", streets], False)):
        across, along = beatlens(
            "profile", crimes, "--method", "jtc", "--at", places, *options, "--json"
        ).json["at"]
        assert (across["score"] > along["score"]) == across_is_nearer
    assert (
        "The streets lie 7,782 km from the incidents"
        in beatlens("profile", SERIES, "--method", "jtc", "--streets", streets).err
    )


def test_a_series_needs_no_clear_dates_and_may_repeat_its_own_name(beatlens, file):
    crimes = file(
        "ID,date,lon,lat\nTS7C,03/04/2025,-76.5,39.3\nTS7C,05/04/2025,-76.51,39.31\nTS7C,06/05/2025,-76.52,39.3\n"
    )
    assert beatlens("profile", crimes, "--json").json["crimes"] == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "product"], "need solved cases"),
        (["--method", "jtc", "--decay", "calibrated"], "at least 10 offenders"),
        (["--prior", "dwellings"], "needs a zones file"),
        (["--method", "jtc", "--distance", "streets"], "needs a street file"),
        (["--decay", "normal", "--parameter", "sd"], "NAME=VALUE"),
        (["--parameter", "sd=2"], "belong to a decay"),
        (["--bandwidth", "nan"], "bandwidth"),
        (["--cells", 10**8], "Grid cells must be from 400"),
        (["--zones", ZONES, "--out", "never.asc"], "ranks zones"),
    ],
)
def test_bad_options_name_their_cause(beatlens, options, cause):
    done = beatlens("profile", SERIES, *options)
    assert done.code == 2 and cause in done.err


def test_a_whole_export_is_not_a_series(beatlens):
    assert "up to 500 crimes" in beatlens("profile", SAMPLE / "incidents.csv.gz").err


def test_diagnose_writes_both_matrices(beatlens, cases, tmp_path):
    cases[cases.offender_id > "P000025"].to_csv(tmp_path / "cases.csv", index=False)
    result = beatlens("diagnose", tmp_path / "cases.csv", "--cells", 400, "--out", tmp_path, "--json").json
    distances, probabilities = (
        pd.read_csv(tmp_path / f"{name}_matrix.csv") for name in ("distance", "probability")
    )
    assert distances.offender.tolist() == ["P000026", "P000027", "P000028", "P000029"]
    assert distances.error_km_cmd.mean() == pytest.approx(result["methods"]["cmd"]["mean_error_km"])
    assert probabilities.hit_score_auto.median() == pytest.approx(
        result["methods"]["auto"]["median_hit_score"]
    )
    assert sum(kind["series"] for kind in result["crime_types"].values()) == 4


def test_describe_with_weights_and_streets(beatlens, file):
    points = file("lon,lat,loss\n10,50,1\n10.01,50,1\n10,50.01,0.5\n10.01,50.01,1.5\n12,52,0\n")
    centers = beatlens("describe", points, "--weights", "loss", "--json").json["centers"]
    for name in ("mean", "geometric", "harmonic"):
        assert (centers[name]["lon"], centers[name]["lat"]) == pytest.approx((10.00625, 50.005), abs=1e-5)
    result = beatlens("describe", SERIES, "--streets", STREETS, "--json").json
    assert result["mean_network_nearest_m"] > result["mean_nearest_m"]
    assert result["linear_nearest_neighbor"]["index"] < 0.5
    stacked = beatlens("describe", file("lon,lat\n" + "10.5,50.5\n" * 4), "--json").json
    assert (
        stacked["standard_distance_m"] == pytest.approx(0, abs=1e-6) and stacked["nearest_neighbor"] is None
    )
    assert "at least three" in beatlens("describe", file("lon,lat\n10,50\n10.1,50\n")).err
