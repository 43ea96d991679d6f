"""From a selection to a page of its list, one of its incidents, its counts, or all of its rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from analytics.core import schema, words
from analytics.core.cache import cached
from analytics.core.filter import Filter
from analytics.errors import InputError, Question
from analytics.incidents.options import IncidentOptions
from analytics.store.incidents import DatasetColumn, Incidents, is_category, selected
from analytics.store.incidents.source import OWN

MAIN = (schema.CASE, schema.START, schema.END, schema.OFFENSE, schema.ADDRESS, schema.AREA)
PLACE = (schema.LON, schema.LAT)
MOST_OWN_LISTED = 6
BLOCK_ROWS = 40
MOST_CELLS = 2_000_000
SAME_PLACE_M = 30.48  # 100 feet


def listed_columns(incidents: Incidents, options: IncidentOptions) -> list[str]:
    """By default, the main ones and a few of the export's own that name no person."""
    if options.show:
        return list(dict.fromkeys(incidents.source.column(typed).key for typed in options.show))
    own = (each.key for each in incidents.source.columns.values() if each.table == OWN and not each.role)
    kinds = (key for key in own if is_category(incidents, key) and key != incidents.filter.geography)
    return [
        *filled(incidents, MAIN),
        *(key for _, key in zip(range(MOST_OWN_LISTED), kinds, strict=False)),
    ] or [*PLACE]


def filled(incidents: Incidents, columns: Sequence[str]) -> list[str]:
    """Those in which any incident at all has a value."""
    counts = incidents.everything().query("incidents/filled", *columns).iloc[0]
    return [key for key, count in zip(columns, counts, strict=True) if count]


def order(
    incidents: Incidents, options: IncidentOptions, skip: int = 0, most: int | None = None
) -> pd.DataFrame:
    """The `incident` and `record` of a stretch of the list."""
    column = incidents.source.column(options.sort or schema.START)
    return incidents.ordered(column.key, options.descending or not options.sort, skip, most)


@cached
def block(
    incidents: Incidents, options: IncidentOptions, number: int, size: int = BLOCK_ROWS
) -> pd.DataFrame:
    """So many rows of the list. Its columns are named by their keys."""
    wanted = order(incidents, options, number * size, size)
    columns = list(dict.fromkeys([*listed_columns(incidents, options), *MAIN, *PLACE]))
    rows = _frame(incidents.rows(columns, wanted["record"].to_numpy()), columns)
    return rows.loc[list(wanted.itertuples(index=False, name=None))]


def all_rows(incidents: Incidents, options: IncidentOptions, also: Sequence[str] = ()) -> pd.DataFrame:
    """Every row that passes, in the list's order: an incident has one for each of its selected offenses."""
    columns = listed_columns(incidents, options) if options.show else []
    if options.every_column or not columns:
        own = [each.key for each in incidents.source.columns.values() if each.table]
        columns = [*own, *filled(incidents, (*MAIN, *PLACE)), *columns]
    columns = list(dict.fromkeys([*columns, *also]))
    rows = _frame(incidents.rows(columns), columns)
    turn = pd.Index(order(incidents, options)["incident"]).get_indexer(
        rows.index.get_level_values("incident")
    )
    return rows.iloc[np.argsort(turn, kind="stable")]


def without_repeats(rows: pd.DataFrame, keep: Collection[str]) -> pd.DataFrame:
    """Where a standard column and an own one are the same throughout, only the one that is among `keep`."""
    standard = [key for key in (*MAIN, *PLACE) if key in rows]
    own = [key for key in rows if key not in (*standard, schema.PRECISION)]
    pairs = [
        (one, other)
        for one in standard
        for other in own
        if rows[one].notna().any() and rows[one].equals(rows[other])
    ]
    return rows.drop(columns=list({key for pair in pairs for key in pair if key not in keep}))


def one(incidents: Incidents, number: int, columns: Sequence[str]) -> pd.DataFrame:
    """The rows of an incident, if it is among these."""
    records = incidents.query("incidents/records_of", incident=number)["record"].to_numpy()
    rows = _frame(incidents.rows(columns, records), columns)
    return rows[rows.index.get_level_values("incident") == number]


