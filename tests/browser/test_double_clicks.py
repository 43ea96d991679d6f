"""A hurried analyst's double clicks, in Chromium."""

import ast

import pandas as pd
import pytest
from playwright.sync_api import expect

from analytics.analysis.briefings import load_briefing
from analytics.paths import ROOT
from analytics.reading.nibrs import read_nibrs
from analytics.store import links, trash
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import find_dataset
from analytics.store.nibrs import add_nibrs
from analytics.store.series import Crime, load_lists, load_series, save_series
from analytics.store.trips import load_trips
from analytics.store.workspaces import all_workspaces
from tests.browser.hands import (
    CASES,
    CLICKS,
    button,
    choose,
    csv,
    reload,
    upload,
)
from tests.browser.test_command_staff import PRESSED as PRESSED_IN_COMMAND
from tests.data.exports import NAME, add, count, crimes, halves
from tests.helpers import SAMPLE
from tests.live import go_to, open_part, serving, settle, tick_rows, visit


def action_labels():
    """The labels of the buttons in the source that run an action."""
    calls = (
        node
        for path in (ROOT / "analytics").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("actions.button", "actions.confirmed")
    )
    labels = (call.args[2 if call.func.attr == "confirmed" else 0] for call in calls)
    return {label.value for label in labels if isinstance(label, ast.Constant)}


