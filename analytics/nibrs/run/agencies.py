"""The files' agencies: year by year, pooled, and as a user names them."""

from collections.abc import Sequence

import pandas as pd

from analytics.errors import InputError
from analytics.store import nibrs as store
from analytics.store.nibrs import File


def roster_of(files: Sequence[File]) -> pd.DataFrame:
    """A row for each agency and year, with its `file`. A year without a population borrows the nearest year's."""
    if len({store.is_plain(file) for file in files}) > 1:
        raise InputError(
            "NIBRS zips and plain tables have different columns. Choose only one kind at a time."
        )
    roster = pd.concat([store.agencies(file).assign(file=file.name) for file in files])
    roster = roster.sort_values(["ori", "year"]).reset_index(drop=True)
    _refuse_overlap(roster)
    population = roster.groupby("ori")["population"].ffill().groupby(roster["ori"]).bfill()
    # Counts include the few incidents of months that were hardly sent. Rates are as if they did not.
    return roster.assign(person_years=population * roster["months"] / 12 / roster["in_months"])


def _refuse_overlap(roster: pd.DataFrame) -> None:
    twice = roster[roster.duplicated(["ori", "year"], keep=False) & (roster["months"] > 0)]
    for _, rows in twice.groupby("ori"):
        if rows["file"].nunique() > 1:
            raise InputError(
                f"{rows['name'].iloc[0]} is in both {' and '.join(rows['file'].unique()[:2])}, for what may be the "
                "same year. Choose one of them or, for plain tables, add a 'year' column to each."
            )


def pooled(roster: pd.DataFrame) -> pd.DataFrame:
    """One row an agency, by its ORI."""
    groups = roster.groupby("ori")
    agencies = groups[["name", "kind", "state", "county", "population"]].last()
    agencies = agencies.assign(months=groups["months"].sum(), years=groups.size())
    # An agency that is covered in one year may report for itself in another.
    reporting = roster["months"] > 0
    agencies["covered"] = (roster["covered"] & reporting).groupby(roster["ori"]).any() | groups[
        "covered"
    ].all()
    person_years = groups["person_years"].sum()
    agencies["person_years"] = person_years.where((person_years > 0) & ~agencies["covered"])
    shared = agencies.duplicated("name", keep=False)
    state = agencies["state"].where(~agencies.duplicated(["name", "state"], keep=False))
    agencies["name"] = agencies["name"].mask(
        shared, agencies["name"] + ", " + state.fillna(agencies.index.to_series())
    )
    return agencies


def find_agency(agencies: pd.DataFrame, wanted: str) -> str:
    """The ORI of the agency with this ORI or name."""
    text = wanted.strip().casefold()
    named = agencies.index[
        (agencies.index.str.casefold() == text) | (agencies["name"].str.casefold() == text)
    ]
    if named.empty:
        raise InputError(
            f"There is no jurisdiction '{wanted}'. Give its ORI, or its name as the results spell it."
        )
    return str(named[0])


def own_agency(agencies: pd.DataFrame, wanted: str | None) -> str | None:
    return find_agency(agencies, wanted) if wanted else None
