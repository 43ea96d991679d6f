from dataclasses import replace

import pandas as pd
import pytest

from analytics.analysis.context import Context
from analytics.analysis.recipes import Entry
from analytics.briefing.run import section_of
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.profile import findings
from analytics.profile.run.stored import Address, SeriesChoice, SeriesOptions, SeriesPatternOptions
from analytics.reading import read_incidents
from analytics.reading.trips import read_trips
from analytics.store import links
from analytics.store.datasets import add_export
from analytics.store.incidents import Incidents
from analytics.store.series import crime_keys, crimes_in, crimes_of, find_cases, load_series, save_series
from analytics.store.trips import add_trips
from tests.helpers import SAMPLE, incidents_of, press, text_of


@pytest.fixture(scope="module")
def burglaries():
    return read_incidents(SAMPLE / "open_series.csv")


@pytest.fixture
def crimes(burglaries):
    return crimes_in(Incidents.of(burglaries.rows))


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("search", "about a 50% chance"),
        ("crimes", "Leaving out any one"),
        ("compare", "put their best guesses within"),
        ("pattern", "linear index"),
        ("solved", "solved trips ended within"),
    ],
)
def test_the_sample_opens_on_a_result(open_page, part, words):
    app = open_page("profile", settings={"profile.part": part})
    assert words in text_of(app)
    assert not app.error and not app.warning


def test_accuracy_on_the_page(open_page, workspace, cases):
    assert "Solved cases fit the profile" in text_of(
        open_page("profile", workspace, settings={"profile.part": "accuracy"})
    )
    add_trips(workspace, "cases", read_trips(cases[cases.offender_id > "P000025"]))
    text = text_of(open_page("profile", workspace, settings={"profile.part": "accuracy"}))
    assert "On 4 solved series" in text and "Cochran's Q" in text and "committed most" in text


def test_pasting_case_numbers_then_saving(open_page, workspace, burglaries):
    add_export(workspace, "Burglaries", burglaries, "open_series.csv")
    app = open_page("profile", workspace)
    assert len(app.dataframe[0].value) == 8 and "not evidence" not in text_of(app)
    app.segmented_control(key="control:profile.pick.part").set_value("By case number").run()
    app.text_area[0].set_value("af25-09071, AF25-09399\nAF25-09863 AF25-10155;nothing").run()
    assert "so left out: nothing" in text_of(app) and "not evidence" in text_of(app)
    assert "not yet checked" in text_of(app) and "chance that" not in text_of(app)
    next(box for box in app.text_input if box.label == "Name").set_value("Quarry")
    next(button for button in app.button if button.label == "Save").click().run()
    assert len(load_series(workspace.item("series", "Quarry"))) == 4
    assert app.selectbox(key="control:profile.series").value == "Quarry" and "from 4 crimes" in text_of(app)


def test_switching_a_crime_off(open_page, workspace, crimes):
    save_series(workspace, "Quarry", crimes)
    app = open_page("profile", workspace, settings={"profile.part": "crimes"})
    shift = app.dataframe[0].value["Shift without it (mi)"][4]
    app.multiselect(key="control:profile.off").set_value([crime_keys(crimes)[4]]).run()
    assert "rests on 7 crimes" in text_of(app)
    assert float(text_of(app).split("has moved it ")[1].split(" ft")[0].replace(",", "")) == pytest.approx(
        5280 * shift, rel=0.15
    )


def test_a_viewer_sees_only_the_linked_series(open_page, workspace, crimes):
    def link(settings, detail=True):
        view = links.View("profile", settings)
        return links.create_link(
            workspace, "x", "viewer", pages=["profile", "overview"], detail=detail, view=view
        )

    save_series(workspace, "Shared", crimes[:4])
    tokens = link({"profile.series": ["Shared"]}), link({})
    save_series(workspace, "Secret", crimes[3:])
    for token in tokens:
        app = open_page(
            "profile", token=token, settings={"profile.series": "Secret", "profile.part": "accuracy"}
        )
        assert "from 4 crimes" in text_of(app)
        assert app.selectbox(key="control:profile.series").options == ["Shared"]
    assert "no saved series" in text_of(open_page("profile", token=link({"profile.series": [" new"]})))
    assert "Start around" not in text_of(
        open_page("profile", token=link({"profile.series": ["Shared"]}, detail=False))
    )


def test_a_saved_series_is_a_snapshot_and_is_not_overwritten_by_accident(workspace, crimes):
    assert load_series(save_series(workspace, "Quarry", crimes)) == crimes
    with pytest.raises(InputError, match="already a series"):
        save_series(workspace, " Quarry ", crimes[:3])
    bare = crimes_of(pd.DataFrame({"lon": [1.0, None], "lat": [2.0, None]}))
    assert load_series(save_series(workspace, "Quarry", bare, replace=True)) == bare


def test_case_numbers_with_spaces_and_lost_zeros():
    incidents = incidents_of(
        case_number=["25 001", "00420", "25", "7"], lon=[1.1, 1.2, 1.3, 1.4], lat=[5.1, 5.2, 5.3, 5.4]
    )
    found, missing = find_cases(incidents, '25 001\n"420", 99')
    assert sorted(found.id) == ["00420", "25 001"] and missing == ["99"]


def test_addresses_are_ranked_and_a_briefing_can_recompute_them(workspace, crimes):
    addresses = (
        Address("Far", -101.3, 42.2),
        Address("Blank", None, None),
        Address("Home", -101.53, 42.392),
    )
    profile = SeriesOptions(series=SeriesChoice(crimes=crimes, off=(crime_keys(crimes)[0],)), cells=2500)
    entry = Entry.of(findings.ranked_addresses, Filter(), replace(profile, addresses=addresses))
    found = section_of(entry, workspace, detail=True).finding
    assert found.table["Address"].tolist() == ["Home", "Far", "Blank"]
    assert found.table["Inside"].tolist() == ["50% search area", "", ""]
    assert [layer.title for layer in found.map.drawn()].count("Switched off") == 1


def test_every_download_builds(sample):
    options = SeriesOptions(cells=900)
    for found in (
        findings.search_areas(Context(sample), options),
        findings.pattern(Context(sample), SeriesPatternOptions(series=SeriesChoice(), weigh="later")),
    ):
        assert all(len(download.build()) > 200 for download in found.downloads)


def test_a_pattern_of_filtered_incidents(sample):
    context = Context(sample, Filter(offenses=("Robbery",), last_days=365))
    assert (
        "more clustered than chance"
        in findings.pattern(context, SeriesPatternOptions(weigh="places")).sentence
    )


def test_uploading_a_series_and_addresses_on_the_read_only_sample(open_page):
    app = open_page("profile", settings={"profile.series": " new", "profile.part": "addresses"})
    app.segmented_control(key="control:profile.pick.part").set_value("On the map").run()
    assert "Click the crimes" in text_of(app) and not app.error
    app.segmented_control(key="control:profile.pick.part").set_value("From a file").run()
    app.file_uploader[1].upload("series.csv", (SAMPLE / "open_series.csv").read_bytes()).run()
    press(app, "Add these 8 crimes to the series")
    addresses = b"name,home_lon,home_lat\nFar,-101.44,42.36\nBlank,,\n**Near**,-101.53,42.392\n"
    app.file_uploader[2].upload("addresses.csv", addresses).run()
    assert "8 crimes, not saved" in text_of(app) and "**Near** ranks first of 2" in text_of(app)
