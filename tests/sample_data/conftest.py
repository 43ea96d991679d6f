from pathlib import Path

import geopandas as gpd
import pandas as pd
import pytest

UTM = "EPSG:32614"


@pytest.fixture(scope="session")
def folder():
    return Path(__file__).parents[2] / "sample_data"


@pytest.fixture(scope="session")
def layers(folder):
    return {path.stem: gpd.read_file(path).to_crs(UTM) for path in folder.glob("*.geojson")}


@pytest.fixture(scope="session")
def places():
    """Turns a table's degrees into points in meters."""
    return lambda lon, lat: gpd.GeoSeries.from_xy(lon, lat, crs="EPSG:4326").to_crs(UTM)


@pytest.fixture(scope="session")
def rows(folder):
    return pd.read_csv(folder / "incidents.csv.gz", parse_dates=["occurred_from", "occurred_to"])


@pytest.fixture(scope="session")
def mapped(rows, places):
    """The first row of each case that has coordinates."""
    cases = rows.dropna(subset="longitude").drop_duplicates("case_number").set_index("case_number")
    return gpd.GeoDataFrame(cases, geometry=places(cases.longitude, cases.latitude))
