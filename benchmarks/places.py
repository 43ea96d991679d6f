"""Geocoding and the base map, in a synthetic city of 50,000 winding segments."""

import gzip
import importlib
import re
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.dashboard import Visitor, serving
from benchmarks.harness import Figure, alone
from benchmarks.importing import MILLION, import_s, warm, write_export

ACROSS, BLOCK_DEGREES, ADDRESSES = 159, 0.0015, 50_000
_SYLLABLES = [
    "AL",
    "BER",
    "COR",
    "DUN",
    "EL",
    "FAIR",
    "GLEN",
    "HAR",
    "KEN",
    "LIN",
    "MOR",
    "OAK",
    "RID",
    "WEST",
    "WIN",
]


def streets() -> Any:
    """A grid whose every segment has four bends. A street's name changes every 20 blocks."""
    import geopandas as gpd
    import shapely

    rng, names = np.random.default_rng(0), ["".join(each) for each in product(_SYLLABLES, repeat=3)]
    corners = np.stack(np.meshgrid(*[np.arange(ACROSS)] * 2, indexing="ij"), -1) + rng.normal(
        0, 0.06, (ACROSS, ACROSS, 2)
    )
    rows = []
    for way, line, step in product((0, 1), range(ACROSS), range(ACROSS - 1)):
        ends = corners[line, step : step + 2] if way else corners[step : step + 2, line]
        points = np.linspace(ends[0], ends[1], 6) + np.pad(rng.normal(0, 0.03, (4, 2)), ((1, 1), (0, 0)))
        name = f"{names[(way * ACROSS + line) * 8 + step // 20]} {'ST' if way else 'AVE'}"
        first, kind = 100 * (step + 1), "local" if line % 8 else "arterial"
        shape = shapely.LineString(points * BLOCK_DEGREES + (-87.85, 41.65))
        rows.append((name, kind, *map(str, (first + 1, first + 99, first, first + 98)), shape))
    columns = ["name", "class", "left_from", "left_to", "right_from", "right_to", "geometry"]
    return gpd.GeoDataFrame(pd.DataFrame(rows, columns=columns), crs=4326)


def prepare(folder: Path) -> None:
    """The export of `importing` without its coordinates, at so many addresses, and a workspace with the streets."""
    from analytics.core.sql import connect
    from analytics.store.catalogue import Catalogue
    from analytics.store.layers import add_layer
    from analytics.store.workspaces import create_workspace

    layer = streets()
    for repeat in range(2):
        add_layer(
            create_workspace(Catalogue(folder / f"streets-{repeat}"), "City"),
            "streets",
            "Streets",
            layer,
            "name",
        )
    some = layer.sample(ADDRESSES, random_state=0)
    numbers = some["left_from"].astype(int) + np.random.default_rng(0).integers(98, size=ADDRESSES)
    addresses = pd.DataFrame({"turn": range(ADDRESSES), "address": numbers.astype(str) + " " + some["name"]})
    write_export(whole := folder / "whole.csv", 0, MILLION, MILLION)
    with connect({"addresses": addresses}) as connection:
        connection.read_csv(str(whole), all_varchar=True).create_view("export")
        connection.sql(
            """SELECT export.* EXCLUDE ("X Coordinate", "Y Coordinate", Latitude, Longitude) REPLACE (address AS Block)
            FROM export JOIN addresses ON turn = "ID"::INT % $addresses ORDER BY "ID" """,
            params={"addresses": ADDRESSES},
        ).to_csv(str(folder / "export.csv"))


def timed_s(file: Path, folder: Path) -> float:
    """As in `importing`, loading the libraries is not timed."""
    for module in ("geopandas", "analytics.reading.centerlines", "analytics.spatial.geocoder"):
        importlib.import_module(module)
    return warm(import_s, file, folder)


def run() -> Iterator[Figure]:
    from analytics.analysis.context import Context
    from analytics.store.catalogue import Catalogue
    from analytics.store.links import owner_token
    from analytics.store.workspaces import all_workspaces

    with tempfile.TemporaryDirectory() as scratch:
        alone(prepare, folder := Path(scratch))
        plain, placed = (
            min(alone(timed_s, folder / "export.csv", folder / f"{kind}-{repeat}")[0] for repeat in range(2))
            for kind in ("plain", "streets")
        )
        (workspace,) = all_workspaces(Catalogue(folder / "streets-0"))
        assert (counts := Context(workspace).whole.summary()).located == counts.incidents
        detail = f"{placed:.1f} s; {plain:.1f} s"
        yield Figure(
            "Import with geocoding, over the same without streets", placed / plain, at_most=3, detail=detail
        )
        with serving(folder / "streets-0") as (port, _):
            visitor = Visitor.through(port, owner_token(workspace))
            pages = [visitor.view(page) for page in ("overview", "incidents", "places", "overview")]
            (address,) = {
                each.decode() for page in pages for each in re.findall(rb"/base-map/[\w-]+/\w+", page)
            }
            base, kept = visitor.fetch(address)
            letters = sum(len(visitor.fetch(f"/glyphs/{font}/0-255.pbf")[0]) for font in ("sans", "bold"))
        assert "immutable" in kept
        detail = (
            f"{len(gzip.decompress(base)) / 1e6:.1f} MB unpacked; one address for four pages, kept for good"
        )
        yield Figure(
            "The base map and its letters, as sent", (len(base) + letters) / 1e6, "MB", 1.5, detail=detail
        )
