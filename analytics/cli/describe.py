"""`beatlens describe`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from analytics.cli.common import File, Json, ReadFlags, answer, file_option, flat_options, say
from analytics.cli.profile import for_other_files, placed_incidents, street_graph
from analytics.errors import InputError

app = typer.Typer()


@app.command()
@flat_options
def describe(
    file: File,
    reading: ReadFlags,
    streets: Annotated[
        Path | None, file_option("Street centerlines, for the linear nearest neighbor index.")
    ] = None,
    weights: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Weigh the centers and spread by a column. Each row is a point."),
    ] = None,
    area_km2: Annotated[
        float | None,
        typer.Option(
            min=1e-6,
            max=1e8,
            help="The nearest neighbor index's study area; by default the bounding rectangle.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Give the centers, spread and clustering of a pattern of crimes."""
    import numpy as np

    from analytics.profiling import description
    from analytics.reading.addresses import read_addresses
    from analytics.units import Units
    from analytics.views.profile import sentences

    if weights and reading.offense:
        raise InputError("--weights takes every row as it is. Filter the file first, or leave out --offense.")
    if weights:
        places = read_addresses(file, reading.options())
        lonlat, weighed = np.column_stack([places.lon, places.lat]), places.weights(weights, reading.decimal)
        for note in places.notes:
            say(note)
    else:
        lonlat, weighed = placed_incidents(reading, file).located()[["lon", "lat"]].to_numpy(), None
    graph = street_graph(streets, for_other_files(reading))
    found = description.describe(
        lonlat, np.random.default_rng(0), weighed, area_km2 and area_km2 * 1e6, graph
    )
    near, linear, ellipse = found.neighbors, found.along_streets, found.ellipse
    result = {
        "points": len(found.xy),
        "centers": {name: {"lon": lon, "lat": lat} for name, (lon, lat) in found.centers.items()},
        "standard_distance_m": ellipse.standard_distance_m,
        "ellipse_major_m": ellipse.major_m,
        "ellipse_minor_m": ellipse.minor_m,
        "ellipse_bearing": ellipse.bearing,
        "circle_radius_m": found.circle.radius_m,
        "mean_nearest_m": found.mean_nearest_m,
        "mean_network_nearest_m": linear and linear.mean_nearest_m,
        "nearest_neighbor": near and asdict(near) | {"index": near.index},
        "linear_nearest_neighbor": linear and asdict(linear) | {"index": linear.index},
        "warnings": found.warnings,
    }
    for warning in found.warnings:
        say(f"Warning: {warning}")
    lines = [sentences.pattern_sentence(found, Units.KILOMETERS)]
    lines += [
        f"{description.CENTERS[name]}: {sentences.place(center)}" for name, center in found.centers.items()
    ]
    answer(result, "\n".join([*lines, *sentences.pattern_notes(found, Units.KILOMETERS)]), as_json)
