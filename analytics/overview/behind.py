"""The filters that give the incidents behind the Overview's counts."""

from dataclasses import replace
from datetime import timedelta

import pandas as pd
import shapely

from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.core.schema import ADDRESS, AREA, OFFENSE
from analytics.overview.run.periods import BLANKS, PeriodTable
from analytics.overview.run.places import SquareChanges
from analytics.overview.views.sheet import CompStat
from analytics.render.finding import Behind
from analytics.spatial.shapes import as_text


def headline(filter: Filter, found: PeriodTable) -> Behind:
    spans = [filter.during(period.now) for period in found.periods if period.now]
    return Behind(spans[0], spans)


def periods(filter: Filter, sheet: CompStat) -> Behind:
    def cell(row: int, column: str) -> Filter | None:
        if column not in sheet.spans:
            return None
        chosen = filter.during(sheet.spans[column])
        area, kind, offense = sheet.found.counts.index[row]
        if area:
            chosen = chosen.having(AREA, None if area == BLANKS["Area"] else area)
        if kind:
            parts = [each[2] for each in sheet.found.counts.index if each[:2] == (area, kind) and each[2]]
            names = [offense] if offense else parts
            chosen = chosen.having(OFFENSE, *(None if name == BLANKS["Offense"] else name for name in names))
        return chosen

    return Behind(cell=cell)


def trend(filter: Filter, endings: pd.Series, unit: str) -> Behind:
    def mark(at: int) -> Filter:
        last = endings.iloc[at].date()
        return filter.during((last.replace(day=1) if unit == "month" else last - timedelta(6), last))

    return Behind(mark(-1), mark=mark)


def hours(filter: Filter, cells: pd.DataFrame) -> Behind:
    """A cell has a share of each incident whose time window reaches into it."""

    def mark(at: int) -> Filter:
        day, hour = cells.loc[at, ["Day", "Hour"]]
        return filter.narrowed(Filter(weekdays=(day,), hours=(f"{hour}-{hour + 1}",), any_part=True))

    return Behind(mark=mark)


def squares(filter: Filter, found: SquareChanges) -> Behind:
    def feature(_layer: int, at: int) -> Filter:
        square = Filter(
            offenses=found.offenses, inside=(as_text(found.squares[at]),), shape_name="the square"
        )
        return filter.during(found.now).narrowed(square)

    return Behind(filter.during(found.now), feature=feature)


def places(context: Context, table: pd.DataFrame) -> Behind:
    def place(at: int) -> Filter:
        row = table.iloc[at]
        named = context.filter.having(
            ADDRESS, *(None if pd.isna(text) else text for text in row["spellings"])
        )
        if (
            pd.isna(row["lon"])
            or replace(context, filter=named).incidents.summary().incidents == row["incidents"]
        ):
            return named
        # The same address is also somewhere else, or on no map.
        around = shapely.box(*row["bounds"][:2] - 1e-7, *row["bounds"][2:] + 1e-7)
        return named.narrowed(Filter(inside=(as_text(around),), shape_name="its place on the map"))

    return Behind.of_places(place, "Incidents")
