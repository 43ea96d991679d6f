"""Offender profiles."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.errors import InputError
from analytics.profiling.journey import center_of_minimum_distance, journey_to_crime
from analytics.spatial.grid import Grid
from analytics.spatial.projection import Floats, Projection
from analytics.views.colors import HEAT, Scale, spread
from analytics.views.finding import Finding
from analytics.views.maps import Features, Map, Surface


@dataclass(frozen=True)
class ProfileOptions:
    crimes: tuple[tuple[float, float], ...]


def profile(lonlat: Floats) -> tuple[Grid, Floats, Floats]:
    """The grid, the surface on it, and the center of minimum distance in degrees."""
    if len(np.unique(lonlat, axis=0)) < 3:
        raise InputError("A profile needs crimes at three or more places. Pick more incidents.")
    projection = Projection.around(*lonlat.T)
    xy = projection.to_meters(*lonlat.T)
    span_m = float(np.ptp(xy, axis=0).max())
    grid = Grid.covering(projection, xy, span_m / 100, pad_m=span_m / 2)
    surface = journey_to_crime(grid.centers(), xy).reshape(grid.shape)
    return grid, surface, projection.to_degrees(center_of_minimum_distance(xy))[0]


@finding("profile", "Where to look first")
def search_areas(context: Context, options: ProfileOptions) -> Finding:
    lonlat = np.array(options.crimes).reshape(-1, 2)
    grid, surface, (lon, lat) = profile(lonlat)
    scale = Scale((0.75, 0.9, 0.95), spread(HEAT, 3), ("Top 25%", "Top 10%", "Top 5%"))
    ranks = rankdata(surface).reshape(grid.shape) / surface.size
    layers = [
        Surface("Share of the area", grid, ranks, scale),
        Features.points("Crimes", *lonlat.T),
        Features.points("Center of minimum distance", lon, lat, color="#000000"),
    ]
    return Finding(
        f"Start the search around latitude {lat:.4f}, longitude {lon:.4f}.",
        map=Map(layers, backdrop(context)),  # type: ignore[arg-type]
        notes=["A profile orders a search. It is not evidence."],
    )
