"""The filters that give the incidents behind a table of counts."""

import pandas as pd

from analytics.core.filter import Filter
from analytics.incidents.run import Tally
from analytics.incidents.views import marks
from analytics.render.finding import Behind


def counts(filter: Filter, found: Tally, table: pd.DataFrame) -> Behind:
    def having(down: str | None, along: str | None) -> Filter:
        chosen = filter if down is None else filter.having(found.by.key, down)
        return chosen.having(found.across.key, along) if found.across and along is not None else chosen

    def cell(row: int, column: str) -> Filter:
        along = [None, *(() if found.along is None else found.along.index), None, None]
        return having([*found.down.index, None][row], along[table.columns.get_loc(column)])

    def mark(at: int) -> Filter:
        values = marks(found).iloc[at]
        return having(values["down"], values.get("along"))

    return Behind(cell=cell, mark=mark)
