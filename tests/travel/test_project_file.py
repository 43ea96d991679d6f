"""A downloaded project, opened again."""

import io
import json
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
import shapely

from analytics.errors import InputError
from analytics.reading import Upload, read_layer
from analytics.reading.trips import read_trips
from analytics.reading.zones import read_zones
from analytics.render.exports import zip_bytes
from analytics.store import links
from analytics.store.layers import add_layer
from analytics.store.trips import add_trips, add_zones, load_trips
from analytics.travel.options import CURVES, Change, Stage, TravelOptions
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import Project, load_project
from analytics.travel.run.project_file import read_project, store_project
from analytics.travel.views.folders import project_zip
from tests.helpers import SAMPLE, real_data

PLAN = TravelOptions(
    model="poisson",
    offenses=("Burglary",),
    curves=(CURVES[0]._replace(height=0.4), *CURVES[1:]),
    by="time",
    changes=(Change("Z01", "dwellings", 600),),
    closed=("Orchard Rd",),
)


def downloaded(workspace, plan, name="Closure"):
    inputs = TravelInputs.stored(workspace, plan)
    return project_zip(Project(plan).run_all(inputs), inputs, name)


def files_in(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def results(content):
    return {name: data for name, data in files_in(content).items() if name.endswith((".csv", ".geojson"))}


@pytest.fixture(scope="module")
def whole(sample):
    return downloaded(sample, PLAN)


@pytest.mark.parametrize(
    "plan", [PLAN, TravelOptions(grid_m=1500), TravelOptions(zones=" none", streets=" none")]
)
def test_it_gives_the_same_results_in_a_workspace_that_has_other_data(sample, workspace, plan):
    add_trips(workspace, "solved_cases.csv", read_trips(pd.read_csv(SAMPLE / "solved_cases.csv")[:300]))
    add_zones(workspace, "beats", read_zones(SAMPLE / "beats.geojson"))
    add_layer(workspace, "streets", "few", read_layer(SAMPLE / "streets.geojson")[:50], "name")
    in_use, first = TravelInputs.stored(workspace, TravelOptions()), downloaded(sample, plan)
    name, project = store_project(workspace, read_project(Upload("p.zip", first)))
    assert project == load_project(workspace, name) and not any(run.error for run in project.runs.values())
    assert replace(project.plan, **dict.fromkeys(vars(in_use))) == replace(
        plan, **dict.fromkeys(vars(in_use))
    )
    assert results(downloaded(workspace, project.plan)) == results(first)
    pd.testing.assert_frame_equal(
        load_trips(workspace.item("trips", project.plan.trips)).rows, load_trips(sample.item("trips")).rows
    )
    assert replace(TravelInputs.stored(workspace, TravelOptions()), factors=None) == in_use


def test_centroid_zones_survive_and_a_second_opening_stores_no_second_copy(workspace):
    add_trips(workspace, "trips", read_trips(real_data("hague/trips.csv")))
    add_zones(workspace, "zones", read_zones(real_data("hague/zones.csv")))
    first = downloaded(workspace, TravelOptions())
    names = [store_project(workspace, read_project(Upload("p.zip", first)))[0] for _ in range(2)]
    assert names == ["Closure", "Closure 2"] and len(workspace.items("trips") + workspace.items("zones")) == 2
    assert results(downloaded(workspace, load_project(workspace, names[1]).plan)) == results(first)


def test_the_command_opens_it_even_when_zipped_again_inside_a_folder(
    whole, beatlens, tmp_path, workspace, data_dir
):
    (file := tmp_path / "p.zip").write_bytes(
        zip_bytes({f"sent/{name}": data for name, data in files_in(whole).items()})
    )
    done = beatlens("travel", "open", file, "--out", tmp_path / "out", "--json")
    assert done.json["what_if"]["closed_links"] > 1
    assert {name: (tmp_path / "out" / name).read_bytes() for name in results(whole)} == results(whole)
    assert beatlens("travel", "open", file, "--workspace", workspace.name, "--data-dir", data_dir).code == 0
    assert load_project(workspace, "Closure").plan.of_stage(Stage.WHAT_IF) == PLAN.of_stage(Stage.WHAT_IF)


def with_table(stem, change):
    def changed(files):
        table = pd.read_parquet(io.BytesIO(files[path := f"Inputs/{stem}.parquet"]))
        return files | {path: change(table).to_parquet(index=False)}

    return changed


def with_manifest(**changes):
    return lambda files: (
        files
        | {"Inputs/project.json": json.dumps(json.loads(files["Inputs/project.json"]) | changes).encode()}
    )


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda files: {"Mode split/modes.csv": b"a"}, "may hold only results"),
        (lambda files: files | {"Inputs/project.json": b"[" * 100_000}, "damaged"),
        (lambda files: files | {"Inputs/project.json": b" " * 2**24}, "longer than the limit"),
        (lambda files: files | {"Inputs/trips.parquet": b"PAR1"}, "damaged"),
        (lambda files: {name: data for name, data in files.items() if "streets" not in name}, "damaged"),
        (with_manifest(version=2), "later Beatlens"),
        (with_manifest(inputs={}), "damaged"),
        (with_manifest(name=""), "A name needs"),
        (with_manifest(settings={"model": "os.system"}), "Model cannot be"),
        (with_manifest(settings={"path": "../.."}), "no option"),
        (with_table("trips", lambda rows: rows.assign(weight=-1.0)), "damaged"),
        (with_table("trips", lambda rows: rows.assign(home_lat="north")), "damaged"),
        (with_table("trips", lambda rows: rows.assign(crime_lon=999.0)), "damaged"),
        (with_table("trips", lambda rows: rows.assign(extra=1)), "damaged"),
        (with_table("zones", lambda rows: rows.assign(id="Z")), "damaged"),
        (with_table("zones", lambda rows: rows.assign(polygon=b"junk")), "damaged"),
        (with_table("attributes", lambda rows: rows[:3]), "damaged"),
        (with_table("streets", lambda rows: rows.drop(columns="name")), "damaged"),
        (
            with_table("streets", lambda rows: rows.assign(geometry=shapely.Point(1, 1).wkb)),
            "must be LineString",
        ),
    ],
)
def test_a_changed_file_is_refused_before_anything_is_stored(whole, change, said):
    inputs = {name: data for name, data in files_in(whole).items() if name.startswith("Inputs")}
    with pytest.raises(InputError, match=said):
        read_project(Upload("p.zip", zip_bytes(change(inputs))))


def test_what_is_no_zip_or_unpacks_to_too_much_is_refused(whole):
    for content, said in (
        (whole[:999], "zip"),
        (zip_bytes({"Inputs/project.json": bytes(2**28 + 1)}), "unpacks to more"),
    ):
        with pytest.raises(InputError, match=said):
            read_project(Upload("p.zip", content))


def test_a_viewer_with_detail_gets_the_results_and_no_offenders_home(open_page, city):
    token = links.create_link(
        city, "x", "viewer", pages=["travel"], detail=True, view=links.View("travel", {})
    )
    offered = str([link.proto for link in open_page("travel", token=token).get("link_button")])
    assert "Results only" in offered and "whole project" not in offered
    assert not [name for name in files_in(downloaded(city, TravelOptions(), None)) if "Inputs" in name]
