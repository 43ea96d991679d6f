"""Journey to crime, and the center of minimum distance."""

import numpy as np
from scipy.spatial.distance import cdist

from analytics.spatial.projection import Floats
from analytics.units import MILE_M


def journey_to_crime(places_m: Floats, crimes_m: Floats) -> Floats:
    """Σ A·e^(−B·d) over the crimes, d in miles, scaled to sum to 1."""
    surface: Floats = (1.89 * np.exp(-0.06 * cdist(places_m, crimes_m) / MILE_M)).sum(axis=1)
    return surface / float(surface.sum())


def center_of_minimum_distance(xy: Floats) -> Floats:
    """By Weiszfeld's iteration."""
    center: Floats = xy.mean(axis=0)
    for _ in range(500):
        center = np.average(xy, axis=0, weights=1 / np.maximum(np.hypot(*(xy - center).T), 1e-6))
    return center
