"""The tables of the Jurisdictions page and its downloads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analytics.nibrs.methods.attributes import ALL
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.methods.results import Ranking

# The attributes whose shares the quality panel gives.
_UNKNOWNS = {
    "Victim age": "victim_age_unknown",
    "Victim race": "victim_race_unknown",
    "Victim ethnicity": "victim_ethnicity_unknown",
    "Victim residence": "victim_residence_unknown",
    "Offender age": "offender_age_unknown",
    "Offender sex": "offender_sex_unknown",
    "Offender race": "offender_race_unknown",
    "Weapon": "weapon_unknown",
    "Relationship": "relationship_unknown",
}


def index_table(matrix: Matrix, ranking: Ranking) -> pd.DataFrame:
    """The highest rate first."""
    table, counted = (
        ranking.table.sort_values("rate", ascending=False, kind="stable"),
        matrix.counted(ranking.target),
    )
    columns = {
        "Jurisdiction": table["name"],
        f"{counted[0].upper()}{counted[1:]}": table["events"].astype("Int64"),
        "Per 100,000 a year (shrunk)": table["rate"].round(1),
        "95% low": table["low"].round(1),
        "95% high": table["high"].round(1),
    }
    if ranking.target != ALL:
        columns[f"Out of all {matrix.subject}"] = table["total"].astype("Int64")
        columns["All per 100,000 a year"] = table["overall_rate"].round(1)
        if not ranking.declined:
            columns |= {"Likelihood index": table["likelihood"].round(3), "Rank by index": table["rank"]}
    return pd.DataFrame(
        columns | {"Population": table["population"].round().astype("Int64"), "ORI": table.index}
    )


def matrix_table(matrix: Matrix) -> pd.DataFrame:
    """Every count, in a form that can be read again as a plain table. What a file lacks is blank."""
    agencies = matrix.agencies
    described = agencies[["name", "state", "county", "population", "months", "total"]].reset_index()
    described = described.set_axis(
        ["ORI", "Agency", "State", "County", "Population", "Months", "Incidents"], axis=1
    )
    counts = matrix.counts.drop(columns=ALL).astype("Int64")
    counts.columns = [
        f"{label} (count)" if label in described else label for label in matrix.labels(list(counts))
    ]
    return pd.concat([described.convert_dtypes(), counts.reset_index(drop=True)], axis=1)


def correlation_table(matrix: Matrix, correlations: pd.DataFrame) -> pd.DataFrame:
    labels = matrix.labels(list(correlations))
    table = pd.DataFrame(correlations.round(4).to_numpy(), columns=labels)
    table.insert(0, "Attribute", labels, allow_duplicates=True)
    return table


def peer_table(matrix: Matrix, peers: pd.DataFrame) -> pd.DataFrame:
    def listing(keys: Sequence[str]) -> str:
        return "; ".join(matrix.labels(keys))

    return pd.DataFrame(
        {
            "Jurisdiction": matrix.agencies["name"][peers.index],
            "Likeness (r)": peers["r"].astype(float).round(2),
            "Stays on the list": peers["stays"].map("{:.0%}".format),
            "Both have more": peers["more"].map(listing),
            "Both have less": peers["less"].map(listing),
            "Population": matrix.agencies["population"][peers.index].round().astype("Int64"),
        }
    )


def unknown_shares(matrix: Matrix) -> dict[str, str]:
    """The attributes that mean "not known", by the name of what is not known."""
    if any(attribute.field for attribute in matrix.attributes.values()):
        return _UNKNOWNS
    return {a.label: key for key, a in matrix.attributes.items() if a.is_unknown}


def agency_table(matrix: Matrix) -> pd.DataFrame:
    """Each agency's counts and gaps."""
    agencies = matrix.agencies.sort_values("total", ascending=False, kind="stable")
    gaps = {
        "Covered by another agency": agencies["covered"],
        "No reports": agencies["months"] == 0,
        "No population": agencies["population"].isna(),
        "Part of the year": agencies["months"] < 12 * agencies["years"],
    }
    counts = agencies[["incidents", "total", "victims"]].astype("Int64").dropna(axis=1, how="all")
    subject = matrix.subject.capitalize() if matrix.subject != "incidents" else "Chosen incidents"
    table = pd.DataFrame(
        {
            "Jurisdiction": agencies["name"],
            "Population": agencies["population"].round().astype("Int64"),
            "Months reported": agencies["months"].round(1),
            "Gap": np.select(list(gaps.values()), list(gaps), ""),
        }
    ).join(
        counts.rename(columns={"incidents": "All incidents", "total": subject, "victims": "Their victims"})
    )
    if matrix.has_counts:
        for name, key in unknown_shares(matrix).items():
            table[f"{name}: % unknown"] = (100 * matrix.counts[key] / agencies["total"]).round()
    return table.assign(ORI=table.index)
