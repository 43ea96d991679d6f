import io
import json
import zipfile

import pandas as pd
import pytest

from analytics.analysis.context import Context
from analytics.errors import InputError
from analytics.nibrs import findings
from analytics.nibrs.options import NibrsOptions
from analytics.reading.nibrs import read_nibrs
from analytics.store import links
from analytics.store.nibrs import add_nibrs, stored_files
from sample_data.generate.nibrs import zipped
from tests.helpers import SAMPLE, real_data, text_of

TABS = {
    "standing": "Its peers are the closest in population",
    "index": "The rate of assaults marked “Hate crime” is clearly above average in",
    "correlations": "Where “Hate crime” is common",
    "clusters": "56 of 56 jurisdictions fall into 4 reliable clusters",
    "peers": "Most like",
    "quality": "Of 56 jurisdictions, 50 have a population and a full year",
}


@pytest.fixture
def state(workspace, sample_files):
    add_nibrs(workspace, sample_files)
    return workspace


@pytest.mark.parametrize("tab", TABS)
def test_every_part_opens_for_an_owner_and_a_viewer(state, open_page, tab):
    view = links.View("nibrs", {"nibrs.part": [tab]})
    token = links.create_link(state, "x", "viewer", pages=["nibrs"], view=view)
    owner = open_page("nibrs", state, settings={"nibrs.part": tab})
    for app in (owner, open_page("nibrs", token=token)):
        assert TABS[tab] in text_of(app)
        assert "fictional" in text_of(app)


def test_uploading(workspace, open_page):
    app = open_page("nibrs", workspace)
    assert "needs NIBRS data" in text_of(app)
    app.file_uploader[0].set_value(
        [("state.zip", (SAMPLE / "nibrs_synthetic.zip").read_bytes(), "application/zip")]
    )
    next(button for button in app.run().button if button.label == "Add").click().run()
    assert [file.name for file in stored_files(workspace)] == ["NE-2019 (synthetic)"]
    assert TABS["standing"] in text_of(app)


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        ("LA-2019", {}, "tells little more than the overall rate"),
        ("VT-2024", {}, "VT-2024 has no assault circumstances"),
        ("VT-2024", {"nibrs.target": "gangland"}, "Gangland is not in this file"),
        ("AZ-2016", {"nibrs.part": "clusters"}, "Too few jurisdictions to cluster"),
    ],
)
def test_real_first_screens(workspace, open_page, name, settings, said):
    add_nibrs(workspace, read_nibrs([real_data(f"nibrs/{name}.zip")]))
    assert said in text_of(open_page("nibrs", workspace, settings={"nibrs.part": "index"} | settings))


def test_a_viewer_gets_no_small_count_nor_a_rate_that_implies_one(state):
    options = NibrsOptions(target="hate_crime")
    full, shared = (findings.likelihood(Context(state, detail=detail), options) for detail in (True, False))
    small = full.table[events := "Assaults marked “Hate crime”"] < 5
    names = set(full.table["Jurisdiction"][small])
    assert len(names) > 10
    (download,) = shared.downloads
    for table in (shared.table, pd.read_csv(io.BytesIO(download.build()))):
        rates = table[[events, "Per 100,000 a year (shrunk)", "95% low", "95% high"]]
        assert set(table["Jurisdiction"][rates.isna().all(axis=1)]) == names
    assert not any(name in json.dumps(shared.charts[0].to_dict()) for name in names)
    tips = [tip.split(": ") for layer in shared.map.layers for tip in layer.tips or [] if ": " in tip]
    assert {name for name, value in tips if value == "withheld"} == names


