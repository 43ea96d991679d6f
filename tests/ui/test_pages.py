import pytest

from tests.helpers import text_of


@pytest.mark.parametrize("name", ["data", "overview", "forecast"])
def test_every_page_works_on_the_sample(open_page, name):
    app = open_page(name)
    assert name.title() in text_of(app)
    assert not app.error and not app.warning


def test_settings(open_page, city):
    app = open_page("forecast", city, settings={"forecast.boxes": 14})
    assert "these 14 boxes" in text_of(app)
    app.number_input(key="control:forecast.boxes").set_value(9).run()
    assert "these 9 boxes" in text_of(app)
    assert app.query_params["forecast.boxes"] in ("9", ["9"])
