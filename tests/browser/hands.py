"""What the browser tests do to a page."""

import io
import time
from contextlib import suppress

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.helpers import SAMPLE
from tests.live import PATIENCE_S, settle

CASES = pd.read_csv(SAMPLE / "solved_cases.csv")
# The second click comes while the server works. The third comes after it, from a browser too busy to have redrawn.
CLICKS = """async (it, busy = 700) => {
    const sent = () => new Promise(go => setTimeout(go, 15))
    it.focus(); it.click(); await sent(); it.click(); await sent()
    for (const until = Date.now() + busy; Date.now() < until; );
    it.click()
}"""


def upload(page, label, name, data):
    box = page.get_by_test_id("stFileUploader").filter(has_text=label)
    box.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    expect(page.get_by_test_id("stMain").locator("strong").get_by_text(name, exact=True).last).to_be_visible()
    settle(page)


def csv(rows):
    return rows.to_csv(index=False).encode()


def button(page, name, at=0):
    return page.get_by_role("button", name=name, exact=True).or_(
        page.get_by_role("button").filter(has=page.get_by_text(name, exact=True))
    ).filter(visible=True).nth(at)  # fmt: skip


def choose(page, label, option):
    """A list closes when the page scrolls under it, as it does while an expander opens."""
    settle(page)
    box, wanted = page.get_by_role("combobox", name=label), page.get_by_role("option", name=option).first
    for _ in range(10):
        box.click()
        with suppress(PlaywrightTimeout):
            wanted.click(timeout=5000)
            return settle(page)
    raise AssertionError(f"{label} does not offer {option}")


def reload(page):
    page.reload()
    settle(page)


def says(page, text):
    expect(page.get_by_test_id("stMain").get_by_text(text).filter(visible=True).first).to_be_visible()
    settle(page)


def eventually(page, holds):
    """A map loads and draws after its page has run, and takes as long as the machine makes it."""
    deadline = time.monotonic() + PATIENCE_S
    while not holds():
        assert time.monotonic() < deadline
        page.wait_for_timeout(200)


def map_colors(page):
    """The map's red, green and blue, each by row and column."""
    picture = Image.open(io.BytesIO(page.get_by_test_id("stDeckGlJsonChart").screenshot()))
    return np.asarray(picture.convert("RGB"), int).transpose(2, 0, 1)


def middle_of(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click_map(page, east=0, south=0, within=None):
    """So many pixels from its middle. `within` selects the map's container, on a page with several."""
    chart = (page.locator(within) if within else page).get_by_test_id("stDeckGlJsonChart")
    chart.get_by_test_id("stDeckGlJsonChartZoomButton").first.wait_for(state="attached")
    page.wait_for_timeout(700)  # two quick clicks are one double click
    x, y = middle_of(chart)
    page.mouse.click(x + east, y + south)


def click_table(page, x, y):
    page.wait_for_timeout(700)
    table = page.get_by_test_id("stDataFrame").filter(visible=True).last
    table.hover()  # it can miss a click from a pointer that has never moved over it
    table.click(position={"x": x, "y": y}, delay=100)
    settle(page)
