"""The Data page, through AppTest."""

import io

import pandas as pd
import pytest

from analytics.analysis.context import Context
from analytics.analysis.gated import selection
from analytics.reading import Upload
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import all_datasets, answers
from analytics.store.datasets.exporting import exported
from analytics.store.workspaces import all_workspaces
from analytics.web import server
from tests.data.exports import (
    NAME,
    add,
    by_day,
    count,
    crimes,
    dated,
    halves,
    projected,
    stacked,
    stored,
    upload,
)
from tests.helpers import labeled, press, put_in, sent_by, text_of


@pytest.fixture
def uploading(open_page):
    """Open the page, and put a file in its upload box."""

    def run(file, workspace=None, **options):
        file = file if isinstance(file, Upload) else upload(file, f"{NAME}.csv")
        return put_in(open_page("data", workspace, **options), "", file.name, file.data)

    return run


def test_the_sample_shows_its_report_and_nothing_that_changes_it(open_page):
    app = open_page("data")
    assert "0 set aside" in text_of(app) and "20,000,000 rows" in text_of(app)
    for part in ("incidents", "groups", "layers", "trash", "workspace"):
        app = open_page("data", settings={"data.part": part})
        assert {each.label for each in app.button} <= {"See them", "See the addresses"} and not app.warning


def test_the_report_downloads_with_its_tables(open_page):
    assert "Stacked points in the dataset" in sent_by(open_page("data"))


def test_a_hosted_server_asks_for_admission(open_page, monkeypatch):
    monkeypatch.setenv("BEATLENS_PUBLIC_URL", "https://beatlens.example")
    monkeypatch.setenv("BEATLENS_OPERATOR_KEY", "k" * 32)
    server.settings.cache_clear()
    app = open_page("data")
    assert labeled(app.button, "Create workspace") and not app.get("file_uploader")


def test_a_clean_file_is_read_once_and_imported_in_one_click(uploading, data_dir, monkeypatch):
    reads, read = [], answers.read_incidents
    monkeypatch.setattr(answers, "read_incidents", lambda *given: reads.append(1) or read(*given))
    app = uploading(crimes(0, 30))
    assert "This file has 30 incidents" in text_of(app)
    assert not all_workspaces(Catalogue(data_dir))
    press(app, "Import")
    assert "30 rows read = 30 kept + 0 set aside" in text_of(app)
    assert count(all_workspaces(Catalogue(data_dir))[0]) == 30
    assert len(reads) == 1 and "read:incidents" not in app.session_state


def test_a_weekly_export_says_what_it_will_do_and_can_be_undone(uploading, workspace):
    add(workspace, crimes(0, 30))
    app = uploading(crimes(20, 45).replace({"offense": {"Assault": "Battery"}}), workspace)
    assert "15 new, 4 replaced, 6 unchanged" in text_of(app)
    press(app, "Import")
    assert count(workspace) == 45
    press(app, "Take it back")
    assert count(workspace) == 30
    assert labeled(uploading(crimes(0, 30), workspace).button, "Import").disabled


def listed(app):
    return {tab.label: tab.dataframe[0].value for tab in app.tabs}


def test_the_missing_are_listed_and_can_be_removed_then_or_later(uploading, workspace):
    add(workspace, crimes(0, 30).assign(status="Open"))
    week = crimes(20, 45).drop(25).assign(status=["Closed"] + ["Open"] * 23)
    app = uploading(week, workspace)
    assert list(listed(app)["Missing"]["Case number"]) == ["24-00025"] and len(listed(app)["New"]) == 15
    assert list(listed(app)["Replaced"]["What changed"]) == ["status: Open → Closed"]
    labeled(app.checkbox, "**Remove the missing").check().run()
    assert list(listed(app)["Removed"]["Case number"]) == ["24-00025"]
    press(app, "Import")
    assert count(workspace) == 44
    labeled(app.toggle, "Remove what it lacks").set_value(False).run()
    labeled(app.toggle, "List its").set_value(True).run()
    assert count(workspace) == 45 and list(listed(app)) == ["Missing", "Replaced", "New"]


def test_an_older_export_is_outdated_unless_the_user_says_otherwise(uploading, workspace):
    add(workspace, crimes(0, 60))
    app = uploading(crimes(3, 6).assign(offense="Arson"), workspace)
    assert len(listed(app)["Outdated"]) == 3
    labeled(app.checkbox, "**Use this file").check().run()
    press(app, "Import")
    assert (stored(workspace)["offense"] == "Arson").sum() == 3


