import json

import pandas as pd
import pytest

from analytics.errors import InputError
from analytics.nibrs.methods.attributes import ATTRIBUTES
from analytics.nibrs.run.counting import count_matrix
from analytics.nibrs.views.quality import gaps
from analytics.reading import Upload
from analytics.reading.nibrs import read_nibrs
from analytics.store.nibrs import add_nibrs, stored_files
from tests.helpers import real_data

CITY, COUNTY, COVERED = "NB0010100", "NB0020000", "NB0020100"
CITY_ONCE = """hate_crime argument with_a_drug_offense violent_crime victim_age_under_18 victim_age_18_to_59
    victim_age_60_or_over victim_sex_male victim_sex_female victim_race_black victim_ethnicity_unknown
    victim_residence_unknown injury_minor victim_injured offender_age_under_18 offender_age_18_to_59
    offender_age_unknown offender_sex_male offender_sex_unknown offender_race_white offender_race_unknown
    juvenile_victims_only multiple_victims multiple_offenders multiple_offenders_and_victims weapon_firearm
    location_home location_bar_or_restaurant relationship_partner_or_ex_partner relationship_stranger offense_13a"""
CITY_TWICE = """victim_individual victim_race_white victim_ethnicity_hispanic victim_residence_resident
    victim_not_injured weapon_hands_or_feet offense_13b"""
CITY_COUNTS = dict.fromkeys(CITY_ONCE.split(), 1) | dict.fromkeys(CITY_TWICE.split(), 2)


def counted(*uploads, offenses=()):
    return count_matrix(read_nibrs(uploads), offenses)


def nonzero(matrix, ori):
    row = matrix.counts.loc[ori].drop("all")
    return row[row > 0].to_dict()


def in_year(tables, year):
    return {name: t.assign(data_year=str(year)) if "data_year" in t else t for name, t in tables.items()}


def as_from_2021(tables):
    """Offenses by code, an id for every age, other ids for bias, and only a homicide's circumstances."""
    tables = in_year(tables, 2022)
    codes = tables["nibrs_offense_type"].set_index("offense_type_id")["offense_code"]
    offenses = tables["nibrs_offense"]
    offenses = offenses.assign(offense_code=offenses["offense_type_id"].map(codes)).drop(
        columns="offense_type_id"
    )
    ages = [(str(age + 3), f"{age:02d}") for age in range(1, 99)] + [("3", "BB"), ("104", "NS")]

    def aged(people):
        ids = [
            str(int(n) + 3) if n else id or "104" for id, n in zip(people.age_id, people.age_num, strict=True)
        ]
        return people.assign(age_id=ids, age_num=people["age_num"].replace("", "NS"))

    swap = {"bias_id": {"1": "21", "21": "88", "22": "99"}}
    return tables | {
        "nibrs_offense": offenses,
        "nibrs_offense_type": tables["nibrs_offense_type"].drop(columns="offense_type_id"),
        "nibrs_age": pd.DataFrame(ages, columns=["age_id", "age_code"]),
        "nibrs_victim": aged(tables["nibrs_victim"]),
        "nibrs_offender": aged(tables["nibrs_offender"]),
        "nibrs_bias_list": tables["nibrs_bias_list"].replace(swap),
        "nibrs_bias_motivation": tables["nibrs_bias_motivation"].replace(swap),
        "nibrs_victim_circumstances": pd.DataFrame({"victim_id": ["31"], "circumstances_id": ["7"]}),
    }


def test_the_papers_table_has_57_columns():
    assert sum(attribute.in_paper for attribute in ATTRIBUTES) == 57
    assert len({attribute.key for attribute in ATTRIBUTES}) == len(ATTRIBUTES)


def test_every_count_of_a_state_worked_by_hand(tiny, pack):
    matrix = counted(pack(tiny))
    assert nonzero(matrix, CITY) == CITY_COUNTS
    assert matrix.agencies.loc[CITY, ["incidents", "total", "victims"]].tolist() == [3, 2, 3]
    county = nonzero(matrix, COUNTY)
    assert {
        "juvenile_gang",
        "juvenile_gang_flag",
        "juvenile_offenders_only",
        "one_offender_one_victim",
    } < set(county)
    assert "hate_crime" not in county


def test_rates_use_the_months_reported(tiny, pack):
    files = read_nibrs([pack(tiny)])
    matrix = count_matrix(files)
    assert files[0].name == "NE-2019"
    assert matrix.agencies["person_years"].dropna().to_dict() == {CITY: 24000 * 3 / 12}
    said = " ".join(gaps(matrix, files))
    assert "No population, so counts but no rates: 1 jurisdiction (Holt County)" in said
    assert "Covered by another agency, so no rates: 1 jurisdiction (Smallton)" in said


def test_other_offenses_count_their_own_victims(tiny, pack):
    matrix = counted(pack(tiny), offenses=["all other larceny"])
    assert matrix.agencies.loc[CITY, ["total", "victims"]].tolist() == [2, 2]
    assert matrix.counts.loc[CITY, ["victim_sex_male", "victim_sex_female", "hate_crime"]].tolist() == [
        2,
        0,
        0,
    ]
    assert counted(pack(tiny), offenses=["all"]).agencies["total"].sum() == 4
    with pytest.raises(InputError, match=r"No incident has the offense 'arson'.*13A"):
        counted(pack(tiny), offenses=["arson"])


