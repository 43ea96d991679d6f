import gzip
import json
from datetime import date, datetime, time

import geopandas as gpd
import pandas as pd
import pytest
import shapely

from analytics.errors import InputError, Question
from analytics.reading import ReadOptions, read_incidents, read_layer, read_table
from tests.reading.files import column, lines, noted, points, stamps, upload, workbook, zipped

CSV = lines("case,date,offense,lon,lat", "120058272011,2024-03-13 05:31,Daño,-87.65,41.85")
SQUARE = shapely.box(-87.7, 41.8, -87.6, 41.9)


@pytest.fixture
def frame():
    columns = {"case": [120058272011.0], "date": ["2024-03-13 05:31"], "offense": ["Daño"]}
    return gpd.GeoDataFrame(columns, geometry=[shapely.Point(-87.65, 41.85)], crs=4326)


def is_the_incident(source):
    reading = read_incidents(source)
    found = column(reading, "id"), stamps(reading), column(reading, "offense"), points(reading)
    return found == (["120058272011"], ["2024-03-13 05:31"], ["Daño"], [(-87.65, 41.85)])


def shapefile(frame, folder, without=(), **options):
    frame.to_file(folder / "layer.shp", **options)
    return zipped(
        {f"data/{p.name}": p.read_bytes() for p in folder.glob("layer.*") if p.suffix not in without}
    )


def test_the_content_decides_the_format_not_the_name():
    for content in (
        CSV,
        gzip.compress(CSV.encode()),
        zipped({"x.csv": CSV, "README.txt": "Hello", "__MACOSX/._x.csv": "?"}),
    ):
        assert is_the_incident(upload(content, "export.xls"))


def test_a_zip_of_like_tables_is_joined_and_unlike_ones_are_refused():
    assert len(read_table(upload(zipped({"jan/a.csv": CSV, "feb/a.csv": CSV})))) == 2
    with pytest.raises(InputError, match="several different tables"):
        read_table(upload(zipped({"a.csv": CSV, "b.csv": "n,m\n1,2\n"})))


def test_a_workbook_with_a_title_typed_cells_and_a_notes_sheet():
    rows = [["Report"], [], ["Case", "Date", "Time", "Offense", "Lon", "Lat"]]
    rows.append([120058272011, date(2024, 3, 13), time(5, 31), "Daño    ", -87.65, 41.85])
    file = upload(workbook(Notes=[["About"], ["Made up"]], Data=rows))
    assert is_the_incident(file)
    assert list(read_table(file).lines) == [4]
    assert noted(read_incidents(file), "were not read: Notes")


def test_dates_that_a_spreadsheet_half_converted_are_refused():
    rows = [
        ["date", "offense"],
        *([datetime(2024, day, 3), "Theft"] for day in (1, 4, 7, 11)),
        ["25/03/2024", "Theft"],
    ]
    with pytest.raises(InputError, match="swaps day and month"):
        read_incidents(upload(workbook(Data=rows)))


def test_a_sheet_with_a_stray_far_cell_is_refused():
    xml = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(InputError, match="limit"):
        read_table(upload(zipped({"xl/worksheets/sheet1.xml": xml})))


@pytest.mark.parametrize("name", ["a.gpkg", "a.geojson", "a.shp"])
@pytest.mark.parametrize("crs", [4326, 3435])
def test_map_formats_bring_their_own_system(frame, tmp_path, name, crs):
    frame.to_crs(crs).to_file(tmp_path / name)
    assert is_the_incident(tmp_path / name)


def test_parquet_and_data_frames(frame, tmp_path):
    frame["date"] = pd.to_datetime(frame["date"])
    plain = pd.DataFrame(frame.drop(columns="geometry")).assign(lon=-87.65, lat=41.85)
    zoned = plain.assign(
        date=plain["date"].dt.tz_localize("America/Chicago"), offense=pd.Categorical(["Daño"])
    )
    for table in (frame.to_crs(3435), plain, zoned):
        table.to_parquet(tmp_path / "a.parquet")
        assert is_the_incident(table)
        assert is_the_incident(tmp_path / "a.parquet")


@pytest.mark.parametrize("encoding", ["UTF-8", "cp1252"])
def test_a_shapefile_that_does_not_name_its_encoding(frame, tmp_path, encoding):
    assert is_the_incident(upload(shapefile(frame, tmp_path, without=[".cpg"], encoding=encoding)))


def test_dbase(frame, tmp_path):
    shapefile(frame.assign(lon=-87.65, lat=41.85), tmp_path)
    assert is_the_incident(upload((tmp_path / "layer.dbf").read_bytes()))


def test_a_shapefile_without_its_system_asks(frame, tmp_path):
    with pytest.raises(Question) as asked:
        read_incidents(upload(shapefile(frame.to_crs(3435), tmp_path, without=[".prj"])))
    assert asked.value.option == "--crs"


def test_points_without_dates_or_offenses_still_read(frame, tmp_path):
    reading = read_incidents(upload(shapefile(frame[["geometry"]], tmp_path)))
    assert (points(reading), stamps(reading)) == ([(-87.65, 41.85)], [None])
    assert noted(reading, "no dates")


def test_json_from_web_services():
    fields = {"case": 120058272011, "offense": "Daño"}
    feature = {"attributes": {**fields, "occurred": 1710325860000}, "geometry": {"x": -87.65, "y": 41.85}}
    assert is_the_incident(upload(json.dumps({"spatialReference": {"wkid": 4326}, "features": [feature]})))
    place = {"type": "Point", "coordinates": [-87.65, 41.85]}
    assert is_the_incident(
        upload(json.dumps([{**fields, "date": "2024-03-13T05:31:00.000", "where": place}]))
    )


def test_a_features_number_is_not_a_case_number():
    point = {"type": "Point", "coordinates": [-87.65, 41.85]}
    features = [{"type": "Feature", "id": 347077218, "properties": None, "geometry": point}]
    assert column(read_incidents(upload(json.dumps({"features": features}))), "id") == [None]


def test_layers_come_in_wgs84_with_text_attributes(tmp_path):
    beats = gpd.GeoDataFrame({"beat": ["007", "008"], "n": [3, 4]}, geometry=[SQUARE, None], crs=4326).to_crs(
        3435
    )
    as_wkt = beats.to_wkt().to_csv(index=False)
    for layer in (
        read_layer(upload(shapefile(beats, tmp_path))),
        read_layer(upload(as_wkt), ReadOptions(crs="3435")),
    ):
        assert layer.crs == "EPSG:4326"
        assert layer.drop(columns="geometry").to_dict("records") == [{"beat": "007", "n": "3"}]
        assert layer.total_bounds == pytest.approx(SQUARE.bounds)
        assert "Left out 1 row" in layer.attrs["notes"][0]


def test_layers_of_points_and_crossed_outlines():
    assert read_layer(upload("kind;Breitengrad;Längengrad\nbar;52,5;13,4\n")).geometry[0] == shapely.Point(
        13.4, 52.5
    )
    crossed = read_layer(upload('name,shape\nA,"POLYGON ((10 50, 12 52, 12 50, 10 52, 10 50))"\n')).geometry[
        0
    ]
    assert crossed.is_valid
    assert crossed.area == pytest.approx(2)
    with pytest.raises(InputError, match="no shapes or coordinates"):
        read_layer(upload("name,n\nA,1\n"))
