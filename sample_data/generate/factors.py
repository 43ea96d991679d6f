"""Places that may raise the risk around them."""

import numpy as np
import pandas as pd
import shapely

from sample_data.generate import land
from sample_data.generate.sampling import draw

BARS = "Bars"
BUS_STOPS = "Bus stops"
CONVENIENCE_STORES = "Convenience stores"
VACANT_BUILDINGS = "Vacant buildings"
STORM_SIRENS = "Storm sirens"


def place_factors(addresses: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    shop, arterial = addresses["shop"], addresses["arterial"]
    layers = {
        name: addresses.loc[np.sort(draw(weights, count, rng, replace=False)), ["x", "y"]]
        for name, count, weights in [
            (BARS, 70, shop * (0.3 + addresses["urbanity"])),
            (BUS_STOPS, 180, arterial * (0.3 + addresses["urbanity"])),
            (CONVENIENCE_STORES, 55, shop / (0.1 + addresses["commerce"])),
            (VACANT_BUILDINGS, 130, ~shop * addresses["poverty"] ** 1.5),
        ]
    }
    # Scattered without regard to streets or people, so that they stand in for no real cause either.
    bounds = land.BOUNDARY.bounds
    scatter = rng.uniform(bounds[:2], bounds[2:], (200, 2))
    inside = scatter[shapely.contains_xy(land.BOUNDARY, scatter)]
    layers[STORM_SIRENS] = pd.DataFrame(inside[:60], columns=["x", "y"])
    return pd.concat(layers, names=["factor", None]).reset_index("factor").reset_index(drop=True)
