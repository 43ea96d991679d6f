"""A profile as GIS files."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyproj
import shapely

from analytics.errors import InputError
from analytics.profile.methods.profile import Profile
from analytics.profile.views.sentences import area_names
from analytics.render.exports import Download, layer_downloads, table_download, zip_bytes
from analytics.spatial.gazetteer import Gazetteer

if TYPE_CHECKING:
    import geopandas as gpd

_SHAPES = (".geojson", ".shp", ".mif")


def surface_layer(profile: Profile) -> "gpd.GeoDataFrame":
    """A polygon for each cell or zone. Its share of the surface is called `prob` only if it is a checked one."""
    import geopandas as gpd

    surface, projection = profile.surface, profile.profiler.projection
    area, columns = surface.area, {}
    if area.grid:
        shapes = projection.squares(area.xy, area.grid.cell_m)
    else:
        assert profile.zones
        shapes, columns["zone"] = profile.zones.outlines, np.array(profile.zones.ids)
    searched, region = surface.searched(surface.density)
    columns["lon"], columns["lat"] = projection.to_degrees(area.xy).round(6).T
    columns |= {
        "prob" if profile.is_probability else "score": surface.mass,
        "hit_score": (100 * searched).round(4),
    }
    if profile.method == "auto":
        columns["region"] = region.round(5)
    rounded = shapely.transform(shapes, lambda lonlat: lonlat.round(7))
    return gpd.GeoDataFrame(columns, geometry=rounded, crs="EPSG:4326")


def areas_layer(profile: Profile, gazetteer: Gazetteer) -> "gpd.GeoDataFrame":
    """The three search areas, the largest first so that a GIS draws the smallest on top."""
    import geopandas as gpd

    levels, (lon, lat) = profile.levels[::-1], profile.best_guess.round(6)
    surface = "probability" if profile.is_probability else "unchecked surface"
    columns = {
        "method": profile.method,
        "percent": [round(100 * level) for level in levels],
        "share_of": surface if profile.method == "auto" else "area",
        "area_km2": [round(profile.size_m2(level) / 1e6, 4) for level in levels],
        "place": area_names(profile, gazetteer)[::-1],
        "best_lon": lon,
        "best_lat": lat,
    }
    return gpd.GeoDataFrame(columns, geometry=[profile.outline(level) for level in levels], crs="EPSG:4326")


def ascii_grid(profile: Profile, filename: str) -> dict[str, bytes]:
    """An Esri ASCII grid of each cell's share of the surface, and the .prj file that places it."""
    if (grid := profile.surface.area.grid) is None:
        raise InputError(
            "An ASCII grid needs a surface of cells, and this one ranks zones. Rank a grid instead."
        )
    header = {"ncols": grid.columns, "nrows": grid.rows, "xllcorner": grid.west_m, "yllcorner": grid.south_m}
    lines = [
        f"{name} {value}"
        for name, value in (header | {"cellsize": grid.cell_m, "NODATA_value": -9999}).items()
    ]
    lines += [" ".join(map("{:.6e}".format, row)) for row in profile.surface.mass.reshape(grid.shape)[::-1]]
    plane = pyproj.CRS(proj="stere", lon_0=grid.projection.lon, lat_0=grid.projection.lat, datum="WGS84")
    return {
        filename: "\n".join([*lines, ""]).encode(),
        f"{Path(filename).stem}.prj": plane.to_wkt("WKT1_ESRI").encode(),
    }


def profile_downloads(profile: Profile, gazetteer: Gazetteer) -> list[Download]:
    offered = {
        "Search areas": layer_downloads("search_areas", partial(areas_layer, profile, gazetteer), _SHAPES),
        "Surface": layer_downloads("profile", partial(surface_layer, profile), (".csv", *_SHAPES)),
    }
    downloads = [replace(d, label=f"{what}: {d.label}") for what, each in offered.items() for d in each]
    if profile.surface.area.grid:
        downloads.append(Download("Surface: ASCII grid", "profile.asc.zip", partial(_zipped_grid, profile)))
    if (accumulator := profile.accumulator()) is not None:
        downloads.append(table_download("Accumulator matrix", "accumulator", accumulator))
    return downloads


def _zipped_grid(profile: Profile) -> bytes:
    return zip_bytes(ascii_grid(profile, "profile.asc"))
