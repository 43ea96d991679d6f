"""`beatlens nibrs`."""

from pathlib import Path
from typing import Annotated

import typer

from analytics.cli.common import Reply, expanded
from analytics.core.log import say
from analytics.nibrs.options import NibrsOptions
from analytics.nibrs.views.report import full_report
from analytics.reading.nibrs import read_nibrs
from analytics.render.exports import csv_bytes, write_files


def nibrs(
    files: Annotated[
        list[Path], typer.Argument(help="The FBI's state zips, or tables of incidents or counts.")
    ],
    options: NibrsOptions,
    encoding: Annotated[
        str | None, typer.Option(help="A plain table's text encoding, such as cp1252.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            help="A folder for the tables as CSV and, with --agency, an Excel file.", file_okay=False
        ),
    ] = None,
) -> Reply:
    report = full_report(read_nibrs(expanded(files), encoding), options)
    say(*report.notes)
    if out:
        written = {f"{stem}.csv": csv_bytes(table) for stem, table in report.tables.items()}
        written |= {"standing.xlsx": report.workbook()} if report.workbook else {}
        write_files(out, written)
        say(f"Wrote {', '.join(written)} to {out}.")
    result = report.facts | {"findings": report.findings, "notes": report.notes}
    ranked = report.facts["ranking"] is not None
    counts = report.agencies[["name", "incidents", "chosen_incidents"]].nlargest(10, "incidents")
    top = report.tables["index"].head(10) if ranked else counts
    text = "\n".join(
        [*report.findings, "", report.tables.get("standing", top).to_string(index=False, na_rep="")]
    )
    return result | {"agencies": report.agencies.to_dict("index")}, text
