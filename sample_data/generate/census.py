"""The zones' people, homes, incomes and jobs."""

import numpy as np
import pandas as pd


def take_census(zones: pd.DataFrame, addresses: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    lots = addresses.groupby("zone").agg(
        dwellings=("dwellings", "sum"),
        shops=("shop", "sum"),
        poverty=("poverty", "mean"),
        urbanity=("urbanity", "mean"),
    )
    lots = lots.loc[zones["zone"]].reset_index()
    # Independent noise keeps the columns from being collinear as predictors.
    household, income, jobs, poverty = rng.lognormal(0, [[0.09], [0.16], [0.25], [0.12]], (4, len(zones)))
    return zones.assign(
        population=(lots["dwellings"] * (2.6 - 0.8 * lots["urbanity"]) * household).round().astype(int),
        dwellings=lots["dwellings"],
        median_income=(92_000 * np.exp(-3.2 * lots["poverty"]) * income).round(-2).astype(int),
        retail_jobs=((5 + 8 * lots["shops"]) * jobs).round().astype(int),
        poverty_rate=(lots["poverty"] * poverty).round(3),
    )
