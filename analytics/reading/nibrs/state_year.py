"""One state-year of the FBI's download, in any of its three layouts, to the same few tables."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analytics.core import sql
from analytics.errors import InputError
from analytics.reading.nibrs.file import NibrsFile
from analytics.reading.nibrs.folders import Columns, Folder

ID, SMALL, TEXT = pa.int64(), pa.int32(), pa.string()

_INCIDENT, _OFFENSE, _VICTIM = ({name: (ID, f"{name}_id")} for name in ("incident", "offense", "victim"))
_PERSON = {
    "age": (SMALL, "age_id"),
    "years": (TEXT, "age_num?"),
    "sex": (TEXT, "sex_code"),
    "race": (SMALL, "race_id"),
}
# Each stored table: the FBI's name for it, and its columns.
SEGMENTS: dict[str, tuple[str, Columns]] = {
    "incidents": (
        "nibrs_incident",
        _INCIDENT | {
            "agency": (ID, "agency_id"),
            "year": (SMALL, "data_year?"),
            "report": (ID, "nibrs_month_id?"),
            "exception": (SMALL, "cleared_except_id?"),
        },
    ),
    "arrests": ("nibrs_arrestee", _INCIDENT),
    "property": ("nibrs_property", _INCIDENT | {"stolen": (SMALL, "stolen_count?")}),
    "victims": (
        "nibrs_victim",
        _VICTIM | _PERSON | {
            "type": (SMALL, "victim_type_id"),
            "ethnicity": (SMALL, "ethnicity_id?"),
            "resident": (TEXT, "resident_status_code?"),
        },
    ),
    "offenders": (
        "nibrs_offender",
        _INCIDENT | _PERSON | {"offender": (ID, "offender_id"), "number": (SMALL, "offender_seq_num")},
    ),
    "offenses": (
        "nibrs_offense",
        _OFFENSE | _INCIDENT | {
            "type": (SMALL, "offense_type_id?"),
            "code": (TEXT, "offense_code?"),
            "location": (SMALL, "location_id"),
        },
    ),
    "victim_offenses": ("nibrs_victim_offense", _VICTIM | _OFFENSE),
    "biases": ("nibrs_bias_motivation", _OFFENSE | {"id": (SMALL, "bias_id")}),
    "weapons": ("nibrs_weapon", _OFFENSE | {"id": (SMALL, "weapon_id")}),
    "acts": ("nibrs_criminal_act", _OFFENSE | {"id": (SMALL, "criminal_act_id")}),
    "injuries": ("nibrs_victim_injury", _VICTIM | {"id": (SMALL, "injury_id")}),
    "circumstances": ("nibrs_victim_circumstances", _VICTIM | {"id": (SMALL, "circumstances_id")}),
    "relationships": ("nibrs_victim_offender_rel", _VICTIM | {"id": (SMALL, "relationship_id")}),
    "months": (
        "nibrs_month",
        {
            "agency": (ID, "agency_id"),
            "report": (ID, "nibrs_month_id?"),
            "month": (SMALL, "month_num"),
            "year": (SMALL, "data_year?"),
            "status": (TEXT, "reported_status?"),
        },
    ),
}  # fmt: skip
# Each list of codes: its lookup table, the stems of its headers, and the segment that uses it.
LOOKUPS = {
    "victim_type": ("nibrs_victim_type", "victim_type", "victims"),
    "age": ("nibrs_age", "age", "victims"),
    "race": ("ref_race", "race", "victims"),
    "ethnicity": ("nibrs_ethnicity", "ethnicity", "victims"),
    "location": ("nibrs_location_type", "location", "offenses"),
    "bias": ("nibrs_bias_list", "bias", "biases"),
    "weapon": ("nibrs_weapon_type", "weapon", "weapons"),
    "act": ("nibrs_criminal_act_type", "criminal_act", "acts"),
    "injury": ("nibrs_injury", "injury", "injuries"),
    "circumstance": ("nibrs_circumstances", "circumstances circumstance", "circumstances"),
    "relationship": ("nibrs_relationship", "relationship", "relationships"),
}
_NEEDED = (
    "nibrs_incident", "nibrs_offense", "nibrs_offense_type", "nibrs_victim", "nibrs_victim_offense",
    "nibrs_offender", "nibrs_victim_type", "nibrs_age",
)  # fmt: skip
_OFFENSE_TYPES = {
    "id": (SMALL, "offense_type_id?"),
    "code": (TEXT, "offense_code"),
    "name": (TEXT, "offense_name"),
}
_EXCEPTIONS = {"id": (SMALL, "cleared_except_id"), "code": (TEXT, "cleared_except_code")}
_AGENCIES = {
    "agency": (ID, "agency_id"),
    "ori": (TEXT, "ori"),
    "name": (TEXT, "pub_agency_name agency_name ucr_agency_name"),
    "unit": (TEXT, "pub_agency_unit?"),
    "kind": (TEXT, "agency_type_name?"),
    "state": (TEXT, "state_postal_abbr state_abbr"),
    "county": (TEXT, "county_name primary_county?"),
    "population": (pa.float64(), "population?"),
    "covered_by": (TEXT, "covered_by_legacy_ori covered_by_ori?"),
    "year": (SMALL, "data_year?"),
    "started": (TEXT, "nibrs_start_date?"),
}
_PARTICIPATION = {
    "agency": (ID, "agency_id"),
    "year": (SMALL, "year data_year"),
    "population": (pa.float64(), "agency_population population?"),
}


def read_state_year(folder: Folder) -> NibrsFile:
    roster = "cde_agencies" if "cde_agencies" in folder.members else "agencies"
    if missing := [f"{table}.csv" for table in (roster, *_NEEDED) if table not in folder.members]:
        raise InputError(
            f"{folder.title} lacks {', '.join(missing)}. Download the state's zip again from the "
            "FBI's Crime Data Explorer, and upload it unchanged."
        )
    with ThreadPoolExecutor(2) as pool:
        tables = dict(
            zip(SEGMENTS, pool.map(lambda spec: folder.read(*spec), SEGMENTS.values()), strict=True)
        )
    for segment in ("incidents", "offenses", "victims", "victim_offenses", "offenders"):
        if not len(tables[segment]):
            raise InputError(
                f"{SEGMENTS[segment][0]}.csv in {folder.title} is empty. Download the zip again."
            )
    months = tables.pop("months")
    year = _year(folder, tables["incidents"], months)
    incidents, arrests, stolen = tables["incidents"], tables.pop("arrests"), tables.pop("property")
    tables["incidents"] = incidents.select(["incident", "agency"])
    # These two are left out where the zip cannot tell, so that nothing is taken for none.
    exceptions = folder.read("nibrs_cleared_except", _EXCEPTIONS).drop_null()
    if len(arrests) and len(exceptions) and pc.count(incidents["exception"]).as_py():
        tables["cleared"] = _cleared(incidents, arrests, exceptions)
    if "nibrs_property" in folder.members:
        tables["vehicles"] = stolen.drop_null()
    layout = (
        "2021"
        if pc.count(tables["offenses"]["code"]).as_py()
        else "old"
        if roster != "agencies"
        else "middle"
    )
    tables["offenses"], offense_names = _with_offense_codes(folder, tables["offenses"])
    tables["codes"] = _codes(folder)
    listed = {
        "roster": folder.read(roster, _AGENCIES),
        "participation": folder.read("agency_participation", _PARTICIPATION),
    }
    agencies = sql.query(
        "nibrs/agencies",
        listed | {"months": months, "incidents": incidents},
        year=year,
        quiet_months_listed=layout != "2021" and len(months) > 0,
        no_months=not len(months),
    )
    if agencies["state"].isna().all():
        raise InputError(f"{roster}.csv in {folder.title} names no state. Download the zip again.")
    synthetic = any(PurePosixPath(member).name == "SYNTHETIC.txt" for member in folder.archive.members)
    name = f"{agencies['state'].mode()[0]}-{year}" + " (synthetic)" * synthetic
    meta = {"layout": layout, "offenses": offense_names, "synthetic": synthetic, **_gaps(folder, tables)}
    return NibrsFile(name, tables | {"agencies": agencies}, meta)


def _year(folder: Folder, incidents: pa.Table, months: pa.Table) -> int:
    years = incidents["year"].drop_null() or months["year"].drop_null()
    if not years:
        raise InputError(
            f"{folder.title} does not say which year it covers: it lacks nibrs_month.csv, or that is empty. "
            "Download the zip again."
        )
    usual = pc.mode(years)[0].as_py()
    if usual["count"] < 0.95 * len(years):
        raise InputError(f"The tables in {folder.title} mix several years. Upload each year's own zip.")
    return int(usual["mode"])


def _with_offense_codes(folder: Folder, offenses: pa.Table) -> tuple[pa.Table, dict[str, str]]:
    """The offenses with codes such as 13A, which the earlier layouts give as ids, and each code's name."""
    types = folder.read("nibrs_offense_type", _OFFENSE_TYPES)
    decoded = types["code"].take(pc.index_in(offenses["type"], value_set=types["id"], skip_nulls=True))
    codes = pc.coalesce(offenses["code"], decoded)
    names = dict(zip(types["code"].to_pylist(), types["name"].to_pylist(), strict=True))
    used = {code: names.get(code) or code for code in sorted(pc.unique(codes).drop_null().to_pylist())}
    if not used:
        raise InputError(
            f"No offense in {folder.title} has a code that nibrs_offense_type.csv lists. Download the zip again."
        )
    return offenses.drop_columns(["type", "code"]).append_column("code", codes), used


