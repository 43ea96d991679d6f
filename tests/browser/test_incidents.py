"""Questions put to the records, in Chromium: by the filter, on the map, in the table, and from other pages' counts."""

import re

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from analytics.store.links import owner_token
from tests.browser.hands import button, choose, click_map, click_table, middle_of, reload, says
from tests.data.exports import add
from tests.live import ask_the_sergeants_question, go_to, open_part, serving, settle, visit

# The map centers on these, so the first two lie under the middle of the canvas.
PLACES = pd.DataFrame(
    {
        "case_number": ["24-001", "24-002", "24-003", "24-004", "24-005", "24-006"],
        "date": [f"2024-03-{day} 10:15" for day in range(20, 26)],
        "lon": [-90.0, -90.0, -90.02, -89.98, -90.02, -89.98],
        "lat": [40.0, 40.0, 40.01, 39.99, 39.99, 40.01],
        "notes": ["older middle", "<b>newer</b> middle", "northwest", "southeast", "southwest", "northeast"],
    }
)


@pytest.fixture
def page(workspace, data_dir, new_tab):
    add(workspace, PLACES)
    opened = new_tab(height=1400)
    with serving(data_dir) as url:
        visit(opened, f"{url}/s/{owner_token(workspace)}")
        go_to(opened, "Incidents")
        opened.get_by_test_id("stDeckGlJsonChartZoomButton").first.wait_for(state="attached")
        yield opened


def test_the_sergeants_request_ends_in_an_excel_list_and_outlives_a_reload(data_dir, new_tab, tmp_path):
    page = new_tab()
    with serving(data_dir) as url:
        visit(page, f"{url}/overview")
        download = ask_the_sergeants_question(page)
        download.save_as(tmp_path / "list.xlsx")
        assert "knife" in download.suggested_filename and not re.search("knife|Raven", page.url, re.I)
        reload(page)
        says(page, "2 incidents match")
        button(page, "within 1,000 ft of 463 Raven Ln").dblclick()
        says(page, "3 incidents match")
        expect(button(page, "with “knife”")).to_be_visible()
    header, *rows = openpyxl.load_workbook(tmp_path / "list.xlsx")["Incidents"].values
    listed = pd.DataFrame(rows, columns=header)
    assert len(listed) == 2 and {*listed["weapon"], *listed["premise"]} == {"Knife", "Street"}


def test_a_click_on_the_map_opens_each_incident_there_even_after_the_map_was_moved(page):
    for text in ("<b>newer</b> middle", "older middle"):
        click_map(page)
        says(page, text)
    page.get_by_role("tab", name="What else happened there").click()
    says(page, "1 other incident within 100 ft")
    page.get_by_role("tab", name="This incident").click()
    x, y = middle_of(page.get_by_test_id("stDeckGlJsonChart"))
    page.mouse.move(x + 40, y)
    page.mouse.down()
    page.mouse.move(x + 120, y + 50, steps=8)
    page.wait_for_timeout(600)  # or it would glide on
    page.mouse.up()
    click_map(page, 80, 50)
    says(page, "<b>newer</b> middle")


def test_a_circle_is_centered_and_a_shape_is_drawn_by_clicks(page):
    button(page, "Near a place").click()
    button(page, "Click a point").click()
    settle(page)
    click_map(page)
    says(page, "2 incidents match")
    chip = page.get_by_role("button", name=re.compile("within 1,000 ft of the point"))
    lat, lon = map(float, re.findall(r"-?\d+\.\d+", chip.inner_text()))
    assert (lon, lat) == pytest.approx((-90, 40), abs=3e-4)
    chip.click()
    says(page, "These are all 6")

    open_part(page, "Draws a shape")
    for corner in ((-290, -205), (-30, -205), (-30, -30), (250, 200)):
        click_map(page, *corner)
    button(page, "Undo a corner").click()
    for corner in ((-290, -30), (-290, -205)):
        click_map(page, *corner)
    says(page, "1 incident matches")
    reload(page)
    click_table(page, 80, 48)
    says(page, "northwest")
    go_to(page, "Overview")
    says(page, "inside the drawn shape")


def test_the_table_sorts_opens_and_ticks_rows_for_a_series(page):
    click_table(page, 80, 48)
    says(page, "northeast")
    click_table(page, 80, 15)
    says(page, "Sorted by Case, ascending")
    click_table(page, 80, 48)
    says(page, "older middle")
    click_table(page, 80, 15)
    says(page, "Sorted by Case, descending")
    for row in range(3):
        click_table(page, 16, 48 + 28 * row)
    button(page, "To a series (3 ticked)").click()
    button(page, "Add and profile").dblclick()
    says(page, "3 crimes, not saved")
    says(page, "not evidence")


def test_a_cell_a_bar_and_a_box_open_their_incidents(data_dir, new_tab):
    page = new_tab(height=1500)

    def comes_back(text, title):
        says(page, text)
        expect(page.get_by_role("heading", name="Incidents", level=1)).to_be_visible()
        button(page, f"Back to {title}").click()
        settle(page)
        assert "from=" not in page.url and "filter=" not in page.url
        expect(button(page, f"Back to {title}")).to_have_count(0)

    with serving(data_dir) as url:
        visit(page, f"{url}/overview?overview.part=table")
        for _ in range(2):
            click_table(page, 170, 45)
            comes_back("incidents match", "Overview")

        visit(page, f"{url}/incidents?incidents.part=counts&incidents.by=premise")
        premise, count = re.search(r"Commonest: (.+), with ([\d,]+)", page.content()).groups()
        chart = page.get_by_test_id("stVegaLiteChart")
        chart.click(position={"x": 400, "y": 18})
        says(page, f"premise is {premise}")
        comes_back(f"{count} incidents match", "the earlier filter")

        visit(page, f"{url}/forecast?forecast.method=count&forecast.windows=1&forecast.boxes=1")
        click_table(page, 200, 50)
        button(page, "See its incidents").click()
        comes_back("inside box 1", "Forecast")


def test_a_repeat_place_on_the_map_opens_its_incidents(page):
    go_to(page, "Overview")
    open_part(page, "Repeat addresses")
    page.get_by_test_id("stDeckGlJsonChartZoomButton").first.wait_for(state="attached")
    click_map(page)
    button(page, "See its incidents").click()
    says(page, "2 incidents match")


def test_dates_are_typed_as_a_number_of_days_or_picked_from_one_calendar(page):
    page.get_by_role("combobox", name="Dates").fill("3")
    page.keyboard.press("Enter")
    says(page, "3 incidents match")
    choose(page, "Dates", "Chosen dates")
    page.get_by_test_id("stDateInputField").first.click()
    for day in (21, 22):
        page.get_by_role("button", name=re.compile(f"March {day}, 2024")).last.click()
        settle(page)
    says(page, "2 incidents match")
    says(page, "Mar 21 to Mar 22, 2024")
