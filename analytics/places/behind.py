"""The filters that give the incidents on a hot street."""

import pandas as pd

from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.core.schema import ADDRESS
from analytics.places.options import StreetOptions
from analytics.places.run.hot_streets import hot_streets
from analytics.render.finding import Behind
from analytics.spatial.shapes import around


def places(context: Context, options: StreetOptions, listed: pd.DataFrame) -> Behind:
    def place(at: int) -> Filter:
        spots = hot_streets(context.incidents, options).spots
        own, filter = spots[spots["place"] == listed.index[at]], context.filter
        # Two addresses on one point may lie on two streets.
        if len(spots.merge(own[["lon", "lat"]].drop_duplicates())) > len(own):
            filter = filter.having(
                ADDRESS, *(None if pd.isna(text) else text for text in own["address"].unique())
            )
        points = around(own[["lon", "lat"]].to_numpy())
        return filter.narrowed(Filter(inside=(points,), shape_name=listed["place"].iloc[at]))

    return Behind.of_places(place, "Incidents")
