import base64
import gzip
import io
import json
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pyproj
import pytest
import shapely
from PIL import Image

from analytics.core.units import Units
from analytics.reading.centerlines import read_centerlines
from analytics.render.base_map import BaseMap
from analytics.render.colors import Scale
from analytics.render.deck import deck
from analytics.render.heatmap import heatmap
from analytics.render.legend import legend_html
from analytics.render.maps import Features, Map, mercator
from analytics.render.svg_map import svg_map
from tests.places.grid import PLANE, centerlines


def test_the_hottest_pixels_lie_on_the_hot_spot_even_on_a_state_sized_map():
    rng = np.random.default_rng(0)
    lon, lat = np.vstack([rng.uniform((-95, 43), (-90, 48), (3000, 2)), [[-91, 47]] * 2000]).T
    surface = heatmap(lon, lat, Units.MILES)
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(surface.image().split(",")[1]))))
    row, column = (np.argwhere(pixels == pixels.max()).mean(axis=0) + 0.5) / pixels.shape
    (left, bottom), (right, top) = mercator(np.reshape(surface.bounds(), (2, 2)))
    drawn_at = [left + column * (right - left), top - row * (top - bottom)]
    assert drawn_at == pytest.approx(mercator(np.array([[-91, 47]]))[0], abs=np.radians(0.02))


def test_a_map_of_a_million_incidents_is_small():
    lon, lat = np.random.default_rng(1).normal((-87.6, 41.8), 0.08, (1_000_000, 2)).T
    assert len(deck(Map([heatmap(lon, lat, Units.MILES)]), Units.MILES, "/style").to_json()) < 200_000


@pytest.mark.parametrize(
    ("units", "label", "meters"), [(Units.MILES, "1 mi", 1609.3), (Units.KILOMETERS, "2 km", 2000)]
)
def test_the_scale_bar_is_as_long_as_it_says(units, label, meters):
    bar, text = Map([Features.points("", [-87.7, -87.6], [41.8, 41.85])]).scale_bar(units)
    assert text == label
    assert pyproj.Geod(ellps="WGS84").line_length(*bar[1:3].T) == pytest.approx(meters, rel=0.005)


def test_users_text_stays_text_on_every_kind_of_map():
    odd = "@@=<script>alert(1)</script>"
    shown = Map([Features.points(odd, [0.1], [51.0], tips=[odd], labels=[odd])])
    assert '"@@=<' not in deck(shown, Units.MILES, "/style").to_json()
    assert "<script>" not in legend_html(shown)
    assert odd in [element.text for element in ElementTree.fromstring(svg_map(shown, Units.MILES)).iter()]


def test_a_chart_names_our_style_and_no_host():
    chart = deck(Map([Features("Beat", [shapely.box(0, 51, 0.1, 51.1)])]), Units.MILES, "/style").to_json()
    assert "http" not in chart and json.loads(chart)["mapStyle"] == "/style"


def test_bands():
    scale = Scale.of([1, 10, 100])
    assert scale.labels == ("1–10", "10–100", "100+")
    assert scale.bands([0.5, 1, 10, 1e6, np.nan]).tolist() == [-1, 0, 1, 2, -1]


def town_map(across_m):
    streets = read_centerlines(centerlines())
    pens = np.where(streets.names == "Ash St", "main", "local")
    around = PLANE.unproject(shapely.Point(500, 500).buffer(across_m / 2)).bounds
    pins = Features.points(
        "", *PLANE.to_degrees([(500, 500), (505, 500), (500, 505)]).T, labels=["1", "2", "3"]
    )
    return Map(
        [pins],
        [BaseMap.of_streets(streets.lines, pens, streets.names, "© OpenStreetMap contributors")],
        around,
    )


def written_on(shown):
    """Each label, and the least room that it can take."""
    for text in ElementTree.fromstring(svg_map(shown, Units.MILES)).iter("{http://www.w3.org/2000/svg}text"):
        x, y, angle = map(float, re.findall(r"-?[\d.]+", text.get("transform")))
        wide, tall = np.array([len(text.text) * 0.5, 0.9]) * float(text.get("font-size")) / 2
        yield text.text, shapely.affinity.rotate(shapely.box(x - wide, y - tall, x + wide, y + tall), angle)


def test_names_on_paper_never_collide_and_thin_out_from_afar():
    near, far = (dict(written_on(town_map(across_m))) for across_m in (1200, 8000))
    assert {"1", "2", "3", "Cedar St", "Fir St", "3rd Ave"} <= set(near)
    assert [name for name in far if name.endswith(("St", "Ave"))] == ["Ash St"] and {"1", "2", "3"} <= set(
        far
    )
    for rooms in (near, far):
        assert not any(one.intersects(other) for one, other in combinations(rooms.values(), 2))


def test_the_credit_links_to_the_copyright_page_and_the_base_map_travels_apart():
    shown = town_map(1200)
    assert (
        legend_html(shown, "© OpenStreetMap contributors").count(
            'href="https://www.openstreetmap.org/copyright"'
        )
        == 1
    )
    assert "Cedar" not in deck(shown, Units.MILES, "").to_json()
    assert len(json.loads(gzip.decompress(shown.bases()[0].packed))["features"]) == 12


def test_bands_tell_the_rest_apart_where_nearly_all_are_zero():
    scale = Scale.fitting([0] * 99 + [3])
    assert scale.bands([0, 3]).tolist() == [0, 1]
    assert Scale.fitting([7.5e-05, 1, 2, 3]).labels[0].startswith("0–")
