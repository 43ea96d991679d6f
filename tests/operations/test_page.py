from datetime import date

from analytics.analysis.briefings import load_briefing
from analytics.analysis.context import Context
from analytics.operations import findings
from analytics.operations.options import OperationOptions
from analytics.operations.run.stored import OPERATIONS
from analytics.store.links import View, create_link
from analytics.store.sample import OPERATION
from tests.helpers import SAMPLE, briefing_html, labeled, press, put_in, text_of


def test_an_operation_is_planned_then_judged_briefed_and_shared(open_page, city):
    app = open_page("operations", city)
    labeled(app.text_input, "Its name").set_value("Night *owl*")
    press(app, "Create the operation")
    labeled(app.multiselect, "Areas").set_value(["B07", "B09"]).run()
    press(app, "Make them the targets")
    assert "It takes a fall of" in text_of(app) and "before the operation begins" in text_of(app)
    press(app, "Add to briefing")

    labeled(app.date_input, "First day").set_value(date(2025, 3, 1)).run()
    assert "From Mar 1 to Mar 28, 2025, the targets had" in text_of(app)
    assert "Night *owl*: did it work?<span>: All offenses in B07 and B09" in briefing_html(
        load_briefing(city), city
    )

    labeled(app.segmented_control, "Choose them by").set_value("file").run()
    put_in(app, "Polygons", "city.geojson", (SAMPLE / "boundary.geojson").read_bytes())
    assert "no comparable places" in text_of(app)
    press(app, "Undo")
    assert OPERATIONS.named(city)["Night *owl*"].places == "B07 and B09"

    view = View("operations", {"operations.name": ["Night *owl*"]})
    viewer = open_page(
        "operations", token=create_link(city, "Chief", "viewer", pages=["operations"], detail=True, view=view)
    )
    assert (
        "the targets had" in text_of(viewer)
        and not viewer.date_input
        and viewer.selectbox[0].options == ["Night *owl*"]
    )


def test_a_visitor_to_the_sample_takes_a_forecasts_boxes_and_changes_nothing_stored(open_page, sample):
    app = open_page("operations")
    assert "too few incidents to tell" in text_of(app)
    labeled(app.segmented_control, "Choose them by").set_value("boxes").run()
    press(app, "Make the boxes the targets")
    assert "in 20 boxes of the forecast for Jun 2, 2025" in text_of(app)
    assert OPERATIONS.named(sample)[OPERATION].places == "B05"


def test_each_count_opens_its_incidents(sample):
    found = findings.result(Context(sample), OperationOptions(name=OPERATION))
    behind = [
        Context(sample, found.behind.cell(row, "Incidents")).incidents.summary().incidents for row in (0, 1)
    ]
    assert behind == list(found.table["Incidents"])