def test_personal_columns_are_pointed_out_and_stay_dropped(uploading, workspace):
    def export(first):
        phones = [f"(314) 555-01{n:02}" for n in range(30)]
        return crimes(first, first + 30).assign(victim_phone=phones, weapon="Knife")

    app = uploading(export(0), workspace)
    assert "look personal: victim_phone (phone numbers)" in text_of(app).replace("\\", "")
    press(app, "Drop the personal ones")
    press(app, "Import")
    app = uploading(export(20), workspace)
    assert labeled(app.multiselect, "Columns to drop").value == ["victim_phone"]
    press(app, "Import")
    assert list(exported(all_datasets(workspace)[0]).columns[8:]) == ["occurred", "weapon"]


def test_serious_notes_come_before_the_button(uploading, workspace):
    app = uploading(crimes(0, 30).drop(columns=["occurred", "longitude", "latitude"]), workspace)
    kinds = [each.label if each.type == "button" else each.type for each in app.main]
    assert kinds[: kinds.index("Import")].count("warning") == 2


def test_the_dates_shown_hold_every_incident_counted(uploading, workspace):
    rows = crimes(0, 200)
    rows.loc[[5, 6], "occurred"] = ["2014-05-01 10:00", "2019-01-01 10:00"]
    said = "200 incidents, May 1, 2014 to Apr 12, 2024. All but 2 of those with a date fall in Mar 1 to Apr 12, 2024."
    app = uploading(rows, workspace)
    assert said in text_of(app) and said in text_of(press(app, "Import"))
    assert "all dates, mostly Mar 1 to Apr 12" in selection(Context(workspace))


def test_sheets_can_be_chosen_and_are_remembered(uploading, workspace):
    def workbook(first):
        content = io.BytesIO()
        with pd.ExcelWriter(content) as book:
            crimes(first, first + 30).to_excel(book, sheet_name="City", index=False)
            crimes(first + 500, first + 510).to_excel(book, sheet_name="Campus", index=False)
        return Upload(f"{NAME}.xlsx", content.getvalue())

    app = uploading(workbook(0), workspace)
    labeled(app.multiselect, "Sheets").set_value(["Campus"]).run()
    press(app, "Import")
    for first in (10, 20):
        press(uploading(workbook(first), workspace), "Import")
    assert count(workspace) == 30


def test_a_renamed_dataset_names_its_downloads(open_page, workspace):
    add(workspace, crimes(0, 30))
    app = open_page("data", workspace)
    labeled(app.text_input, "New name").set_value("Part I/2024")
    press(app, "Rename it")
    assert "Part I 2024.csv" in [filename for _, filename in app.session_state["tickets"]]


def test_a_second_citys_layer_of_the_same_name_replaces_nothing(uploading, workspace):
    add(workspace, crimes(0, 30))
    press(uploading(crimes(0, 30).eval("latitude = latitude + 6"), workspace), "Import")
    for north in (0, 6):
        layer = halves().assign(geometry=halves().translate(0, north))
        app = uploading(
            Upload("beats.json", layer.to_json().encode()), workspace, settings={"data.part": "layers"}
        )
        press(app, "Add layer")
    assert [(item.name, item.datasets) for item in workspace.items("areas")] == [
        ("beats 2", ("Crimes 2",)),
        ("beats", (NAME,)),
    ]
    app.multiselect[1].set_value([]).run()
    assert stored(workspace)["area"].count() == 0


def test_another_citys_file_starts_a_dataset_of_its_own(uploading, workspace):
    add(workspace, crimes(0, 30))
    app = uploading(crimes(0, 20).assign(latitude=45.0), workspace)
    press(app, "Import")
    assert [dataset.name for dataset in all_datasets(workspace)] == ["Crimes 2", "Crimes"]


def test_an_unclear_date_order_is_asked(uploading, workspace):
    app = uploading(dated(crimes(0, 20), "%d/%m/%Y %H:%M"), workspace)
    assert not [button for button in app.button if button.label == "Import"]
    labeled(app.radio, "Order").set_value("dmy").run()
    press(app, "Import")
    assert set(stored(workspace)["start"].dt.month) == {3}


