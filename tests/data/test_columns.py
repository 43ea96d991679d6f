"""A dataset keeps its exports' own columns, and has a name and layers of its own."""

from datetime import date, datetime

import pandas as pd
import pyarrow as pa
import pytest

from analytics.analysis.briefings import load_briefing
from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.errors import InputError, Question, Withheld
from analytics.reading import Upload, read_incidents
from analytics.reading.fields import typed
from analytics.store import links
from analytics.store.datasets import (
    Changes,
    Dataset,
    add_export,
    count_unfounded,
    find_dataset,
    rename_dataset,
    take_back,
)
from analytics.store.datasets.exporting import exported
from analytics.store.datasets.problems import problems
from analytics.store.layers import add_layer
from tests.data.exports import NAME, add, added, count, crimes, halves, stored, upload
from tests.helpers import change_briefing, real_data, text_of


def held(workspace):
    return exported(find_dataset(workspace, NAME))


def on_disk(workspace):
    return "".join(pd.read_parquet(file).to_csv() for file in workspace.folder.glob("*.parquet"))


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["34", "", "-5", "NULL"], [34, None, -5, None]),
        (["0344", "1822", "", "0"], ["0344", "1822", None, "0"]),
        (["1.5", "1,200.25", "3", "NA"], [1.5, 1200.25, 3.0, None]),
        (["1,200", "3", "4", "5"], [1200.0, 3.0, 4.0, 5.0]),
        (["24E5", "12", "7", "1"], ["24E5", "12", "7", "1"]),
        (["1234567890123456789", "1", "2", "3"], ["1234567890123456789", "1", "2", "3"]),
        (["true", "FALSE", "", "true"], [True, False, None, True]),
        (
            ["3/14/2024", "", "3/2/2024", "3/2/2024"],
            [date(2024, 3, 14), None, date(2024, 3, 2), date(2024, 3, 2)],
        ),
        (["3/14/2024 5:10 PM"] * 3 + [""], [datetime(2024, 3, 14, 17, 10)] * 3 + [None]),
        (["3/14/1931", "3/15/1988", "", ""], [date(1931, 3, 14), date(1988, 3, 15), None, None]),
        (["3/14/2024", "3/15/2024", "3/16/2024", "soon"], ["3/14/2024", "3/15/2024", "3/16/2024", "soon"]),
        (["2/3/2024", "4/5/2024", "", ""], ["2/3/2024", "4/5/2024", None, None]),
        (["Knife ", "None", "N/A", "=1+1"], ["Knife", "None", None, "=1+1"]),
    ],
)
def test_a_column_takes_the_narrowest_type_that_loses_nothing(written, values):
    reading = read_incidents(upload(crimes(0, 4).assign(updated=written)))
    column = typed(reading, "updated")
    assert column.to_pylist() == values and column.type == pa.array(values).type


def test_each_row_of_an_incident_keeps_its_own_values(workspace):
    rows = crimes(0, 20).loc[[*range(20), 3, 3]].assign(**{'Victim "age"; --': [*range(20), 41, 42]})
    add(workspace, rows)
    rows.iloc[-1, -1] = 43
    assert added(workspace, rows[::-1]) == Changes(replaced=1, unchanged=19)
    assert sorted(held(workspace).query("case_number == '24-00003'").iloc[:, -1]) == [3, 41, 43]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_columns_outlast_changes_of_layout_in_any_order(workspace, order):
    exports = [
        crimes(0, 20).assign(MO="Pried", Loss=5, Code=12),
        crimes(10, 30).assign(loss=7.5, Weapon="Knife", Code="012"),
        crimes(15, 40).assign(Weapon=[None] * 5 + ["Gun"] * 20),
    ]
    for at in order:
        add(workspace, exports[at])
    rows = (
        held(workspace).set_index("case_number").rename(columns=str.lower)[["mo", "loss", "weapon", "code"]]
    )
    assert [rows.loc[f"24-{n:05}"].replace({pd.NA: None}).tolist() for n in (0, 12, 17, 25, 35)] == [
        ["Pried", 5.0, None, "12"],
        ["Pried", 7.5, "Knife", "012"],
        ["Pried", 7.5, None, "012"],
        [None, 7.5, "Gun", "012"],
        [None, None, "Gun", None],
    ]


def test_row_numbers_and_the_exports_own_date_change_no_incident(workspace):
    def export(first, made):
        return crimes(first, first + 60).assign(OBJECTID=range(first * 50, first * 50 + 60), Printed=made)

    add(workspace, export(0, "2024-04-01"))
    done = add(workspace, export(20, "2024-04-08"))
    assert done.changes == Changes(new=20, unchanged=40) and "OBJECTID and Printed" in done.notes[0]
    assert len(pd.read_parquet(find_dataset(workspace, NAME).item.files["fields"])) == 80