def test_a_double_click_on_any_button_that_changes_stored_data_acts_once(data_dir, new_tab):
    page, pressed = new_tab(height=1400), set()

    def twice(name, ask=None, at=0, busy_ms=700):
        """Separate clicks, which all reach the server; then the rest of a double click."""
        if ask:
            button(page, ask, at).dblclick()
        target = button(page, name, 0 if ask else at)
        expect(target).to_be_enabled()
        target.scroll_into_view_if_needed()
        page.wait_for_timeout(300)
        box = target.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        target.evaluate(CLICKS, busy_ms)
        page.wait_for_timeout(300)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        settle(page)
        pressed.add(name)
        expect(page.get_by_text("Something went wrong")).to_have_count(0)

    def names(kind):
        return sorted(item.name for item in workspace.items(kind))

    with serving(data_dir) as url:
        visit(page, f"{url}/data")
        upload(page, "Incident file", f"{NAME}.csv", csv(crimes(0, 200)))
        twice("Import")
        (workspace,) = all_workspaces(Catalogue(data_dir))
        upload(page, "Incident file", "wrong.csv", csv(crimes(0, 9)))
        twice("Discard")
        upload(page, "Incident file", "week.csv", csv(crimes(200, 210)))
        twice("Import")
        assert len(find_dataset(workspace, NAME).imports) == 2
        twice("Take it back", "Take back this import")
        assert count(workspace) == 200
        for name in ("Other", NAME):
            button(page, "Rename").click()
            page.get_by_label("New name").fill(name)
            twice("Rename it")
            assert names("dataset") == [name]

        open_part(page, "Offense groups")
        # A click that comes while the page is redrawn must not leave one group's offenses in the next one's form.
        for offense, busy_ms in (("Theft", 100), ("Burglary", 700)):
            choose(page, "Offenses", offense)
            page.keyboard.press("Escape")
            page.get_by_role("textbox", name="Count them as").fill(f"All {offense}")
            twice("Group them", busy_ms=busy_ms)
            expect(page.get_by_role("textbox", name="Count them as")).to_have_value("")
        assert find_dataset(workspace, NAME).groups == {"Theft": "All Theft", "Burglary": "All Burglary"}
        twice("Ungroup")
        assert find_dataset(workspace, NAME).groups == {"Theft": "All Theft"}
        open_part(page, "Incidents")
        unplaced = crimes(200, 260).assign(address="Quick Stop")
        unplaced.loc[259, ["longitude", "latitude"]] = None
        add(workspace, unplaced)
        reload(page)
        twice("See the addresses")
        table = page.get_by_test_id("stDataFrame").last
        table.hover()
        table.click(position={"x": 40, "y": 50}, delay=100)
        page.get_by_label("It is at").fill("-90.22,38.61")
        twice("Place it")
        assert list(workspace.events()["action"]).count("Placed an address by hand") == 1
        open_part(page, "Incidents")
        upload(page, "Incident file", "beats.geojson", halves().to_json().encode())
        twice("Add it as a map layer")
        twice("Add layer")
        assert (names("areas"), trash.contents(workspace)) == (["beats"], [])
        find_dataset(workspace, NAME).item.paths["incidents"].write_bytes(b"")
        reload(page)
        twice("Mend")
        assert list(workspace.events()["action"]).count("Mended") == 1

        visit(page, f"{url}/overview?overview.part=times")
        before = load_briefing(workspace).ids
        twice("Add to briefing")
        go_to(page, "Briefing")
        twice("Move up", at=2)
        twice("Remove")
        assert load_briefing(workspace).ids[:-1] == [before[2], before[1], *before[3:]]
        twice("Undo")
        assert len(load_briefing(workspace).ids) == len(before) + 1

        visit(page, f"{url}/incidents?weekday=mon&last-days=90")
        button(page, "Saved").click()
        page.get_by_label("Save this filter as").fill("Mondays")
        twice("Save the filter")
        assert names("filter") == ["Mondays"] and not any(
            i.kind == "filter" for i in trash.contents(workspace)
        )
        twice("Clear the filter")

        go_to(page, "Share")
        for name in ("Chief", "Mayor"):
            page.get_by_label("Who is it for?").fill(name)
            twice("Create link")
            expect(page.get_by_text(f"This is the link for {name}")).to_be_visible()
        twice("Revoke it", "Revoke")
        assert [(link.name, link.live) for link in links.links_of(workspace)[:-1]] == [
            ("Mayor", False),
            ("Chief", True),
        ]
        open_part(page, "Owner's access")
        twice("Make an owner link")
        assert links.redeem(
            workspace.catalogue, page.get_by_test_id("stCode").inner_text().split("/s/")[1].strip(), "b"
        )
        twice("Sign out all other owners")
        assert [link.live for link in links.links_of(workspace) if link.role == "owner"] == [True, False]

        for name in "AB":
            save_series(workspace, name, tuple(Crime(-90.2 - n / 90, 38.6 + n * n / 900) for n in range(4)))
        visit(page, f"{url}/profile?profile.part=crimes")
        twice("Move to the trash", "Delete this series")
        assert names("series") == ["A"]
        expect(button(page, "Move to the trash")).to_have_count(0)
        choose(page, "Series", "New series")
        tick_rows(page, 3)
        twice("Start over")
        twice("Undo")
        button(page, "Save series").click()
        page.get_by_label("Name", exact=True).fill("C")
        twice("Save")
        assert names("series") == ["A", "C"] and len(load_series(workspace.item("series", "C"))) == 3
        open_part(page, "Addresses")
        page.get_by_label("An address", exact=True).fill("1 Quokka St")
        twice("Rank it")
        upload(page, "list of addresses", "list.csv", b"name,lon,lat\nHome,-90.21,38.6\n")
        twice("Rank them")
        assert list(load_lists(workspace.item("series", "C"))) == ["list.csv"]
        twice("list.csv")
        assert not load_lists(workspace.item("series", "C"))
        choose(page, "Series", "A")
        open_part(page, "Crimes")
        page.get_by_text("Add crimes").click()
        settle(page)
        tick_rows(page, 2, at=1)
        twice("Add them to this series")
        page.get_by_text("Remove crimes").click()
        choose(page, "Which crimes", "1.")
        page.keyboard.press("Escape")
        twice("Remove them")
        assert len(load_series(workspace.item("series", "A"))) == 5
        twice("Reset its settings")

        tables = [pd.DataFrame({"agency": ["Ash", "Elm"], "guns": [n, 2], "year": n + 2000}) for n in (7, 8)]
        add_nibrs(workspace, read_nibrs(tables[:1]))
        visit(page, f"{url}/nibrs?nibrs.part=files")
        upload(page, "NIBRS", "state.csv", csv(tables[1]))
        twice("Add")
        assert len(names("nibrs")) == 2
        twice("Move to the trash", "Delete")
        assert len(names("nibrs")) == 1
        expect(button(page, "Move to the trash")).to_have_count(0)

        go_to(page, "Travel demand")
        upload(page, "Solved cases", "solved.csv", csv(CASES[:500]))
        upload(page, "Zones", "zones.geojson", (SAMPLE / "zones.geojson").read_bytes())
        twice("Use these solved cases and zones")
        open_part(page, "Set-up")
        page.get_by_text("Upload solved cases or zones").click()
        upload(page, "Solved cases", "more.csv", csv(CASES[500:548]))
        page.get_by_text("Add to them").click()
        twice("Use these solved cases")
        assert (names("trips"), len(load_trips(workspace.item("trips")).rows)) == (["solved.csv"], 548)
        button(page, "Run all stages").click()
        settle(page)
        open_part(page, "What if")
        page.get_by_role("spinbutton", name="New value").fill("600")
        page.keyboard.press("Enter")
        for undo, ask in (("Undo all changes", None), ("Drop them and run", "Run all with defaults")):
            twice("Apply")
            twice(undo, ask)
            expect(page.get_by_text("No change has been made")).to_be_visible()
        for name in ("One", "Two"):
            button(page, "Save or open").click()
            page.get_by_label("Project name").fill(name)
            twice("Save")
            page.keyboard.press("Escape")
        twice("Move to the trash", "Delete this project")
        assert names("travel") == ["One"]

        visit(page, f"{url}/data?data.part=trash")
        deleted = [item.name for item in trash.contents(workspace)]
        twice("Bring back")
        twice("Yes, delete it for good", "Delete for good")
        assert (
            names("travel") == ["One", "Two"]
            and [item.name for item in trash.contents(workspace)] == deleted[2:]
        )
        open_part(page, "Workspace")
        twice("Save")
        twice("Start another workspace")
        choose(page, "Workspace", NAME)
        open_part(page, "Workspace")
        button(page, "Delete the workspace").click()
        page.get_by_label("Type its name").fill(NAME)
        twice("Delete for good")
        assert not all_workspaces(Catalogue(data_dir))
    # The tests of hosting, incidents, patterns and travel have some. The last four only show or derive things afresh.
    elsewhere = {
        "Create workspace",
        "Open this project",
        "Reset the weights",
        "Add and profile",
        "Add to the series",
        "Open Patterns",
        "Open its series",
        "Show them all",
        "Look them up",
        *PRESSED_IN_COMMAND,
    }
    assert action_labels() - pressed == elsewhere


