"""`beatlens streets` and `beatlens geocode`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from analytics.analysis.files import PlaceFiles
from analytics.cli.common import AddressPoints, File, IncidentInput, KnownFile, LayerOut, Reply, StreetsFile
from analytics.core.log import say
from analytics.core.units import Units
from analytics.places import views
from analytics.places.options import StreetOptions
from analytics.places.run.geocoding import geocode_file
from analytics.places.run.hot_streets import hot_streets, street_layer
from analytics.reading.options import ReadOptions
from analytics.render.exports import csv_bytes, write_files, write_layer

LISTED_ADDRESSES = 15


def streets(source: IncidentInput, options: StreetOptions, out: LayerOut = None) -> Reply:
    incidents = source.incidents()
    found = hot_streets(incidents, options)
    listed = street_layer(incidents, views.listed(found.ranked, options.top))
    if out:
        write_layer(out, street_layer(incidents, found.ranked))
    say(*found.warnings)
    sentence = views.streets_sentence(listed, found)
    facts = {
        "on_segments": found.count("segment"),
        "at_intersections": found.count("intersection"),
        "off_street": found.off_street["incidents"].sum(),
        "unlocated": found.unlocated,
        "concentration": [*map(asdict, found.concentration)],
        "recent": found.recent,
        "ranked": listed.drop(columns="geometry").to_dict("records"),
        "sentence": sentence,
        "warnings": found.warnings,
    }
    notes = f"{views.counts_note(found, options, Units.KILOMETERS)} {views.method_note(found)}"
    return facts, "\n\n".join([sentence, views.street_table(listed).to_string(index=False, na_rep=""), notes])


def geocode(
    file: File,
    reading: ReadOptions,
    out: Annotated[
        Path, typer.Option(dir_okay=False, help="The CSV to write: the rows, with lon, lat and match.")
    ],
    streets: StreetsFile = None,
    address_points: AddressPoints = None,
    known: KnownFile = None,
) -> Reply:
    rows, found = geocode_file(file, reading, PlaceFiles(streets, address_points, known))
    write_files(out.parent, {out.name: csv_bytes(rows)})
    sentence = views.matches_sentence(found, "row")
    facts = {
        "rows": found.count(),
        "placed": found.placed,
        "unplaced": found.lacking - found.placed,
        "by_match": found.by_kind(),
        "by_offense": found.by_offense().to_dict("records"),
        "unplaced_addresses": found.unplaced().to_dict("records"),
        "sentence": sentence,
    }
    tables = (
        views.kind_table(found),
        views.offense_table(found),
        views.unplaced_table(found)[:LISTED_ADDRESSES],
    )
    return facts, "\n\n".join([sentence, *(table.to_string(index=False) for table in tables if len(table))])