def test_a_dropped_column_is_never_stored_and_that_is_remembered(workspace):
    def export(first, header):
        rows = crimes(first, first + 20).assign(**{header: "Roe Jane", "phone": "555-0100"})
        return Upload("a.csv", upload(rows).data + b"24-1,2024-03-01 10:00,Theft,1,2,Roe Jane,555-0100,x\n")

    add(workspace, export(0, "Victim Name"), drop=("Victim Name",))
    add(workspace, export(10, "VICTIM_NAME"))
    assert "Roe" not in on_disk(workspace) and "555-0100" in on_disk(workspace)
    assert len(problems(find_dataset(workspace, NAME), 1)) == 1
    assert not add(workspace, export(10, "VICTIM_NAME"), drop=("Victim Name", "phone")).idle
    assert "555-0100" not in on_disk(workspace) and count(workspace) == 30
    with pytest.raises(Question, match="read from it"):
        add(workspace, crimes(30, 40), drop=("offense",))


def test_a_default_viewer_is_handed_none_of_the_columns(workspace, open_page):
    add(workspace, crimes(0, 200).assign(suspect="Roe Jane"))
    token = links.create_link(workspace, "Chief", "viewer", pages=["overview"])
    shown = text_of(open_page("overview", token=token))
    sealed = Dataset(Context(workspace, detail=False).dataset)
    assert "Roe" not in shown and not sealed.columns
    with pytest.raises(Withheld):
        exported(sealed)


def test_a_file_that_is_taken_back_leaves_none_of_its_columns(workspace):
    add(workspace, crimes(0, 20))
    add(workspace, crimes(10, 30).assign(suspect="Roe Jane"))
    take_back(workspace, NAME, find_dataset(workspace, NAME).imports[1])
    assert "Roe" not in on_disk(workspace) and "suspect" not in held(workspace)


def test_a_report_that_proves_unfounded_leaves_the_counts(workspace):
    add(workspace, crimes(0, 30).assign(disposition="Open"))
    week = crimes(20, 40).assign(disposition=["Unfounded"] * 2 + ["Open"] * 18)
    assert added(workspace, week) == Changes(new=10, replaced=2, unchanged=8)
    assert (count(workspace), len(held(workspace))) == (38, 40)
    add(workspace, crimes(15, 41))  # without the column, so it says nothing of them
    assert count(workspace) == 39
    add(workspace, crimes(21, 42).assign(disposition="Open"))
    assert count(workspace) == 41
    count_unfounded(workspace, NAME, True)
    assert count(workspace) == 42


def test_all_of_a_real_exports_columns_come_back(workspace):
    file = real_data("exports/lapd.csv")
    add(workspace, Upload(file.name, file.read_bytes()))
    written, rows = pd.read_csv(file, dtype=str), held(workspace)
    assert list(rows.columns[8:]) == list(written.columns)
    for header in ("Mocodes", "Weapon Desc", "Premis Cd", "Status"):
        assert list(rows[header].astype("string").fillna("")) == list(written[header].fillna(""))


def test_links_briefings_and_layers_follow_a_new_name(workspace):
    add(workspace, crimes(0, 30))
    add_layer(workspace, "areas", NAME, halves(), "beat")
    change_briefing(workspace, lambda briefing: briefing)
    view = links.View("overview", {"dataset": [NAME], "offense": [NAME]})
    token = links.create_link(workspace, "Chief", "viewer", pages=["overview"], view=view)
    add_export(workspace, "Calls", read_incidents(crimes(0, 5)), "calls.csv")
    with pytest.raises(InputError, match="Another dataset"):
        rename_dataset(workspace, NAME, "calls")
    rename_dataset(workspace, NAME, " Part  I ")
    assert links.redeem(workspace.catalogue, token, "b").view.settings == {
        "dataset": ["Part I"],
        "offense": [NAME],
    }
    assert {entry.filter.dataset for entry in load_briefing(workspace).entries} == {"Part I"}
    assert Context(workspace, Filter(dataset="Part I")).layer("areas").name == NAME


def test_a_second_citys_layers_do_not_block_the_first(workspace):
    north = halves(("Hill", "Dale")).assign(geometry=halves().translate(0, 6))
    add_layer(workspace, "areas", "Beats", halves(), "beat")
    add_layer(workspace, "areas", "Northern beats", north, "beat")
    add(workspace, crimes(0, 30))
    add_export(workspace, "North", read_incidents(crimes(0, 30).eval("latitude = latitude + 6")), "north.csv")
    add(workspace, crimes(30, 40))
    assert set(stored(workspace)["area"]) == {"West", "East"}
    assert set(Context(workspace, Filter(dataset="North")).incidents.area_names()) == {"Hill", "Dale"}
    assert Context(workspace, Filter(dataset=NAME), detail=False).layer("areas").name == "Beats"
