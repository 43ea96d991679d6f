"""The factors that a risk terrain model chose, and its map."""

import numpy as np
import pandas as pd

from analytics.core import words
from analytics.core.units import Units
from analytics.forecast.methods.models.rtm import Terrain
from analytics.render.colors import Scale
from analytics.render.exports import Download, table_download
from analytics.render.maps import Surface

CAUTION = "A link is not a cause: factors also sit where people and shops are."


def template() -> Download:
    rows = [("Bars", -101.4912, 42.3861), ("Bars", -101.4874, 42.3855), ("Bus stops", -101.5023, 42.3902)]
    table = pd.DataFrame(rows, columns=["factor", "longitude", "latitude"])
    return table_download("Template for risk factors", "risk-factors-template", table)


def sentence(model: Terrain, units: Units) -> str:
    if not model.effects:
        return f"No link was found between these incidents and {words.listed(model.rejected, 8)}."
    # A factor that is near most of the area only tells built-up land from empty land.
    top = max(model.effects, key=lambda effect: (effect.share_of_area < 0.5, effect.relative_risk))
    near = "within {} of {}" if top.measure == "proximity" else "within {} of unusually many {}"
    near = near.format(units.distance(top.distance_m, model.grid.cell_m), top.factor)
    factors = len(model.effects) + len(model.rejected)
    return (
        f"Risk is {top.relative_risk:.2g} times as high {near} "
        f"as elsewhere, other factors being equal. Linked to these incidents: {len(model.effects)} of "
        f"{words.counted(factors, 'factor')}."
    )


def effect_table(model: Terrain, units: Units) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Factor": effect.factor,
            "Where": "Near one" if effect.measure == "proximity" else "Near many",
            "Distance": units.distance(effect.distance_m, model.grid.cell_m),
            "Relative risk": round(effect.relative_risk, 2),
            "95% interval": f"{effect.low:.2f} to {effect.high:.2f}"
            if effect.high < 1e4
            else "Too few incidents",
            "Effect": "Raises risk" if effect.relative_risk > 1 else "Protective",
            "Share of the area (%)": round(100 * effect.share_of_area, 1),
        }
        for effect in model.effects
    )


def surface(model: Terrain) -> Surface:
    """Against the area's average, so that protective factors show too. Cells below it are left clear."""
    values = model.relative_risk / model.relative_risk[model.relative_risk > 0].mean()
    starts = [words.significant(start) for start in np.geomspace(1, max(values.max(), 1), 6)[:-1]]
    return Surface("Risk, times the average", model.grid, values, Scale.of(starts), smooth=False)
