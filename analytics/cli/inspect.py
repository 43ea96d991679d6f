"""`beatlens inspect`: how a file would be read."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from analytics.cli.common import File, Json, ReadFlags, answer, flat_options

if TYPE_CHECKING:
    from analytics.reading import Reading, Summary

app = typer.Typer()

_LISTED_ROWS = 1_000


@app.command()
@flat_options
def inspect(file: File, reading: ReadFlags, as_json: Json = False) -> None:
    """Read a file as an import would, and say what is in it. Stores nothing."""
    from analytics.reading import read_incidents

    read = read_incidents(file, reading.options())
    report = read.report
    summary = report.summary_of(reading.offense or [])
    result = {
        **asdict(summary),
        "columns": read.columns,
        "notes": report.notes,
        "rows_read": report.rows_read,
        "kept": report.kept,
        "set_aside": [asdict(record) for record in report.set_aside[:_LISTED_ROWS]],
        "hours_as_written": report.hours_as_written,
        "hours_converted": report.hours_converted,
        "options": asdict(read.options),
    }
    answer(result, _described(read, summary), as_json)


def _described(read: "Reading", summary: "Summary") -> str:
    report = read.report
    facts = {
        "Rows read": f"{report.rows_read:,} = {report.kept:,} kept + {len(report.set_aside):,} set aside",
        "Incidents": f"{summary.incidents:,}",
        "Located": f"{summary.located:,} of {summary.rows:,} rows",
        "Dated": f"{summary.dated:,} of {summary.rows:,} rows",
    }
    if summary.located:
        facts["Located"] += f", around latitude {summary.median_lat:.5f}, longitude {summary.median_lon:.5f}"
    if summary.dated:
        form = "%Y-%m-%d %H:%M" if summary.hours else "%Y-%m-%d"
        facts["Dated"] += f", from {summary.first:{form}} to {summary.last:{form}}"
    sections = {
        read.table.name: [f"{name:<10} {fact}" for name, fact in facts.items()],
        "Columns": [f"{role:<10} {header}" for role, header in read.columns.items()],
        "Set aside": [f"line {record.line}: {record.reason}" for record in report.set_aside[:10]],
        "Notes": list(report.notes),
    }
    return "\n\n".join("\n  ".join([title, *lines]) for title, lines in sections.items() if lines)
