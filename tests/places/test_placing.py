"""Geocoding in datasets, commands and pages."""

import json

import numpy as np
import pandas as pd
import pytest

from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.places.run.geocoding import agreement, matches_in
from analytics.reading import read_incidents, read_layer
from analytics.store import trash
from analytics.store.datasets import add_export, find_dataset, place_by_hand, refresh, set_excluded
from analytics.store.layer_guesses import guess_kind
from analytics.store.layers import add_layer
from tests.helpers import SAMPLE, labeled, press, put_in, text_of
from tests.places.grid import PLANE, at, centerlines, crimes, meters


def test_a_dataset_that_was_stored_before_its_addresses_were_looked_up_offers_that(open_page, workspace):
    add_export(workspace, "Town", read_incidents(crimes(30).drop(columns=["lon", "lat"])), "a.csv")
    add_layer(workspace, "streets", "Streets", centerlines(), "STREET")
    app = press(open_page("data", workspace, settings={"data.part": "addresses"}), "Look them up")
    assert "30 (100.0%) are placed" in text_of(app) and "Look them up" not in [
        each.label for each in app.button
    ]


def test_a_files_briefing_has_the_streets_that_it_was_given(beatlens, tmp_path):
    crimes().drop(columns=["lon", "lat"]).to_csv(tmp_path / "a.csv", index=False)
    centerlines().to_file(tmp_path / "s.geojson")
    assert (
        beatlens(
            "brief", tmp_path / "a.csv", "--streets", tmp_path / "s.geojson", "--out", tmp_path / "a.html"
        ).code
        == 0
    )
    html = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert ">Cedar St</text>" in html and " St from " in html


def test_the_command_keeps_the_rows_and_their_own_coordinates(beatlens, tmp_path):
    rows = crimes(30).assign(note="=1+1")
    rows.loc[::2, ["lon", "lat"]], rows.loc[4, "address"] = np.nan, "9 Quokka St"
    rows.to_csv(tmp_path / "a.csv", index=False)
    centerlines().to_file(tmp_path / "s.geojson")
    said = beatlens(
        "geocode",
        tmp_path / "a.csv",
        "--streets",
        tmp_path / "s.geojson",
        "--out",
        tmp_path / "b.csv",
        "--json",
    ).json
    found = pd.read_csv(tmp_path / "b.csv")
    assert found["case_number"].equals(rows["case_number"]) and set(found["note"]) == {"'=1+1"}
    assert found[["lon", "lat"]][1::2].equals(rows[["lon", "lat"]][1::2]) and set(found["match"][1::2]) == {
        "given"
    }
    assert (said["placed"], said["unplaced"], said["unplaced_addresses"][0]["address"]) == (
        14,
        1,
        "9 Quokka St",
    )
    assert sum(each["lacking"] for each in said["by_offense"]) == 15
    rows[["address"]].to_csv(tmp_path / "a.csv", index=False)
    assert "--streets" in beatlens("geocode", tmp_path / "a.csv", "--out", tmp_path / "b.csv").err


def located(workspace, **filter):
    return Context(workspace, Filter(**filter)).incidents.summary().located


def test_a_dataset_is_placed_while_it_has_streets_and_by_hand_for_good(workspace):
    rows = crimes(100).drop(columns=["lon", "lat"])
    rows.loc[:2, "address"] = "Quick Stop"
    add_export(workspace, "Town", read_incidents(rows), "a.csv")
    streets = add_layer(workspace, "streets", "Streets", centerlines(), "STREET")
    refresh(workspace)
    found = matches_in(find_dataset(workspace, "Town"))
    assert found.by_kind() == {"number": 97, "none": 3} and located(workspace) == 97
    assert found.unplaced().to_numpy().tolist() == [["Quick Stop", "no number or cross street", 3]]

    place_by_hand(workspace, "Town", "Quick Stop", at(50, 50))
    later = crimes(10, seed=1).drop(columns=["lon", "lat"]).assign(address="QUICK STOP")
    add_export(workspace, "Town", read_incidents(later), "b.csv")
    assert located(workspace, near=("{},{}".format(*at(50, 50)),), radius_m=1) == 13
    trash.discard(workspace, streets)
    refresh(workspace)
    assert located(workspace) == 13
    place_by_hand(workspace, "Town", "Quick Stop", None)
    assert located(workspace) == 0