def test_a_viewers_other_parts_hide_small_counts(workspace):
    rows = {
        "agency": list("ABCDEFGHI"),
        "population": 5_000,
        "incidents": [40] * 8 + [3],
        "rare": [2] + [0] * 8,
    }
    rows |= {
        "home": [30, 28, 29, 31, 9, 8, 7, 9, 1],
        "bar": [3, 5, 6, 5, 25, 28, 26, 27, 1],
        "gun": [9, 8] * 4 + [0],
    }
    add_nibrs(workspace, read_nibrs([pd.DataFrame(rows)]))
    viewer, options = Context(workspace, detail=False), NibrsOptions(agency="A", target="home")
    found = findings.data_quality(viewer, options)
    assert found.table["All incidents"].isna().tolist() == [False] * 8 + [True]
    with pytest.raises(InputError, match="leaves this part out"):
        findings.counts(viewer, options)
    assert "rare" not in findings.correlations(viewer, options).table["Attribute"].tolist()
    assert set(findings.peers(viewer, options).charts[0].data["attribute"]) == {"home", "gun"}
    marks = findings.clusters(viewer, options).table["What marks it"][0]
    assert "home" in marks
    assert "bar" not in marks and "rare" not in marks
    assert "2 events" not in findings.likelihood(viewer, NibrsOptions(target="rare")).sentence


def test_a_viewer_is_not_told_that_a_small_count_is_high(workspace):
    rows = {"agency": ["Ash", *"BCDEF"], "population": [3_000] + [2_000_000] * 5, "incidents": 100}
    add_nibrs(
        workspace, read_nibrs([pd.DataFrame(rows | {"gun": [4, 5, 5, 6, 5, 5], "home": range(50, 56)})])
    )
    full, shared = (findings.likelihood(Context(workspace, detail=d), NibrsOptions()) for d in (True, False))
    assert "above average in Ash" in full.sentence
    assert "above average in one or more places" in shared.sentence


def test_without_populations_the_counts_are_shown(workspace, open_page):
    add_nibrs(
        workspace, read_nibrs([pd.DataFrame({"agency": ["Ash", "Elm"], "guns": [7, 2], "knives": [1, 3]})])
    )
    assert "Ash has no population of its own" in text_of(open_page("nibrs", workspace))
    app = open_page("nibrs", workspace, settings={"nibrs.part": "index"})
    assert "No jurisdiction has a population" in text_of(app)
    assert app.dataframe[0].value["All incidents"].tolist() == [8, 5]


def test_the_command_writes_every_table(beatlens, tmp_path):
    done = beatlens(
        "nibrs", SAMPLE / "nibrs_synthetic.zip", "--target", "drug-dealing", "--out", tmp_path, "--json"
    )
    assert {path.stem for path in tmp_path.iterdir()} >= {"matrix", "correlations", "index", "clusters"}
    first = pd.read_csv(tmp_path / "index.csv").set_index("Rank by index").loc[1]
    agency = done.json["agencies"][first["ORI"]]
    assert (agency["rank"], round(agency["index"], 3), agency["cluster"]) == (
        1,
        first["Likelihood index"],
        "D",
    )


@pytest.mark.parametrize("option", [("--target", "piracy"), ("--offense", "piracy"), ("--agency", "piracy")])
def test_the_command_refuses_unknown_names(beatlens, option):
    done = beatlens("nibrs", SAMPLE / "nibrs_synthetic.zip", *option)
    assert done.code == 2
    assert "piracy" in done.err


def test_the_generator_reproduces_the_sample(planted):
    def contents(source):
        with zipfile.ZipFile(source) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    assert contents(io.BytesIO(zipped(planted[1], level=1))) == contents(SAMPLE / "nibrs_synthetic.zip")
    assert (SAMPLE / "nibrs_synthetic.zip").stat().st_size < 1_500_000


def test_choosing_an_offense_ranks_that_offense_and_the_chart_spells_out_its_order(workspace):
    add_nibrs(workspace, read_nibrs([real_data("nibrs/LA-2019.zip")]))
    found = findings.likelihood(Context(workspace), NibrsOptions(offenses=("220",)))
    assert found.table.iloc[0, :2].to_dict() == {
        "Jurisdiction": "Monroe",
        "Incidents of burglary/breaking & entering": 629,
    }
    assert "drug" not in found.sentence
    assert found.charts[0].to_dict()["layer"][0]["encoding"]["y"]["sort"] == list(
        found.table["Jurisdiction"][:25]
    )
    with_drugs = findings.likelihood(
        Context(workspace), NibrsOptions(offenses=("220",), target="with a drug offense", agency="Monroe")
    )
    assert "Monroe has 6, out of 629 incidents of burglary" in with_drugs.sentence
