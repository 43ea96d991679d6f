"""Synthetic incidents in any number: the sample city's, drawn again and scattered over a larger area."""

import numpy as np
import pandas as pd

from analytics.paths import ROOT


def big_city(count: int, seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    sample = pd.read_csv(ROOT / "sample_data/incidents.csv.gz", parse_dates=["occurred_from", "occurred_to"])
    rows = sample.iloc[np.sort(rng.integers(len(sample), size=count))].reset_index(drop=True)
    # Nine copies of the city side by side, each with its own beats and addresses.
    copy = rng.integers(9, size=count)
    suffix = pd.Series(copy).astype(str)
    earlier = pd.to_timedelta(rng.integers(600, size=count), "min")
    return rows.assign(
        case_number=f"S{seed}-" + pd.Series(rng.permutation(count) * 3).astype(str),
        occurred_from=rows["occurred_from"] - earlier,
        occurred_to=rows["occurred_to"] - earlier,
        address=rows["address"] + " " + suffix,
        beat=rows["beat"] + "-" + suffix,
        longitude=rows["longitude"] + copy % 3 * 0.14,
        latitude=rows["latitude"] + copy // 3 * 0.08,
    )
