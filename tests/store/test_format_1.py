"""format_1.zip is a synthetic data folder as the first release wrote it. Every release must open it whole."""

import zipfile
from pathlib import Path

import pytest

from analytics.analyses.briefing import load_briefing
from analytics.analyses.context import Context
from analytics.analyses.travel.project import load_project, runnable
from analytics.analyses.travel.sources import Sources
from analytics.store import datasets, links, nibrs
from analytics.store.catalogue import Catalogue
from analytics.store.datasets.report import problems
from analytics.store.incidents import Incidents
from analytics.store.layers import LAYER_KINDS, load_layer
from analytics.store.series import load_series
from analytics.store.trips import load_trips, load_zones
from analytics.store.workspaces import all_workspaces
from tests.helpers import text_of

FIXTURE = Path(__file__).with_name("format_1.zip")
VIEWING_TOKEN = "hh2n2UmOA2JluImkXqRcxCntHM750mReAB9qpz2Svwg"
REVOKED_TOKEN = "2xVaoz_CHKgANv0k24tNH9HynIm8GjyQaZfCvV1_Lg0"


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
    assert Incidents.of(datasets.undo_import(stored, dataset).item).summary().incidents == 1392


def test_every_other_item_loads(stored):
    for kind in LAYER_KINDS:
        assert len(load_layer(stored.item(kind))) == stored.item(kind).meta["features"]
    assert len(load_trips(stored.item("trips")).rows) == 500
    assert len(load_zones(stored.item("zones"))) == 80
    assert len(load_series(stored.item("series"))) == 8
    assert [len(nibrs.agencies(file)) for file in nibrs.stored_files(stored)] == [2, 56]
    project = load_project(stored, "Project")
    sources = Sources.stored(stored, project.plan)
    assert project.plan.model == "poisson"
    assert [project.state(stage, sources) for stage in runnable(sources)] == ["done"] * 5
    assert Context(stored).units == "kilometers"
    assert len(stored.events()) == 17


def test_the_briefing_prints_every_finding(stored):
    html = load_briefing(stored).html(stored)
    assert html.count("<section>") == 9 and "Left out.<" not in html
    assert "A note." in html and "had 231 incidents" in html


def test_links_and_owners_keep_their_access(stored, open_page):
    assert [link.role for link in links.held_by(stored.catalogue, "the-owners-browser")] == ["owner"]
    assert links.redeem(stored.catalogue, REVOKED_TOKEN, "browser") is None
    assert "Assault, Jun 1 to Dec 14, 2025" in text_of(open_page("overview", token=VIEWING_TOKEN))


def test_it_restores_as_a_backup(beatlens):
    assert beatlens("restore", FIXTURE, "--json").json == {"workspaces": 1, "damaged": [], "notes": []}
