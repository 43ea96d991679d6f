"""The finding that describes a pattern: a series, or the incidents that pass the filter."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.gated import selection
from analytics.analyses.profile.stored import SeriesChoice, street_graph
from analytics.errors import InputError
from analytics.memory import remembered
from analytics.profiling.description import CENTERS, Description, describe
from analytics.store.incidents import Incidents
from analytics.store.items import Item
from analytics.store.series import Crimes
from analytics.views.exports import layer_downloads
from analytics.views.finding import Finding
from analytics.views.maps import Map
from analytics.views.profile.maps import pattern_layers, pattern_shapes
from analytics.views.profile.sentences import pattern_notes, pattern_sentence

if TYPE_CHECKING:
    import geopandas as gpd

WEIGHTS = {"equal": "Each crime equally", "later": "Later crimes more", "places": "Each place once"}


@dataclass(frozen=True)
class PatternOptions:
    """With no `series`, the pattern is that of the filtered incidents."""

    series: SeriesChoice | None = None
    weights: str = "equal"
    area_m2: float | None = None


@finding("profile", "The pattern")
def pattern(context: Context, options: PatternOptions) -> Finding:
    crimes: Crimes | Incidents
    if options.series:
        every = options.series.load(context)
        off = options.series.switched_off(every)
        crimes, notes = tuple(crime for at, crime in enumerate(every) if at not in off), []
    else:
        crimes, notes = context.incidents, [f"{selection(context)}."]
    found, units = (
        _described(crimes, options.weights, options.area_m2, context.workspace.item("streets")),
        context.units,
    )
    figures = [("Standard distance", units.distance(found.ellipse.standard_distance_m))]
    for label, index in (
        ("Nearest neighbor index", found.neighbors),
        ("Along the streets", found.along_streets),
    ):
        figures += [(label, f"{index.index:.2f}")] if index else []
    rows = [(CENTERS[name], round(lat, 6), round(lon, 6)) for name, (lon, lat) in found.centers.items()]
    return Finding(
        pattern_sentence(found, units),
        found.warnings,
        figures,
        Map(pattern_layers(found, units), backdrop(context)),
        table=pd.DataFrame(rows, columns=["Center", "Latitude", "Longitude"]),
        notes=[
            *notes,
            f"The centers weigh {WEIGHTS[options.weights].lower()}.",
            *pattern_notes(found, units),
        ],
        downloads=layer_downloads("pattern", lambda: _layer(found), (".geojson", ".gpkg")),
    )


@remembered
def _described(
    crimes: Crimes | Incidents, weights: str, area_m2: float | None, streets: Item | None
) -> Description:
    if isinstance(crimes, Incidents):
        rows = crimes.located()
    else:
        rows = pd.DataFrame(crimes, columns=["lon", "lat", "start"] if not crimes else None).dropna(
            subset="lon"
        )
    graph = street_graph(streets) if streets else None
    lonlat = rows[["lon", "lat"]].to_numpy(float)
    return describe(lonlat, np.random.default_rng(0), _weights(rows, weights), area_m2, graph)


def _weights(rows: pd.DataFrame, scheme: str) -> np.ndarray | None:
    if scheme == "places":
        return np.asarray(1 / rows.groupby(["lon", "lat"])["lon"].transform("size"), float)
    if scheme == "later":
        if rows["start"].isna().all():
            raise InputError("These crimes have no dates, so none is later. Choose other weights.")
        return np.asarray(rows["start"].rank(na_option="top"), float)
    return None


def _layer(found: Description) -> "gpd.GeoDataFrame":
    import geopandas as gpd

    shapes = pattern_shapes(found) | {
        CENTERS[name]: shapely.Point(center) for name, center in found.centers.items()
    }
    return gpd.GeoDataFrame({"name": list(shapes)}, geometry=list(shapes.values()), crs="EPSG:4326")
