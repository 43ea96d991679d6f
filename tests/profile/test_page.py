from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analytics.analysis.context import Context
from analytics.analysis.recipes import Entry
from analytics.analysis.series import SeriesChoice
from analytics.briefing.run import section_of
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.profile import findings
from analytics.profile.run.stored import SeriesOptions, SeriesPatternOptions, profile_of
from analytics.reading import read_incidents
from analytics.reading.trips import read_trips
from analytics.store import links
from analytics.store.datasets import add_export
from analytics.store.incidents import Incidents
from analytics.store.series import (
    Address,
    crime_keys,
    crimes_in,
    crimes_of,
    find_cases,
    load_lists,
    load_series,
    save_series,
    with_more,
)
from analytics.store.trips import add_trips
from tests.helpers import SAMPLE, incidents_of, labeled, press, text_of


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
    press(app, "Pick these 8 crimes")
    addresses = b"name,home_lon,home_lat\nFar,-101.44,42.36\nBlank,,\n**Near**,-101.53,42.392\n"
    app.file_uploader[2].upload("addresses.csv", addresses).run()
    press(app, "Rank them")
    assert "8 crimes, not saved" in text_of(app) and "**Near** ranks first of 2" in text_of(app)


@pytest.mark.parametrize("dated", [True, False])
def test_crimes_keep_their_files_order_when_read_and_saved(workspace, dated):
    rows = pd.read_csv(SAMPLE / "open_series.csv").sample(frac=1, random_state=0)
    rows = rows if dated else rows[["longitude", "latitude"]]
    crimes = crimes_in(Incidents.of(read_incidents(rows).rows))
    assert [crime.lon for crime in load_series(save_series(workspace, "Quarry", crimes))] == list(
        rows.longitude
    )


def test_a_saved_series_gains_and_loses_crimes_and_keeps_its_addresses(
    open_page, workspace, burglaries, crimes
):
    add_export(workspace, "Burglaries", burglaries, "open_series.csv")
    lists = {"suspects.csv": (Address("Home", -101.53, 42.392), Address("Blank", None, None))}
    save_series(workspace, "Quarry", crimes[1:6], lists)
    app = open_page("profile", workspace, settings={"profile.part": "crimes"})
    app.segmented_control(key="control:profile.pick.part").set_value("By case number").run()
    app.text_area[0].set_value(f"{crimes[0].id}, {crimes[1].id}").run()
    assert "Added 1 crime to “Quarry”" in text_of(press(app, "Add them to this series"))
    assert load_series(workspace.item("series")) == crimes[:6]
    labeled(app.multiselect, "Which crimes").set_value(crime_keys(crimes)[2:4])
    assert "rests on 4 crimes" in text_of(press(app, "Remove them"))
    assert load_series(workspace.item("series")) == (*crimes[:2], *crimes[4:6])
    press(app, "Undo")
    assert (
        load_series(workspace.item("series")) == crimes[:6] and load_lists(workspace.item("series")) == lists
    )


def test_dated_crimes_do_not_jump_ahead_of_a_files_undated_ones(crimes):
    undated = tuple(replace(crime, start=None) for crime in crimes[4:])
    assert with_more(undated, crimes[:2]) == undated + crimes[:2]


def test_each_series_has_its_own_lists(open_page, workspace, crimes):
    for name in ("Other", "Quarry"):
        save_series(workspace, name, crimes)
    app = open_page("profile", workspace, settings={"profile.part": "addresses"})
    for name, row in (("parole.csv", b"Home,-101.53,42.392"), ("tips.csv", b"Far,-101.44,42.36")):
        app.file_uploader[0].upload(name, b"name,lon,lat\n" + row).run()
        press(app, "Rank them")
    assert "Home ranks first of 2" in text_of(
        open_page("profile", workspace, settings={"profile.part": "addresses"})
    )
    assert list(load_lists(workspace.item("series", "Quarry"))) == ["parole.csv", "tips.csv"]
    assert "ranks first" not in text_of(app.selectbox(key="control:profile.series").set_value("Other").run())


def test_an_id_column_that_numbers_the_rows_serves_for_picking(open_page, workspace):
    rows = pd.read_csv(SAMPLE / "open_series.csv")[["longitude", "latitude"]].assign(id=range(1, 9))
    add_export(workspace, "Numbered", read_incidents(rows), "numbered.csv")
    app = open_page("profile", workspace, settings={"profile.pick.part": "By case number"})
    assert "4 crimes, not saved" in text_of(app.text_area[0].set_value("2, 3, 5, 8, 44").run())
    assert "so left out: 44" in text_of(app)
    assert "3 crimes, not saved" in text_of(app.text_area[0].set_value("2, 3, 8").run())


def test_it_says_why_a_far_address_outranks_a_near_one(workspace):
    # Three crimes on a ring. The solved offenders lived in two tight spots beside it.
    rng, middle = np.random.default_rng(0), np.array([-101.5, 42.39])
    ring = middle + 0.004 * np.array([(0, 1), (0.87, -0.5), (-0.87, -0.5)])
    series = SeriesChoice(crimes=crimes_of(pd.DataFrame(ring, columns=["lon", "lat"])))
    options = SeriesOptions(series=series, method="rossmo", buffer_m=0)
    farthest = ring[np.abs(ring - profile_of(Context(workspace), options).best_guess).sum(axis=1).argmax()]
    listed = (Address("At a crime", *farthest), Address("In the middle", *middle))
    found = findings.ranked_addresses(Context(workspace), replace(options, addresses=listed))
    assert "At a crime outranks In the middle" in found.sentence and "closer to some of" in found.sentence

    homes = rng.normal(middle + np.array([0.02, 0]), 0.001, (60, 2))
    homes[::2] = rng.normal(middle + np.array([-0.01, 0.01]), 0.001, (30, 2))
    solved = pd.DataFrame(np.hstack([homes, rng.normal(middle, 0.01, (60, 2))]))
    add_trips(
        workspace,
        "cases",
        read_trips(solved.set_axis(["home_lon", "home_lat", "crime_lon", "crime_lat"], axis=1)),
    )
    options = SeriesOptions(series=series)
    near = profile_of(Context(workspace), options).best_guess
    listed = (Address("Near", near[0] + 0.002, near[1] - 0.004), Address("Far", middle[0] + 0.02, middle[1]))
    found = findings.ranked_addresses(Context(workspace), replace(options, addresses=listed))
    assert (
        "Far outranks Near, which is nearer the best guess, because more solved offenders lived"
        in found.sentence
    )
    assert found.table["Outranks the nearer"].tolist()[0] == "Near"
