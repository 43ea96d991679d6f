"""An analyst's work is not lost, and the page does not show what is no longer true."""

import pandas as pd
import pytest

from analytics.analysis.briefings import load_briefing
from analytics.analysis.recipes import Entry
from analytics.briefing.run import section_of
from analytics.core.filter import Filter
from analytics.core.server_settings import ServerSettings
from analytics.errors import InputError
from analytics.overview import findings
from analytics.overview.options import OverviewOptions
from analytics.reading import read_incidents
from analytics.reading.trips import read_trips
from analytics.store import links, trash
from analytics.store.datasets import add_export, set_groups
from analytics.store.series import Crime, load_series, save_series
from analytics.store.trips import add_trips, joined, load_trips
from analytics.store.workspaces import all_workspaces, create_workspace, rename_workspace
from analytics.travel.run.project import load_project
from analytics.web.pages import page_file
from tests.data.exports import NAME, add, count, crimes, upload
from tests.helpers import SAMPLE, labeled, press, put_in, text_of

CASES = pd.read_csv(SAMPLE / "solved_cases.csv")


def csv(rows):
    return rows.to_csv(index=False).encode()


def part(app, page, name):
    return app.segmented_control(key=f"control:{page}.part").set_value(name).run()


def test_the_trash_brings_back_every_import_and_deletes_for_good_only_when_told(open_page, workspace):
    add(workspace, crimes(0, 20))
    add(workspace, crimes(20, 30))
    app = press(open_page("data", workspace), "Move to the trash")
    assert f"Moved the dataset “{NAME}” to the trash" in text_of(app) and not workspace.item("dataset")
    press(press(part(app, "data", "trash"), "Bring back").run(), "Close")
    assert count(workspace) == 30
    press(part(app, "data", "incidents"), "Take it back")
    assert count(workspace) == 20
    press(part(press(app, "Move to the trash"), "data", "trash"), "Yes, delete it for good")
    assert not list(workspace.folder.iterdir()) and "The trash is empty" in text_of(app)


def test_deleting_names_its_target_and_nothing_is_written_over(workspace):
    first = save_series(workspace, "Quarry", (Crime(1.0, 2.0),))
    second = save_series(workspace, "Quarry", (Crime(3.0, 4.0),), replace=True)
    with pytest.raises(InputError, match="changed or deleted meanwhile"):
        trash.discard(workspace, first)
    back = trash.bring_back(workspace, trash.contents(workspace)[0])
    assert (back.name, load_series(back)) == ("Quarry 2", (Crime(1.0, 2.0),))
    assert workspace.item("series", "Quarry") == second


@pytest.mark.parametrize("name", ["solved.csv", "other.csv"])
@pytest.mark.parametrize(("way", "trips"), [("add", 560), ("replace", 20)])
def test_more_solved_cases_are_added_or_replace_as_told_and_a_project_keeps_its_results(
    open_page, workspace, name, way, trips
):
    add_trips(workspace, "solved.csv", read_trips(CASES[:548]))
    app = open_page("travel", workspace)
    result = next(line for line in text_of(app).splitlines() if line.startswith("Offenders travel"))
    labeled(app.text_input, "Project name").set_value("Mine")
    put_in(part(press(app, "Save"), "travel", "setup"), "Solved", name, csv(CASES[540:560]))
    assert labeled(app.button, "Use these").disabled
    labeled(app.radio, "solved").set_value(way).run()
    press(app, "Use these solved cases")
    assert len(load_trips(workspace.item("trips")).rows) == trips
    assert "for the results of Mine" in text_of(app)
    later = text_of(open_page("travel", workspace, settings={"travel.part": "distribution"}))
    assert "last result" in later and result in later


def test_replaced_cases_that_no_project_used_go_to_the_trash(open_page, workspace):
    add_trips(workspace, "solved.csv", read_trips(CASES[:548]))
    app = put_in(
        open_page("travel", workspace, settings={"travel.part": "setup"}), "Solved", "b.csv", csv(CASES[:99])
    )
    labeled(app.radio, "solved").set_value("replace").run()
    press(app, "Use these solved cases")
    assert [[item.name for item in items] for items in (workspace.items("trips"), trash.contents(workspace))] == [
        ["b.csv"], ["solved.csv"],
    ]  # fmt: skip


