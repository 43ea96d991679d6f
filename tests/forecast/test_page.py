import re

import pytest
from pydantic import TypeAdapter

from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.forecast import findings as forecast
from analytics.forecast.options import ForecastOptions, RepeatOptions, TrendOptions
from analytics.forecast.run.trend import forecast_areas
from analytics.reading import read_incidents
from analytics.render.maps import Features
from analytics.store import links
from analytics.store.datasets import add_export
from tests.forecast.towns import town
from tests.helpers import labeled, text_of

PARTS = {
    "boxes": "the count map caught",
    "compare": "It is a tie",
    "repeats": "Knox test on",
    "areas": "Place 4 officers",
    "terrain": "Upload them on the Data page",
}


@pytest.fixture
def small(workspace):
    rows = town(count=400).assign(address=lambda rows: rows.index.astype(str) + " Secret St")
    add_export(workspace, "Town", read_incidents(rows), "town.csv")
    return workspace


@pytest.mark.parametrize(("part", "phrase"), PARTS.items())
def test_every_part_works_for_an_owner_and_shows_a_viewer_no_house_number(open_page, small, part, phrase):
    settings = {"forecast.part": [part], "forecast.windows": ["2"], "forecast.backtest.methods": ["all"]}
    app = open_page("forecast", small, settings=settings)
    assert phrase in text_of(app) and not app.warning
    assert any("Secret" in table.value.to_csv() for table in app.dataframe) == (part == "boxes")

    token = links.create_link(small, "x", "viewer", pages=["forecast"], view=links.View("forecast", settings))
    app = open_page("forecast", token=token)
    assert phrase in text_of(app)
    assert not any(re.search(r"\d Secret", table.value.to_csv()) for table in app.dataframe)


def test_a_viewer_gets_only_full_sized_busy_boxes(small):
    result = forecast.hot_spots(Context(small, detail=False), ForecastOptions(boxes=30, cell_m=25, windows=1))
    assert [type(layer) for layer in result.map.layers] == [Features]
    assert result.table["Past incidents"].min() >= 5
    assert f"withholds {30 - len(result.table)} of the 30 boxes" in result.warnings[0]
    assert "490 ft square" in " ".join(result.notes)
    files = [download.build() for download in result.downloads]
    assert len(files) == 3 and not any(re.search(rb"\d Secret", file) for file in files)
    assert result.table["Place"].str.fullmatch(r"\S+ block of Secret St").any()


def test_a_viewer_gets_no_thin_cell(small):
    options = TrendOptions(cell_m=50)
    shared = forecast.area_trends(Context(small, detail=False), options)
    cells = forecast_areas(Context(small).incidents, TrendOptions(cell_m=250)).areas
    assert set(shared.table["Area"]) == set(cells.loc[cells["incidents"] >= 5, "area"])


def test_edited_weights_come_from_the_address(open_page, small):
    app = open_page(
        "forecast", small, settings={"forecast.part": "areas", "forecast.weights": ["Burglary=40", "x"]}
    )
    assert app.dataframe[0].value["Weight"].tolist() == [40]
    assert app.dataframe[1].value["Usual"].sum() == pytest.approx(400, rel=0.03)


def test_an_edit_to_the_weights_reaches_the_address(open_page, small):
    app = open_page("forecast", small, settings={"forecast.part": "areas"})
    edit = {"edited_rows": {0: {"Weight": 8}}, "added_rows": [], "deleted_rows": []}
    app.session_state[app.data_editor[0].key] = edit
    app.run()
    assert app.query_params["forecast.weights"] in ("Burglary=8", ["Burglary=8"])
    assert app.dataframe[1].value["Usual"].sum() == pytest.approx(80, rel=0.03)


def test_distances_are_typed_in_the_workspaces_units(open_page, small):
    app = open_page("forecast", small, settings={"forecast.cell_m": 243.84, "forecast.windows": 1})
    assert "800 ft square" in text_of(app)


def test_a_briefing_can_store_the_options(small):
    options = ForecastOptions(method="kde", shift=(22, 6), windows=1, bandwidth_m=91.44)
    adapter = TypeAdapter(forecast.hot_spots.model)
    result = forecast.hot_spots(Context(small), adapter.validate_json(adapter.dump_json(options)))
    assert "22:00 to 06:00" in result.sentence and "kernel of 300 ft" in result.internals[0]


def test_the_sample_shows_its_planted_patterns(sample):
    context = Context(sample, Filter(offenses=("Burglary",)))
    terrain = forecast.risk_terrain(context, ForecastOptions(method="rtm"))
    # Planted at 660 ft, and near repeats carry it a little farther.
    assert terrain.table.set_index("Factor").loc["Vacant buildings", "Distance"] in ("660 ft", "820 ft")
    repeats = forecast.near_repeats(context, RepeatOptions())
    assert float(re.search(r"([\d.]+) times", repeats.sentence)[1]) > 1.5


def test_one_models_bandwidth_does_not_follow_to_the_next(open_page, small):
    app = open_page("forecast", small, settings={"forecast.method": "kde", "forecast.windows": 1})
    labeled(app.number_input, "Bandwidth (ft)").set_value(1000.0).run()
    assert app.query_params["forecast.kde.bandwidth_m"] in ("304.8", ["304.8"]) and "of 1,000 ft" in text_of(
        app
    )
    labeled(app.selectbox, "Model").set_value("promap").run()
    assert labeled(app.number_input, "Bandwidth (ft)").value is None
