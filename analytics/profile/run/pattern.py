"""The centers, spread and clustering of a pattern of crimes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analytics.errors import InputError
from analytics.profile.methods import description
from analytics.profile.methods.description import Description
from analytics.profile.options import PatternOptions
from analytics.reading.options import ReadOptions
from analytics.spatial.streets import StreetGraph
from analytics.store.incidents import Incidents


def describe(rows: pd.DataFrame, options: PatternOptions, streets: StreetGraph | None) -> Description:
    """`rows` has `lon`, `lat`, `start` and perhaps a `weight` of the file's own."""
    if "weight" in rows and options.weigh != "equal":
        raise InputError(
            "Crimes are weighed by a column or by a rule, not by both. Leave one of the two out."
        )
    weights = rows["weight"].to_numpy(float) if "weight" in rows else _weights(rows, options.weigh)
    lonlat = rows[["lon", "lat"]].to_numpy(float)
    return description.describe(lonlat, np.random.default_rng(0), weights, options.area_m2, streets)


def row_by_row(reading: ReadOptions) -> ReadOptions:
    """For weights: each row of a file is one point, whatever its case number or count."""
    return replace(reading, columns={"id": "", "weight": ""} | reading.columns)


def points_of(incidents: Incidents, weights: str | None) -> pd.DataFrame:
    """The mapped incidents, each with its `weight` in a column if one is named."""
    if not weights:
        return incidents.located()
    incidents.require_places()
    column = incidents.source.column(weights)
    rows = incidents.query("profile/weighted", column.key)
    if not (column.is_number and (rows["weight"].astype(float) >= 0).all()):
        raise InputError(f"“{column.label}” is not a weight on every row. Give each a number from 0 up.")
    return rows


def _weights(rows: pd.DataFrame, scheme: str) -> np.ndarray | None:
    if scheme == "places":
        return np.asarray(1 / rows.groupby(["lon", "lat"])["lon"].transform("size"), float)
    if scheme == "later":
        if rows["start"].isna().all():
            raise InputError("These crimes have no dates, so none is later. Choose other weights.")
        return np.asarray(rows["start"].rank(na_option="top"), float)
    return None