def test_trips_without_case_numbers_repeat_only_where_that_can_be_told():
    def total(stored, new):
        return joined(read_trips(stored), read_trips(new)).rows.weight.sum()

    bare = CASES[["home_lon", "home_lat", "crime_lon", "crime_lat"]].drop_duplicates()
    assert total(bare[:30], bare[20:50]) == 50
    matrix = pd.DataFrame({"ORIGIN": ["A", "A"], "DEST": ["A", "B"], "FREQ": [1, 2]})
    assert (total(matrix, matrix), total(matrix, matrix.assign(FREQ=[1, 5]))) == (3, 9)


def test_trips_and_zones_in_their_two_boxes_are_used_together(open_page, data_dir):
    app = put_in(open_page("travel", settings={"travel.part": "setup"}), "Solved", "solved.csv", csv(CASES))
    put_in(app, "Zones", "zones.geojson", (SAMPLE / "zones.geojson").read_bytes())
    assert "run between 80 zones" in text_of(press(app, "Use these solved cases and zones"))
    assert "synthetic" not in text_of(app)


def test_a_project_that_another_editor_saved_meanwhile_goes_to_the_trash(open_page, workspace):
    add_trips(workspace, "solved.csv", read_trips(CASES[:548]))
    mine = open_page("travel", workspace)
    labeled(mine.text_input, "Project name").set_value("Ours")
    press(press(mine, "Save"), "Save")
    assert not trash.contents(workspace)
    theirs = open_page("travel", token=links.create_link(workspace, "Partner", "editor"))
    labeled(part(theirs, "travel", "generation").selectbox, "Model").set_value("poisson").run()
    press(theirs, "Save")
    assert "in the trash" in text_of(press(mine, "Save"))
    assert (
        load_project(workspace, trash.bring_back(workspace, trash.contents(workspace)[0]).name).plan.model
        == "poisson"
    )


def test_two_editors_keep_their_notes(open_page, workspace):
    add(workspace, crimes(0, 200))
    tabs = (
        open_page("briefing", workspace),
        open_page("briefing", token=links.create_link(workspace, "B", "editor")),
    )
    for at, app in enumerate(tabs):
        [box for box in app.text_input if box.label == "Your note"][at].set_value(f"Note {at}").run()
    tabs[0].run()
    assert [entry.note for entry in load_briefing(workspace).entries[:2]] == ["Note 0", "Note 1"]
    press(press(tabs[1], "Remove"), "Undo")
    assert load_briefing(workspace).entries[0].note == "Note 0"


def test_links_briefings_and_bookmarks_follow_an_offense_into_its_group_and_out(open_page, workspace):
    add(workspace, crimes(0, 300))

    def follows(named, words, incidents):
        view = links.View("overview", {"offense": [named]})
        token = links.create_link(workspace, "Chief", "viewer", pages=["overview"], detail=True, view=view)
        bookmark = open_page("overview", workspace, settings={"offense": named})
        section = section_of(
            Entry.of(findings.density, Filter(dataset=NAME, offenses=(named,)), OverviewOptions()),
            workspace,
            True,
        )
        for text in (text_of(open_page("overview", token=token)), text_of(bookmark), str(section)):
            assert f"where {incidents} incidents" in text and f"{words}, " in text
        return labeled(bookmark.multiselect, "Offenses").value

    set_groups(workspace, NAME, {"Theft": "Property", "Burglary": "Property"})
    assert follows("Theft", "Property", 200) == ["Property"]
    set_groups(workspace, NAME, {})
    add(workspace, crimes(300, 303))
    assert follows("Property", "Theft and Burglary", 202) == ["Theft", "Burglary"]


def test_a_filter_never_widens_by_itself_or_takes_dates_out_of_order(open_page):
    assert "No incidents match" in text_of(open_page("overview", settings={"offense": "Gone"}))
    text = text_of(open_page("overview", settings={"from": "2025-06-02", "to": "2025-06-01"}))
    assert "The first day, Jun 2, 2025, is after the last" in text and "incidents" not in text


def test_what_was_tuned_is_there_at_the_next_visit_and_dates_and_filters_are_not(open_page, workspace):
    add(workspace, crimes(0, 300))
    app = open_page("forecast", workspace, settings={"forecast.method": "count", "forecast.windows": 1})
    labeled(app.number_input, "Days ahead").set_value(3).run()
    labeled(app.date_input, "Start").set_value("2024-04-20").run()
    labeled(app.multiselect, "Offenses").set_value(["Theft"]).run()
    later = open_page("forecast", workspace)
    assert set(later.query_params) == {"w", "forecast.days"}
    press(later, "Reset its settings")
    assert labeled(open_page("forecast", workspace).number_input, "Days ahead").value == 7
    assert labeled(press(later, "Undo").number_input, "Days ahead").value == 3


