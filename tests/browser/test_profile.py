"""The profile's maps in a browser: picking crimes, and ranking a place."""

import pandas as pd
from playwright.sync_api import expect

from analytics.store.links import owner_token
from analytics.store.series import load_lists, load_series
from tests.browser.hands import button, click_map, reload, says
from tests.data.exports import add
from tests.live import open_part, serving, visit


def test_clicks_pick_and_drop_crimes_and_a_clicked_address_is_saved_with_the_series(
    workspace, data_dir, new_tab
):
    spots = [(0, 0), (0.01, 0.004), (-0.01, 0.004), (0.004, -0.004), (-0.004, -0.004)]
    rows = pd.DataFrame(spots, columns=["lon", "lat"]).add([-90.2, 38.6])
    add(workspace, rows.assign(case=[f"25-100{at}" for at in range(5)], date="2025-03-14"))
    page = new_tab(height=1400)
    with serving(data_dir) as url:
        visit(page, f"{url}/s/{owner_token(workspace)}")
        visit(page, f"{url}/profile?profile.pick.part=By+case+number")
        page.get_by_role("textbox", name="Case numbers").fill("25-1001 25-1002 25-1003")
        page.keyboard.press("Control+Enter")
        says(page, "3 crimes, not saved")
        open_part(page, "On the map")
        expect(page.locator(".st-key-picking-map").get_by_text("Picked")).to_be_visible()
        for count in (4, 3, 4):
            click_map(page, within=".st-key-picking-map")
            says(page, f"{count} crimes, not saved")
        open_part(page, "Addresses")
        click_map(page, within=".st-key-address-map")
        says(page, "ranks first of 1")
        button(page, "Save series").click()
        page.get_by_label("Name", exact=True).fill("Quarry")
        button(page, "Save").click()
        says(page, "Kept with this series")
        expect(page.get_by_role("combobox", name="Series")).to_have_value("Quarry")
        reload(page)
        says(page, "ranks first of 1")
    saved = workspace.item("series", "Quarry")
    assert "25-1000" in [crime.id for crime in load_series(saved)] and len(load_lists(saved)) == 1
