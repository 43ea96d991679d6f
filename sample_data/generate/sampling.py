"""Weighted draws and distances, shared by the steps."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def draw(weights: ArrayLike, count: int, rng: np.random.Generator, *, replace: bool = True) -> Indices:
    """Positions in `weights`, each drawn in proportion to its weight."""
    shares = np.asarray(weights, dtype=float)
    return rng.choice(len(shares), size=count, p=shares / shares.sum(), replace=replace)


def coordinates(table: pd.DataFrame) -> Floats:
    return np.asarray(table[["x", "y"]], dtype=float)


def distance_m(xy: Floats, place: ArrayLike) -> Floats:
    offset = xy - np.asarray(place)
    return np.asarray(np.hypot(offset[:, 0], offset[:, 1]))


def bump(xy: Floats, center: ArrayLike, width_m: float) -> Floats:
    """A Gaussian hill of height 1."""
    return np.exp(-0.5 * (distance_m(xy, center) / width_m) ** 2)
