"""Mode split: each mode takes the share I_m(d) / Σ I(d) of the trips of length d.

I(d) = height · exp(−½·(ln(d / peak) / spread)²). This form and its defaults are ours, fitted to nothing.
Source: Levine (2013), CrimeStat IV, as described in the abstract of "Crime Mode Split Modeling".
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analytics.core.arrays import Floats
from analytics.errors import InputError
from analytics.spatial.streets import batches
from analytics.travel.options import MODES, Curve


@dataclass(frozen=True)
class ModeSplit:
    curves: tuple[Curve, ...]
    origins: Floats  # the trips from each zone (columns) by each mode (rows)
    trips: Floats  # by each mode
    mean_m: Floats  # each mode's mean trip; NaN for one that has none


def split(trips: Floats, distance_m: Floats, curves: Sequence[Curve]) -> ModeSplit:
    check(curves)
    origins, meters = np.empty((len(curves), len(trips))), np.zeros(len(curves))
    for rows in batches(len(trips), trips.shape[1] * len(curves)):
        by_mode = shares(distance_m[rows], curves) * trips[rows]
        origins[:, rows] = by_mode.sum(axis=2)
        meters += (by_mode * distance_m[rows]).sum(axis=(1, 2))
    totals = origins.sum(axis=1)
    return ModeSplit(tuple(curves), origins, totals, meters / np.where(totals > 0, totals, np.nan))


def by_modes(trips: Floats, distance_m: Floats, curves: Sequence[Curve], modes: Sequence[str]) -> Floats:
    """The part of the trips that goes by these modes; with none named, all of them."""
    if not modes:
        return trips
    if unknown := set(modes) - {curve.mode for curve in curves}:
        raise InputError(f"The mode '{min(unknown)}' has no curve. Give it one, or choose other modes.")
    chosen = [curve.mode in modes for curve in curves]
    rows = batches(len(trips), trips.shape[1] * len(curves))
    return np.vstack([shares(distance_m[some], curves)[chosen].sum(axis=0) * trips[some] for some in rows])


def accessibility(distance_m: Floats, curves: Sequence[Curve]) -> Floats:
    """I_m(d), with the modes along a new first axis."""
    return np.exp(_log_accessibility(distance_m, curves))


def shares(distance_m: Floats, curves: Sequence[Curve]) -> Floats:
    # Working in logarithms keeps the shares defined where every curve has all but vanished.
    logs = _log_accessibility(distance_m, curves)
    relative = np.exp(logs - logs.max(axis=0))
    return np.asarray(relative / relative.sum(axis=0))


def check(curves: Sequence[Curve]) -> None:
    if len({curve.mode for curve in curves}) < len(curves):
        raise InputError("A mode has two curves. Give each only one.")
    for mode, height, peak_m, spread in curves:
        if mode not in MODES:
            raise InputError(f"There is no mode '{mode}'. Choose from {', '.join(MODES)}.")
        _require_from(f"The height of the {mode} curve", height, 0)
        _require_from(f"The peak of the {mode} curve, in meters,", peak_m, 1)
        _require_from(f"The spread of the {mode} curve", spread, 0.05)
    if not any(curve.height for curve in curves):
        raise InputError("Every mode's curve has a height of 0. Raise at least one.")


def _log_accessibility(distance_m: Floats, curves: Sequence[Curve]) -> Floats:
    log_m = np.log(np.maximum(distance_m, 1))
    with np.errstate(divide="ignore"):
        return np.array([np.log(c.height) - ((log_m - np.log(c.peak_m)) / c.spread) ** 2 / 2 for c in curves])


def _require_from(name: str, value: float, low: float) -> None:
    if not (math.isfinite(value) and low <= value):
        raise InputError(f"{name} is {value:g}. Give a number from {low:,g} up.")
