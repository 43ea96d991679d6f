"""The filter bar and the Incidents page, and what a link tells of them."""

import json
import re

import pytest

from analytics.analysis.briefings import load_briefing
from analytics.core.filter import Filter
from analytics.store import links
from analytics.store.filters import load_filter
from analytics.store.layers import add_layer
from analytics.store.links import View
from analytics.store.series import Crime, load_series, save_series
from analytics.web.filter.state import settings_of
from tests.data.exports import NAME, add, halves
from tests.helpers import MARKER, briefing_html, labeled, press, put_in, sent_by, text_of
from tests.incidents.town import export

ROWS = export()
CASES = ROWS.drop_duplicates("case_number")


def settings(**conditions):
    return {key: values for key, values in settings_of(Filter(**conditions)).items() if values}


def matching(app):
    return int(re.search(r"([\d,]+) incidents? (match|in the data)", text_of(app))[1].replace(",", ""))


def cases(kept):
    return ROWS["case_number"][kept].nunique()


def chips(app):
    return [each for each in app.button if each.key.startswith("condition:")]


def test_each_control_narrows_the_list_and_each_condition_goes_with_a_click(open_page, town):
    app = open_page("incidents", town)
    app.multiselect(key="control:offense").set_value(["Theft", "Robbery"]).run()
    app.text_input(key="control:text").set_value("knife OR truck").run()
    app.selectbox(key="control:column").set_value("loss").run()
    labeled(app.text_input, "Up to").set_value("lots").run()
    assert "takes numbers" in text_of(app) and len(chips(app)) == 2
    labeled(app.text_input, "Up to").set_value("300").run()
    kept = ROWS["offense"].isin(["Theft", "Robbery"]) & (ROWS["loss"] <= 300)
    assert matching(app) == cases(kept & ROWS["notes"].str.contains("knife|truck", case=False))
    assert "Theft and Robbery, Jan 1 to Apr 29, 2024; loss is up to 300; with “knife” or “truck”" in text_of(
        app
    )
    assert all("with knife or truck)" in name for _, name in app.session_state["tickets"] if "truck" in name)
    chips(app)[-1].click().run()
    assert matching(app) == cases(kept)
    assert matching(press(app, "Clear the filter")) == 700
    assert matching(press(app, "Undo")) == cases(kept)


def test_there_is_one_date_control(open_page, town):
    app = open_page("overview", town, settings={"overview.part": "recent"})
    assert "for Apr 23 to Apr 29" in text_of(app)
    app.selectbox(key="control:dates").set_value("Last 60 days").run()
    assert "for Mar 1 to Apr 29" in text_of(app)
    assert [each.label for each in app.number_input if "ays" in each.label] == []
    app.selectbox(key="control:dates").set_value("Chosen dates").run()
    assert (
        len(app.date_input) == 1
        and "2024-03-01" in app.query_params["from"]
        and "last-days" not in app.query_params
    )


def test_a_place_is_an_address_a_stores_name_or_an_uploaded_shape(open_page):
    app = open_page("incidents")
    labeled(app.text_input, "Of this place").set_value("quick stop").run()
    assert not chips(app)
    assert "within 1,000 ft of 463 Raven Ln" in text_of(press(app, "463 Raven Ln"))
    labeled(app.number_input, "Within (feet)").set_value(1250).run()
    assert "within 1,250 ft of" in text_of(app)
    far = halves().to_json().encode()
    assert "“inside far.geojson” leaves none" in text_of(put_in(app, "Or upload a shape", "far.geojson", far))
    partly = halves().assign(geometry=lambda layer: [layer.geometry[0], None]).to_json().encode()
    assert "Left out 1 row without a shape" in text_of(
        put_in(app, "Or upload a shape", "part.geojson", partly)
    )


def test_the_user_picks_the_geography_and_keeps_the_areas_already_chosen(open_page, town):
    add_layer(town, "areas", "Sides", halves(), "beat")
    app = open_page(
        "overview", town, settings={"overview.part": "table", "overview.by": "area", "area": "10"}
    )
    picker = app.selectbox(key="control:geography")
    assert picker.options == ["By beat", "By Sides (map)", "By ward"]
    picker.set_value("layer:Sides").run()
    assert set(app.dataframe[-1].value["Area"]) >= {"East", "West"} and "; in area 10" in text_of(app)
    app.selectbox(key="control:geography").set_value("ward").run()
    assert app.multiselect(key="control:area").options == list(map(str, range(1, 13)))


