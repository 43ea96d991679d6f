"""Reading the files that a command or a Python function is given. How each was read goes to the log."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa

from analytics.core import words
from analytics.core.filter import Filter
from analytics.core.log import say
from analytics.errors import InputError, Question
from analytics.reading import ReadOptions, Source, read_incidents, read_layer
from analytics.reading.centerlines import read_address_points, read_centerlines
from analytics.reading.options import DEFAULTS
from analytics.spatial.shapes import as_text, is_wkt
from analytics.spatial.streets import StreetGraph
from analytics.store.datasets.dataset import name_from
from analytics.store.datasets.extent import FAR_M, Box, extent, gap_m, rows_extent
from analytics.store.datasets.placing import cut_to
from analytics.store.incidents import AreaLayer, Incidents, IncidentSource, column_remarks, selected
from analytics.store.incidents.places import PlaceSources
from analytics.store.layer_guesses import guess_label
from analytics.store.layers import named_areas

Data: TypeAlias = "Source | Incidents"


@dataclass(frozen=True)
class PlaceFiles:
    """Files that place addresses and name places."""

    streets: "Source | None" = None
    address_points: "Source | None" = None
    known: "Source | None" = None

    def __bool__(self) -> bool:
        return any(source is not None for source in vars(self).values())

    def sources(
        self, reading: ReadOptions, city: Box | None, stored: PlaceSources = PlaceSources()
    ) -> PlaceSources:
        """A file takes the place of the stored layer of its kind. Streets from another city are of no use."""
        sources = replace(stored, identity=uuid.uuid4())
        if self.streets is not None:
            layer = cut_to(beside_incidents(self.streets, reading), city)
            if (apart_m := gap_m(tuple(layer.total_bounds), city)) > FAR_M:
                raise InputError(
                    f"The streets lie {apart_m / 1000:,.0f} km from the incidents, so they can neither name nor place "
                    "them. Check that they are this city's, and their coordinate system."
                )
            streets = read_centerlines(layer)
            say(*streets.limits)
            sources = replace(sources, streets=lambda: streets)
        if self.address_points is not None:
            points = read_address_points(beside_incidents(self.address_points, reading))
            sources = replace(sources, points=lambda: [points])
        return sources

    def geocoded(self, records: pa.Table, reading: ReadOptions) -> tuple[pa.Table, PlaceSources]:
        sources = self.sources(reading, rows_extent(records))
        return sources.placed(
            records, *([] if self.known is None else [_known(self.known, reading)])
        ), sources


def _known(source: Source, reading: ReadOptions) -> pa.Table:
    """Only its places matter, so its dates are no reason to stop and ask."""
    undated = ReadOptions(columns={"start": "", "end": ""})
    try:
        records = read_incidents(source, undated).records
    except Question:
        records = read_incidents(source, replace(reading, columns=reading.columns | undated.columns)).records
    if not len(records.select(["address", "lon"]).drop_null()):
        raise InputError(
            "No row of the known export has both an address and coordinates. Choose one that has."
        )
    return records


def incidents_from(
    data: Data,
    reading: ReadOptions = DEFAULTS,
    filter: Filter = Filter(),
    areas: Sequence[Source] = (),
    places: PlaceFiles = PlaceFiles(),
) -> Incidents:
    """Those that pass the filter. A value that the data lacks is an error. Each of `areas` is a further geography."""
    if not isinstance(data, Incidents):
        found = read_incidents(data, reading)
        say(*found.report.notes)
        data = Incidents.of(found)
    source = _placed(data, places, reading) if places else data.source
    whole = replace(data, source=source.with_layers(*(_area_layer(each, reading) for each in areas)))
    incidents = selected(whole, with_shapes(filter, reading))
    if unknown := next(incidents.unknown_values(), None):
        raise InputError(unknown)
    say(*column_remarks(incidents))
    return incidents


def _placed(incidents: Incidents, places: PlaceFiles, reading: ReadOptions) -> IncidentSource:
    """A stored dataset was placed when it was imported."""
    source = incidents.source
    if isinstance(source.rows, Path):
        return replace(source, places=places.sources(reading, extent(incidents.everything()), source.places))
    rows, sources = places.geocoded(source.rows, reading)
    if lacking := source.rows["lon"].null_count:
        say(
            f"Placed {lacking - rows['lon'].null_count:,} of the {words.counted(lacking, 'row')} without coordinates."
        )
    return replace(source, rows=rows.select(source.rows.column_names), places=sources)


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
