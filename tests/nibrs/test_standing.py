"""An agency against its peers, in the FBI's units."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from analytics.analysis.context import Context
from analytics.nibrs import findings
from analytics.nibrs.methods.peers import closest
from analytics.nibrs.options import NibrsOptions
from analytics.nibrs.run.counting import count_matrix
from analytics.nibrs.run.standing import offense_figures
from analytics.reading import Upload
from analytics.reading.nibrs import read_nibrs
from analytics.store.nibrs import add_nibrs
from sample_data.generate.nibrs import zipped
from tests.helpers import SAMPLE, labeled, real_data, text_of
from tests.nibrs.test_zips import CITY, as_from_2021, in_year


def figures_of(*uploads):
    rows = offense_figures(read_nibrs(uploads)).query("ori == @CITY", local_dict={"CITY": CITY})
    return {row.code: (row.count, row.cleared, row.unit) for row in rows.itertuples()}


@pytest.mark.parametrize("layout", [dict, as_from_2021])
def test_counts_and_clearances_by_hand(tiny, pack, layout):
    assert figures_of(pack(layout(tiny))) == {
        "All crimes against persons": (4, 3, "victims"),
        "All crimes against property": (2, 2, "offenses"),
        "All crimes against society": (1, 0, "offenses"),
        "All larceny": (2, 2, "offenses"),
        "13A": (1, 1, "victims"),
        "13B": (3, 2, "victims"),
        "23H": (2, 2, "offenses"),
        "35A": (1, 0, "offenses"),
    }


def test_vehicles_count_one_each_and_an_attempt_counts_once(tiny, pack):
    tiny["nibrs_offense_type"] = tiny["nibrs_offense_type"].replace("23H", "240")
    assert figures_of(pack(tiny))["240"] == (2, 2, "offenses")
    tiny["nibrs_property"] = pd.DataFrame({"incident_id": [1, 1, 3], "stolen_count": ["3", "", ""]})
    assert figures_of(pack(tiny))["240"] == (4, 4, "vehicles")


def test_without_arrests_there_are_no_clearances_rather_than_none_cleared(tiny, pack, workspace):
    del tiny["nibrs_arrestee"]
    add_nibrs(workspace, read_nibrs([pack(tiny)]))
    found = findings.standing(Context(workspace), NibrsOptions(agency="Peñasco"))
    assert "Cleared (%)" not in found.table and "has no arrests, so no clearances" in " ".join(found.warnings)


@pytest.mark.parametrize(("kind", "months", "rate"), [("City", 2, 2500), ("University or College", 3, 1750)])
def test_a_month_that_was_hardly_sent_is_no_month(tiny, pack, kind, months, rate):
    tiny["agencies"]["agency_type_name"] = kind
    tiny["nibrs_month"]["nibrs_month_id"] = range(5)
    tiny["nibrs_incident"] = pd.DataFrame(
        {"incident_id": range(105), "nibrs_month_id": np.repeat([0, 1, 2], [50, 5, 50])}
    )
    tiny["nibrs_incident"] = tiny["nibrs_incident"].assign(agency_id=1, data_year=2019)
    city = count_matrix(read_nibrs([pack(tiny)])).agencies.loc[CITY]
    assert (city["months"], city["incidents"]) == (months, 105)
    assert 100_000 * city["incidents"] / city["person_years"] == pytest.approx(rate)


def test_yuma_sent_nine_months():
    assert count_matrix(read_nibrs([real_data("nibrs/AZ-2016.zip")])).agencies["months"]["AZ0140500"] == 9


def test_peers_are_of_its_type_and_size_unless_too_few_are():
    people = {"Mine": 30, "A": 33, "B": 20, "C": 61, "D": 95, "County": 30, "Brief": 31, "E": 11}
    agencies = pd.DataFrame(
        {"population": people, "person_years": people, "kind": "City", "months": 12, "years": 1}
    )
    agencies.loc["County", "kind"], agencies.loc["Brief", "months"] = "County", 2
    assert closest(agencies, "Mine", 8, any_type=False) == ["A", "B", "C", "E"]
    assert closest(agencies, "Mine", 2, any_type=True) == ["County", "A"]
    assert closest(agencies, "County", 3, any_type=False) == ["Mine", "A", "B"]


def test_rates_ranks_and_years_by_hand(workspace):
    def year(number, robberies):
        rows = {
            "agency": list("ABCD"),
            "population": [10_000, 20_000, 10_000, 10_000],
            "months": [12, 12, 6, 12],
        }
        return Upload(
            f"{number}.csv",
            pd.DataFrame(rows | {"year": number, "robbery": robberies, "theft": 50})
            .to_csv(index=False)
            .encode(),
        )

    add_nibrs(workspace, read_nibrs([year(2023, [30, 20, 20, 10]), year(2024, [10, 20, 20, 30])]))
    found = findings.standing(Context(workspace), NibrsOptions(agency="A", files=("2023.csv", "2024.csv")))
    robbery = found.table.query("Offense == 'robbery'").drop(columns="Offense")
    assert robbery.to_numpy().tolist() == [
        ["2023", 30, "incidents", 300, 100, "2 of 4"],
        ["2024", 10, "incidents", 100, 300, "3 of 4"],
    ]


@pytest.fixture
def two_years(workspace, sample_files, planted):
    earlier = {name: table.rename(columns=str.lower) for name, table in planted[1].items()}
    add_nibrs(
        workspace,
        [*sample_files, *read_nibrs([Upload("earlier.zip", zipped(in_year(earlier, 2018), level=1))])],
    )
    return workspace


def test_the_page_changes_peers_and_its_excel_file_has_every_agency(two_years, open_page):
    app = open_page("nibrs", two_years, settings={"nibrs.agency": "ZZ0000100"})
    assert "in 2018)" in text_of(app) and len(labeled(app.multiselect, "Its peers").value) == 8
    labeled(app.multiselect, "Its peers").set_value(["ZZ0000200", "ZZ0000300"]).run()
    assert "chosen by hand" in text_of(app) and set(app.dataframe[0].value["Rank by rate"].str[-4:]) == {
        "of 3"
    }
    labeled(app.selectbox, "My agency").set_value("ZZ0000400").run()
    assert "closest in population" in text_of(app)

    found = findings.standing(Context(two_years), NibrsOptions(agency="ZZ0000100"))
    book = openpyxl.load_workbook(io.BytesIO(found.downloads[0].build()))
    assert book.sheetnames == ["Against its peers", "Agency by agency", "About"]
    assert [*book.worksheets[0].values][1:] == list(found.table.itertuples(index=False, name=None))
    assert book.worksheets[1].max_row - 1 == 9 * len(found.table)


def test_a_viewer_gets_no_small_count_nor_what_would_give_one_back(workspace):
    add_nibrs(workspace, read_nibrs([real_data("nibrs/LA-2019.zip")]))
    full, shared = (
        findings.standing(Context(workspace, detail=detail), NibrsOptions(agency="Baker")).table
        for detail in (True, False)
    )
    assert len(shared) < len(full)
    few = shared["Offense"].isin(full["Offense"][full["Count"] < 5])
    assert few.any() and shared[few][["Count", "Rate per 100,000", "Rank by rate", "Cleared (%)"]].isna().all(
        axis=None
    )
    cleared = (shared["Count"] * shared["Cleared (%)"] / 100).round().dropna()
    assert len(cleared) > 5 and cleared.min() >= 5 and (shared["Count"] - cleared).min() >= 5
    victims = shared["Count"][shared["Unit"] == "victims"]
    assert victims.iloc[0] - victims[1:].sum() >= 5 and victims.isna().sum() > 1


def test_the_command_compares_an_agency(beatlens, tmp_path):
    done = beatlens(
        "nibrs",
        SAMPLE / "nibrs_synthetic.zip",
        "--agency",
        "ZZ0000100",
        "--peer",
        "ZZ0000200",
        "--out",
        tmp_path,
        "--json",
    )
    own, theirs = (done.json["agencies"][ori] for ori in ("ZZ0000100", "ZZ0000200"))
    (row,) = (row for row in done.json["standing"]["offenses"] if row["code"] == "220")
    assert row["clearance"] == pytest.approx(100 * own["cleared"]["220"] / own["offenses"]["220"])
    assert row["peers_rate"] == pytest.approx(100_000 * theirs["offenses"]["220"] / theirs["population"])
    assert (tmp_path / "standing.xlsx").exists()
