import csv
import json

import geopandas as gpd
import pandas as pd
import pytest
import shapely

from analytics.errors import InputError
from analytics.render.exports import csv_bytes, layer_files, write_layer

LAYER = gpd.GeoDataFrame(
    {"rank": [1], "name": ["Zoë"]}, geometry=[shapely.box(-87.6, 41.8, -87.5, 41.9)], crs=4326
)
HOLED = shapely.Polygon(shapely.box(0, 0, 3, 3, ccw=False).exterior, [shapely.box(1, 1, 2, 2).exterior])


def test_no_text_runs_as_a_formula_and_numbers_stay_numbers():
    texts = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1", "-12.5", "Elm-Oak", None]
    table = pd.DataFrame({"=header": texts, "lon": -87.5, "kind": pd.Categorical(texts)})
    header, *rows = csv.reader(csv_bytes(table).decode("utf-8-sig").splitlines())
    assert header == ["'=header", "lon", "kind"]
    assert [row[0] for row in rows] == ["'" + text for text in texts[:6]] + ["-12.5", "Elm-Oak", ""]
    assert all(row[1] == "-87.5" and row[2] == row[0] for row in rows)


@pytest.mark.parametrize("name", ["a.geojson", "a.shp", "a.zip", "a.gpkg", "a.mif"])
def test_a_layer_reads_back(name, tmp_path):
    write_layer(tmp_path / name, LAYER)
    back = gpd.read_file(tmp_path / name).to_crs(4326)
    assert back[["rank", "name"]].to_numpy().tolist() == [[1, "Zoë"]]
    assert back.total_bounds == pytest.approx(LAYER.total_bounds, abs=1e-5)


def test_an_unknown_format_or_place_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="End it in"):
        write_layer(tmp_path / "a.docx", LAYER)
    with pytest.raises(InputError, match="Cannot write"):
        write_layer(tmp_path / "file" / "a.csv", LAYER)


@pytest.mark.parametrize("name", ["a.geojson", "a.shp", "a.gpkg", "a.mif"])
@pytest.mark.parametrize(
    "shape",
    [shapely.Point(-87.6123456, 41.8), shapely.MultiLineString([[(0, 0), (1, 1)], [(2, 2), (3, 2)]]), HOLED],
)
def test_gdal_reads_back_every_kind_of_shape_and_value(name, shape, tmp_path):
    columns = {"count": [3], "case": [2**40], "share": [0.25], "place": ['"Töölö", 東']}
    write_layer(tmp_path / name, gpd.GeoDataFrame(columns, geometry=[shape], crs=4326))
    back = gpd.read_file(tmp_path / name).to_crs(4326)
    assert back[list(columns)].to_dict("list") == columns
    assert shapely.hausdorff_distance(back.geometry[0], shape) < 1e-7


def test_geojson_winds_as_rfc_7946_says_and_has_no_crs():
    written = json.loads(layer_files(gpd.GeoDataFrame(geometry=[HOLED], crs=4326), "a.geojson")["a.geojson"])
    rings = map(shapely.LinearRing, written["features"][0]["geometry"]["coordinates"])
    assert [ring.is_ccw for ring in rings] == [True, False] and "crs" not in written


@pytest.mark.parametrize(
    ("changed", "version", "charset"),
    [
        ({}, 300, "Neutral"),
        ({"geometry": [shapely.Point(0, 0).buffer(1, quad_segs=9000)]}, 450, "Neutral"),
        ({"when": pd.Timestamp("2024-01-02 03:04")}, 900, "Neutral"),
        ({"rank": 2**40}, 1520, "Neutral"),
        ({"name": "Zoë"}, 1520, "UTF-8"),
    ],
)
def test_a_mifs_version_is_the_oldest_that_knows_its_content(changed, version, charset):
    header = layer_files(LAYER.assign(**{"name": "Zoe"} | changed), "a.mif")["a.mif"].decode().splitlines()
    assert header[:2] == [f"Version {version}", f'Charset "{charset}"']
