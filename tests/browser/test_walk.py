"""A new user's first minutes, in Chromium."""

from playwright.sync_api import expect

from tests.helpers import SAMPLE
from tests.live import free_port, go_to, serving, tick_rows, visit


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
