"""The Knox table."""

from functools import partial
from itertools import pairwise, product
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from analytics.core import words
from analytics.core.units import Units
from analytics.forecast.methods.knox import Knox
from analytics.render.colors import FALL_TO_RISE

# A ratio is worth acting on from this size, if it is also unlikely to be chance.
NOTABLE_RATIO = 1.2
SIGNIFICANT = 0.05


def sentence(result: Knox, units: Units) -> str:
    """About the first time band, as far out as every distance band stands out."""
    real, ratios = result.p_values[:, 0] <= SIGNIFICANT, result.ratios[:, 0]
    notable = int(np.cumprod((real & (ratios >= NOTABLE_RATIO))[1:]).sum())
    soon, reach = f"within {words.counted(result.limits_days[0], 'day')}", max(notable, 1)
    repeats = f" At the same place, that rate is {ratios[0]:.1f} times chance." if real[0] else ""
    if np.isnan(result.observed[1, 0]):
        return f"Too few incidents follow another nearby {soon} to show a near-repeat pattern.{repeats}"
    if not real[1]:
        return (
            f"There is no clear near-repeat pattern: another incident follows nearby {soon} "
            f"no more often than chance allows.{repeats}"
        )
    ratio = result.observed[1 : reach + 1, 0].sum() / result.expected[1 : reach + 1, 0].sum()
    within = units.distance(result.limits_m[reach], like=result.limits_m[1])
    return (
        f"Within {within} of an incident, another follows {soon} at {ratio:.2f} "
        f"times the rate of chance{'' if notable else ', which is a weak pattern'}.{repeats}"
    )


def knox_table(result: Knox, units: Units) -> pd.DataFrame:
    far = partial(units.distance, like=result.limits_m[1])
    distances = ["Same place", f"Up to {far(result.limits_m[1])}"]
    distances += [f"{far(low)} to {far(high)}" for low, high in pairwise(result.limits_m[1:])]
    times = [
        f"{low + 1}–{high}" if high > low + 1 else str(high)
        for low, high in pairwise((-1, *result.limits_days))
    ]
    return pd.DataFrame(product(distances, times), columns=["Distance", "Days apart"]).assign(
        **{
            "Pairs": pd.array(result.observed.ravel(), "Int64"),
            "By chance": result.expected.ravel().round(1),
            "Ratio": result.ratios.ravel().round(2),
            "p-value": result.p_values.ravel().round(3),
        }
    )


def ratio_chart(table: pd.DataFrame) -> Any:
    rows = table.dropna().rename(columns={"p-value": "p"})
    rows["Label"] = rows["Ratio"].map("{:.2f}".format).astype(str) + np.where(
        rows["p"] <= SIGNIFICANT, "*", ""
    )
    base = alt.Chart(rows).encode(
        x=alt.X("Days apart:N", sort=list(table["Days apart"].unique()), axis=alt.Axis(labelAngle=0)),
        y=alt.Y("Distance:N", sort=list(table["Distance"].unique())),
        tooltip=["Pairs:Q", "By chance:Q", "Ratio:Q", "p:Q"],
    )
    scale = alt.Scale(domain=[0.5, 1, 2], range=list(FALL_TO_RISE[1:4]), clamp=True)
    cells = base.mark_rect().encode(color=alt.Color("Ratio:Q", scale=scale, title="Times chance"))
    # The cells are pale on any page, so their text is always dark.
    return (cells + base.mark_text(color="#22262c").encode(text="Label:N")).properties(height=300)


def method_note(result: Knox) -> str:
    return (
        f"Knox test on the latest {words.counted(result.incidents, 'incident')}: pairs are counted, then counted "
        f"again with the dates shuffled {result.shuffles} times. A star marks p ≤ {SIGNIFICANT}; one cell in "
        "twenty gets one by chance. Duplicate reports of one event raise the same-place ratio, and mixing "
        "offenses lowers them all, so choose one offense at a time."
    )