def test_areas_from_a_layer_stay_when_another_layer_is_added(open_page, workspace):
    add(workspace, ROWS.drop(columns=["beat", "ward"]))
    add_layer(workspace, "areas", "Sides", halves(), "beat")
    app = open_page("incidents", workspace)
    west = matching(app.multiselect(key="control:area").set_value(["West"]).run())
    add_layer(workspace, "areas", "Wards", halves(("1", "2")), "beat")
    assert matching(app.run()) == west == cases(ROWS["longitude"] <= -90.225)


def test_a_saved_filter_comes_back_and_never_widens(open_page, town):
    app = open_page("incidents", town, settings=settings(where=[("premise", "Home")], last_days=60))
    count = matching(app)
    for said in ("Saved the filter “Homes”", "already a saved filter"):
        labeled(app.text_input, "Save this filter as").set_value("Homes")
        assert said in text_of(press(app, "Save the filter"))
    assert load_filter(town, "homes").last_days == 60
    assert matching(press(open_page("incidents", town), "Homes")) == count
    add(town, ROWS.head(50), drop=("premise",))
    for page in ("incidents", "overview", "forecast"):
        app = press(open_page(page, town), "Homes")
        assert "no column or layer “premise”" in text_of(app) and not app.dataframe and len(chips(app)) == 2


@pytest.mark.parametrize(
    "address", [{"last-days": "soon"}, {"hours": "x"}, {"filter": "0123abcd"}, {"filter": '{"near": 1'}]
)
def test_an_address_that_cannot_be_read_shows_nothing_until_it_is_cleared(open_page, town, address):
    app = open_page("incidents", town, settings=address)
    assert app.warning and not app.dataframe
    assert matching(press(app, "Clear the filter")) == 700


def test_the_address_holds_a_token_that_a_reload_understands(open_page, town):
    app = open_page(
        "incidents", town, settings=settings(text=["knife"], near=["-90.2251,38.6251"], radius_m=900)
    )
    assert not re.search("knife|90.22", json.dumps(dict(app.query_params)))
    assert matching(open_page("incidents", town, settings=dict(app.query_params))) == matching(app) < 100


def test_paging_sorting_and_columns(open_page, town):
    app = open_page(
        "incidents", town, settings={"incidents.sort": "@case", "incidents.show": ["@case", "notes"]}
    )
    assert list(press(app, "Next").dataframe[0].value["Case"]) == list(CASES["case_number"][20:40])
    labeled(app.number_input, "Page").set_value(35).run()
    assert "681 to 700 of 700" in text_of(app) and list(app.dataframe[0].value) == ["Case", "notes"]
    app.multiselect(key="control:offense").set_value(["Theft"]).run()
    assert "1 to 20 of" in text_of(app)


def test_a_figure_opens_its_incidents_and_the_way_back_restores_the_filter(open_page, town):
    app = open_page("overview", town, settings={"offense": "Theft"})
    figure = int(app.metric[0].value)
    assert matching(press(app, "See them")) == figure and app.title[0].value == "Incidents"
    app.switch_page("../pages/incidents.py").run()
    assert "Theft, Jan 1 to Apr 29" in text_of(press(app, "Back to Overview"))


def test_a_selection_becomes_a_series_joins_one_and_goes_to_the_briefing(open_page, town):
    asked, kept = (
        settings(where=[("ward", "3")], offenses=["Robbery"]),
        (ROWS["ward"] == 3) & (ROWS["offense"] == "Robbery"),
    )
    assert f"{cases(kept)} crimes, not saved" in text_of(
        press(open_page("incidents", town, settings=asked), "Add and profile")
    )
    save_series(
        town, "Old", (Crime(-90.2, 38.6, "X1"), Crime(-90.2, 38.6, ROWS["case_number"][kept].iloc[0]))
    )
    for _ in range(2):
        app = open_page("incidents", town, settings=asked)
        labeled(app.radio, "Which incidents").set_value("all")
        labeled(app.selectbox, "Which series").set_value("Old")
        press(app, "Add and profile")
        assert len(load_series(town.item("series", "Old"))) == cases(kept) + 1
    press(open_page("incidents", town, settings=settings(text=["truck"])), "Add to briefing")
    html = briefing_html(load_briefing(town), town)
    assert "with “truck”" in html and html.split("<section>")[-1].count("<tr>") == 1 + cases(
        ROWS["notes"].str.contains("truck")
    )


