"""Travel demand in a browser: a project's round trip, the what-if's map, and the curves."""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from analytics.store.catalogue import Catalogue
from analytics.store.links import owner_token
from analytics.store.workspaces import all_workspaces
from analytics.travel.run.project import load_project
from tests.browser.hands import (
    CLICKS,
    button,
    click_map,
    reload,
    says,
)
from tests.live import go_to, open_part, serving, settle, visit


def sentence(page, finding):
    settle(page)
    return page.locator(f"[class*=st-key-sentence-travel-{finding}]").inner_text()


def edit_walking_height(page, value):
    open_part(page, "3 Mode split")
    page.get_by_text("Edit the accessibility curves").click()
    page.wait_for_timeout(800)
    editor = page.get_by_test_id("stDataFrame").first
    editor.hover()
    editor.click(position={"x": editor.bounding_box()["width"] * 0.37, "y": 50}, delay=100)
    page.keyboard.press("Enter")
    page.locator("#portal input").fill(value)
    page.keyboard.press("Enter")
    says(page, "Mode split is stale")
    button(page, "Run all stages").click()
    says(page, "Network assignment: done")


def test_editing_a_curve_changes_the_split_and_outlives_a_reload(data_dir, new_tab):
    page = new_tab(height=1400)
    with serving(data_dir) as url:
        visit(page, f"{url}/travel?travel.part=split")
        assert "42% on foot" in sentence(page, "by_mode")
        edit_walking_height(page, "0")
        assert "on foot" not in (edited := sentence(page, "by_mode"))
        reload(page)
        assert sentence(page, "by_mode") == edited


def test_a_click_on_the_map_closes_a_block_and_another_reopens_only_that_one(data_dir, new_tab):
    page = new_tab(height=1400)

    click = partial(click_map, page, within=".st-key-blocks-map")
    with serving(data_dir) as url:
        visit(page, f"{url}/travel?travel.part=what-if")
        page.get_by_text("Pick blocks on a map").click()
        click(0)
        says(page, "With 1 block closed")
        click(-90)
        says(page, "With 2 blocks closed")
        blocks = page.locator("[class*=st-key-reopen]")
        second = blocks.last.inner_text()
        click(0)
        says(page, "With 1 block closed")
        expect(blocks).to_have_count(1)
        assert blocks.inner_text() == second
        blocks.get_by_role("button").click()
        says(page, "No change has been made")


@pytest.mark.parametrize("own_workspace", [True, False])
def test_a_downloaded_project_opens_elsewhere_with_the_same_results(
    data_dir, workspace, new_tab, tmp_path, own_workspace
):
    page, other = new_tab(height=1400), new_tab(height=1400)
    with serving(data_dir) as url:
        visit(page, f"{url}/travel?travel.model=poisson&travel.closed=Orchard+Rd&travel.offenses=Burglary")
        edit_walking_height(page, "0.2")
        split = sentence(page, "by_mode")
        open_part(page, "What if")
        scenario = sentence(page, "scenario")
        button(page, "Download").click()
        with page.context.expect_event("download") as download:
            page.get_by_role("link", name="The whole project").click()
        download.value.save_as(file := tmp_path / "project.zip")

        visit(other, f"{url}/s/{owner_token(workspace)}" if own_workspace else f"{url}/overview")
        go_to(other, "Travel demand")
        button(other, "Open a project file").click()
        box = other.get_by_test_id("stFileUploader").filter(has_text="A downloaded travel project")
        box.locator("input[type=file]").set_input_files(file)
        button(other, "Open this project").evaluate(CLICKS)
        says(other, re.compile(r"Project: Travel project\."))
        other.keyboard.press("Escape")
        reload(other)
        open_part(other, "3 Mode split")
        assert sentence(other, "by_mode") == split
        open_part(other, "What if")
        assert sentence(other, "scenario") == scenario and "Orchard Rd closed" in scenario
    (opened,) = (each for each in all_workspaces(Catalogue(data_dir)) if each.items("travel"))
    assert (opened == workspace) == own_workspace and len(opened.items("travel")) == 1
    assert load_project(opened, "Travel project").plan.model == "poisson"