@pytest.mark.parametrize("address", ["/overview", "/", "/no-such-page"])
def test_a_second_click_is_dropped_before_any_of_the_page_has_loaded(data_dir, new_tab, address):
    page = new_tab()
    page.route("**/static/js/**", lambda route: route.abort())
    with serving(data_dir) as url:
        page.goto(url + address)
        page.evaluate("""document.body.innerHTML = '<button onclick="this.value += 1">Save</button>'""")
        button(page, "Save").dblclick()
        assert button(page, "Save").get_attribute("value") == "1"


def test_a_second_click_does_not_work_whatever_has_come_under_the_pointer(workspace, data_dir, new_tab):
    page = new_tab(height=1400)
    for first in (0, 20):
        add(workspace, crimes(first, first + 30))
    with serving(data_dir) as url:
        visit(page, f"{url}/s/{links.owner_token(workspace)}")
        visit(page, f"{url}/data")
        for text in ("Remove what it lacks", "Trash"):
            page.get_by_text(text, exact=True).hover()
            page.mouse.down(click_count=2)
            page.mouse.up(click_count=2)
            settle(page)
        assert page.get_by_text("Import report").is_visible()
        assert not find_dataset(workspace, NAME).imports[-1].complete
        open_part(page, "Trash")
        expect(page.get_by_text("The trash is empty")).to_be_visible()