def test_a_system_is_found_from_the_state(uploading, workspace):
    app = uploading(projected(crimes(0, 20), 26996).rename(columns={"x": "y", "y": "x"}), workspace)
    labeled(app.text_input, "State").set_value("Missouri").run()
    labeled(app.toggle, "Swap").set_value(True).run()
    labeled(app.radio, "Choose the one").set_value("EPSG:26996").run()
    press(app, "Import")
    assert stored(workspace)["lon"].between(-90.26, -90.19).all()


def test_false_utc_is_fixed_in_one_click(uploading, workspace):
    app = uploading(by_day(0), workspace)
    assert labeled(app.button, "Import").disabled
    press(app, "Keep the times as written")
    press(app, "Import")
    assert not stored(workspace)["start"].dt.hour.between(2, 6).any()


def test_a_file_without_a_header_takes_its_columns_from_the_page(uploading, workspace):
    app = uploading(upload(crimes(0, 20), f"{NAME}.csv", header=False), workspace)
    labeled(app.multiselect, "Offense").set_value(["Column 3"]).run()
    labeled(app.selectbox, "Longitude").set_value("Column 4").run()
    assert "Which is the other?" in text_of(app)
    labeled(app.selectbox, "Latitude").set_value("Column 5").run()
    press(app, "Import")
    assert stored(workspace)[["start", "offense", "lon"]].count().tolist() == [20, 20, 20]


def test_a_file_of_months_claims_no_day(uploading, workspace):
    assert "200 incidents, March 2024 to April 2024." in text_of(
        uploading(dated(crimes(0, 200), "%Y-%m"), workspace)
    )


def test_a_role_can_be_changed(uploading, workspace):
    app = uploading(crimes(0, 20).assign(detail="Shed"), workspace)
    labeled(app.multiselect, "Offense").set_value(["detail"]).run()
    press(app, "Import")
    assert set(stored(workspace)["offense"]) == {"Shed"}


@pytest.mark.parametrize(
    ("data", "says"), [(b"", "empty"), (b"%PDF-1.4", "a PDF"), (b"a,b\n1,2\n", "no column")]
)
def test_a_bad_file_gets_a_message(uploading, workspace, data, says):
    assert says in text_of(uploading(Upload("bad.csv", data), workspace))


def test_exclusions_groups_and_deletion(open_page, workspace):
    add(workspace, stacked(crimes(0, 80)))
    labeled(open_page("data", workspace).toggle, "Exclude 20").set_value(True).run()
    assert stored(workspace)["lon"].count() == 60
    app = open_page("data", workspace, settings={"data.part": "groups"})
    labeled(app.multiselect, "Offenses").set_value(["Theft", "Burglary"])
    press(app, "Group them")
    assert "needs some offenses and a name" in text_of(app)
    labeled(app.text_input, "Count").set_value("Property")
    press(app, "Group them")
    assert labeled(app.multiselect, "Offenses").value == [] and not labeled(app.text_input, "Count").value
    assert set(stored(workspace)["offense"]) == {"Property", "Assault"}
    press(app, "Ungroup")
    assert stored(workspace)["offense"].nunique() == 3
    press(open_page("data", workspace), "Move to the trash")
    assert not all_datasets(workspace)


def test_a_layer_of_beats_names_the_incidents_areas(uploading, workspace):
    add(workspace, crimes(0, 30))
    far = halves().assign(geometry=halves().translate(5, 0))
    part = {"data.part": "layers"}
    assert "from your incidents" in text_of(
        uploading(Upload("far.json", far.to_json().encode()), workspace, settings=part)
    )
    app = uploading(Upload("beats.geojson", halves().to_json().encode()), workspace, settings=part)
    press(app, "Add layer")
    assert set(stored(workspace)["area"]) == {"West", "East"}
    press(app, "Move to the trash")
    assert stored(workspace)["area"].count() == 0
    press(app, "Undo")
    assert set(stored(workspace)["area"]) == {"West", "East"}


def test_workspace_settings(open_page, workspace):
    app = open_page("data", workspace, settings={"data.part": "workspace"})
    labeled(app.text_input, "Name").set_value("North")
    labeled(app.radio, "Distances").set_value("kilometers")
    press(app, "Save")
    assert workspace.preferences()["units"] == "kilometers"
    assert [each.name for each in all_workspaces(workspace.catalogue)] == ["North"]
    press(app, "Delete for good")
    assert all_workspaces(workspace.catalogue) and "type its name" in text_of(app)
    labeled(app.text_input, "Type its name").set_value("north")
    press(app, "Delete for good")
    assert not all_workspaces(workspace.catalogue)
    assert "Deleted North" in text_of(app)
