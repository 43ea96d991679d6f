"""`beatlens nibrs`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from analytics.cli.common import Json, answer, say

app = typer.Typer()

Files = Annotated[
    list[Path],
    typer.Argument(
        exists=True, dir_okay=False, help="The FBI's state zips, or tables of incidents or counts."
    ),
]


def _option(help: str, **checks: Any) -> Any:
    return typer.Option(help=help, show_default=False, **checks)


@app.command()
def nibrs(
    files: Files,
    target: Annotated[
        str | None, _option("hate-crime, drug-dealing, gangland, juvenile-gang or any column of the matrix.")
    ] = None,
    offense: Annotated[
        list[str] | None,
        _option("Count this offense (a code, a name, or all) instead of assaults. Repeatable."),
    ] = None,
    preset: Annotated[
        Literal["standard", "paper"], typer.Option(help="The settings that the options below change.")
    ] = "standard",
    columns: Annotated[
        Literal["standard", "demographic", "paper"] | None,
        _option("The attributes to compare. demographic adds race, ethnicity and residence."),
    ] = None,
    min_population: Annotated[int | None, _option("The fewest residents, for rates (2,500).", min=1)] = None,
    min_incidents: Annotated[int | None, _option("The fewest incidents, for shares (30).", min=10)] = None,
    basis: Annotated[Literal["shares", "rates"] | None, _option("What to cluster on (shares).")] = None,
    method: Annotated[Literal["merger", "ward", "kmeans"] | None, _option("How to cluster (merger).")] = None,
    clusters: Annotated[int | None, _option("How many clusters Ward or k-means makes.", min=2)] = None,
    weighted: Annotated[
        bool | None, typer.Option("--weighted/--unweighted", help="Cluster on what goes with the target.")
    ] = None,
    agency: Annotated[str | None, _option("List the peers of the agency with this ORI or name.")] = None,
    encoding: Annotated[str | None, _option("A plain table's text encoding, such as cp1252.")] = None,
    out: Annotated[
        Path | None,
        _option("A folder for the matrix, correlations, index and clusters, as CSV.", file_okay=False),
    ] = None,
    as_json: Json = False,
) -> None:
    """Rank and cluster jurisdictions from NIBRS data."""
    from analytics.analyses.jurisdictions import PRESETS
    from analytics.analyses.jurisdictions.report import full_report
    from analytics.errors import InputError
    from analytics.reading.nibrs import read_nibrs
    from analytics.views.exports import csv_bytes, write_files

    if clusters and method in (None, "merger"):
        raise InputError("The merger finds its own number of clusters. Add --method ward or --method kmeans.")
    given: dict[str, Any] = {
        "target": target,
        "offenses": tuple(offense or ()),
        "columns": columns,
        "min_population": min_population,
        "min_incidents": min_incidents,
        "basis": basis,
        "method": method,
        "clusters": clusters,
        "weighted": weighted,
        "agency": agency,
    }
    options = replace(PRESETS[preset], **{name: value for name, value in given.items() if value is not None})
    report = full_report(read_nibrs(files, encoding), options)
    for note in report.notes:
        say(note)
    if out:
        write_files(out, {f"{stem}.csv": csv_bytes(table) for stem, table in report.tables.items()})
        say(f"Wrote {', '.join(report.tables)} to {out}.")
    result = report.facts | {"findings": report.findings, "notes": report.notes}
    ranked = report.facts["ranking"] is not None
    counts = report.agencies[["name", "incidents", "chosen_incidents"]].nlargest(10, "incidents")
    top = report.tables["index"].head(10) if ranked else counts
    text = "\n".join([*report.findings, "", top.to_string(index=False)])
    answer(result | {"agencies": report.agencies.to_dict("index")}, text, as_json)
