import pandas as pd
import pytest

from analytics.errors import InputError
from analytics.nibrs.options import NibrsOptions
from analytics.nibrs.run.counting import count_matrix
from analytics.nibrs.run.grouping import cluster
from analytics.nibrs.run.ranking import rank
from analytics.nibrs.views.quality import template
from analytics.nibrs.views.tables import matrix_table
from analytics.reading import Upload
from analytics.reading.nibrs import read_nibrs
from analytics.render.exports import csv_bytes

INCIDENTS = """Incident Number,Agency,Population,Date,Offense,Weapon,Hate crime,Victim Age,Latitude
1,Ash,"12,000",2024-01-15,Simple Assault,Knife,Y,17,41.5
1,Ash,"12,000",2024-01-15,Aggravated Assault,knife,Y,30,41.5
2,ASH,"12,000",2024-03-20,Simple Assault,Gun,N,60,41.6
3,Ash,"12,000",2024-04-20,Burglary,Gun,N,,41.7
1,Elm,3000,2024-06-30,Simple Assault,,N,40,41.8
"""


def read(*texts):
    return read_nibrs([Upload(f"table {at}.csv", text.encode()) for at, text in enumerate(texts)])


def test_incidents_are_counted_once_each():
    matrix = count_matrix(read(INCIDENTS))
    assert matrix.agencies[["incidents", "total", "person_years"]].to_numpy().tolist() == [
        [3, 2, 6000],
        [1, 1, 1500],
    ]
    ash = matrix.counts.loc["Ash"].drop("all")
    assert ash[ash > 0].to_dict() == {
        "offense_aggravated_assault": 1,
        "offense_simple_assault": 2,
        "weapon_gun": 1,
        "weapon_knife": 1,
        "hate_crime": 1,
        "victim_age_under_18": 1,
        "victim_age_18_to_59": 1,
        "victim_age_60_or_over": 1,
    }
    assert count_matrix(read(INCIDENTS), ["burglary"]).counts["weapon_gun"].tolist() == [1, 0]


def test_populations_can_come_in_a_file_of_their_own():
    files = read(
        "agency,weapon\nAsh,gun\nAsh,gun\nAsh,knife\nElm,gun\n", "Agency,Population\nASH,100\nElm,200\n"
    )
    matrix = count_matrix(files)
    assert matrix.agencies["population"].tolist() == [100, 200]
    assert matrix.counts["weapon_gun"].tolist() == [2, 1]


def test_long_counts_and_several_years():
    matrix = count_matrix(
        read(
            "agency,year,population,offense,count\nAsh,2022,100,Theft,7\nAsh,2022,100,Assault,2\nAsh,2023,150,Theft,1\n"
        )
    )
    assert matrix.counts.loc["Ash"].to_dict() == {"offense_assault": 2, "offense_theft": 8, "all": 10}
    assert matrix.agencies["person_years"].tolist() == [250]


@pytest.mark.parametrize("population", ["12000", "12,000", "12.000", "12 000"])
def test_thousands_marks(population):
    matrix = count_matrix(read(f"agency;population;guns;knives\nAsh;{population};1;2\nElm;900;3;4\n"))
    assert matrix.agencies["population"].tolist() == [12000, 900]


def test_a_blank_count_is_not_zero_and_rates_are_not_counts():
    files = read("agency,population,incidents,guns,knives,rate\nAsh,900,9,,2,1.5\nElm,800,8,3,4,2\n")
    assert count_matrix(files).counts.drop(columns="all").fillna(-1).to_dict("list") == {
        "guns": [-1, 3],
        "knives": [2, 4],
    }
    assert "not counts of incidents: rate" in " ".join(files[0].meta["notes"])


def test_the_template_and_the_matrix_download_read_back(matrix):
    assert count_matrix(read_nibrs([template()])).agencies["person_years"].tolist() == [25000, 6000]
    again = count_matrix(read_nibrs([Upload("matrix.csv", csv_bytes(matrix_table(matrix)))]))
    assert again.counts.to_numpy().tolist() == matrix.counts.to_numpy().tolist()
    options = NibrsOptions()
    pd.testing.assert_series_equal(
        rank(again, options).table["likelihood"], rank(matrix, options).table["likelihood"]
    )
    assert cluster(again, options).table["cluster"].equals(cluster(matrix, options).table["cluster"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "no column of it names the jurisdiction"),
        ("agency,population\nAsh,5\n", "populations and no crimes"),
        ("agency,guns\nAsh,1\nElm,2\nOak,2\nAsh,3\n", "Ash is there again on line 5"),
        ("agency,month,guns\nAsh,Jan,4\nAsh,Feb,2\nElm,Jan,2\nElm,Feb,3\n", "Ash is there again on line 3"),
        (
            "agency,month,guns,knives\nAsh,Jan,1,4\nAsh,Feb,0,2\nElm,Jan,1,2\nElm,Feb,1,3\n",
            "Ash is there again",
        ),
        ("agency,guns\nAsh,1\nElm,-2\nOak,2\n", "line 3, 'guns' is -2"),
        ("agency,population,guns\nAsh,5,1\nElm,many,2\nOak,7,2\n", "line 3, 'population' is many"),
        ("agency,incidents,guns\nAsh,5,1\nElm,1,2\nOak,7,2\n", "line 3, 'incidents' is blank or is less"),
        ("agency,population,weapon\nAsh,5,gun\nAsh,6,knife\n", "Ash has more than one population"),
        ("agency,population,guns\nAsh,5,1\n,6,2\nOak,7,2\n", "line 3 names no jurisdiction"),
    ],
)
def test_bad_tables_name_their_fault(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_files_that_cannot_go_together(sample_files):
    with pytest.raises(InputError, match="Ash is in both"):
        count_matrix(read("agency,guns\nAsh,1\nElm,4\n", "agency,guns\nAsh,2\nOak,4\n"))
    with pytest.raises(InputError, match="only one kind"):
        count_matrix([*sample_files, *read(INCIDENTS)])


def test_the_total_is_the_assaults_or_else_the_sum():
    assert count_matrix(read("agency,assaults,guns\nAsh,9,2\nElm,8,3\n")).agencies["total"].tolist() == [9, 8]
    assert count_matrix(read("agency,assaults,thefts\nAsh,9,2\nElm,8,30\n")).agencies["total"].tolist() == [
        11,
        38,
    ]


def test_a_curly_apostrophe_is_no_other_agency():
    matrix = count_matrix(read("agency,weapon\nO'Neill,gun\nO’Neill,knife\nO'Neill,gun\n"))
    assert matrix.agencies["total"].to_dict() == {"O'Neill": 3}
