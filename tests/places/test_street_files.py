import re
from dataclasses import replace

import numpy as np
import pytest

from analytics.errors import InputError
from analytics.reading import limits, read_layer
from analytics.reading.centerlines import read_centerlines
from analytics.reading.streets import Streets
from analytics.reading.table import Upload
from analytics.spatial.streets import Way
from analytics.store.datasets.placing import cut_to
from tests.helpers import real_data
from tests.places.grid import centerlines

TAGS = {
    "oneway:bicycle": ["no", "yes", "no", None, None],
    "maxspeed:advisory": ["10"] * 5,
    "oneway": ["yes", None, None, "no", "-1"],
    "maxspeed": ["36", "36", "36", "72", "72"],
    "junction": [None, None, "roundabout", "roundabout", None],
}


@pytest.mark.parametrize("form", ["columns", "a shapefile's columns", "other_tags"])
def test_only_the_exact_tags_count_and_a_roundabout_is_one_way(form):
    layer = centerlines()[["geometry"]][:5]
    if form == "other_tags":
        heaps = [
            ",".join(f'"{key}"=>"{values[at]}"' for key, values in TAGS.items() if values[at])
            for at in range(5)
        ]
        layer = layer.assign(other_tags=heaps)
    else:
        layer = layer.assign(
            **{key if form == "columns" else key.replace(":", "_")[:10]: TAGS[key] for key in TAGS}
        )
    assert list(Streets(layer).ways()[0]) == [Way.FORWARD, Way.BOTH, Way.FORWARD, Way.BOTH, Way.BACKWARD]
    assert Streets(layer).speeds() == pytest.approx([10, 10, 10, 20, 20])


def test_helsinki_agrees_with_gdals_own_reading_of_the_tags():
    import pyogrio

    layer = read_layer(path := real_data("streets/helsinki.osm.pbf"))
    ways = pyogrio.read_dataframe(
        path, sql="SELECT osm_id, hstore_get_value(other_tags, 'oneway') AS oneway FROM lines"
    )
    driven = layer["highway"] != "pedestrian"
    expected = ways.set_index("osm_id")["oneway"][layer["osm_id"]].to_numpy() == "yes"
    assert ((Streets(layer).ways()[0] == Way.FORWARD) == expected)[driven].all() and "footway" not in set(
        layer["highway"]
    )
    streets = read_centerlines(layer)
    assert "Mannerheimintie" in streets.names and "OpenStreetMap" in streets.credit


@pytest.mark.parametrize(
    ("path", "name", "one_way"),
    [
        ("cities/syracuse/streets.zip", "Erie Blvd W", 1052),
        ("streets/cambridge_centerlines.geojson.gz", "Lincoln St", 937),
    ],
)
def test_real_centerlines_have_names_classes_ranges_and_one_way_streets(path, name, one_way):
    layer = read_layer(real_data(path))
    streets = read_centerlines(layer)
    assert name in streets.names and not streets.limits and 0.2 < np.mean(streets.roads == 1) < 0.3
    assert np.count_nonzero(Streets(layer).ways()[0]) == one_way


def test_an_extract_that_is_too_large_or_damaged_is_refused(monkeypatch):
    start = b"\0\0\0\x0e\x0a\x09OSMHeader" + bytes(3000)
    with pytest.raises(InputError, match=r"OpenStreetMap extract|holds no streets"):
        read_layer(Upload("city.osm.pbf", start))
    monkeypatch.setattr(limits, "LIMITS", replace(limits.LIMITS, extract_bytes=2**10))
    with pytest.raises(InputError, match=re.escape("Cut it to your city")):
        read_layer(Upload("state.osm.pbf", start))


def test_an_extract_that_is_cut_off_is_refused_rather_than_read_in_part():
    data = real_data("streets/helsinki.osm.pbf").read_bytes()
    for size in (len(data) // 2, len(data) - 200):
        with pytest.raises(InputError, match="OpenStreetMap extract"):
            read_layer(Upload("city.osm.pbf", data[:size]))


def test_only_an_extract_is_cut_to_the_city():
    layer = centerlines()
    layer.loc[0, "geometry"] = layer.geometry[:1].translate(2)[0]
    city = -90.0, 40.0, -89.99, 40.01
    assert (len(cut_to(layer, city)), len(cut_to(layer.assign(osm_id="1"), city))) == (60, 59)
