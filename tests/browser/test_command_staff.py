"""The sheet, an operation and a briefing in Chromium, with every button clicked twice."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from analytics.analysis.briefings import BRIEFINGS
from analytics.operations.run.stored import OPERATIONS
from analytics.reading import read_incidents
from analytics.store import issued, letterhead, links
from analytics.store.datasets import add_export
from tests.browser.hands import CLICKS, button, choose, click_map, eventually, reload, says
from tests.helpers import SAMPLE, pdf_pages
from tests.live import go_to, open_part, serving, settle, visit

PRESSED = {
    "Back to the usual periods",
    "Order them by their names",
    "Create the operation",
    "Make them the targets",
    "Make them the control",
    "Make the boxes the targets",
    "Create the briefing",
    "Use the other pages' filter",
    "Remove the logo",
    "Issue",
}


def test_an_analyst_sets_the_sheet_judges_an_operation_and_issues_a_briefing(workspace, data_dir, new_tab):
    add_export(workspace, "Crimes", read_incidents(SAMPLE / "incidents.csv.gz"), "incidents.csv.gz")
    page, pressed = new_tab(height=1400), set()

    def twice(name):
        button(page, name).evaluate(CLICKS)
        settle(page)
        pressed.add(name)
        expect(page.get_by_text("Something went wrong")).to_have_count(0)

    def operation():
        return OPERATIONS.named(workspace)["Spring"]

    def enter(box, text):
        box.fill(text)
        page.keyboard.press("Enter")
        settle(page)

    with serving(data_dir) as url:
        visit(page, f"{url}/s/{links.owner_token(workspace)}")
        visit(page, f"{url}/overview?overview.part=table&overview.period_from=2025-12-01&offense=Burglary")
        says(page, "Dec 1 to Dec 14, 2025 against")
        button(page, "Two periods of your own").click()
        twice("Back to the usual periods")
        page.keyboard.press("Escape")
        choose(page, "Weeks end on", "Saturday")
        says(page, "to Dec 13, 2025")
        button(page, "Offense order").click()
        editor = page.get_by_test_id("stPopoverBody").get_by_test_id("stDataFrame")
        editor.hover()
        editor.click(position={"x": 30, "y": 50 + 33 * 3}, delay=100)
        page.keyboard.press("Enter")
        enter(page.locator("#portal input"), "1")
        eventually(page, lambda: "order" in workspace.preferences())
        assert workspace.preferences()["order"][0] == ["Burglary", "Violent"]
        twice("Order them by their names")
        assert not workspace.preferences().get("order")
        page.keyboard.press("Escape")

        go_to(page, "Operations")
        page.get_by_label("Its name").fill("Spring")
        twice("Create the operation")
        for area, label in (("B05", "Make them the targets"), ("B02", "Make them the control")):
            choose(page, re.compile("Areas"), area)
            page.keyboard.press("Escape")
            twice(label)
        says(page, "It takes a fall of")
        assert operation().places.startswith("B05") and operation().control
        open_part(page, "Draw them")
        for corner in ((-40, -40), (40, -40), (0, 40), (-40, -40)):
            click_map(page, *corner, within=".st-key-operation-map")
        says(page, "Targets: the drawn places")
        open_part(page, "A forecast's boxes")
        twice("Make the boxes the targets")
        says(page, "Targets: 20 boxes of the forecast for Dec 15, 2025")
        reload(page)
        says(page, "before the operation begins, so there is no verdict yet")

        go_to(page, "Briefing")
        open_part(page, "Agency and logo")
        Image.new("RGB", (60, 20), "navy").save(logo := io.BytesIO(), "PNG")
        for content, answer in ((b"<svg/>", "is no image"), (logo.getvalue(), "is now the logo")):
            file = {"name": "logo.png", "mimeType": "image/png", "buffer": content}
            page.locator("input[type=file]").set_input_files(file)
            expect(page.get_by_text(answer)).to_be_visible()
            settle(page)  # the box is a new one after each file
        twice("Remove the logo")
        assert not letterhead.logo_of(workspace)
        open_part(page, "Write")
        button(page, "New briefing").click()
        page.get_by_label("Its name").fill("Burglary unit")
        twice("Create the briefing")
        twice("Use the other pages' filter")
        assert BRIEFINGS.named(workspace)["Burglary unit"].filter.offenses == ("Burglary",)
        enter(page.get_by_label("Title", exact=True), "#Break-ins")
        twice("Issue")
        with page.context.expect_event("download") as download:
            page.get_by_role("link", name="PDF").click()
        assert "#Break-ins" in pdf_pages(download.value.path().read_bytes())[0]
        assert len(workspace.items(issued.KIND)) == 1 and len(OPERATIONS.named(workspace)) == 1
    assert pressed == PRESSED
