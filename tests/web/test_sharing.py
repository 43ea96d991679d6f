import pytest

from analytics.analysis.recipes import Briefing
from analytics.analysis.register import FEATURES
from analytics.reading import read_incidents
from analytics.store import links
from analytics.store.datasets import add_export
from analytics.store.links import View
from analytics.store.workspaces import create_workspace
from analytics.web.pages import PAGES
from tests.helpers import MARKER, change_briefing, labeled, marked_city, marked_rows, sent_by, text_of


@pytest.fixture
def marked(city):
    return marked_city(city)


def viewing(workspace, *pages, detail=False, **settings):
    view = View(pages[0], {"dataset": ["Marked"]} | {key: [value] for key, value in settings.items()})
    return links.create_link(workspace, "Chief", "viewer", pages=pages, detail=detail, view=view)


@pytest.mark.slow
def test_a_default_viewer_gets_no_address_or_case_number_from_any_part_of_any_page(open_page, marked):
    assert MARKER in sent_by(open_page("overview", marked, settings={"overview.part": "recent"}))
    token = viewing(marked, *FEATURES)
    for name in PAGES:
        app = open_page(name, token=token)
        assert MARKER not in sent_by(app), name
        for tabs in app.segmented_control:
            for part in tabs.options[1:]:
                assert MARKER not in sent_by(app.segmented_control(tabs.key).set_value(part).run()), part


def test_a_viewer_cannot_reach_other_pages_or_parts_or_settings(open_page, marked):
    token = viewing(marked, "overview", offense="Burglary")
    for name in ("data", "share", "forecast", "profile"):
        assert text_of(open_page(name, token=token)).startswith("Your link does not include this page")
    app = open_page("overview", token=token, settings={"offense": "Robbery", "overview.part": "recent"})
    assert "Burglary, Jan 1" in text_of(app)
    assert "Robbery" not in sent_by(app) and "Recent incidents" not in sent_by(app)


def test_a_link_never_falls_back_to_another_dataset_or_to_all_offenses(open_page, marked):
    assert "fewer than 5 incidents" in text_of(
        open_page("overview", token=viewing(marked, "overview", offense="Gone"))
    )
    token = viewing(marked, "overview")
    marked.delete("dataset", "Marked")
    assert "no longer there" in text_of(open_page("overview", token=token))


def test_the_share_button_pins_the_view_and_the_link_follows_new_exports(open_page, marked):
    app = open_page(
        "overview", marked, settings={"area": "B05", "last-days": "28", "profile.series": "Secret"}
    )
    next(box for box in app.text_input if box.label == "Who is it for?").set_value("Chief")
    next(button for button in app.button if button.label == "Create link").click().run()
    token = app.code[0].value.rpartition("/s/")[2]
    assert "profile.series" not in links.links_of(marked)[0].view.settings
    assert "in B05, Nov 17 to Dec 14, 2025" in text_of(open_page("overview", token=token))

    week = marked_rows().tail(300).assign(case_number=lambda rows: rows["case_number"] + "x")
    week = week.assign(occurred_from="2025-12-15 10:00", occurred_to=None)
    add_export(marked, "Marked", read_incidents(week), "next.csv")
    add_export(marked, "Another", read_incidents(week.head(5)), "other.csv")
    assert "in B05, Nov 18 to Dec 15, 2025" in text_of(open_page("overview", token=token))


def test_a_viewers_briefing_holds_only_what_they_added_from_their_link(open_page, marked):
    change_briefing(marked, lambda _: Briefing("Owner's title", MARKER))
    app = open_page("overview", token=viewing(marked, "overview"))
    app.button(key="brief:overview.density:0").click().run()
    app.switch_page("../pages/briefing.py").run()
    (ticket,) = [
        ticket for (_, name), ticket in app.session_state["tickets"].items() if name.endswith(".html")
    ]
    html = ticket.download.build().decode()
    assert "Incidents per 820 ft square" in html
    assert MARKER not in html and "Owner&#39;s title" not in html


def test_revoking_ends_an_open_tab(open_page, marked):
    app = open_page("overview", token=viewing(marked, "overview"))
    links.revoke(marked, links.links_of(marked)[0])
    assert text_of(app.run()) == "This link does not work. Ask whoever sent it for a new one."


def test_an_editor_cannot_share(open_page, marked):
    token = links.create_link(marked, "Partner", "editor")
    assert "does not include" in text_of(open_page("share", token=token))
    assert "Create link" not in sent_by(open_page("overview", token=token))


def test_the_owners_preview_is_what_the_viewer_gets(open_page, marked):
    token = viewing(marked, "overview", offense="Burglary")
    preview = open_page("overview", marked, settings={"w": links.links_of(marked)[0].id})
    assert "This is a preview" in text_of(preview) and "Recent incidents" not in sent_by(preview)
    assert [m.value for m in preview.markdown] == [
        m.value for m in open_page("overview", token=token).markdown
    ]


def test_one_browser_switches_between_workspaces_and_carries_nothing_over(open_page, marked):
    other = create_workspace(marked.catalogue, "Other")
    add_export(other, "Few", read_incidents(marked_rows().tail(200)), "few.csv")
    open_page("overview", other)
    app = open_page("overview", marked, settings={"offense": "Burglary"})
    labeled(app.selectbox, "Workspace").set_value(links.links_of(other)[0].id).run()
    assert app.selectbox(key="control:dataset").options == ["Few"]
    assert app.multiselect(key="control:offense").value == []


def test_signing_out_other_owners_keeps_this_one(open_page, workspace):
    links.redeem(workspace.catalogue, links.owner_token(workspace), "another browser")
    app = open_page("share", workspace, settings={"share.part": "owner"})
    next(button for button in app.button if button.label == "Sign out all other owners").click().run()
    assert links.held_by(workspace.catalogue, "another browser") == []
    app.segmented_control(key="control:share.part").set_value("log").run()
    assert "Revoked" in set(app.dataframe[0].value["What"])
