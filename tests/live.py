"""A real server and a real Chromium, both kept to loopback.

As a script, it photographs pages:  python -m tests.live DATA_DIR OUT_DIR [--dark] [--width N] PATH...
"""

import argparse
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from analytics.core.server_settings import is_loopback
from analytics.paths import ROOT
from tests.helpers import need

PATIENCE_S = 180
TROUBLE = "Content Security Policy|^deck: .*(update|initialization) of"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]
expect.set_options(timeout=PATIENCE_S * 1000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(command, port, log):
    """Run a program until the block ends, which begins once it listens."""
    with log.open("a") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, cwd=ROOT)
    try:
        deadline = time.monotonic() + PATIENCE_S
        while True:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def serving(data_dir, *options, port=None):
    """A server's address. Its log, which must show no traceback and no outside contact, is `log_of(data_dir)`."""
    port = port or free_port()
    command = [sys.executable, "-m", "tests.offline", "serve", "--no-browser", "--data-dir", data_dir]
    log_of(data_dir).write_text("")
    with listening([*command, "--port", port, *options], port, log_of(data_dir)):
        yield f"http://localhost:{port}"
    log = log_of(data_dir).read_text()
    assert "OUTSIDE" not in log and "Traceback" not in log, log


def log_of(data_dir):
    return Path(data_dir).with_suffix(".log")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@contextmanager
def tab(browser, width=1366, height=900, **options):
    """A page in a browser profile of its own. A request that would leave loopback is aborted, and fails the test."""
    outside = []

    def stop(route):
        outside.append(route.request.url)
        route.abort()

    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.set_default_timeout(PATIENCE_S * 1000)
    context.route(lambda url: url.startswith("http") and not is_loopback(urlsplit(url).hostname), stop)
    page = context.new_page()
    # What the security policy blocks never becomes a request, but it was an attempt all the same.
    page.on("console", lambda said: outside.append(said.text) if re.search(TROUBLE, said.text) else None)
    try:
        yield page
    finally:
        context.close()
    assert not outside


def settle(page):
    """Wait until the page has finished running."""
    idle = page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]')
    page.locator('[data-testid="stMain"] :is(h1, [data-testid="stAlert"])').first.wait_for()
    for _ in range(2):
        page.wait_for_timeout(400)
        idle.wait_for()


def visit(page, address):
    page.goto(address)
    settle(page)


def go_to(page, title):
    """Change page by the menu."""
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    settle(page)


def open_part(page, name):
    page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()
    settle(page)


def tick_rows(page, count, at=0):
    table = page.get_by_test_id("stDataFrame").nth(at)
    for row in range(count):
        table.click(position={"x": 16, "y": 50 + 33 * row}, delay=100)
        settle(page)


def ask_the_sergeants_question(page):
    """Street robberies within 1,000 feet of the sample's store, weekend nights, last 60 days, with a knife.

    It goes by the words on the screen, waits only for what it needs next, and returns the Excel download.
    """

    def press(name):
        page.get_by_role("button", name=name).filter(visible=True).first.click()

    def pick(label, option):
        page.get_by_role("combobox", name=label).click()
        page.get_by_role("option", name=option, exact=True).click()

    def enter(box, text):
        page.get_by_role("textbox", name=box).fill(text)
        page.keyboard.press("Enter")

    def done(condition):
        page.locator("[class*=st-key-condition]").get_by_text(condition).wait_for()
        page.locator("h1").click()

    page.get_by_test_id("stSidebarNav").get_by_role("link", name="Incidents").click()
    page.get_by_text("These are all").wait_for()
    pick("Offenses", "Robbery")
    done("Robbery")
    pick("Dates", "Last 60 days")
    enter("Words", "knife")
    done("with “knife”")
    press("Days and hours")
    for pill in ("Sat", "Sun", "Nights 22-06"):
        page.get_by_text(pill, exact=True).click()
    done("22:00 to 06:00")
    press("Any column")
    pick("Column", "premise")
    pick("Is one of", "Street")
    done("premise is Street")
    press("Near a place")
    enter("Of this place", "Quick Stop")
    press("463 Raven Ln")
    done("within 1,000 ft")
    page.get_by_text("2 incidents match").wait_for()
    with page.context.expect_event("download") as download:
        page.get_by_role("link", name="Excel").click()
    return download.value


def photograph(page, path):
    """The whole page, however long."""
    size = page.viewport_size
    for _ in range(2):  # it grows as its charts and tables load
        height = page.get_by_test_id("stMainBlockContainer").evaluate("element => element.scrollHeight")
        page.set_viewport_size({"width": size["width"], "height": max(height, size["height"])})
        page.wait_for_timeout(1500)
    page.screenshot(path=path)
    page.set_viewport_size(size)


@pytest.fixture(scope="module")
def browser():
    need(CHROMIUM, "Chromium on the PATH")
    with chromium() as started:
        yield started


@pytest.fixture
def new_tab(browser):
    """Each call gives a page in a separate browser profile."""
    with ExitStack() as stack:
        # Without a graphics card, drawing maps takes most of a test's time.
        yield lambda **options: stack.enter_context(tab(browser, device_scale_factor=0.5, **options))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("paths", nargs="+", help="such as /forecast?forecast.days=14, or /s/TOKEN first")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--width", type=int, default=1366)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    scheme = "dark" if given.dark else "light"
    with (
        serving(given.data_dir) as url,
        chromium() as one,
        tab(one, given.width, color_scheme=scheme) as shown,
    ):
        for number, path in enumerate(given.paths):
            visit(shown, url + path)
            picture = given.out / f"{number}{re.sub(r'[^a-z0-9]+', '-', path.lower())[:50]}.png"
            photograph(shown, picture)
            print(picture)
