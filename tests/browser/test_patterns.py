"""A hurried analyst takes an alert to a printed bulletin, in Chromium."""

import re

from playwright.sync_api import expect

from analytics.analysis.briefings import bulletin
from analytics.analysis.context import Context
from analytics.analysis.series import SeriesChoice
from analytics.briefing.views.files import pdf_of
from analytics.briefing.views.layout import layout
from analytics.briefing.widgets.bulletin import LONGEST_TEXT
from analytics.reading import read_incidents
from analytics.store import links
from analytics.store.datasets import add_export
from analytics.store.series import crimes_in, load_series, save_series
from tests.browser.hands import CLICKS, button, choose, reload
from tests.helpers import briefing_html, pdf_pages
from tests.live import open_part, serving, settle, visit
from tests.patterns.town import rows_at, series, town


def twice(page, name):
    button(page, name).evaluate(CLICKS)
    settle(page)


def test_double_clicks_and_a_reload_lose_nothing_on_the_way_to_a_bulletin(workspace, data_dir, new_tab):
    other, near = (
        series((-2000, -1500), name="T"),
        rows_at((1400, 500), [280], hours=3, name="X", entry="Roof"),
    )
    add_export(workspace, "Town", read_incidents(town(series(hours=3, entry="Roof"), other, near)), "a.csv")
    page = new_tab(height=1400)
    with serving(data_dir) as url:
        visit(page, f"{url}/s/{links.owner_token(workspace)}")
        button(page, "Open Patterns").dblclick()
        expect(button(page, "Dismiss")).to_be_visible()
        settle(page)
        expect(page.get_by_text("2 alerts up to Oct 27, 2025 (all new).")).to_be_visible()
        listed = page.locator("[class*=st-key-choices] button")
        listed.nth(1).click()
        expect(page.get_by_text("“Roof” in 7 of")).to_be_visible()
        settle(page)
        reload(page)
        expect(page.get_by_text("“Roof” in 7 of")).to_be_visible()
        listed.first.click()
        expect(page.get_by_text("“Roof” in 7 of")).to_have_count(0)
        settle(page)
        twice(page, "Dismiss")
        expect(page.get_by_text("“Roof” in 7 of")).to_be_visible()
        assert list(workspace.events()["action"]).count("Dismissed") == 1
        twice(page, "Save as a series")
        open_part(page, "What may belong")
        choose(page, "Those that belong", "25-X00000")
        page.keyboard.press("Escape")
        twice(page, "Add to the series")
        (item,) = workspace.items("series")
        assert [crime.id for crime in load_series(item)].count("25-X00000") == 1
        open_part(page, "Bulletin")
        page.get_by_label("Your own text").fill("Seen: a gray van")
        with page.context.expect_event("download") as download:
            page.get_by_role("link", name="Download the bulletin").click()
        assert "Seen: a gray van" in pdf_pages(download.value.path().read_bytes())[0]
        reload(page)
        expect(page.get_by_label("Your own text")).to_have_value("Seen: a gray van")


def test_a_long_series_with_the_longest_text_prints_on_two_pages(city, new_tab):
    context, page = Context(city), new_tab()
    crimes = crimes_in(context.whole.but(offenses=["Robbery"], first="2025-11-01"))
    save_series(city, "Long", crimes, text=("A gray van was seen. " * 99)[:LONGEST_TEXT])
    page.set_content(briefing_html(bulletin(context, SeriesChoice("Long")), city))
    assert len(crimes) > 40 and not re.search(r"P\d{4}", page.inner_text("body")), (
        "it names no solved offender"
    )
    for paper in ("Letter", "A4"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2
    assert len(pdf_pages(pdf_of(layout(bulletin(context, SeriesChoice("Long")), city)))) == 2