@pytest.mark.parametrize("detail", [False, True])
def test_a_viewing_link_never_reveals_a_search_word_or_a_center(open_page, workspace, detail):
    add(workspace, ROWS.assign(notes=ROWS["notes"] + f" {MARKER}"))
    secret = settings(text=[MARKER.upper()], near=["-90.22513,38.62517"], radius_m=2_000)
    empty = settings(text=[f"{MARKER}x"], where=[("notes", "no such")])
    for asked in (secret, empty):
        view = View(
            "incidents", {"dataset": [NAME], "forecast.method": ["count"], "forecast.windows": ["1"]} | asked
        )
        token = links.create_link(
            workspace,
            "Chief",
            "viewer",
            pages=("incidents", "overview", "forecast"),
            detail=detail,
            view=view,
        )
        for page, part in [
            ("incidents", "list"),
            ("incidents", "counts"),
            ("overview", "summary"),
            ("forecast", "boxes"),
        ]:
            app = open_page(page, token=token, settings={f"{page}.part": part})
            if asked is secret:
                assert "with chosen words; within 6,561.7 ft of a chosen place" in text_of(app)
                if detail or part != "list":  # without detail, both parts are the counts
                    press(app, "Add to briefing")
            sent = (
                sent_by(app) + str(list(app.session_state.get("tickets", ()))) + str(dict(app.query_params))
            )
            assert not re.search(f"{MARKER}|90.22513|38.62517|filter's edge", sent, re.I), (page, part)
            assert detail or "24-00" not in sent
        assert not re.search(f"{MARKER}|90.22513", sent_by(open_page("briefing", token=token)), re.I)


def test_a_viewer_opens_no_incident_or_column_beyond_the_link(open_page, town):
    view = View(
        "incidents", {"dataset": [NAME], "offense": ["Robbery"], "incidents.show": ["@case", "premise"]}
    )
    token = links.create_link(town, "Chief", "viewer", pages=("incidents",), detail=True, view=view)
    robberies, edition = (
        set(ROWS["case_number"][ROWS["offense"] == "Robbery"]),
        town.item("dataset").digest[:6],
    )
    shown = 0
    for number in range(8):
        app = open_page(
            "incidents",
            token=token,
            settings={"incidents.open.part": f"{edition}-{number}", "incidents.show": "notes"},
        )
        sent = sent_by(app) if number == 0 else "".join(each.proto.body for each in app.get("html"))
        assert set(re.findall(r"24-\d{5}", sent)) <= robberies and "truck" not in sent
        shown += "<table" in sent
    assert 0 < shown < 8


def test_a_default_viewer_is_told_no_value_that_names_a_place_or_a_person(open_page, workspace):
    add(workspace, ROWS.assign(victim_name=["Smith, Mary", "Lee, John"] * (len(ROWS) // 2)))
    asked = settings(
        where=[("victim_name", "Lee, John"), ("premise", "Street")], between=[("longitude", "-90.2391", "")]
    )
    for by in ("victim_name", "address", "case_number", "premise"):
        view = View("incidents", {"dataset": [NAME], "incidents.by": [by]} | asked)
        app = open_page(
            "incidents", token=links.create_link(workspace, by, "viewer", pages=("incidents",), view=view)
        )
        assert not re.search("Lee|Oak St|24-00|90.2391", sent_by(app)) and bool(app.dataframe) == (
            by == "premise"
        )
    assert "victim_name is as chosen; premise is Street; longitude is as chosen" in text_of(app)


def test_the_standard_briefing_counts_by_the_same_geography_as_the_pages(open_page):
    assert labeled(open_page("overview").button, "In the briefing").disabled
