import io
import zipfile

import numpy as np
import pandas as pd
import pytest
import shapely
from pydantic import TypeAdapter

from analytics.analysis.context import Context
from analytics.errors import InputError
from analytics.reading import read_layer
from analytics.reading.trips import read_trips
from analytics.store import links
from analytics.store.layers import add_layer
from analytics.store.trips import add_trips
from analytics.travel import findings
from analytics.travel.options import NONE, STAGES, Change, TravelOptions
from analytics.travel.run import stages
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import Project, load_project, runnable
from analytics.travel.views.folders import project_zip
from tests.helpers import SAMPLE, labeled, press, put_in, text_of

PARTS = {
    "results": "Half of offenders",
    "setup": "solved trips run between 80 zones",
    "generation": "More start in zones with higher dwellings",
    "distribution": "Gravity model",
    "split": "This is an assumption",
    "assignment": "The most traveled route",
    "what-if": "No change has been made",
}
FINDINGS = [
    findings.solved_trips, findings.origins, findings.destinations, findings.between_zones, findings.by_mode,
    findings.street_loads, findings.top_routes, findings.scenario,
]  # fmt: skip


def states(app):
    return [text_of(app).split(f"{stage.title}: ")[1].split("]")[0] for stage in STAGES]


@pytest.mark.parametrize(("part", "words"), PARTS.items())
def test_every_part_opens_on_a_result(open_page, part, words):
    app = open_page("travel", settings={"travel.part": part})
    assert words in text_of(app)
    assert (states(app), list(app.warning)) == (["done"] * 4, [])


def test_a_change_makes_later_stages_stale_and_a_failure_keeps_earlier_ones(open_page):
    app = open_page("travel", settings={"travel.part": "distribution"})
    labeled(app.number_input, "Minimum trips per cell").set_value(999).run()
    assert states(app) == ["done", "stale", "stale", "stale"]
    assert "last result" in text_of(app)
    press(app, "Run all stages")
    assert states(app) == ["done", "failed", "stale", "stale"]
    assert "empties the matrix" in text_of(app)
    press(app, "Drop them and run")
    assert states(app) == ["done"] * 4


def test_a_saved_project_reopens_and_goes_stale_with_new_trips(open_page, city):
    app = open_page("travel", city, settings={"travel.model": "poisson", "travel.offenses": "Burglary"})
    labeled(app.text_input, "Project name").set_value("Burglaries")
    press(app, "Save")
    assert load_project(city, "Burglaries").plan == TravelOptions(model="poisson", offenses=("Burglary",))
    app = open_page("travel", city)
    assert ("Project: Burglaries." in text_of(app), states(app)) == (True, ["done"] * 4)
    add_trips(city, "newer", read_trips(pd.read_csv(SAMPLE / "solved_cases.csv")[:2000]))
    assert states(open_page("travel", city)) == ["stale"] * 4


def test_what_if_changes_a_zone_and_closes_a_street(open_page):
    app = open_page("travel", settings={"travel.part": "what-if"})
    labeled(app.number_input, "New value").set_value(600).run()
    press(app, "Apply")
    labeled(app.multiselect, "Close streets").select("Orchard Rd").run()
    assert "With dwellings at 600 in zone Z01 and Orchard Rd closed, trips rise" in text_of(app)
    labeled(app.toggle, "Pick blocks on a map").set_value(True).run()
    press(app, "Undo all changes")
    assert "No change has been made" in text_of(app)


def test_an_empty_workspace_takes_an_upload_and_runs_on_a_grid(open_page, workspace):
    assert "needs solved cases" in text_of(open_page("travel", workspace))
    app = put_in(
        open_page("travel", workspace), "Solved", "solved.csv", (SAMPLE / "solved_cases.csv").read_bytes()
    )
    press(app, "Use these solved cases")
    assert states(app) == ["done", "done", "done", "needs streets"]


def test_stored_cases_can_be_deleted(open_page, city):
    app = open_page("travel", city, settings={"travel.part": "setup"})
    press(app, "Move to the trash")
    assert (city.item("trips"), "needs solved cases" in text_of(app)) == (None, True)


def test_the_zip_has_the_stages_that_are_done(sample):
    sources = TravelInputs.stored(sample, TravelOptions())
    project = Project(TravelOptions(speed_column="boat"))
    for stage in runnable(sources):
        project = project.run(sources, stage)
    archive = zipfile.ZipFile(io.BytesIO(project_zip(project, sources)))
    assert {name.split("/")[0] for name in archive.namelist()} == {stage.title for stage in STAGES}
    assert "Mode split/modes_by_origin.geojson" in archive.namelist()
    assert b"boat" in archive.read("Network assignment/settings.json")


def test_a_plan_survives_json():
    plan = TravelOptions(
        changes=(Change("Z1", "jobs", 2),), closed_at=((1.5, 2.5),), one_way_codes=(("x", "both"),)
    )
    adapter = TypeAdapter(TravelOptions)
    assert hash(adapter.validate_python(adapter.dump_python(plan, mode="json"))) == hash(plan)


