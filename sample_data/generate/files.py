"""Put the city on the globe and write its files, with the same bytes on every run."""

import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from pyproj import Proj

from sample_data.generate.sampling import Floats

# Open ranchland in the Nebraska Sandhills, where the city covers no real town.
PROJECTION = Proj(proj="tmerc", lon_0=-101.5, lat_0=42.4, datum="WGS84")


def to_lon_lat(xy: Floats) -> Floats:
    lon_lat = np.column_stack(PROJECTION(xy[:, 0], xy[:, 1], inverse=True)).round(6)
    return np.where(np.isnan(xy), np.nan, lon_lat)


def write_csv(path: Path, table: pd.DataFrame, places: dict[tuple[str, str], tuple[str, str]]) -> None:
    """Write `table`, with each pair of meter columns in `places` replaced by the named pair in degrees."""
    for meters, degrees in places.items():
        table = table.rename(columns=dict(zip(meters, degrees, strict=True)))
        table[list(degrees)] = to_lon_lat(table[list(degrees)].to_numpy())
    text = table.to_csv(
        index=False, float_format="%.6f", date_format="%Y-%m-%dT%H:%M:%S", lineterminator="\n"
    )
    path.write_bytes(gzip.compress(text.encode(), mtime=0) if path.suffix == ".gz" else text.encode())


def write_geojson(path: Path, table: pd.DataFrame) -> None:
    shapes = shapely.transform(shapely.orient_polygons(table["geometry"].to_numpy()), to_lon_lat)
    features = ",\n".join(
        json.dumps(
            {"type": "Feature", "properties": properties, "geometry": shape.__geo_interface__},
            separators=(",", ":"),
        )
        for properties, shape in zip(table.drop(columns="geometry").to_dict("records"), shapes, strict=True)
    )
    header = f'"type":"FeatureCollection","name":"Alder Falls {path.stem} (synthetic)"'
    path.write_bytes(f'{{{header},"features":[\n{features}\n]}}\n'.encode())
