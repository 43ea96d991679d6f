"""format_1.zip is a synthetic data folder as the first release wrote it. Every release must open it whole."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from analytics.analysis.briefings import load_briefing
from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.nibrs.findings import standing
from analytics.nibrs.options import NibrsOptions
from analytics.store import datasets, links, nibrs
from analytics.store.catalogue import Catalogue
from analytics.store.datasets.changes import listing_for
from analytics.store.datasets.exporting import exported
from analytics.store.datasets.problems import problems
from analytics.store.drafts import load_draft
from analytics.store.incidents import Incidents
from analytics.store.layers import load_layer
from analytics.store.series import load_series
from analytics.store.trips import load_trips, load_zones
from analytics.store.workspaces import all_workspaces
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import load_project, runnable
from tests.data.exports import upload
from tests.helpers import all_analyses, briefing_html, text_of

FIXTURE = Path(__file__).with_name("format_1.zip")
VIEWING_TOKEN = "hh2n2UmOA2JluImkXqRcxCntHM750mReAB9qpz2Svwg"
REVOKED_TOKEN = "2xVaoz_CHKgANv0k24tNH9HynIm8GjyQaZfCvV1_Lg0"
RELEASED_LAYERS = ("boundary", "areas", "streets", "factors")


@pytest.fixture
def stored(data_dir):
    with zipfile.ZipFile(FIXTURE) as folder:
        folder.extractall(data_dir)
    (workspace,) = all_workspaces(Catalogue(data_dir))
    return workspace


def test_the_dataset_keeps_its_imports_rules_and_undo(stored):
    dataset = datasets.find_dataset(stored, "Incidents")
    summary = Incidents.of(dataset.item).summary()
    assert (summary.incidents, summary.located) == (1492, 1456)
    assert str(dataset.imports[1].changes) == "100 new, 1 replaced, 49 unchanged"
    assert len(problems(dataset, 0)) == len(dataset.excluded) == 1
    assert set(dataset.groups.values()) == {"Assault"}
    assert [past.merged for past in dataset.imports] == [True, False]
    listed = listing_for(stored, dataset, 1)
    assert listed["outcome"].value_counts().to_dict() == {"new": 100, "replaced": 1}
    assert (
        Incidents.of(datasets.take_back(stored, "Incidents", dataset.imports[1]).item).summary().incidents
        == 1392
    )


def test_importing_an_export_again_fills_in_its_columns(stored):
    before = exported(datasets.find_dataset(stored, "Incidents"))
    for part in (before[:900], before[900:]):
        file = upload(part.assign(premises=part["address"].str.len().astype(str) + " rooms"))
        reading = datasets.read_for(datasets.find_dataset(stored, "Incidents"), file)
        dataset, done = datasets.import_export(stored, "Incidents", reading, file.name)
        assert done.changes.replaced + done.changes.unchanged == reading.incidents
    after = exported(dataset)
    pd.testing.assert_frame_equal(after[before.columns], before)
    assert list(after["premises"]) == list(before["address"].str.len().astype(str) + " rooms")
    assert all(stored.item(kind).datasets == ("Incidents",) for kind in RELEASED_LAYERS)


def test_every_other_item_loads(stored):
    for kind in RELEASED_LAYERS:
        assert len(load_layer(stored.item(kind))) == stored.item(kind).meta["features"]
    assert len(load_trips(stored.item("trips")).rows) == 500
    assert len(load_zones(stored.item("zones"))) == 80
    assert len(load_series(stored.item("series"))) == 8
    assert [len(nibrs.agencies(file)) for file in nibrs.stored_files(stored)] == [2, 56]
    compared = standing(Context(stored), NibrsOptions(files=("NE-2019 (synthetic)",)))
    assert compared.table["Count"].min() > 0 and "no clearances" in compared.warnings[-1]
    project = load_project(stored, "Project")
    sources = TravelInputs.stored(stored, project.plan)
    assert project.plan.model == "poisson"
    assert [project.state(stage, sources) for stage in runnable(sources)] == ["done"] * 5
    assert Context(stored).units == "kilometers"
    assert len(stored.events()) == 17


def test_the_briefing_prints_every_finding(stored):
    html = briefing_html(load_briefing(stored), stored)
    assert html.count("<section>") == 9 and ">Left out. " not in html
    assert "A note." in html and "28 days<b>231</b>" in html


def test_links_and_owners_keep_their_access(stored, open_page):
    assert [link.role for link in links.held_by(stored.catalogue, "the-owners-browser")] == ["owner"]
    assert links.redeem(stored.catalogue, REVOKED_TOKEN, "browser") is None
    assert "Assault, Jun 1 to Dec 14, 2025" in text_of(open_page("overview", token=VIEWING_TOKEN))


def test_it_restores_as_a_backup(beatlens):
    assert beatlens("restore", FIXTURE, "--json").json == {"workspaces": 1, "damaged": [], "notes": []}


FORECAST = {"method": "kde", "start": None, "days": 14, "boxes": 9, "coverage_percent": None, "cell_m": None,
            "shift": [22, 6], "windows": 1, "settings": {"bandwidth_m": 200.0, "kernel": "quartic"}}  # fmt: skip
PROFILE = {"series": {"name": "Open series", "crimes": [], "off": []}, "method": "jtc", "use_solved": False,
           "settings": {"decay": "normal", "parameters": [["mean", 1.0]], "cells": 900}}  # fmt: skip


@pytest.fixture
def old(data_dir):
    """Runs SQL on the folder while it is still in format 1."""
    with zipfile.ZipFile(FIXTURE) as folder:
        folder.extractall(data_dir)

    def run(statement, *parameters):
        with closing(sqlite3.connect(data_dir / "catalogue.sqlite")) as connection, connection:
            return connection.execute(statement, parameters).fetchall()

    return run


def test_every_released_finding_keeps_its_id():
    released = {
        "overview": "headline table weekly density rise_and_fall day_and_hour repeats recent ",
        "forecast": "hot_spots model_comparison risk_terrain near_repeats area_trends officer_placement ",
        "profile": "search_areas influence methods ranked_addresses pattern calibration best_method "
        "by_crime_type statistics ",
        "nibrs": "likelihood correlations clusters peers data_quality counts ",
        "travel": "solved_trips origins destinations between_zones by_mode street_loads top_routes scenario ",
    }
    ids = {f"{feature}.{name}" for feature, names in released.items() for name in names.split()}
    assert len(ids) == 37 and ids <= {analysis.id for analysis in all_analyses()}


def test_nested_options_become_flat_and_a_repeated_finding_keeps_both_notes(old, data_dir):
    stored = [
        ("forecast.findings.hot_spots", FORECAST, "One."),
        ("forecast.findings.hot_spots", FORECAST, "Two."),
        ("forecast.findings.model_comparison", {"methods": [], "forecast": FORECAST}, ""),
        ("forecast.area_findings.area_trends", {"weights": [["Assault", 9.0]]}, ""),
        (
            "profile.search.ranked_addresses",
            {"profile": PROFILE, "addresses": [{"name": "A", "lon": -101.5, "lat": 42.4}]},
            "",
        ),
        ("profile.pattern.pattern", {"series": PROFILE["series"], "weights": "later", "area_m2": None}, ""),
        ("profile.accuracy.calibration", {"settings": PROFILE["settings"]}, ""),
        ("overview.places.rise_and_fall", {"group": "offense", "shift_days": 7, "recent_days": 7}, ""),
        ("jurisdictions.likeness.clusters", {"method": "merger", "clusters": 3}, ""),
    ]
    entries = [
        {"analysis": key, "filter": {}, "options": options, "note": note} for key, options, note in stored
    ]
    old(
        "UPDATE items SET meta = ? WHERE kind = 'briefing'",
        json.dumps({"title": "T", "note": "", "entries": entries}),
    )
    (workspace,) = all_workspaces(Catalogue(data_dir))
    entries = load_briefing(workspace).entries
    boxes, tested, trend, addresses, pattern, lengths, shifts, clusters = (
        e.analysis.model.of(e.options) for e in entries
    )
    assert entries[0].note == "One. Two." and (boxes.bandwidth_m, boxes.shift, boxes.kernel) == (
        200,
        (22, 6),
        "quartic",
    )
    assert (tested.methods, tested.days, trend.weights) == (("all",), 14, (("Assault", 9),))
    assert (addresses.series.name, addresses.addresses[0].name, addresses.use_solved) == (
        "Open series",
        "A",
        False,
    )
    assert (pattern.weigh, lengths.decay, shifts.compare_days, clusters.method) == (
        "later",
        "normal",
        7,
        "merger",
    )
    assert old("PRAGMA user_version") == [(2,)]


@pytest.mark.parametrize(
    ("was", "recent", "dates"),
    [
        (("90-days", "2020-01-01", None), None, (None, None, 90)),
        (("custom", "2025-01-01", "2025-03-31"), None, ("2025-01-01", "2025-03-31", None)),
        (("all", None, None), 7, (None, None, None)),
        (("all", None, None), 14, (None, None, 14)),
        (("12-months", None, None), 7, (None, None, 7)),
        (("custom", "2025-01-01", "2025-03-31"), 3, ("2025-03-29", "2025-03-31", None)),
    ],
)
def test_a_period_and_the_recent_days_become_the_filters_dates(old, data_dir, was, recent, dates):
    entry = {
        "analysis": "overview.places.recent" if recent else "overview.places.density",
        "filter": dict(zip(("period", "first", "last"), was, strict=True)),
        "options": {"recent_days": recent or 30},
        "note": "",
    }
    old(
        "UPDATE items SET meta = ? WHERE kind = 'briefing'",
        json.dumps({"title": "", "note": "", "entries": [entry]}),
    )
    given = zip(("period", "from", "to", "overview.recent"), (*was, recent or 30), strict=True)
    part = {"overview.part": ["recent" if recent else "summary"]}
    view = {"page": "overview", "settings": {key: [str(value)] for key, value in given if value} | part}
    old("UPDATE links SET view = ? WHERE role = 'viewer'", json.dumps(view))
    link = links.redeem(Catalogue(data_dir), VIEWING_TOKEN, "browser")
    now = zip(("from", "to", "last-days"), dates, strict=True)
    assert link.view.settings == {key: [str(value)] for key, value in now if value} | part
    (workspace,) = all_workspaces(Catalogue(data_dir))
    assert load_briefing(workspace).entries[0].filter == Filter(
        first=dates[0], last=dates[1], last_days=dates[2]
    )


def test_a_links_pages_and_settings_mean_what_they_meant(old, data_dir, open_page):
    settings = {
        "forecast.method": "kde", "forecast.kde.bandwidth_ft": "1000", "forecast.kde.bandwidth_m": "50",
        "forecast.sepp.trigger_ft": "90", "forecast.kernel": "Quartic", "forecast.windows": "1", "forecast.per": "grid",
        "forecast.officers": "33", "forecast.trend.method": "best", "forecast.rtm.blocks": "2", "profile.buffer": "0.5",
        "jurisdictions.part": "clusters", "jurisdictions.preset": "paper", "jurisdictions.paper_basis": "shares",
        "jurisdictions.standard_population": "9", "jurisdictions.method": "ward", "overview.compare": "7",
    }  # fmt: skip
    settings = {key: [value] for key, value in settings.items()}
    old("UPDATE workspaces SET preferences = '{}'")  # miles
    old(
        "INSERT INTO items SELECT id, 'draft', 'owner settings', 1, created, ?, '{}' FROM workspaces",
        json.dumps(settings),
    )
    old(
        "UPDATE links SET pages = ?, view = ?, detail = 1 WHERE role = 'viewer'",
        json.dumps(["overview", "forecast", "jurisdictions"]),
        json.dumps({"page": "jurisdictions", "settings": settings}),
    )
    link = links.redeem(Catalogue(data_dir), VIEWING_TOKEN, "browser")
    assert (link.view.page, link.pages) == ("nibrs", ("overview", "forecast", "nibrs"))
    assert link.view.settings == load_draft(link.workspace, "owner settings") | {
        "forecast.backtest.methods": ["all"]
    }
    assert {key: values[0] for key, values in link.view.settings.items()} == {
        "forecast.backtest.methods": "all", "forecast.method": "kde",
        "forecast.kde.bandwidth_m": "304.8", "forecast.sepp.trigger_m": "27.432",
        "nibrs.standard.min_population": "9",
        "forecast.kde.kernel": "quartic", "forecast.windows": "1", "forecast.trend.grid": "True",
        "forecast.trend.officers": "33", "forecast.trend.method": "", "forecast.rtm.blocks": "2",
        "profile.buffer_m": "804.672", "nibrs.part": "clusters", "nibrs.preset": "paper", "nibrs.paper.basis": "shares",
        "nibrs.method": "ward", "overview.compare_days": "7",
    }  # fmt: skip
    assert "a quartic kernel of 1,000 ft" in text_of(open_page("forecast", token=VIEWING_TOKEN))
    chosen = {box.label: box.value for box in open_page("nibrs", token=VIEWING_TOKEN).selectbox}
    assert (chosen["Clustering method"], chosen["Compare on"], chosen["Attributes"]) == (
        "ward",
        "shares",
        "paper",
    )


def test_a_migration_that_fails_changes_nothing(old, data_dir):
    old("UPDATE links SET view = 'broken' WHERE role = 'viewer'")
    before = old("SELECT * FROM items")
    with pytest.raises(ValueError, match="Expecting value"):
        Catalogue(data_dir)
    assert old("SELECT * FROM items") == before and old("PRAGMA user_version") == [(1,)]
