"""How much the reader accepts."""

from dataclasses import dataclass

from analytics.errors import InputError


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 3 * 2**30
    expanded_bytes: int = 4 * 2**30  # what a zip, gzip, workbook or Parquet file may unpack to
    rows: int = 20_000_000
    columns: int = 1_000
    sheet_cells: int = 100_000_000
    extract_bytes: int = 200 * 2**20  # an OpenStreetMap extract: a large city with its suburbs
    field_bytes: int = 8 * 2**20  # room for a city's outline as WKT


LIMITS = Limits()


def check_size(name: str, size: int) -> None:
    if size > LIMITS.upload_bytes:
        raise InputError(
            f"{name} is larger than the limit of {LIMITS.upload_bytes / 2**30:g} GB. "
            "Export a shorter period or fewer columns."
        )


def check_expansion(name: str, size: int) -> None:
    if size > LIMITS.expanded_bytes:
        raise InputError(
            f"{name} unpacks to more than the limit of {LIMITS.expanded_bytes / 2**30:g} GB. "
            "Export a shorter period or fewer columns."
        )


def check_shape(name: str, rows: int = 0, columns: int = 0) -> None:
    if rows > LIMITS.rows:
        raise InputError(f"{name} has more than the limit of {LIMITS.rows:,} rows. Export a shorter period.")
    if columns > LIMITS.columns:
        raise InputError(
            f"{name} has {columns:,} columns; the limit is {LIMITS.columns:,}. Export fewer columns."
        )


def check_field(name: str, size: int) -> None:
    if size > LIMITS.field_bytes:
        raise InputError(
            f"{name} has a field or line longer than the limit of {LIMITS.field_bytes / 2**20:g} MB. "
            "Check that it is a table, or export it without its longest text column."
        )


def check_extract(name: str, size: int) -> None:
    if size > LIMITS.extract_bytes:
        raise InputError(
            f"{name} is larger than the limit of {LIMITS.extract_bytes / 2**20:g} MB for an OpenStreetMap extract. "
            "Cut it to your city: draw a box around it at extract.bbbike.org, or run “osmium extract "
            "--bbox WEST,SOUTH,EAST,NORTH big.osm.pbf -o city.osm.pbf”."
        )