def test_two_tabs_keep_each_others_weights(open_page, workspace):
    add(workspace, crimes(0, 300))
    areas = {"forecast.part": "areas"}
    for row, app in enumerate([open_page("forecast", workspace, settings=areas) for _ in range(2)]):
        app.session_state[app.data_editor[0].key] = {
            "edited_rows": {row: {"Weight": 77}},
            "added_rows": [],
            "deleted_rows": [],
        }
        app.run()
    assert open_page("forecast", workspace, settings=areas).dataframe[0].value["Weight"].tolist()[:2] == [
        77,
        77,
    ]


def test_unknown_case_numbers_take_the_earlier_profile_away(open_page, workspace):
    add_export(workspace, "Burglaries", read_incidents(SAMPLE / "open_series.csv"), "open_series.csv")
    app = part(open_page("profile", workspace), "profile.pick", "By case number")
    app.text_area[0].set_value("AF25-09071 AF25-09399 AF25-09863").run()
    assert "not evidence" in text_of(open_page("profile", workspace))
    app.text_area[0].set_value("nothing").run()
    assert "left out: nothing" in text_of(app) and "not evidence" not in text_of(app)
    assert "Save" not in [button.label for button in app.button]


def test_workspaces_of_one_name_are_told_apart(open_page, workspace):
    for _ in range(2):
        file = upload(crimes(0, 20), "week.csv")
        app = press(put_in(open_page("data"), "Incident", file.name, file.data), "Import")
    assert [each.name for each in all_workspaces(workspace.catalogue)] == ["Test", "week", "week 2"]
    with pytest.raises(InputError, match="Another workspace"):
        rename_workspace(workspace, "WEEK")
    workspace.catalogue.run("UPDATE workspaces SET name = 'week'")  # as format 1 allowed
    assert labeled(app.run().selectbox, "Workspace").options == [
        "week",
        "week (2)",
        "Sample city (synthetic)",
    ]
    assert create_workspace(workspace.catalogue, "Week").name == "Week 2"


def test_a_pending_upload_outlasts_a_change_of_page_and_is_not_stored(open_page, workspace):
    file = upload(crimes(0, 20), "week.csv")
    app = put_in(open_page("data", workspace), "Incident", file.name, file.data)
    labeled(app.text_input, "Name of").set_value("Mine").run()
    part(app, "data", "groups").switch_page(str(page_file("overview"))).run()
    assert not list(workspace.catalogue.folder.rglob("*.parquet"))
    assert "Imported week.csv into Mine" in text_of(press(open_page("data", workspace), "Import"))


def test_a_click_that_overtakes_a_changed_answer_stores_nothing(open_page, workspace):
    add(workspace, crimes(0, 30))
    file = upload(crimes(0, 40).drop(index=[12]), "week.csv")
    app = put_in(open_page("data", workspace), "Incident", file.name, file.data)
    labeled(app.checkbox, "**Remove the missing").set_value(True).run()
    labeled(app.checkbox, "**Remove the missing").set_value(False)
    assert "nothing was stored" in text_of(press(app, "Import")) and count(workspace) == 30
    press(app, "Import")
    assert count(workspace) == 40


@pytest.mark.parametrize(
    ("claims", "allowed"),
    [
        ({"email": "A@Police.example", "email_verified": True}, True),
        ({"email": "a@police.example"}, False),
        ({"email": "a@police.example", "email_verified": False, "xms_edov": True}, False),
        ({"email": "a@police.example", "xms_edov": True}, True),
        (
            {"email": "a@other.example", "email_verified": True, "preferred_username": "a@police.example"},
            False,
        ),
        ({"roles": ["Clerk", "Analyst"]}, True),
        ({"roles": ["Clerk"], "name": "roles=Analyst"}, False),
        ({"sub": "Ab1"}, True),
        ({"sub": "ab1"}, False),
    ],
)
def test_sign_in_trusts_only_what_the_provider_vouches_for(claims, allowed):
    assert ServerSettings(allow="@police.example, roles=Analyst, sub=Ab1").allows(claims) == allowed


@pytest.mark.parametrize("entry", ["email=a@police.example", "police.example", "roles="])
def test_an_allow_list_that_is_unsafe_or_mistyped_is_refused(entry):
    with pytest.raises(InputError, match="--allow cannot take"):
        ServerSettings(
            public_url="https://b.example",
            oidc_metadata_url="https://id.example",
            oidc_client_id="id",
            oidc_client_secret="secret",
            allow=entry,
        ).check()
