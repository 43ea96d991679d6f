import pytest

from analytics.web.pages import PAGES
from tests.helpers import text_of


@pytest.mark.parametrize("name", PAGES)
def test_every_page_works_on_the_sample(open_page, name):
    app = open_page(name)
    assert app.title[0].value == PAGES[name].title
    assert "synthetic" in text_of(app)
    assert not app.error
    assert not [notice.value for notice in app.warning if notice.icon == ":material/info:"]


@pytest.mark.parametrize("name", PAGES)
def test_every_page_of_an_empty_workspace_says_what_to_do(open_page, workspace, name):
    app = open_page(name, workspace)
    assert not app.error
    assert name in ("briefing", "share") or app.get("file_uploader") or "Upload" in text_of(app)


def test_settings_come_from_the_address_and_go_back_to_it(open_page):
    app = open_page("overview", settings={"offense": "Burglary", "overview.by": "nonsense"})
    assert "Burglary, Jan 1, 2023 to Dec 14, 2025" in text_of(app)
    app.selectbox(key="control:dates").set_value("Last 28 days").run()
    assert "Burglary, Nov 17 to Dec 14, 2025" in text_of(app)
    assert "28" in app.query_params["last-days"]