@pytest.mark.parametrize(
    "plan", [TravelOptions(), TravelOptions(model="observed"), TravelOptions(impedance="observed")]
)
def test_a_default_viewer_gets_no_small_count(sample, plan):
    plan = TravelOptions(**vars(plan) | {"offenses": ("Robbery",), "closed": ("Orchard Rd",)})
    found = {finding: finding(Context(sample, detail=False), plan) for finding in FINDINGS}
    counts = [
        found[findings.solved_trips].map.layers[1].values,
        found[findings.between_zones].table["Observed trips"],
    ]
    counts += [chart.layer[0].data.observed for chart in found[findings.origins].charts]
    counts += [[float(tip.rpartition(": ")[2]) for tip in found[findings.between_zones].map.layers[1].tips]]
    if plan.model == "observed":
        counts += [found[side].map.layers[1].values for side in (findings.origins, findings.destinations)]
    if "observed" in (plan.model, plan.impedance):
        assert (found[findings.street_loads].map.layers[0].values % 5 == 0).all()
    shown = np.concatenate(counts)
    assert (shown >= 5).any()
    assert not ((shown > 0) & (shown < 5)).any()
    assert [download.filename for finding in found.values() for download in finding.downloads] == [
        "modes.csv"
    ]


def test_a_default_viewer_is_not_told_about_rows(city):
    add_trips(city, "typo", read_trips(pd.DataFrame({"ORIGIN": ["Z01", "Z99"], "DEST": "Z02", "FREQ": 1})))
    with pytest.raises(InputError, match="can see why"):
        findings.solved_trips(Context(city, detail=False), TravelOptions())


def test_a_link_shows_results_without_buttons(open_page, city):
    view = links.View("travel", {"travel.by": ["time"]})
    token = links.create_link(city, "Commander", "viewer", pages=["travel"], view=view)
    app = open_page("travel", token=token)
    assert "quickest way" in text_of(app)
    for part, words in PARTS.items():
        app.segmented_control(key="control:travel.part").set_value(part).run()
        assert words in text_of(app)
        assert {button.label for button in app.button} <= {"Add to briefing"}
        assert "whole project" not in str([link.proto for link in app.get("link_button")])


@pytest.mark.parametrize("detail", [True, False])
def test_the_table_of_modes_counts_trips(sample, detail):
    table = findings.by_mode(Context(sample, detail=detail), TravelOptions()).table
    assert table["Trips"].sum() == pytest.approx(2356, abs=1) and table["Percent"][0] == 42.3


@pytest.mark.parametrize(
    ("modes", "figure"),
    [
        (("walk",), ("Mean speed on foot (mph)", "3.1")),
        (("walk", "bike"), ("Mean speed by bike (mph)", "9.3")),
    ],
)
def test_walkers_and_cyclists_go_at_their_own_pace(sample, modes, figure):
    plan = TravelOptions(modes=modes, by="time")
    assert findings.street_loads(Context(sample), plan).figures[-1] == figure
    routes = findings.top_routes(Context(sample), plan).table
    assert (60 * routes["Length (mi)"] / routes.iloc[:, 4]).to_numpy() == pytest.approx(
        float(figure[1]), rel=0.06
    )
    everyone = findings.street_loads(Context(sample), TravelOptions())
    assert "by car" in everyone.figures[-1][0] and "on foot and by bike take longer" in " ".join(
        everyone.notes
    )


@pytest.mark.parametrize("finding", FINDINGS)
def test_every_result_on_an_automatic_grid_says_so(sample, finding):
    found = finding(Context(sample), TravelOptions(zones=NONE, closed=("Orchard Rd",)))
    assert "grid of squares 0.62 mi wide" in " ".join([found.sentence, *found.warnings])
    assert "grid" not in " ".join(finding(Context(sample), TravelOptions()).warnings)


def test_streets_without_names_get_a_table_and_the_reason(city):
    add_layer(city, "streets", "bare", read_layer(SAMPLE / "streets.geojson")[["geometry"]])
    found = findings.street_loads(Context(city), TravelOptions())
    assert len(found.table) == 15 and found.table["Street"].str.fullmatch(r"Unnamed line \d+").all()
    assert found.table["Its busiest block"].str.len().min() > 0 and "gives no name" in found.warnings[-1]


def test_a_closed_block_is_drawn_closed_and_reopens_alone(sample, open_page):
    inputs = TravelInputs.stored(sample, TravelOptions())
    graph, links = inputs.graph(), np.argsort(-stages.assign(inputs, TravelOptions()).loads.volume)[:2]
    middles = shapely.get_coordinates(
        shapely.line_interpolate_point(graph.lines[links], 0.5, normalized=True)
    )
    places = graph.projection.to_degrees(middles).round(6).tolist()
    *_, loads, closed = findings.scenario(Context(sample), TravelOptions(closed_at=places)).map.layers
    assert len(closed.geometry) == 2 and not shapely.equals(loads.geometry[:, None], closed.geometry).any()
    app = open_page("travel", settings={"travel.part": "what-if", "travel.closed_at": [*map(str, places)]})
    assert "With 1 block closed" in text_of(press(app, inputs.block_names(links)[0]))
    assert inputs.block_names(links)[1] in [button.label for button in app.button]
