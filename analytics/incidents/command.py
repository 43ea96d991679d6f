"""`beatlens incidents`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from analytics.cli.common import IncidentInput, Reply, expanded
from analytics.core import words
from analytics.incidents import views
from analytics.incidents.options import IncidentOptions
from analytics.incidents.run import block, listed_columns, tally_of
from analytics.store.incidents import described

LISTED_ROWS = 20


def incidents(
    source: IncidentInput,
    options: IncidentOptions,
    areas: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Polygons, as a further column named after the file. Repeatable."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the rows: .xlsx, .csv, .geojson, .gpkg, .shp, .zip or .mif.")
    ] = None,
) -> Reply:
    chosen = source.incidents(expanded(areas))
    count, said, found = chosen.summary().incidents, described(chosen), tally_of(chosen, options)
    facts: dict[str, Any] = {"incidents": count, "filter": said, "emptied": chosen.emptied()}
    lines = [f"{said}.", facts["emptied"] or views.sentence(chosen)]
    if found:
        facts |= {"by": found.down.drop("", errors="ignore").to_dict(), "blank": found.down.get("", 0)}
        facts |= {} if found.cells is None else {"crossed": found.cells.to_dict("index")}
        table = views.count_table(found, views.names_of(found, chosen.filter.geography))
    else:
        rows = block(chosen, options, 0).head(LISTED_ROWS)
        table = views.as_text(rows, listed_columns(chosen, options), chosen.filter.geography).fillna("")
    lines += [table.to_string(index=False)] * bool(count)
    if out:
        views.write(out, chosen, options)
        if source.workspace:
            source.opened.log("Exported", out.name)
        lines.append(f"Wrote {words.counted(count, 'incident')} to {out}.")
    elif count > LISTED_ROWS and not found:
        lines.append(f"These are the first {LISTED_ROWS}. Use --out to write them all to a file.")
    return facts, "\n\n".join(lines)
