"""Names, numbers and the base map, in Chromium."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from analytics.analysis.context import Context
from analytics.reading import read_incidents
from analytics.store import links
from analytics.store.datasets import add_export, find_dataset
from analytics.store.layers import add_layer
from tests.browser.hands import (
    button,
    choose,
    click_map,
    click_table,
    eventually,
    map_colors,
    reload,
    says,
    upload,
)
from tests.helpers import real_data
from tests.live import go_to, open_part, serving, settle, visit
from tests.places.grid import PLANE, centerlines, crimes, pile


@pytest.fixture
def town(workspace):
    rows = pd.concat(
        [crimes(), pile("350 CEDAR ST", 500, 410, pd.date_range("2024-01-02", periods=80, freq="4D"))]
    )
    rows = rows.reset_index(drop=True)
    rows.loc[5:7, ["address", "lon", "lat"]] = "Quick Stop", None, None
    add_layer(workspace, "streets", "Streets", centerlines(), "STREET")
    add_export(workspace, "Town", read_incidents(rows), "a.csv")
    return workspace


def test_a_row_is_shown_on_the_map_and_the_map_finds_its_row(town, data_dir, new_tab):
    page, fetched = new_tab(height=1400), []
    page.context.on("response", lambda answer: fetched.append(answer) if "/base-map/" in answer.url else None)

    def marked_at_the_middle():
        red, green, _ = map_colors(page)
        row, column = np.array(red.shape) // 2
        return (green > red + 80)[row - 2 : row + 3, column - 15 : column + 15].any()

    with serving(data_dir) as url:
        visit(page, f"{url}/s/{links.owner_token(town)}")
        go_to(page, "Hot streets")
        eventually(page, lambda: fetched)
        settle(page)
        sent = len(fetched)
        page.get_by_role("spinbutton", name="Places listed").fill("1")
        page.keyboard.press("Enter")
        settle(page)
        assert len(fetched) == sent and len({each.url for each in fetched}) == 1
        assert fetched[0].ok and "immutable" in fetched[0].headers["cache-control"]
        assert new_tab().goto(fetched[0].url).status == 404

        picked = page.locator("[class*=st-key-picked]")
        click_map(page)
        expect(picked).to_contain_text("1. Cedar St from 3rd Ave to 4th Ave")
        button(page, "Show them all").click()
        expect(picked).to_have_count(0)
        settle(page)
        click_table(page, 150, 50)
        expect(picked).to_contain_text("1. Cedar St")
        eventually(page, marked_at_the_middle)
        button(page, "See its incidents").click()
        says(page, re.compile(r"\d+ incidents match"))


def test_an_address_is_placed_by_a_click_and_remembered(town, data_dir, new_tab):
    page = new_tab(height=1700)
    with serving(data_dir) as url:
        visit(page, f"{url}/s/{links.owner_token(town)}")
        go_to(page, "Data")
        button(page, "See the addresses").click()
        says(page, "Unplaced addresses")
        click_table(page, 40, 50)
        click_map(page)
        says(page, "Placed Quick Stop")
        reload(page)
        says(page, "leaves 0 unplaced")
    assert PLANE.to_meters(*find_dataset(town, "Town").by_hand["Quick Stop"])[0] == pytest.approx(
        [500, 500], abs=10
    )
    assert (counts := Context(town).incidents.summary()).located == counts.incidents


def test_syracuse_goes_from_addresses_alone_to_one_printed_page(data_dir, new_tab, tmp_path):
    rows = pd.read_csv(real_data("cities/syracuse/crime_2024.csv.gz"), dtype=str).drop(
        columns=["X", "Y", "LAT", "LONG"]
    )
    page = new_tab(height=1400)
    with serving(data_dir) as url:
        visit(page, f"{url}/data")
        upload(page, "Incident file", "syracuse.csv", rows.to_csv(index=False).encode())
        button(page, "Import").click()
        says(page, "there is no street file")
        open_part(page, "Map layers")
        upload(page, "Boundary", "streets.zip", real_data("cities/syracuse/streets.zip").read_bytes())
        button(page, "Add layer").click()
        says(page, "Added streets")
        go_to(page, "Forecast")
        open_part(page, "Patrol sheet")
        choose(page, "Shift", "Evenings")
        page.get_by_label("Places", exact=True).fill("10")
        page.keyboard.press("Enter")
        says(page, "Patrol these 10 boxes")
        with page.context.expect_event("download") as download:
            page.get_by_role("link", name="Sheet to print").click()
        download.value.save_as(tmp_path / "sheet.html")
    page.goto((tmp_path / "sheet.html").as_uri())
    names = page.locator("h2").all_inner_texts()
    assert "2. Butternut St from Lodi St to N McBride St" in names
    assert len(names) == 10 and all(re.search(" from | near | & ", name) for name in names)
    assert page.locator(".map").bounding_box()["height"] > 150
    for paper in ("Letter", "A4"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
