"""What a series has in common, and what may belong to it."""

import numpy as np
import pandas as pd
import pytest

from analytics import api
from analytics.analysis.series import filed
from analytics.errors import InputError
from analytics.patterns.methods.likeness import values_in
from analytics.patterns.run.linking import in_common
from analytics.patterns.views import sentences
from analytics.store.series import Crime, crimes_in
from tests.helpers import SAMPLE
from tests.patterns.town import rows_at, series, town

OWN = series(days=range(200, 250, 10), hours=3, entry="Roof")


def ranked(*others, own=OWN, **options):
    table = api.may_belong(town(own, *others), own.drop(columns="entry"), **options).table
    return table.set_index("Case")


def test_the_offenders_other_crime_comes_first_with_its_reasons():
    table = ranked(rows_at((1250, 500), [255], hours=3.5, name="X", entry="ROOF"))
    assert table.index[0] == "25-X00000" and not set(table.index) & set(OWN["case_number"])
    assert table["Why"].iloc[0] == (
        "entry “Roof”, like 5 of 5 (usually 2.7%); 150 m away; 15 days apart; a similar time of day; "
        "after its last crime"
    )


def test_a_rare_value_counts_for_more_than_a_common_one_and_a_blank_for_nothing():
    own = OWN.assign(entry=["Roof", "Door", "Roof", "Door", None])
    twins = rows_at((1000, 500), [220] * 4, hours=3, name="X", entry=["Door", "Roof", "Window", None])
    order = [case[-1] for case in ranked(twins, own=own).index if "X" in case]
    assert order == ["1", "3", "0", "2"]


def test_a_later_incident_is_listed_though_earlier_ones_outrank_it():
    earlier = series(days=range(201, 231), name="E", hours=3, entry="Roof")
    table = ranked(earlier, rows_at((1500, 500), [262], hours=3, name="X", entry="Roof"), top=3)
    assert list(table["Rank"][:3]) == [1, 2, 3] and table["Rank"]["25-X00000"] > 30


def test_other_offenses_are_searched_when_they_are_named():
    other = rows_at((1000, 500), [225], "Trespass", hours=3, name="X")
    assert "25-X00000" not in ranked(other).index
    assert "25-X00000" in ranked(other, searched=["burglary", "trespass"]).index
    with pytest.raises(InputError, match="no offense “Arsen”"):
        ranked(searched=["Arsen"])


def test_a_cell_may_list_several_values():
    found = values_in(pd.Series(["0344 1822", "Pry; Rear door", "Rear door", None, " "]))
    assert list(found.items()) == [(0, "0344"), (0, "1822"), (1, "Pry"), (1, "Rear door"), (2, "Rear door")]


@pytest.mark.parametrize(
    ("own", "said"),
    [
        (OWN, "In common: entry “Roof” in 5 of 5 (usually 3%); 00:00 to 06:00 for 100% of their time"),
        (
            series(days=range(200, 250, 10), entry="Door", hours=np.arange(5) * 5),
            "In common: nothing in their entry",
        ),
    ],
)
def test_only_what_sets_a_series_apart_is_called_common(own, said):
    assert sentences.in_common(in_common(crimes_in(api.read(own)), api.read(town(own)))).startswith(said)


def test_a_crime_is_found_in_the_dataset_by_two_of_its_number_time_and_place():
    whole = api.read(town(OWN))
    own = crimes_in(api.read(OWN))[0]
    crimes = (
        Crime(own.lon, own.lat, own.id),
        Crime(0.0, 0.0, own.id, own.start),
        Crime(own.lon, own.lat, "1", own.start),
        Crime(0.0, 0.0, own.id),
    )
    assert [filed((each,), whole, ["entry"])["k0"].notna()[0] for each in crimes] == [True, True, True, False]


def test_on_the_sample_a_held_back_crime_of_the_open_series_is_near_the_top(beatlens, tmp_path):
    rows = pd.read_csv(SAMPLE / "open_series.csv")
    rows[:-1].to_csv(file := tmp_path / "series.csv", index=False)
    found = beatlens("link", SAMPLE / "incidents.csv.gz", "--series", file, "--json").json
    assert rows["case_number"].iloc[-1] in [each["case"] for each in found["candidates"]]


def test_twin_reports_without_numbers_are_both_in_the_series_and_so_neither_is_listed():
    own = pd.concat([OWN, OWN[:1]]).drop(columns="case_number")
    whole = pd.concat([town().drop(columns="case_number"), own])
    assert api.may_belong(whole, own).result.rows["apart_m"].min() > 0
