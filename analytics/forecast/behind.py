"""The filters that give the incidents behind a forecast's boxes and areas."""

from typing import Any

import pandas as pd

from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.core.schema import AREA
from analytics.forecast.options import ForecastOptions
from analytics.forecast.run.hot_spots import box_filter
from analytics.forecast.run.selection import Selection
from analytics.forecast.views.areas import drawn
from analytics.render.finding import Behind
from analytics.spatial.shapes import as_text
from analytics.store.layer_guesses import area_key


def boxes(context: Context, options: ForecastOptions, layer: pd.DataFrame) -> Behind:
    """A box's past incidents."""

    def box(at: int) -> Filter:
        left_out = Selection.of(context.incidents, options.start).left_out
        return box_filter(context.incidents, context.filter, left_out, layer.iloc[at])

    return Behind.of_places(box, "Past incidents")


def areas(context: Context, rows: pd.DataFrame) -> Behind:
    """An area's incidents, by its name if they have it, and otherwise by its shape."""

    def area(row: pd.Series) -> Filter:
        named = [name for name in context.incidents.area_names() if area_key(name) == area_key(row["area"])]
        return (
            context.filter.having(AREA, *named)
            if named
            else _inside(context.filter, row["geometry"], row["area"])
        )

    return Behind(
        cell=lambda row, _column: area(rows.iloc[row]),
        feature=lambda layer, at: area(drawn(rows)[layer].iloc[at]),
    )


def _inside(filter: Filter, shape: Any, name: str) -> Filter:
    return filter.narrowed(Filter(inside=(as_text(shape),), shape_name=name))
