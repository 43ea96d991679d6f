"""What the files hold and lack."""

from collections.abc import Sequence

import pandas as pd

from analytics.core import words
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.views.sentences import named
from analytics.store.nibrs import File

_LACKS = {
    "circumstance": "assault circumstances (argument, drug dealing, gangland, juvenile gang and the rest)",
    "bias": "bias motivations",
    "act": "gang flags",
    "injury": "injuries",
    "race": "races",
    "ethnicity": "ethnicities",
}


def lacking(files: Sequence[File]) -> list[str]:
    """A sentence for each file that lacks something."""
    return [
        f"{file.name} has no {words.listed([_LACKS.get(name, f'{name}s') for name in lacks], 9)}: they are "
        "not in this file, and are never counted as zero."
        for file in files
        if (lacks := file.meta["lacks"])
    ]


def gaps(matrix: Matrix, files: Sequence[File], mine: str | None = None) -> list[str]:
    """What was assumed in reading the files, and the agencies whose reports fall short."""
    agencies = matrix.agencies
    reporting = agencies[agencies["months"] > 0]
    groups = {
        "No population, so counts but no rates": reporting[reporting["population"].isna()],
        "Only part of a year, so rates are scaled to the months reported": reporting[
            reporting["months"] < 12 * reporting["years"]
        ],
        "Covered by another agency, so no rates": agencies[agencies["covered"]],
        "No reports": agencies[(agencies["months"] == 0) & ~agencies["covered"]],
    }
    said = [f"{file.name}: {note}" for file in files for note in file.meta["notes"]]
    return said + [
        f"{what}: {words.counted(len(rows), 'jurisdiction')} ({named(rows['name'], mine, 3)})."
        for what, rows in groups.items()
        if len(rows)
    ]


def summary(matrix: Matrix) -> str:
    agencies = matrix.agencies
    whole = (agencies["months"] >= 12 * agencies["years"]) & agencies["person_years"].notna()
    return f"Of {words.counted(len(agencies), 'jurisdiction')}, {whole.sum():,} have a population and a full year."


def template() -> pd.DataFrame:
    """A plain table of counts, to fill in."""
    columns = [
        "agency",
        "state",
        "county",
        "population",
        "months",
        "incidents",
        "firearm",
        "at home",
        "stranger",
    ]
    rows = [
        ("Example City", "NE", "Cherry", 25000, 12, 310, 21, 180, 42),
        ("Example Town", "NE", "Holt", 8000, 9, 64, 2, 45, 6),
    ]
    return pd.DataFrame(rows, columns=columns)
