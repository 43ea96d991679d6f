"""An agency's peers, and where it stands among them.

Peers are of its type, and the closest to it in the ratio of their populations. Ranks run from the highest.
Source: Beatlens's own, on pandas, `rank`, with equal figures sharing the higher place.
"""

import numpy as np
import pandas as pd

from analytics.nibrs.methods.results import PER

FEWEST_PEERS = 3
WIDEST_RATIO = 3  # of two peers' sizes, unless that leaves too few
FEWEST_MONTHS = 6  # a year


def sizes(agencies: pd.DataFrame, ori: str) -> pd.Series:
    """Residents or, for an agency that has none on record, such as a state police, incidents a month."""
    if pd.notna(agencies["person_years"][ori]):
        return agencies["population"].where(agencies["person_years"].notna())
    return (agencies["incidents"] / agencies["months"]).where(agencies["incidents"] > 0)


def closest(agencies: pd.DataFrame, ori: str, count: int, any_type: bool) -> list[str]:
    """Each preference holds only as long as it leaves a few."""
    size = sizes(agencies, ori)
    others = agencies.assign(apart=abs(np.log(size / size[ori]))).drop(ori).dropna(subset="apart")
    for wanted in (
        any_type | (others["kind"] == agencies["kind"][ori]),
        others["months"] >= FEWEST_MONTHS * others["years"],
    ):
        others = kept if len(kept := others[wanted[others.index]]) >= min(count, FEWEST_PEERS) else others
    apart = others["apart"].nsmallest(count)
    return list(apart.index[: max((apart <= np.log(WIDEST_RATIO)).sum(), FEWEST_PEERS)])


def ranked(figures: pd.DataFrame) -> pd.DataFrame:
    """Rows of `count`, `cleared` and `person_years`, with a `rate` and a `clearance`, and each one's `rank` and `of`.

    Where a count is `withheld`, its whole group has no ranks, since they would narrow it down.
    """
    figures = figures.assign(
        rate=PER * figures["count"] / figures["person_years"],
        clearance=100 * figures["cleared"] / figures["count"].where(figures["count"] > 0),
    )
    groups = [figures["code"], figures["year"]]
    for measure in ("rate", "clearance"):
        values = figures[measure].mask(figures[f"{measure}_withheld"].groupby(groups).transform("any"))
        figures[f"{measure}_rank"] = values.round(9).groupby(groups).rank(method="min", ascending=False)
        figures[f"{measure}_of"] = values.groupby(groups).transform("count")
    return figures


def against_peers(figures: pd.DataFrame, ori: str) -> pd.DataFrame:
    """One agency's rows of `ranked`, with the median `peers_rate` and `peers_clearance` of the others."""
    others = figures[figures["ori"] != ori]
    medians = {
        f"peers_{measure}": others[measure]
        .where(others[f"{measure}_of"] > 0)
        .groupby([others["code"], others["year"]])
        .median()
        for measure in ("rate", "clearance")
    }
    return figures[figures["ori"] == ori].join(pd.DataFrame(medians), on=["code", "year"])
