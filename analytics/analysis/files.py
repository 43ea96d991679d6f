"""Reading the files that a command or a Python function is given. How each was read goes to the log."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from analytics.core import words
from analytics.core.filter import Filter
from analytics.core.log import say
from analytics.errors import InputError, Question
from analytics.reading import ReadOptions, Source, read_incidents, read_layer
from analytics.reading.options import DEFAULTS
from analytics.spatial.shapes import as_text, is_wkt
from analytics.spatial.streets import StreetGraph
from analytics.store.datasets.dataset import name_from
from analytics.store.incidents import AreaLayer, Incidents, column_remarks, selected
from analytics.store.layer_guesses import guess_label
from analytics.store.layers import named_areas

Data: TypeAlias = "Source | Incidents"


def incidents_from(
    data: Data, reading: ReadOptions = DEFAULTS, filter: Filter = Filter(), areas: Sequence[Source] = ()
) -> Incidents:
    """Those that pass the filter. A value that the data lacks is an error. Each of `areas` is a further geography."""
    if not isinstance(data, Incidents):
        found = read_incidents(data, reading)
        say(*found.report.notes)
        data = Incidents.of(found)
    whole = replace(data, source=data.source.with_layers(*(_area_layer(each, reading) for each in areas)))
    incidents = selected(whole, with_shapes(filter, reading))
    if unknown := next(incidents.unknown_values(), None):
        raise InputError(unknown)
    say(*column_remarks(incidents))
    return incidents


def with_shapes(filter: Filter, reading: ReadOptions = DEFAULTS) -> Filter:
    """With the polygons of the files that it names."""
    files = [Path(text) for text in filter.inside if not is_wkt(text)]
    if missing := [str(file) for file in files if not file.is_file()]:
        raise InputError(f"There is no file {missing[0]}. Check its name and its folder.")
    shapes = [as_text(beside_incidents(file, reading).geometry) for file in files]
    written = [text for text in filter.inside if is_wkt(text)]
    name = words.either([file.name for file in files] + ["a chosen shape"] * bool(written))
    return replace(filter, inside=(*shapes, *written), shape_name=name) if files else filter


def beside_incidents(source: Source, reading: ReadOptions) -> Any:
    """The answers are the incidents', so they apply only to a layer that needs them."""
    try:
        return layer_from(source)
    except Question:
        return layer_from(source, ReadOptions(crs=reading.crs, decimal=reading.decimal))


def _area_layer(source: Source, reading: ReadOptions) -> AreaLayer:
    layer = beside_incidents(source, reading)
    areas = named_areas(layer, guess_label(layer, "areas"))
    return AreaLayer(
        name_from(Path(source).name) if isinstance(source, Path | str) else "areas",
        uuid.uuid4(),
        lambda: areas,
    )


def layer_from(source: Source, reading: ReadOptions = DEFAULTS) -> Any:
    layer = read_layer(source, reading)
    say(*(f"{source.name}: {note}" if isinstance(source, Path) else note for note in layer.attrs["notes"]))
    return layer


def graph_from(streets: "Source | None", reading: ReadOptions = DEFAULTS) -> StreetGraph | None:
    return None if streets is None else StreetGraph.of(layer_from(streets, reading).geometry)
