"""A synthetic state-year in the layout of the FBI's NIBRS downloads, with planted clusters of agencies."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from analytics.spatial.counties import counties, state_code

SEED, YEAR = 2019, 2019
NOTICE = "Every agency, incident and person in this zip is fictional. Only the state and counties are real.\n"

# Each field's codes, with their usual odds among assaults.
ODDS: dict[str, dict[str, float]] = {
    "offense": {"13A": 22, "13B": 62, "13C": 16},
    "location": {"20": 50, "13": 16, "18": 6, "03": 5, "53": 5, "07": 8, "50": 6, "25": 4},
    "weapon": {"40": 62, "12": 7, "20": 7, "30": 6, "90": 8, "99": 7, "95": 3},
    "relationship": {"BG": 20, "SE": 9, "PA": 8, "SB": 7, "AQ": 30, "ST": 14, "RU": 12},
    "injury": {"N": 48, "M": 42, "L": 4, "B": 2, "I": 1, "O": 2, "U": 1},
    "circumstance": {"1": 52, "2": 3, "3": 3, "4": 1.5, "5": 1, "6": 8, "8": 2, "9": 14, "10": 15},
    "bias": {"88": 980, "99": 12, "12": 3, "21": 2, "41": 3},
    "act": {"N": 985, "G": 10, "J": 5},
    "victim_age": {"15": 13, "25": 35, "42": 43, "67": 7, "00": 2},
    "offender_age": {"16": 11, "24": 40, "39": 38, "64": 4, "00": 7},
    "victim_sex": {"F": 55, "M": 45},
    "offender_sex": {"M": 70, "F": 25, "U": 5},
    "race": {"W": 70, "B": 17, "I": 4, "A": 3, "U": 6},
    "ethnicity": {"N": 72, "H": 14, "U": 14},
    "resident": {"R": 80, "N": 14, "U": 6},
}
# Each planted cluster: its share of the agencies, and the odds that it multiplies.
CLUSTERS: dict[str, tuple[int, dict[str, dict[str, float]]]] = {
    "at home": (28, {"location": {"20": 3}, "relationship": {"BG": 3, "SE": 3}, "victim_sex": {"F": 2}}),
    "nightlife": (
        16,
        {"location": {"03": 12}, "relationship": {"ST": 5}, "victim_sex": {"M": 2}, "injury": {"M": 2}},
    ),
    "schools": (
        8,
        {
            "location": {"53": 12},
            "victim_age": {"15": 6},
            "offender_age": {"16": 6},
            "bias": {"12": 8, "41": 8},
        },
    ),
    "guns and gangs": (
        4,
        {
            "offense": {"13A": 4},
            "weapon": {"12": 10},
            "location": {"13": 4},
            "circumstance": {"3": 6, "4": 10, "5": 8},
            "act": {"G": 10, "J": 8},
        },
    ),
}
OFFENSES = {
    "13A": "Aggravated Assault",
    "13B": "Simple Assault",
    "13C": "Intimidation",
    "220": "Burglary/Breaking & Entering",
    "23H": "All Other Larceny",
    "290": "Destruction/Damage/Vandalism of Property",
    "35A": "Drug/Narcotic Violations",
}
# For each of those, the usual chance of an arrest.
ARRESTS = (0.5, 0.4, 0.2, 0.13, 0.12, 0.11, 0.85)
# Each lookup table, the stem of its headers, and its codes, whose ids count from 1.
LOOKUPS: dict[str, tuple[str, str, Sequence[str]]] = {
    "location": ("NIBRS_LOCATION_TYPE", "LOCATION", list(ODDS["location"])),
    "weapon": ("NIBRS_WEAPON_TYPE", "WEAPON", list(ODDS["weapon"])),
    "relationship": ("NIBRS_RELATIONSHIP", "RELATIONSHIP", list(ODDS["relationship"])),
    "injury": ("NIBRS_INJURY", "INJURY", list(ODDS["injury"])),
    "circumstance": ("NIBRS_CIRCUMSTANCES", "CIRCUMSTANCES", list(ODDS["circumstance"])),
    "bias": ("NIBRS_BIAS_LIST", "BIAS", list(ODDS["bias"])),
    "act": ("NIBRS_CRIMINAL_ACT_TYPE", "CRIMINAL_ACT", list(ODDS["act"])),
    "race": ("REF_RACE", "RACE", list(ODDS["race"])),
    "ethnicity": ("NIBRS_ETHNICITY", "ETHNICITY", list(ODDS["ethnicity"])),
    "age": ("NIBRS_AGE", "AGE", ["AG", "00"]),
    "victim_type": ("NIBRS_VICTIM_TYPE", "VICTIM_TYPE", ["I", "S"]),
    "exception": ("NIBRS_CLEARED_EXCEPT", "CLEARED_EXCEPT", ["N", "D"]),
}
_STEMS = ("Alder", "Bramble", "Cinder", "Dapple", "Ember", "Fallow", "Gossamer", "Heather")
_ENDINGS = ("Falls", "Hollow", "Landing", "Mesa", "Notch", "Reach", "Spur", "Vale")


def draw_agencies(count: int, state: str, rng: np.random.Generator) -> pd.DataFrame:
    """Fictional agencies on a real state's counties, each with its planted `cluster`."""
    sizes = np.cumsum([share for share, _ in CLUSTERS.values()])
    cluster = np.array(list(CLUSTERS))[np.searchsorted(sizes / sizes[-1], (np.arange(count) + 0.5) / count)]
    towns = [f"{stem} {ending}" for ending in _ENDINGS for stem in _STEMS]
    real = counties().query("state == @code", local_dict={"code": state_code(state)})["name"].str.upper()
    agencies = pd.DataFrame(
        {
            "AGENCY_ID": np.arange(count) + 1,
            "DATA_YEAR": YEAR,
            "ORI": [f"ZZ{number:05d}00" for number in range(1, count + 1)],
            "PUB_AGENCY_NAME": [f"{towns[at % 64]} {at // 64 or ''}".strip() for at in range(count)],
            "STATE_ABBR": state,
            "AGENCY_TYPE_NAME": "City",
            "POPULATION": np.round(12_000 + rng.lognormal(9.3, 0.9, count)).astype(int),
            "COUNTY_NAME": np.resize(rng.permutation(real.to_numpy()), count),
            "cluster": rng.permutation(cluster),
            "months": np.where(np.arange(count) % 14 == 13, 9, 12),
        }
    )
    agencies["weight"] = agencies["POPULATION"] * agencies["months"] * rng.lognormal(0, 0.25, count)
    agencies.loc[agencies.index % 28 == 20, "POPULATION"] = 0
    return agencies