def test_the_2021_layout_gives_the_same_counts_and_no_circumstances(tiny, pack):
    matrix = counted(pack(as_from_2021(tiny)))
    assert nonzero(matrix, CITY) == {key: n for key, n in CITY_COUNTS.items() if key != "argument"}
    assert matrix.counts["argument"].isna().all()
    assert matrix.agencies.loc[CITY, "months"] == 12


def test_from_2021_a_busy_or_new_agencys_empty_months_are_missing(tiny, pack):
    tables = as_from_2021(tiny)
    more = pd.DataFrame({"data_year": "2022", "agency_id": "1", "incident_id": range(100, 140)})
    tables["nibrs_incident"] = pd.concat([tables["nibrs_incident"], more])
    tables["agencies"]["nibrs_start_date"] = ["2001-01-01", "2022-10-01", ""]
    assert counted(pack(tables)).agencies["months"].tolist() == [3, 3, 0]


def test_the_old_layout_takes_that_years_population(tiny, pack):
    names = {"pub_agency_name": "agency_name", "county_name": "primary_county"}
    tiny["cde_agencies"] = tiny.pop("agencies").rename(columns=names).drop(columns="data_year")
    tiny["nibrs_incident"] = tiny["nibrs_incident"].drop(columns="data_year")
    tiny["agency_participation"] = pd.DataFrame(
        {"year": [2019, 2020], "agency_id": 1, "agency_population": [20, 30]}
    )
    matrix = counted(pack(tiny))
    assert nonzero(matrix, CITY) == CITY_COUNTS
    assert matrix.agencies.loc[CITY, "population"] == 20


def test_capitals_latin_1_repeated_headers_and_rows_change_nothing(tiny, pack):
    def mangled(rows):
        rows = rows.rename(columns=str.upper)
        return pd.concat([rows, pd.DataFrame([rows.columns], columns=rows.columns), rows])

    matrix = counted(pack({name.upper(): mangled(rows) for name, rows in tiny.items()}, encoding="latin-1"))
    assert nonzero(matrix, CITY) == CITY_COUNTS
    assert matrix.agencies.loc[CITY, ["name", "incidents", "total", "months"]].tolist() == [
        "Peñasco",
        3,
        2,
        3,
    ]


def test_years_add_up_and_a_gap_in_one_is_not_zero(tiny, pack):
    matrix = counted(pack(tiny, as_from_2021(tiny)))
    assert matrix.counts.loc[CITY, "hate_crime"] == 2
    assert matrix.counts["argument"].isna().all()
    assert matrix.agencies.loc[CITY, "person_years"] == 6000 + 24000


def test_the_same_state_year_twice_is_refused(tiny, pack, workspace):
    with pytest.raises(InputError, match="NE-2019 is there twice"):
        read_nibrs([pack(tiny), pack(tiny, name="copy.zip")])
    add_nibrs(workspace, read_nibrs([pack(tiny)]))
    with pytest.raises(InputError, match="NE-2019 is already here"):
        add_nibrs(workspace, read_nibrs([pack(in_year(tiny, 2018)), pack(tiny)]))
    assert nonzero(count_matrix(stored_files(workspace)), CITY) == CITY_COUNTS


@pytest.mark.parametrize(
    "table", ["nibrs_incident", "nibrs_victim_offense", "agencies", "nibrs_offense_type"]
)
def test_a_needed_table_is_named_when_missing(tiny, pack, table):
    del tiny[table]
    with pytest.raises(InputError, match=f"lacks {table}.csv"):
        read_nibrs([pack(tiny)])


def test_without_a_lesser_table_the_rest_is_counted(tiny, pack):
    del tiny["nibrs_bias_list"], tiny["nibrs_weapon"]
    files = read_nibrs([pack(tiny)])
    matrix = count_matrix(files)
    assert matrix.counts[["hate_crime", "weapon_firearm"]].isna().all(axis=None)
    assert matrix.counts.loc[CITY, "argument"] == 1
    assert "lacks nibrs_weapon.csv" in " ".join(gaps(matrix, files))


def test_other_zips_and_damaged_tables_are_refused(tiny, pack):
    with pytest.raises(InputError, match="not a NIBRS download"):
        read_nibrs([pack({"parcels": tiny["agencies"]})])
    with pytest.raises(InputError, match="zip"):
        read_nibrs([Upload("cut.zip", pack(tiny).data[:500])])
    with pytest.raises(InputError, match=r"nibrs_victim\.csv in state\.zip has no column sex_code"):
        read_nibrs([pack(tiny | {"nibrs_victim": tiny["nibrs_victim"].drop(columns="sex_code")})])
    with pytest.raises(InputError, match=r"nibrs_weapon\.csv in state\.zip is damaged"):
        read_nibrs([pack(tiny | {"nibrs_weapon": tiny["nibrs_weapon"].assign(weapon_id="gun")})])


@pytest.mark.parametrize("name", ["AZ-2016.zip", "LA-2019.zip", "VT-2024.zip"])
def test_real_state_years(name, beatlens):
    expected = json.loads(real_data("nibrs/expected.json").read_text())[name]
    found = beatlens("nibrs", real_data(f"nibrs/{name}"), "--json").json["agencies"]
    assert {ori: {key: found[ori][key] for key in counts} for ori, counts in expected.items()} == expected
