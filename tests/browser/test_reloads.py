"""Coming back, in Chromium: reloads in the middle of things, and moving between workspaces."""

import re
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from analytics.store import links
from analytics.store.catalogue import Catalogue
from analytics.store.workspaces import all_workspaces, create_workspace
from tests.browser.hands import CASES, button, choose, csv, reload, upload
from tests.data.exports import NAME, add, crimes
from tests.helpers import SAMPLE
from tests.live import go_to, open_part, serving, settle, tick_rows, visit


def test_a_reload_in_the_middle_of_any_task_loses_nothing(data_dir, new_tab):
    page = new_tab(height=1400)
    with serving(data_dir) as url:
        # A first import, with a question answered and a name typed. The last reload is in the middle of storing it.
        visit(page, f"{url}/data")
        rows = pd.read_csv(SAMPLE / "incidents.csv.gz", dtype=str).tail(1500)
        upload(page, "Incident file", "export.csv", csv(rows))
        page.get_by_label("Name of the new dataset").fill("Mine")
        page.keyboard.press("Enter")
        choose(page, "Count (-1 retracts)", "beat")
        reload(page)
        expect(page.get_by_role("combobox", name="Count (-1 retracts)")).to_have_value("beat")
        page.get_by_test_id("stSelectbox").filter(has_text="Count (-1").get_by_role(
            "button", name="Clear"
        ).click()
        expect(page.get_by_label("Name of the new dataset")).to_have_value("Mine")
        settle(page)
        with Catalogue(data_dir).transaction() as busy:
            busy.execute("BEGIN IMMEDIATE")
            button(page, "Import").click()
            expect(page.get_by_text("Saving…")).to_be_visible()
            page.reload()
            expect(page.get_by_text("Saving…")).to_be_visible()
        expect(page.get_by_text("Mine has 1,")).to_be_visible()
        (workspace,) = all_workspaces(Catalogue(data_dir))

        open_part(page, "Map layers")
        upload(page, "Boundary", "beats.geojson", (SAMPLE / "beats.geojson").read_bytes())
        reload(page)
        expect(button(page, "Add layer")).to_be_visible()

        # Crimes ticked under two filters, then addresses and a decay.
        go_to(page, "Offender profile")
        tick_rows(page, 2)
        choose(page, "Offenses", "Robbery")
        page.keyboard.press("Escape")
        page.get_by_test_id("stDataFrame").first.click(position={"x": 16, "y": 50 + 33 * 3}, delay=100)
        expect(page.get_by_text("3 crimes, not saved")).to_be_visible()
        open_part(page, "Addresses")
        upload(page, "Addresses", "list.csv", b"name,lon,lat\nThe garage,-101.53,42.392\n")
        button(page, "Rank them").click()
        page.get_by_text("Expert settings").click()
        choose(page, "Decay", "Lognormal")
        reload(page)
        expect(page.get_by_text("The garage ranks first")).to_be_visible()

        go_to(page, "Jurisdictions")
        upload(page, "NIBRS", "state.zip", (SAMPLE / "nibrs_synthetic.zip").read_bytes())
        reload(page)
        expect(button(page, "Add")).to_be_visible()

        go_to(page, "Travel demand")
        upload(page, "Solved cases", "solved.csv", csv(CASES[:500]))
        reload(page)
        upload(page, "Zones", "zones.geojson", (SAMPLE / "zones.geojson").read_bytes())
        reload(page)
        button(page, "Use these solved cases and zones").click()
        settle(page)
        open_part(page, "What if")
        page.get_by_role("spinbutton", name="New value").fill("600")
        page.keyboard.press("Enter")
        button(page, "Apply").click()
        expect(page.get_by_text("With dwellings at 600")).to_be_visible()

        # A note that is typed and not entered is in the download.
        go_to(page, "Briefing")
        for box, note in (("Your opening note", "Opening words"), ("Your note", "On the figures")):
            page.get_by_role("textbox", name=box).first.fill(note)
        with page.context.expect_event("download") as download:
            page.get_by_role("link", name="HTML").click()
        html = Path(download.value.path()).read_text(encoding="utf-8")
        assert "Opening words" in html and "On the figures" in html

    # Next week: another start, and plain addresses.
    with serving(data_dir) as url:
        visit(page, f"{url}/profile?profile.part=addresses")
        expect(page.get_by_text("3 crimes, not saved")).to_be_visible()
        expect(page.get_by_text("The garage ranks first")).to_be_visible()
        assert "profile.decay=lognormal" in page.url
        visit(page, f"{url}/travel?travel.part=what-if")
        expect(page.get_by_text("With dwellings at 600")).to_be_visible()
    assert not workspace.items("areas") and not workspace.items("nibrs")


def test_workspaces_of_one_name_stay_apart(workspace, data_dir, new_tab):
    page, other = new_tab(), create_workspace(workspace.catalogue, "Other")
    workspace.catalogue.run("UPDATE workspaces SET name = 'Same'")  # as format 1 allowed
    with serving(data_dir) as url:
        for each, incidents in ((workspace, 20), (other, 30)):
            add(each, crimes(0, incidents))
            visit(page, f"{url}/s/{links.owner_token(each)}")
        seen = set()
        for label in ("Same", "Same (2)"):
            visit(page, f"{url}/data")
            choose(page, "Workspace", re.compile(f"^{re.escape(label)}$"))
            sentence = page.get_by_text(f"{NAME} has").inner_text()
            for name in ("Map layers", "Incidents"):
                open_part(page, name)
            expect(page.get_by_text(sentence)).to_be_visible()
            seen.add(sentence)
        assert len(seen) == 2
