import io
import zipfile

import pandas as pd
import pytest

from analytics.nibrs.run.counting import count_matrix
from analytics.reading import Upload
from analytics.reading.nibrs import read_nibrs
from sample_data.generate.nibrs import sample_state
from tests.helpers import SAMPLE

# A state of three agencies, small enough to count by hand. Ids differ from codes, as in the FBI's files.
# Incident 1: two assaults and a theft, three victims (one only of the theft), two offenders, bias on both assaults.
# Incident 2: a simple assault on an infant by an unknown offender, with a drug offense that has a bias.
# Incident 3: a theft. Incident 4: an aggravated assault between juveniles, in the second agency.
# Incident 1 is cleared by two arrests, and incident 3 by exceptional means.
TINY = {
    "agencies": """agency_id,data_year,ori,pub_agency_name,agency_type_name,state_abbr,population,county_name,covered_by_legacy_ori,0,0
        1,2019,NB0010100,Peñasco,City,NB,24000,CHERRY,,0,0
        2,2019,NB0020000,Holt,County,NB,0,HOLT,,0,0
        3,2019,NB0020100,Smallton,City,NB,500,HOLT; ROCK,NB0020000,0,0""",  # noqa: E501
    "nibrs_month": "agency_id,month_num,data_year,reported_status\n1,1,2019,I\n1,2,2019,Z\n1,3,2019,I\n1,4,2019,U\n2,1,2019,I",  # noqa: E501
    "nibrs_incident": """data_year,agency_id,incident_id,cleared_except_id
        2019,1,1,6\n2019,1,2,6\n2019,1,3,4\n2019,2,4,6""",
    "nibrs_arrestee": "arrestee_id,incident_id\n1,1\n2,1",
    "nibrs_cleared_except": "cleared_except_id,cleared_except_code\n4,D\n6,N",
    "nibrs_offense": """offense_id,incident_id,offense_type_id,location_id
        11,1,1,5\n12,1,2,5\n13,1,3,6\n21,2,2,6\n22,2,4,6\n31,3,3,5\n41,4,1,6""",
    "nibrs_victim": """victim_id,incident_id,victim_type_id,age_id,age_num,sex_code,race_id,ethnicity_id,resident_status_code
        11,1,4,5,30,F,1,1,R\n12,1,4,5,61,F,2,,\n13,1,4,5,12,M,1,1,N\n21,2,4,3,,M,1,1,R\n22,2,8,,,,,,
        31,3,4,5,40,M,1,1,R\n41,4,4,5,17,M,1,1,R""",  # noqa: E501
    "nibrs_offender": """offender_id,incident_id,offender_seq_num,age_id,age_num,sex_code,race_id
        11,1,1,5,17,M,1\n12,1,2,5,18,M,1\n21,2,0,,,,\n31,3,1,5,20,F,2\n41,4,1,5,15,F,2""",
    "nibrs_victim_offense": "victim_id,offense_id\n11,11\n11,12\n12,12\n13,13\n21,21\n22,22\n31,31\n41,41",
    "nibrs_bias_motivation": "bias_id,offense_id\n1,11\n1,12\n21,13\n21,21\n1,22\n21,31\n22,41",
    "nibrs_weapon": "weapon_id,offense_id\n3,11\n12,11\n12,12\n12,21\n3,41",
    "nibrs_criminal_act": "criminal_act_id,offense_id\n11,41",
    "nibrs_victim_injury": "victim_id,injury_id\n11,4\n12,5\n21,5\n41,4",
    "nibrs_victim_circumstances": "victim_id,circumstances_id\n11,7\n41,8",
    "nibrs_victim_offender_rel": "victim_id,relationship_id\n11,3\n11,24\n12,24",
    "nibrs_offense_type": """offense_type_id,offense_code,offense_name
        1,13A,Aggravated Assault\n2,13B,Simple Assault\n3,23H,All Other Larceny\n4,35A,Drug Violations""",
    "nibrs_victim_type": "victim_type_id,victim_type_code\n4,I\n8,S",
    "nibrs_age": "age_id,age_code\n3,BB\n4,00\n5,AG",
    "ref_race": "race_id,race_code\n0,U\n1,W\n2,B",
    "nibrs_ethnicity": "ethnicity_id,ethnicity_code\n1,H\n3,U",
    "nibrs_location_type": "location_id,location_code\n5,20\n6,03",
    "nibrs_bias_list": "bias_id,bias_code\n1,11\n21,88\n22,99",
    "nibrs_weapon_type": "weapon_id,weapon_code\n3,12A\n12,40",
    "nibrs_criminal_act_type": "criminal_act_id,criminal_act_code\n10,G\n11,J",
    "nibrs_injury": "injury_id,injury_code\n4,M\n5,N",
    "nibrs_circumstances": "circumstances_id,circumstances_code\n7,1\n8,5\n9,21",
    "nibrs_relationship": "relationship_id,relationship_code\n3,BG\n24,ST",
}


@pytest.fixture
def tiny():
    """The tiny state's tables, as frames of text that a test may change."""

    def frame(text):
        header, *rows = (line.strip().split(",") for line in text.splitlines())
        return pd.DataFrame(rows, columns=header)

    return {name: frame(text) for name, text in TINY.items()}


@pytest.fixture
def pack():
    """Zips tables. Several sets of them can go into folders of their own."""

    def run(*folders, name="state.zip", encoding="utf-8"):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for at, tables in enumerate(folders):
                for table, rows in tables.items():
                    path = f"download/{at}/{table}.csv" if folders[1:] else f"{table}.csv"
                    archive.writestr(path, rows.to_csv(index=False).encode(encoding))
        return Upload(name, content.getvalue())

    return run


@pytest.fixture(scope="session")
def planted():
    """The sample's agencies with their planted clusters, and its tables."""
    return sample_state()


@pytest.fixture(scope="session")
def sample_files():
    return read_nibrs([SAMPLE / "nibrs_synthetic.zip"])


@pytest.fixture(scope="session")
def matrix(sample_files):
    return count_matrix(sample_files)