def closest(incidents: Incidents, lon: float, lat: float, within_m: float) -> list[int]:
    """The incidents on the point that is nearest to a click, the latest first."""
    around = selected(incidents, Filter(near=(f"{lon:.7f},{lat:.7f}",), radius_m=within_m))
    return list(map(int, around.query("incidents/closest", lon=lon, lat=lat)["incident"]))


def same_place(row: pd.Series) -> Filter | None:
    """What else happened where this incident did."""
    if pd.notna(row[schema.LON]):
        return Filter(near=(f"{row[schema.LON]:.6f},{row[schema.LAT]:.6f}",), radius_m=SAME_PLACE_M)
    return Filter().having(schema.ADDRESS, row[schema.ADDRESS]) if pd.notna(row[schema.ADDRESS]) else None


def _frame(rows: pa.Table, columns: Sequence[str]) -> pd.DataFrame:
    frame = rows.drop_columns(["incident", "record"]).to_pandas(types_mapper=pd.ArrowDtype)
    frame.index = pd.MultiIndex.from_arrays(
        [np.asarray(rows[name]) for name in ("incident", "record")], names=["incident", "record"]
    )
    return frame.set_axis([schema.PRECISION, *columns], axis=1)


@dataclass(frozen=True)
class Tally:
    """Incidents by a column's values, of which "" is the blank. One with rows of several values counts under each."""

    by: DatasetColumn
    down: pd.Series
    total: int
    across: DatasetColumn | None = None
    along: pd.Series | None = None  # the totals of the second column's values
    cells: pd.DataFrame | None = None


def tally_of(incidents: Incidents, options: IncidentOptions) -> Tally | None:
    if options.across and not options.by:
        raise Question("A second column to count by needs a first.", "--by")
    return tally(incidents, options.by, options.across) if options.by else None


@cached
def tally(incidents: Incidents, by: str, across: str | None) -> Tally:
    first, total = incidents.source.column(by), incidents.summary().incidents
    down = _counts(incidents, first)
    if across is None:
        return Tally(first, down.droplevel("key"), total)
    second = incidents.source.column(across)
    along = _counts(incidents, second)
    if len(down) * len(along) > MOST_CELLS:
        raise InputError(
            f"{len(down):,} values of “{first.label}” by {len(along):,} of “{second.label}” make over "
            f"{MOST_CELLS:,} cells. Narrow the filter, or choose a column with fewer values."
        )
    found, cells = (
        incidents.query("incidents/crossed", first.key, second.key),
        np.zeros((len(down), len(along)), int),
    )
    row, column = (
        each.index.droplevel("value").get_indexer(found[key])
        for each, key in ((down, "down"), (along, "along"))
    )
    cells[row, column] = found["incidents"]
    down, along = down.droplevel("key"), along.droplevel("key")
    return Tally(first, down, total, second, along, pd.DataFrame(cells, down.index, along.index))


def is_ordered(column: DatasetColumn) -> bool:
    """Whether its values have an order of their own. Others go by their counts."""
    return column.is_number or column.is_date or column.names_areas or column.key in schema.TIMES


def _counts(incidents: Incidents, column: DatasetColumn) -> pd.Series:
    counts = incidents.query("incidents/counted", column.key).set_index(["key", "value"])["incidents"]
    if column.type == "DOUBLE":
        counts = counts.rename(lambda text: text.removesuffix(".0"), level="value")
    named = [each for each in counts.index if each[0]]
    if steps := _steps(column.key, [value for _, value in named]):
        named = [(step.lower(), step) for step in steps]
    elif is_ordered(column):
        named.sort(key=lambda each: float(each[1]) if column.is_number else words.natural(each[1]))
    blank = [("", "")] * (("", "") in counts.index)
    return counts.reindex(pd.MultiIndex.from_tuples([*named, *blank], names=["key", "value"]), fill_value=0)


def _steps(key: str, values: list[str]) -> list[str]:
    """Every hour, weekday, week and so on from the first to the last, so that an empty one shows as such."""
    if not values or key not in schema.TIMES:
        return []
    if key in (schema.HOUR, schema.WEEKDAY):
        return words.WEEKDAYS if key == schema.WEEKDAY else list(map(str, range(24)))
    steps = {schema.DAY: ("D", 10), schema.WEEK: ("7D", 10), schema.MONTH: ("MS", 7), schema.YEAR: ("YS", 4)}
    step, length = steps[key]
    return [str(day)[:length] for day in pd.date_range(min(values), max(values), freq=step)]
