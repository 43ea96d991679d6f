"""A list of places, such as addresses of interest: one for each row of the file, in its order."""

from dataclasses import dataclass

import numpy as np

from analytics.core.arrays import Floats
from analytics.errors import InputError, Question
from analytics.reading.files import Source, read_table
from analytics.reading.headers import says
from analytics.reading.labels import joined_text
from analytics.reading.options import DEFAULTS, ReadOptions
from analytics.reading.places import geometry_xy, locate, to_lonlat
from analytics.reading.roles import choose_coordinates
from analytics.reading.table import Table, set_aside_notes

_NAMING = r"name|address|\baddr|label|\bid\b|suspect|person|street|^place$"


@dataclass(frozen=True, eq=False)
class Addresses:
    """A row without coordinates keeps its turn, with NaN."""

    table: Table
    lon: Floats
    lat: Floats
    notes: tuple[str, ...]

    def names(self) -> list[str]:
        """What each row calls its place, or else its number."""
        headers = [header for header in self.table.headers if says(header, _NAMING)][:4]
        texts = joined_text(self.table, headers, ", ").to_pylist()
        return [text or f"Address {at + 1}" for at, text in enumerate(texts)]


def read_addresses(source: Source, options: ReadOptions = DEFAULTS) -> Addresses:
    table = read_table(source, options.encoding, options.sheets)
    chosen = {axis: table.resolve(spec) for axis, spec in options.columns.items() if axis in ("x", "y")}
    columns, doubt = choose_coordinates(table, chosen)
    if doubt:
        raise Question(doubt, "--column")
    if columns.get("x"):
        places = to_lonlat(table, columns["x"][0], columns["y"][0], options)
    elif table.geometry is not None:
        places = locate(*geometry_xy(table.geometry), options, table.crs)
    else:
        places = None
    if places is None or np.isnan(places.lon).all():
        raise InputError(
            f"{table.name} has no coordinates, and Beatlens does not look addresses up. "
            "Add columns called longitude and latitude."
        )
    notes = [*table.notes, *places.notes]
    notes += set_aside_notes(table.set_aside)
    return Addresses(table, places.lon, places.lat, tuple(notes))
