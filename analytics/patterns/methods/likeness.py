"""How like a series another incident is, and what the series' crimes share.

Each aspect gives an incident a likeness L ≥ 0 to the series. Its evidence is ln(ε + (1 − ε)·L / the mean L of all the
incidents), with ε = 0.2, so a likeness that few have counts for more, and no single aspect rules an incident out.
A blank is no evidence. The score is the sum.
Source: Beatlens's own rules.
"""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import special
from scipy.spatial import KDTree

from analytics.core.arrays import Floats
from analytics.spatial.neighbors import nearest_distances

UNLIKE = 0.2
NEAREST_M, FEWEST_DAYS, HOURS_APART = 200.0, 7.0, 2.0
# A value is a series' own if half of its crimes have it, and chance would give as many this seldom.
NOTABLE = 0.05


def evidence(likeness: Floats) -> Floats:
    known = likeness[np.isfinite(likeness)]
    if not known.any():
        return np.zeros(len(likeness))
    return np.asarray(np.nan_to_num(np.log(UNLIKE + (1 - UNLIKE) * likeness / known.mean())))


def nearness(series: Floats, others: Floats, least: float) -> tuple[Floats, Floats]:
    """Each other's distance to the series' nearest, in places or days, and a likeness that falls with it.

    It falls as fast as the series is tight, and is NaN for a blank.
    """
    series, apart = series[np.isfinite(series).all(axis=1)], np.full(len(others), np.nan)
    if not len(series):
        return apart, apart
    known = np.isfinite(others).all(axis=1)
    apart[known] = KDTree(series).query(others[known])[0]
    own = nearest_distances(series) if len(series) > 1 else [0.0]
    return apart, (1 + apart / (2 * max(float(np.median(own)), least))) ** -4


def hour_likeness(series: Floats, others: Floats) -> Floats:
    """Hours of the day, or NaN."""
    series = series[np.isfinite(series)]
    if not len(series):
        return np.full(len(others), np.nan)
    apart = (others[:, None] - series + 12) % 24 - 12
    return np.asarray(np.exp(-0.5 * (apart / HOURS_APART) ** 2).mean(axis=1))


def values_in(cells: pd.Series) -> pd.Series:
    """One entry for each value, by row. A cell may list several: `Pry; Rear door`, or codes such as `0344 1822`."""
    texts = cells.dropna().astype(str)
    parts = {
        text: text.split() if re.fullmatch(r"\d{2,}( \d{2,})+", text) else re.split(r"[;|]", text)
        for text in texts.unique()
    }
    values = texts.astype(object).map(parts).explode().astype(str).str.strip()
    return values[values != ""]


def shared_values(series: pd.Series, others: pd.Series) -> pd.DataFrame:
    """The series' values in any letter case, from `values_in`, and what is known of each.

    So many `crimes` have it, `of` those that have any. `usual` is its share among the others, and it may be `notable`.
    """
    own, usual = (
        each.str.casefold().reset_index().drop_duplicates().iloc[:, 1].value_counts()
        for each in (series, others)
    )
    found = pd.DataFrame({"value": series.groupby(series.str.casefold().to_numpy()).first(), "crimes": own})
    found["of"] = series.index.nunique()
    found["usual"] = (usual.reindex(found.index, fill_value=0) + 0.5) / (others.index.nunique() + 1)
    chance = by_chance(found["crimes"], found["of"], found["usual"])
    return found.assign(
        notable=(found["crimes"] > 1) & (2 * found["crimes"] >= found["of"]) & (chance <= NOTABLE)
    )


def by_chance(count: Any, of: Any, usual: Any) -> Any:
    """The chance of so many or more."""
    return special.bdtrc(count - 1, of, usual)
