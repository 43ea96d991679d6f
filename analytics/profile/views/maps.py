"""Map layers of a profile and of a pattern."""

from collections.abc import Sequence

import numpy as np
import shapely

from analytics.core.units import Units
from analytics.profile.methods.description import CENTERS, Description
from analytics.profile.methods.profile import Profile
from analytics.render.colors import BLUE, GREEN, HEAT, ORANGE, PINK, RED, SKY, Scale
from analytics.render.heatmap import heatmap
from analytics.render.maps import Features, Layer
from analytics.spatial.contours import outline
from analytics.spatial.projection import Bounds

MOST_DOTS = 2000


def profile_layers(profile: Profile, tips: Sequence[str] | None = None) -> list[Layer]:
    """The search areas, Canter's circle, the crimes and the best guess."""
    projection, levels = profile.profiler.projection, profile.levels[::-1]
    title, label = (
        ("Search areas", "{:.0%}") if profile.method == "auto" else ("Share of the area", "Top {:.0%}")
    )
    scale = Scale((1, 2, 3), HEAT[::2], tuple(map(label.format, levels)))
    # How many of the nested areas hold each cell or zone.
    depth = (profile.before[:, None] < levels).sum(axis=1)
    if grid := profile.surface.area.grid:
        bands = np.unique(depth[depth > 0])
        shapes = [projection.unproject(outline(grid, depth == band)) for band in bands]
        areas = Features(title, shapes, values=bands, scale=scale, opacity=0.6)
    else:
        assert profile.zones
        zones = profile.zones
        areas = Features(title, zones.outlines, values=depth, scale=scale, opacity=0.6, tips=zones.ids)
    return [
        areas,
        Features(
            "Canter's circle", [projection.unproject(profile.circle.outline())], SKY, size=1.5, filled=False
        ),
        Features.points("Crimes", *projection.to_degrees(profile.series.xy).T, color=BLUE, tips=tips),
        Features.points("Best guess", *profile.best_guess, color=GREEN, size=8),
    ]


def profile_focus(profile: Profile) -> Bounds:
    """The crimes and the search areas, less their outermost specks."""
    area, inside = profile.surface.area, profile.before < profile.levels[-1]
    low, high = np.quantile(area.xy[inside], [0.02, 0.98], axis=0)
    margin_m = 2 * float(np.median(area.floor_m[inside]))
    lonlat = profile.profiler.projection.to_degrees(
        np.vstack([low - margin_m, high + margin_m, profile.series.xy])
    )
    (west, south), (east, north) = lonlat.min(axis=0), lonlat.max(axis=0)
    return west, south, east, north


def pattern_shapes(found: Description) -> dict[str, object]:
    """The ellipse and the two circles, in degrees."""
    ellipse = found.ellipse
    shapes = {
        "Standard distance": shapely.Point(ellipse.center).buffer(ellipse.standard_distance_m, quad_segs=18),
        "Standard deviational ellipse": ellipse.outline(),
        "Canter's circle": found.circle.outline(),
    }
    return {name: found.projection.unproject(shape) for name, shape in shapes.items() if shape.area > 0}


def pattern_layers(found: Description, units: Units) -> list[Layer]:
    lon, lat = found.projection.to_degrees(found.xy).T
    layers: list[Layer] = [
        Features.points("Crimes", lon, lat, size=5 if len(lon) < 100 else 2)
        if len(lon) <= MOST_DOTS
        else heatmap(lon, lat, units)
    ]
    for (name, shape), color in zip(pattern_shapes(found).items(), (GREEN, PINK, SKY), strict=False):
        layers.append(Features(name, [shape], color, filled=False))
    # The geometric and harmonic means all but coincide with the mean, and are left to the table.
    for name, color in (("median", ORANGE), ("minimum_distance", RED), ("mean", GREEN)):
        layers.append(
            Features.points(CENTERS[name], *found.centers[name], color=color, size=7, tips=[CENTERS[name]])
        )
    return layers
