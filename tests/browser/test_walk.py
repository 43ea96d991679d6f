"""A new user's first minutes, in Chromium."""

import pandas as pd
from playwright.sync_api import expect

from analytics.reading import read_incidents
from analytics.store.datasets import add_export
from analytics.store.links import owner_token
from tests.helpers import SAMPLE
from tests.live import free_port, go_to, serving, settle, tick_rows, visit


def test_upload_forecast_profile_and_restart(data_dir, new_tab):
    page, port = new_tab(), free_port()
    with serving(data_dir, port=port) as url:
        visit(page, url)
        expect(page.get_by_text("its data is synthetic")).to_be_visible()

        go_to(page, "Data")
        page.locator("input[type=file]").first.set_input_files(SAMPLE / "incidents.csv.gz")
        page.get_by_role("button", name="Import", exact=True).click()
        page.get_by_role("link", name="See the overview").click()
        expect(page.get_by_text("Incidents per sq mi")).to_be_visible()
        expect(page.get_by_text("its data is synthetic")).to_have_count(0)

        go_to(page, "Forecast")
        expect(page.get_by_text("caught")).to_be_visible()
        with page.context.expect_event("download") as download:
            page.get_by_role("link", name="GeoJSON").click()
        assert '"rank": 1' in download.value.path().read_text()

        go_to(page, "Offender profile")
        tick_rows(page, 4)
        expect(page.get_by_text("not evidence")).to_be_visible()
        profile = page.get_by_text("Start around").inner_text()
        page.get_by_role("button", name="Save series").click()
        page.get_by_label("Name", exact=True).fill("Night burglar")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_text("not saved.")).to_have_count(0)

    with serving(data_dir, port=port) as url:
        visit(page, url)
        expect(page.get_by_text("Incidents per sq mi")).to_be_visible()
        expect(page.get_by_text("its data is synthetic")).to_have_count(0)
        go_to(page, "Offender profile")
        expect(page.get_by_text(profile)).to_be_visible()


def test_pins_picked_on_the_overview_become_a_profile(workspace, data_dir, new_tab):
    # The map centers on these, so the middle one lies under the middle of the canvas.
    places = {"lon": [-90.0, -90.02, -89.98, -90.02, -89.98], "lat": [40.0, 40.01, 39.99, 39.99, 40.01]}
    rows = pd.DataFrame(places | {"date": [f"2024-03-{day}" for day in range(20, 25)]})
    add_export(workspace, "Five", read_incidents(rows), "five.csv")
    page = new_tab(height=1400)
    with serving(data_dir) as url:
        visit(page, f"{url}/s/{owner_token(workspace)}")
        visit(page, f"{url}/overview?overview.part=recent")
        page.wait_for_timeout(2000)
        page.get_by_test_id("stDeckGlJsonChart").click(delay=100)
        expect(page.get_by_role("button", name="Profile the 1 picked")).to_be_visible()
        tick_rows(page, 2)
        page.get_by_role("button", name="Profile the 3 picked").click()
        expect(page.get_by_text("3 crimes, not saved")).to_be_visible()
        expect(page.get_by_text("not evidence")).to_be_visible()
        for part in ("Pattern", "Search areas"):
            page.get_by_test_id("stButtonGroup").get_by_text(part, exact=True).click()
            settle(page)