def _cleared(incidents: pa.Table, arrests: pa.Table, exceptions: pa.Table) -> pa.Table:
    """The incidents that have an arrest, or were cleared by exceptional means. N is "not applicable"."""
    means = exceptions.filter(pc.utf8_upper(pc.utf8_trim_whitespace(pc.field("code"))) != "N")["id"]
    arrested = pc.field("incident").isin(arrests["incident"].drop_null())
    return incidents.filter(arrested | pc.field("exception").isin(means)).select(["incident"])


def _codes(folder: Folder) -> pd.DataFrame:
    """What each id stands for. The same id means different things in different years."""
    rows = set()
    for name, (table, stems, _) in LOOKUPS.items():
        ids, codes = (" ".join(f"{stem}_{end}" for stem in stems.split()) for end in ("id", "code"))
        lookup = folder.read(table, {"id": (SMALL, ids), "code": (TEXT, codes)}).drop_null()
        rows |= {(name, row["id"], row["code"].strip().upper().lstrip("0")) for row in lookup.to_pylist()}
    return pd.DataFrame(sorted(rows), columns=["list", "id", "code"]).astype({"id": "int32"})


def _gaps(folder: Folder, tables: dict[str, Any]) -> dict[str, list[str]]:
    """The lists of codes that the file cannot answer for, and a sentence on each gap."""
    lacks, notes = [], []
    for name, (lookup, _, segment) in LOOKUPS.items():
        source = SEGMENTS[segment][0]
        if absent := [f"{table}.csv" for table in (source, lookup) if table not in folder.members]:
            notes.append(f"The zip lacks {' and '.join(absent)}.")
        if absent or not len(tables[segment]) or name not in set(tables["codes"]["list"]):
            lacks.append(name)
    if "nibrs_month" not in folder.members:
        notes.append("The zip lacks nibrs_month.csv, so every agency is taken to have reported all year.")
    # From 2021 the table is still there, with the circumstances of a few homicides.
    needed = {name: tables[name] for name in ("circumstances", "victim_offenses", "offenses")}
    if "circumstance" not in lacks and not sql.query("nibrs/has_circumstances", needed).iloc[0, 0]:
        lacks.append("circumstance")
    return {"lacks": lacks, "notes": notes}
