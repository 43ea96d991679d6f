"""A list of places, such as addresses of interest: one for each row of the file, in its order."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from analytics.errors import InputError, Question
from analytics.reading.files import Source, read_table
from analytics.reading.headers import says
from analytics.reading.labels import joined_text
from analytics.reading.options import DEFAULTS, ReadOptions
from analytics.reading.places import geometry_xy, locate, to_lonlat
from analytics.reading.roles import choose_coordinates, guess_columns
from analytics.reading.table import Table, set_aside_notes

_NAMING = r"name|address|\baddr|label|\bid\b|suspect|person|street|^place$"


@dataclass(frozen=True, eq=False)
class Addresses:
    """A row without coordinates keeps its turn."""

    table: Table
    rows: pa.Table  # address, offense, lon, lat
    notes: tuple[str, ...]

    def names(self) -> list[str]:
        """What each row calls its place, or else its number."""
        headers = [header for header in self.table.headers if says(header, _NAMING)][:4]
        texts = joined_text(self.table, headers, ", ").to_pylist()
        return [text or f"Address {at + 1}" for at, text in enumerate(texts)]


def read_addresses(source: Source, options: ReadOptions = DEFAULTS) -> Addresses:
    table = read_table(source, options.encoding, options.sheets)
    chosen = {axis: table.resolve(spec) for axis, spec in options.columns.items() if axis in ("x", "y")}
    axes, doubt = choose_coordinates(table, chosen)
    if doubt:
        raise Question(doubt, "--column")
    if axes.get("x"):
        places = to_lonlat(table, axes["x"][0], axes["y"][0], options)
    elif table.geometry is not None:
        places = locate(*geometry_xy(table.geometry), options, table.crs)
    else:
        places = None
    lon, lat = (places.lon, places.lat) if places else np.full((2, len(table)), np.nan)
    roles = guess_columns(table) | options.columns
    texts = {role: table.resolve(roles[role]) if roles.get(role) else [] for role in ("address", "offense")}
    # An incident's address is never a suspect's or a home's, but a list's may be.
    texts["address"] = texts["address"] or [header for header in table.headers if says(header, "addr")][:1]
    if np.isnan(lon).all() and not texts["address"]:
        raise InputError(f"{table.name} has neither addresses nor coordinates. Add a column called address.")
    columns = {role: joined_text(table, headers, " ").cast(pa.string()) for role, headers in texts.items()}
    rows = pa.table(
        columns | {"lon": pa.array(lon, from_pandas=True), "lat": pa.array(lat, from_pandas=True)}
    )
    return Addresses(
        table, rows, (*table.notes, *(places.notes if places else ()), *set_aside_notes(table.set_aside))
    )
