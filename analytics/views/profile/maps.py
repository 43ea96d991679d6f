"""Map layers of a profile and of a pattern."""

from collections.abc import Sequence

import numpy as np
import shapely

from analytics.profiling.description import CENTERS, Description
from analytics.profiling.profile import Profile
from analytics.spatial.projection import Bounds
from analytics.units import Units
from analytics.views.colors import BLUE, GREEN, HEAT, ORANGE, PINK, RED, SKY, Scale
from analytics.views.heatmap import heatmap
from analytics.views.maps import Features, Layer, Surface

MOST_DOTS = 2000


def profile_layers(profile: Profile, tips: Sequence[str] | None = None) -> list[Layer]:
    """The search areas, Canter's circle, the crimes and the best guess."""
    projection, levels = profile.profiler.projection, profile.levels[::-1]
    title, label = (
        ("Search areas", "{:.0%}") if profile.method == "auto" else ("Share of the area", "Top {:.0%}")
    )
    scale = Scale(tuple(1 - level for level in levels), HEAT[::2], tuple(map(label.format, levels)))
    areas: Layer
    if grid := profile.surface.area.grid:
        areas = Surface(title, grid, (1 - profile.before).reshape(grid.shape), scale)
    else:
        assert profile.zones
        zones = profile.zones
        areas = Features(
            title, zones.outlines, values=1 - profile.before, scale=scale, opacity=0.75, tips=zones.ids
        )
    circles = [projection.unproject(profile.circle.outline())] if profile.circle.radius_m else []
    return [
        areas,
        Features("Canter's circle", circles, SKY, size=1.5, filled=False),
        Features.points("Crimes", *projection.to_degrees(profile.series.xy).T, color=BLUE, tips=tips),
        Features.points("Best guess", *profile.best_guess, color=GREEN, size=8),
    ]


def profile_focus(profile: Profile) -> Bounds:
    """The crimes and the middle search area. The widest one would make the rest too small to read."""
    area, inside = profile.surface.area, profile.before < profile.levels[1]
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
