"""`beatlens trend`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from analytics.cli.common import File, Json, ReadFlags, answer, flat_options, say
from analytics.cli.forecast import Areas, Days, Out, read_layers, start_option
from analytics.errors import InputError

if TYPE_CHECKING:
    from analytics.store.incidents import Incidents

app = typer.Typer()


@app.command()
@flat_options
def trend(
    file: File,
    reading: ReadFlags,
    start: Annotated[
        datetime | None, start_option("The first day; by default the one after the data.")
    ] = None,
    days: Days = 7,
    method: Annotated[
        Literal["pooled", "weighted", "recent", "average", "mean"] | None,
        typer.Option(help="By default, the best in the backtest."),
    ] = None,
    areas: Areas = None,
    grid: Annotated[bool, typer.Option("--grid", help="Use grid cells, even if there are areas.")] = False,
    cell: Annotated[float | None, typer.Option(metavar="METERS", help="Use grid cells of this size.")] = None,
    weight: Annotated[
        list[str] | None, typer.Option(metavar="OFFENSE=WEIGHT", help="An offense's severity. Repeatable.")
    ] = None,
    officers: Annotated[int | None, typer.Option(help="How many to place. By default, two per area.")] = None,
    minimum: Annotated[int, typer.Option(help="The fewest officers in an area.")] = 0,
    cap: Annotated[int | None, typer.Option(help="The most officers in an area.")] = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Forecast each area's severity-weighted incidents, and place officers."""
    from analytics.analyses.forecast.areas import TrendOptions, forecast_areas, roster, severities
    from analytics.views.exports import csv_bytes, write_files, write_layer
    from analytics.views.forecast import areas as view

    incidents = reading.incidents(file)
    options = TrendOptions(
        start=start.date() if start else None,
        days=days,
        method=method,
        grid=grid,
        cell_m=cell,
        weights=tuple(_weight(text, incidents) for text in weight or ()),
        officers=officers,
        minimum=minimum,
        cap=cap,
    )
    result = forecast_areas(incidents, options, read_layers(reading, areas=areas))
    placed, period = roster(result, options).round(3), view.Period(result.start, days, result.last)
    rows = placed.drop(columns="geometry")
    if out and out.suffix.lower() == ".csv":
        write_files(out.parent, {out.name: csv_bytes(rows)})
    elif out:
        if placed.geom_type.nunique() != 1:
            raise InputError(
                "Not every area has a shape. Write a .csv file, or give the shapes with --areas."
            )
        write_layer(out, placed)
    for remark in (*result.warnings, *result.notes):
        say(remark)
    total = int(placed["officers"].sum())
    sentence = (
        f"{view.trend_sentence(placed, result.trends, period)} {view.roster_sentence(placed, total, period)}"
    )
    facts = {
        "start": result.start,
        "days": days,
        "method": result.trends.method,
        "windows": result.trends.windows,
        "errors": result.trends.errors,
        "cell_m": result.cell_m,
        "officers": total,
        "areas": rows.to_dict("records"),
        "weights": severities(incidents, options).to_dict("records"),
        "sentence": sentence,
        "warnings": result.warnings,
        "notes": result.notes,
    }
    table = view.trend_table(placed).assign(Officers=placed["officers"]).to_string(index=False, na_rep="")
    answer(facts, "\n\n".join([sentence, table, view.METHOD_NOTE]), as_json)


def _weight(text: str, incidents: "Incidents") -> tuple[str, float]:
    offense, _, number = text.rpartition("=")
    try:
        weight = float(number if offense else "")
    except ValueError:
        raise InputError(
            f"Cannot read --weight {text}. Write it as OFFENSE=WEIGHT, such as Robbery=6."
        ) from None
    return incidents.of_offenses([offense]).offenses[0], weight