def test_an_export_without_coordinates_learns_from_earlier_ones_but_not_from_an_excluded_point(workspace):
    earlier = crimes(60)
    add_export(workspace, "Town", read_incidents(earlier), "a.csv")
    later = (
        crimes(20, seed=1).drop(columns=["lon", "lat"]).assign(address=earlier["address"][:20].str.title())
    )
    add_export(workspace, "Town", read_incidents(later), "b.csv")
    assert matches_in(find_dataset(workspace, "Town")).by_kind() == {"given": 60, "known": 20}
    set_excluded(workspace, "Town", [tuple(earlier.loc[0, ["lon", "lat"]])])
    assert located(workspace) == 78


def test_the_agencys_coordinates_stand_and_test_the_streets(workspace):
    rows = crimes(200)
    rows.loc[0, ["lon", "lat"]] = at(5000, 5000)
    add_layer(workspace, "streets", "Streets", centerlines(), "STREET")
    add_export(workspace, "Town", read_incidents(rows), "a.csv")
    context = Context(workspace)
    assert sorted(context.incidents.located()["lon"]) == sorted(rows["lon"])
    tested, close = agreement(find_dataset(workspace, "Town"), context.places)
    assert tested == rows["address"].nunique() and round(tested * (1 - close)) == 1


def test_a_typed_address_or_crossing_centers_a_circle(workspace):
    rows = crimes()
    add_export(workspace, "Town", read_incidents(rows), "a.csv")
    add_layer(workspace, "streets", "Streets", centerlines(), "STREET")
    within = (np.hypot(*(meters(rows) - (400, 400)).T) <= 151).sum()
    assert located(workspace, near=("cedar st and third ave",), radius_m=151) == within > 0
    with pytest.raises(InputError, match="cannot be placed: no such number"):
        located(workspace, near=("9000 Cedar St",), radius_m=100)


def test_a_suspects_address_needs_no_coordinates(beatlens, open_page, city, tmp_path):
    (tmp_path / "a.csv").write_text("suspect,home address\nA,463 Raven Lane\nB,1 Quokka St\n")
    arguments = SAMPLE / "open_series.csv", "--method", "rossmo", "--at", tmp_path / "a.csv"
    one, other = beatlens("profile", *arguments, "--streets", SAMPLE / "streets.geojson", "--json").json["at"]
    assert one["score"] > 0 and other["score"] is None
    app = open_page("profile", city, settings={"profile.part": "addresses"})
    labeled(app.text_input, "An address").set_value("465 Raven Lane")
    assert "465 Raven Lane ranks first of 1" in text_of(press(app, "Rank it"))
    labeled(app.text_input, "An address").set_value("1 Quokka St")
    assert "cannot be placed: unknown street" in text_of(press(app, "Rank it"))


def test_address_points_are_told_from_risk_factors_and_place_a_dataset(open_page, workspace):
    numbers = np.arange(1, 2001)
    lon, lat = PLANE.to_degrees(np.column_stack([numbers, numbers * 0])).T
    points = pd.DataFrame({"LON": lon, "LAT": lat, "NUMBER": numbers, "STREET": "LONG ROAD"})
    assert (guess_kind(read_layer(points)), guess_kind(read_layer(points[:50]))) == ("addresses", "factors")
    rows = (
        crimes(3)
        .drop(columns=["lon", "lat"])
        .assign(address=["7 Long Rd", "1200 block of Long Rd", "5000 Long Rd"])
    )
    add_export(workspace, "Town", read_incidents(rows), "a.csv")
    app = open_page("data", workspace, settings={"data.part": "layers"})
    press(put_in(app, "Boundary", "points.csv", points.to_csv(index=False).encode()), "Add layer")
    assert sorted(meters(Context(workspace).incidents.located())[:, 0]) == pytest.approx([7, 1249.5], abs=1)
    with pytest.raises(InputError, match="have no addresses"):
        add_layer(workspace, "addresses", "Bare", read_layer(points[["LON", "LAT"]]))


def test_the_page_says_what_a_street_file_is_good_for_before_it_is_added(open_page, workspace):
    add_export(workspace, "Town", read_incidents(crimes(100).drop(columns=["lon", "lat"])), "a.csv")
    for layer, said in (
        (centerlines(), "These streets place 9"),
        (centerlines()[["STREET", "geometry"]], "no address ranges"),
        (read_layer(SAMPLE / "streets.geojson"), "may be another city's"),
    ):
        app = open_page("data", workspace, settings={"data.part": "layers"})
        assert said in text_of(
            put_in(app, "Boundary", "s.geojson", json.dumps(layer.__geo_interface__).encode())
        )
        assert "street centerlines" in text_of(press(app, "Discard"))
