"""What a page loads, and does not, in Chromium."""

import io
import math
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from analytics.reading import read_incidents
from analytics.store import links
from analytics.store.datasets import add_export
from analytics.store.workspaces import rename_workspace
from tests.browser.hands import eventually, map_colors
from tests.helpers import marked_rows
from tests.live import go_to, serving, visit

SPOT = 24.96, 60.18  # far north, where a wrong projection shows most


@pytest.fixture
def stand_in():
    """A tile server on loopback: its address, and the paths that it was asked for."""
    asked = []

    def tile(path):
        """Green, with a red spot at SPOT by the usual formula for tiles."""
        image = Image.new("RGB", (256, 256), "#00ff00")
        zoom, column, row = map(int, re.findall(r"\d+", path))
        across = 256 * 2**zoom
        x = (SPOT[0] + 180) / 360 * across - 256 * column
        y = (1 - math.asinh(math.tan(math.radians(SPOT[1]))) / math.pi) / 2 * across - 256 * row
        ImageDraw.Draw(image).circle((x, y), 25, "#ff0000")
        image.save(png := io.BytesIO(), "PNG")
        return png.getvalue()

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.send_header("Content-Type", "image/png")
            self.end_headers()
            self.wfile.write(tile(self.path))

    with HTTPServer(("127.0.0.1", 0), Tiles) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_users_text_stays_text_and_tiles_wait_for_a_click(workspace, data_dir, new_tab, stand_in):
    tiles, asked = stand_in
    odd = f"@@=![a]({tiles}/a.png) <img src=/b.png> **b** :smile: $x$ www.example.org a->b"
    rows = marked_rows().tail(3000).assign(offense=odd, address=odd, beat=odd)
    add_export(workspace, odd, read_incidents(rows), odd)
    rename_workspace(workspace, odd)
    links.create_link(workspace, odd, "viewer", pages=["overview"])
    page, trouble = new_tab(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on(
        "request",
        lambda request: trouble.append(request.url) if "b.png" in request.url.split("?")[0] else None,
    )
    with serving(data_dir, "--tiles-url", tiles + "/{z}/{x}/{y}.png") as url:
        visit(page, f"{url}/s/{links.owner_token(workspace)}")
        for title in ("Data", "Forecast", "Briefing", "Share"):
            go_to(page, title)
            expect(page.get_by_test_id("stMain").locator('img, a[href*="example"], .katex')).to_have_count(0)
        assert odd in page.get_by_test_id("stMain").inner_text().replace("\u2060", "")
        go_to(page, "Briefing")
        page.get_by_text("Preview").click()
        expect(page.frame_locator("iframe").get_by_role("cell", name=odd).first).to_be_visible()
        visit(page, f"{url}/overview?overview.part=recent")
        assert not asked

        with page.expect_response(lambda response: response.url.startswith(tiles)):
            page.get_by_text("Street map", exact=True).click()
        eventually(page, lambda: (corner := map_colors(page)[:, 30, 30])[1] > corner[0] + 40)
        assert workspace.preferences()["street_map"]
    assert not trouble


def test_tiles_line_up_with_our_layers_and_credit_their_makers(workspace, data_dir, new_tab, stand_in):
    # The other two set the view, in which SPOT is neither at the middle nor at an edge.
    rows = pd.DataFrame([SPOT, (24.9, 60.15), (24.98, 60.195)], columns=["lon", "lat"]).assign(
        date="2024-03-01"
    )
    add_export(workspace, "Three places", read_incidents(rows), "a.csv")
    page = new_tab(height=1200)

    def middle(marked):
        """Of the marked pixels, once they are drawn and hold still."""
        seen = []

        def still():
            marks = marked(*map_colors(page))
            seen.append(np.argwhere(marks[len(marks) // 6 : len(marks) // 2]))
            return len(seen) > 2 and len(seen[-1]) and np.array_equal(seen[-1], seen[-3])

        eventually(page, still)
        return seen[-1].mean(axis=0)

    with serving(data_dir, "--tiles-url", stand_in[0] + "/{z}/{x}/{y}.png") as url:
        visit(page, f"{url}/s/{links.owner_token(workspace)}")
        visit(page, f"{url}/overview?overview.part=recent")
        ours = middle(lambda red, green, blue: blue > red + 80)
        page.get_by_text("Street map", exact=True).click()
        credit = page.get_by_role("link", name="OpenStreetMap")
        expect(credit).to_have_attribute("href", "https://www.openstreetmap.org/copyright")
        assert middle(lambda red, green, blue: red > green + 30) == pytest.approx(ours, abs=1.5)
