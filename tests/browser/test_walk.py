"""A new user's first minutes, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.helpers import SAMPLE, real_data
from tests.live import free_port, go_to, serving, settle, visit


def pick_incidents(page, count):
    table = page.get_by_test_id("stDataFrame").first
    for row in range(count):
        table.click(position={"x": 16, "y": 50 + 33 * row}, delay=100)
        settle(page)


@pytest.mark.parametrize("city", ["sample", "chicago"])
def test_upload_forecast_profile_and_restart(city, data_dir, new_tab):
    file = (
        SAMPLE / "incidents.csv.gz" if city == "sample" else real_data("cities/chicago/burglary_2016.csv.gz")
    )
    page, port = new_tab(), free_port()
    with serving(data_dir, port=port) as url:
        visit(page, url)
        expect(page.get_by_text("its data is synthetic")).to_be_visible()

        go_to(page, "Data")
        page.locator("input[type=file]").first.set_input_files(file)
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("Incidents per sq mi")).to_be_visible()
        expect(page.get_by_text("its data is synthetic")).to_have_count(0)

        go_to(page, "Forecast")
        expect(page.get_by_text("caught")).to_be_visible()
        with page.context.expect_event("download") as download:
            page.get_by_role("link", name="GeoJSON").click()
        assert '"rank": 1' in download.value.path().read_text()

        go_to(page, "Offender profile")
        pick_incidents(page, 4)
        expect(page.get_by_text("not evidence")).to_be_visible()

    with serving(data_dir, port=port) as url:
        visit(page, url)
        expect(page.get_by_text("Incidents per sq mi")).to_be_visible()
        expect(page.get_by_text("its data is synthetic")).to_have_count(0)