def draw_tables(
    agencies: pd.DataFrame, incidents: int, assault_share: float, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    """The FBI's tables, by name, in the layout of 2017 to 2020."""
    agency = np.sort(rng.choice(len(agencies), incidents, p=agencies["weight"] / agencies["weight"].sum()))
    cluster = pd.Index(list(CLUSTERS)).get_indexer(agencies["cluster"])[agency]

    def draw(field: str, incident: np.ndarray) -> np.ndarray:
        """The position of a code for each of these incidents, by its agency's cluster."""
        odds = [
            [v * tilts.get(field, {}).get(c, 1) for c, v in ODDS[field].items()]
            for _, tilts in CLUSTERS.values()
        ]
        limits = np.cumsum(odds, axis=1) / np.sum(odds, axis=1, keepdims=True)
        return np.asarray((rng.random(len(incident))[:, None] > limits[cluster[incident], :-1]).sum(axis=1))

    def codes(field: str, incident: np.ndarray) -> np.ndarray:
        return np.asarray(np.array(list(ODDS[field]))[draw(field, incident)])

    def people(role: str, incident: np.ndarray) -> pd.DataFrame:
        age = codes(f"{role}_age", incident).astype(int)
        return pd.DataFrame(
            {
                f"{role.upper()}_ID": np.arange(len(incident)),
                "INCIDENT_ID": incident,
                f"{role.upper()}_SEQ_NUM": 1 + pd.Series(incident).duplicated(),
                "AGE_ID": np.where(age > 0, 1, 2),
                "AGE_NUM": pd.Series(age, dtype="Int64").mask(age == 0),
                "SEX_CODE": codes(f"{role}_sex", incident),
                "RACE_ID": draw("race", incident) + 1,
                "ETHNICITY_ID": draw("ethnicity", incident) + 1,
            }
        )

    def details(owner: str, ids: np.ndarray, field: str, incident: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({owner: ids, f"{LOOKUPS[field][1]}_ID": draw(field, incident) + 1})

    every = np.arange(incidents)
    kind = np.where(
        rng.random(incidents) < assault_share, draw("offense", every), rng.integers(3, 7, incidents)
    )
    assaults, with_drugs = every[kind < 3], every[(kind < 3) & (rng.random(incidents) < 0.03)]
    # An incident's first offense has the incident's id.
    of_offense = np.concatenate([every, with_drugs])
    offense = np.arange(len(of_offense))
    of_victim, of_offender = (
        np.sort(np.concatenate([every, assaults[rng.random(len(assaults)) < 0.12]])) for _ in range(2)
    )
    victims = people("victim", of_victim).assign(
        VICTIM_TYPE_ID=np.where(kind[of_victim] == 6, 2, 1), RESIDENT_STATUS_CODE=codes("resident", of_victim)
    )
    assaulted, badly = np.flatnonzero(kind[of_victim] < 3), np.flatnonzero(kind[of_victim] == 0)
    month = rng.integers(agencies["months"].to_numpy()[agency])
    months = agencies.loc[agencies.index.repeat(agencies["months"]), ["AGENCY_ID"]]
    months["MONTH_NUM"] = months.groupby("AGENCY_ID").cumcount() + 1
    tables = {
        "agencies": agencies.filter(regex="^[A-Z]"),
        "NIBRS_month": months.assign(
            NIBRS_MONTH_ID=12 * months.index + months["MONTH_NUM"], REPORTED_STATUS="I"
        ),
        "NIBRS_incident": pd.DataFrame(
            {"AGENCY_ID": agency + 1, "INCIDENT_ID": every, "NIBRS_MONTH_ID": 12 * agency + month + 1}
        ),
        "NIBRS_OFFENSE": details("OFFENSE_ID", offense, "location", of_offense).assign(
            INCIDENT_ID=of_offense, OFFENSE_TYPE_ID=np.append(kind, np.full(len(with_drugs), 6)) + 1
        ),
        "NIBRS_VICTIM": victims,
        "NIBRS_OFFENDER": people("offender", of_offender),
        "NIBRS_VICTIM_OFFENSE": pd.DataFrame({"VICTIM_ID": victims["VICTIM_ID"], "OFFENSE_ID": of_victim}),
        "NIBRS_BIAS_MOTIVATION": details("OFFENSE_ID", offense, "bias", of_offense),
        "NIBRS_WEAPON": details("OFFENSE_ID", assaults, "weapon", assaults),
        "NIBRS_CRIMINAL_ACT": details("OFFENSE_ID", assaults, "act", assaults),
        "NIBRS_VICTIM_INJURY": details("VICTIM_ID", assaulted, "injury", of_victim[assaulted]),
        "NIBRS_VICTIM_OFFENDER_REL": details("VICTIM_ID", assaulted, "relationship", of_victim[assaulted]),
        "NIBRS_VICTIM_CIRCUMSTANCES": details("VICTIM_ID", badly, "circumstance", of_victim[badly]),
    }
    chance = np.array(ARRESTS)[kind] * rng.uniform(0.7, 1.15, len(agencies))[agency]
    luck = rng.random(incidents)
    tables["NIBRS_ARRESTEE"] = pd.DataFrame({"INCIDENT_ID": every[luck < chance]})
    tables["NIBRS_incident"]["CLEARED_EXCEPT_ID"] = 1 + ((kind < 3) & (luck > 0.95))
    return {name: table.assign(DATA_YEAR=YEAR) for name, table in tables.items()} | lookup_tables()


def lookup_tables() -> dict[str, pd.DataFrame]:
    tables = {
        table: pd.DataFrame({f"{stem}_ID": range(1, len(codes) + 1), f"{stem}_CODE": codes})
        for table, stem, codes in LOOKUPS.values()
    }
    types: dict[str, Any] = {"OFFENSE_TYPE_ID": range(1, len(OFFENSES) + 1), "OFFENSE_CODE": list(OFFENSES)}
    return tables | {"NIBRS_OFFENSE_TYPE": pd.DataFrame(types | {"OFFENSE_NAME": list(OFFENSES.values())})}


def zipped(tables: Mapping[str, pd.DataFrame], level: int = 9) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo("SYNTHETIC.txt"), NOTICE)
        for name, table in tables.items():
            text = io.BytesIO()
            pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), text)
            archive.writestr(zipfile.ZipInfo(f"{name}.csv"), text.getvalue(), zipfile.ZIP_DEFLATED, level)
    return content.getvalue()


def sample_state() -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """The sample's agencies, with their planted clusters, and its tables."""
    rng = np.random.default_rng(SEED)
    agencies = draw_agencies(56, "NE", rng)
    return agencies, draw_tables(agencies, 30_000, 0.6, rng)


def write_state(folder: Path) -> None:
    (folder / "nibrs_synthetic.zip").write_bytes(zipped(sample_state()[1]))
