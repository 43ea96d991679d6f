"""The streets of an OpenStreetMap extract (.osm.pbf), and OpenStreetMap's tags in other files."""

import re
import tempfile
import warnings

import pandas as pd
import pyarrow as pa

from analytics.core.disk import scratch_folder
from analytics.errors import InputError
from analytics.reading.limits import check_extract
from analytics.reading.table import Table
from analytics.reading.typed import damaged, from_arrow

CREDIT = "© OpenStreetMap contributors"
OTHER_TAGS = "other_tags"  # where GDAL puts those that have no column
TAGS = ("oneway", "junction", "maxspeed", "alt_name", "old_name", "official_name")
_ROADS = (
    *(
        f"{kind}{link}"
        for kind in ("motorway", "trunk", "primary", "secondary", "tertiary")
        for link in ("", "_link")
    ),
    *("unclassified", "residential", "living_street", "road", "service"),
)
_STREETS = f"highway IN {_ROADS} OR (highway = 'pedestrian' AND name IS NOT NULL)"


def is_extract(data: bytes) -> bool:
    return data[4:15] == b"\x0a\x09OSMHeader"


def read_extract(name: str, data: bytes) -> Table:
    """GDAL's driver has no prefix. But the extension and the first bytes are its own, and it follows no name."""
    import pyogrio

    check_extract(name, len(data))
    # Or a large extract's index of nodes would go to the working folder, which a server may not write to.
    pyogrio.set_gdal_config_options({"CPL_TMPDIR": tempfile.gettempdir()})
    with scratch_folder() as folder, warnings.catch_warnings(action="ignore"):
        (path := folder / "extract.osm.pbf").write_bytes(data)
        try:
            if pyogrio.read_info(path, layer="lines")["driver"] != "OSM":
                raise ValueError(name)
            # Not as Arrow, which ends quietly at a damaged block.
            ways = pyogrio.read_dataframe(path, layer="lines", where=_STREETS)
        except (RuntimeError, OSError, ValueError):
            raise damaged(name, "OpenStreetMap extract") from None
    if not len(ways):
        raise InputError(f"{name} holds no streets. Download an extract of your city.")
    rows = pd.DataFrame(ways[["osm_id", "name", "highway"]]).join(tags_in(ways[OTHER_TAGS]))
    return from_arrow(name, pa.table(rows), len(rows), ways.geometry.to_numpy(), "EPSG:4326")


def tags_in(other_tags: pd.Series) -> pd.DataFrame:
    """Those that matter here, each by its very key: `oneway:bicycle` says nothing of cars."""
    texts = other_tags.astype("str")
    return pd.DataFrame({tag: texts.str.extract(f'(?:^|,)"{re.escape(tag)}"=>"([^"]*)"')[0] for tag in TAGS})


def attributes(layer: pd.DataFrame) -> pd.DataFrame:
    """Any layer's, with a column for each of the tags that a conversion from OpenStreetMap left in a heap."""
    cells = pd.DataFrame(layer.drop(columns="geometry"))
    if OTHER_TAGS not in cells:
        return cells
    tags = tags_in(cells.pop(OTHER_TAGS))
    return cells.join(tags[tags.columns.difference(cells.columns)])


def is_source_of(layer: pd.DataFrame) -> bool:
    return bool({"osm_id", "osmid", "highway", "fclass"} & set(layer))
