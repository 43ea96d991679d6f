"""What the files hold and lack."""

from collections.abc import Sequence

import pandas as pd

from analytics import words
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.jurisdictions import gated
from analytics.analyses.jurisdictions.options import JurisdictionOptions
from analytics.analyses.jurisdictions.stored import source_notes
from analytics.nibrs.matrix import Matrix
from analytics.store.nibrs import File
from analytics.views.exports import table_download
from analytics.views.finding import Finding
from analytics.views.jurisdictions import tables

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


def gaps(matrix: Matrix, files: Sequence[File]) -> list[str]:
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
        f"{what}: {words.counted(len(rows), 'jurisdiction')} ({words.listed(list(rows['name']), 3)})."
        for what, rows in groups.items()
        if len(rows)
    ]


def summary(matrix: Matrix) -> str:
    agencies = matrix.agencies
    whole = (agencies["months"] >= 12 * agencies["years"]) & agencies["person_years"].notna()
    return f"Of {words.counted(len(agencies), 'jurisdiction')}, {whole.sum():,} have a population and a full year."


@finding("jurisdictions", "Data quality", public=True)
def data_quality(context: Context, options: JurisdictionOptions) -> Finding:
    matrix, files = gated.matrix(context, options), gated.files(context, options.files)
    figures = [
        (f"{name} unknown".replace("unknown unknown", "unknown"), words.percent(share))
        for name, share in gated.unknowns(context, options).items()
    ]
    notes = [*source_notes(matrix, files), f"Shares unknown are of {matrix.subject} with any such unknown."]
    if any(file.meta["layout"] == "2021" for file in files):
        notes.append(
            "From 2021 a quiet month looks like a missing one. A month counts as missing only before an agency's "
            "start date, or where it has ten incidents a month or more otherwise."
        )
    return Finding(
        summary(matrix),
        warnings=[*lacking(files), *gaps(matrix, files)],
        figures=figures,
        table=tables.agency_table(matrix),
        notes=notes,
    )


@finding("jurisdictions", "The matrix")
def counts(context: Context, options: JurisdictionOptions) -> Finding:
    matrix, files = gated.matrix(context, options), gated.files(context, options.files)
    table = tables.matrix_table(matrix)
    return Finding(
        f"How many of each jurisdiction's {matrix.subject} have each of {len(matrix.attributes)} attributes.",
        table=table,
        notes=[*source_notes(matrix, files), "A blank is a count that the file cannot give."],
        downloads=[table_download("Matrix of counts", "matrix", table)],
    )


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
