"""The one place where a filter becomes SQL. Users' text enters only as parameters.

A filter is tested once, and the rows that pass it are cached. Of a selection too large for that, only the records'
numbers are, and only if it has conditions that are costly to test.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation

from analytics.core import schema, sql
from analytics.core.cache import cached
from analytics.core.filter import DAY_MINUTES, WEEKDAYS, Filter, minutes, terms
from analytics.errors import InputError
from analytics.spatial.shapes import circle_bounds, polygons
from analytics.store.incidents.source import (
    OWN,
    STANDARD_COLUMNS,
    DatasetColumn,
    IncidentSource,
    areas_at_points,
)

MOST_HELD_ROWS = 300_000
_RECORDLESS = "(SELECT *, (hash(incident, offense) >> 1)::BIGINT AS record FROM stored) AS stored"
_SEARCHED = (schema.CASE, schema.OFFENSE, schema.ADDRESS, schema.FILE_AREA)
Centers = tuple[tuple[str, tuple[float, float]], ...]


@dataclass
class Query:
    """Collects the tables, joins and parameters that its expressions need."""

    source: IncidentSource
    geography: str | None
    parameters: dict[str, Any] = field(default_factory=lambda: {"by_row": False})
    tables: dict[str, sql.Source] = field(default_factory=dict)
    joined: set[str] = field(default_factory=set)
    tests: list[str] = field(default_factory=lambda: ["true"])

    def run(
        self,
        name: str,
        columns: Sequence[str],
        parameters: Mapping[str, Any],
        fetch: Callable[..., Any],
        tail: str = "",
    ) -> Any:
        """sql/<name>.sql over the rows that pass, which have the columns as k0, k1 and so on."""
        extra = "".join(f", {self.column(key)} AS k{at}" for at, key in enumerate(columns))
        text = (
            f"WITH offenses AS NOT MATERIALIZED (\n{self._rows(extra)}\n),\n"
            f"{sql.statement('incidents/selected')} SELECT * FROM (\n{sql.statement(name)}\n) {tail}"
        )
        with sql.connect({"stored": self.source.rows} | self.tables, reading=True) as connection:
            return fetch(connection.sql(text, params=self.parameters | dict(parameters)))

    def keep(self, records: pa.Table) -> None:
        self.tables["passing"] = records
        ends = pc.min_max(records["record"]).as_py()  # these let DuckDB skip the rest of a file
        self.tests.append(f"record BETWEEN {self.bind(ends['min'] or 0)} AND {self.bind(ends['max'] or 0)}")
        self.tests.append("record IN (SELECT record FROM passing)")

    def bind(self, value: object) -> str:
        self.parameters[name := f"f{len(self.parameters)}"] = value
        return f"${name}"

    def column(self, key: str) -> str:
        if key == schema.AREA and self.geography:
            return f"{self.column(self.geography)}::VARCHAR"
        # By its very key: as a typed name, the export's own `offense` would mean the grouped offenses.
        column = STANDARD_COLUMNS.get(key) or self.source.columns.get(key) or self.source.column(key)
        self.joined |= {column.table} - {""}
        return column.sql

    def _rows(self, extra: str) -> str:
        area = self.column(schema.AREA)
        tables = "stored" if "stored" in self.tables or self.source.has_records else _RECORDLESS
        for table in sorted(self.joined):
            if table == OWN:
                self.tables |= self.source.own()[1]()
                own = f"({sql.statement('datasets/own')})" if "inherited" in self.tables else "fields"
                tables += f" LEFT JOIN {own} USING (record)"
            else:
                self.tables[table] = areas_at_points(self.source, int(table.rpartition("_")[2]))
                tables += f" LEFT JOIN {table} USING (lon, lat)"
        return (
            f"SELECT stored.* REPLACE ({area} AS area){extra} FROM {tables} WHERE {' AND '.join(self.tests)}"
        )


def compiled(source: IncidentSource, filter: Filter, centers: Centers) -> Query:
    if filter.without("geography").given and (held := _held(source, filter, centers)) is not None:
        query = Query(source, filter.geography, tables={"stored": held})
    else:
        query = _plain(source, filter)
        if any(part.columns or part.text or part.near or part.inside for part in filter.parts):
            query.keep(_records(source, filter, centers))
    # An incident's rows share their time and place, so only these can pass one row and not its leading one.
    query.parameters["by_row"] = any(
        part.offenses or part.columns or part.text or part.areas for part in filter.parts
    )
    return query


def order_by(column: DatasetColumn, descending: bool) -> str:
    """For a column as k0. Beat 2 comes before Beat 10."""
    keys = ["k0"]
    if column.key == schema.WEEKDAY:
        keys = [f"list_position({list(WEEKDAYS.values())}, k0)"]
    elif column.type == "VARCHAR":
        keys = [
            r"lower(regexp_extract(k0, '^\D*'))",
            r"try_cast(regexp_extract(k0, '\d+') AS DOUBLE)",
            "lower(k0)",
        ]
    way = "DESC NULLS LAST" if descending else "NULLS LAST"
    return f"ORDER BY {', '.join(f'{key} {way}' for key in keys)}, incident"


def _plain(source: IncidentSource, filter: Filter) -> Query:
    query = Query(source, filter.geography)
    for part in filter.parts:
        for key, names in ((schema.OFFENSE, part.offenses), (schema.AREA, part.areas)):
            if names:
                query.tests.append(_text_among(query, query.column(key), names))
        if part.first:
            query.tests.append(f"start >= {query.bind(datetime.combine(part.first, datetime.min.time()))}")
        if part.last:
            query.tests.append(f"start <= {query.bind(datetime.combine(part.last, datetime.max.time()))}")
        if part.hours or part.weekdays:
            query.tests.append(_at_times(part))
    return query


@cached
def _held(source: IncidentSource, filter: Filter, centers: Centers) -> pa.Table | None:
    rows = _tested(source, filter, centers).run(
        "incidents/held", [schema.FILE_AREA], {"most": MOST_HELD_ROWS + 1}, DuckDBPyRelation.to_arrow_table
    )
    return _in_shapes(rows, filter) if len(rows) <= MOST_HELD_ROWS else None


@cached
def _records(source: IncidentSource, filter: Filter, centers: Centers) -> pa.Table:
    rows = _tested(source, filter, centers).run("incidents/records", (), {}, DuckDBPyRelation.to_arrow_table)
    return _in_shapes(rows, filter).select(["record"])


def _tested(source: IncidentSource, filter: Filter, centers: Centers) -> Query:
    """Every condition, though of a shape only its bounds."""
    query = _plain(source, filter)
    for part in filter.parts:
        for key in part.without("also").columns:
            query.tests.append(_any(_with_values(query, source.column(key), part.only_column(key))))
        if part.text:
            query.tests.append(_any(_with_words(query, text) for text in part.text))
        if radius_m := part.radius_m:
            query.tests.append(_any(_within(*dict(centers)[center], radius_m) for center in part.near))
        if part.inside:
            query.tests.append(_in_box(*polygons(part.inside).bounds))
    return query


def _in_shapes(rows: pa.Table, filter: Filter) -> pa.Table:
    import shapely

    for shape in (polygons(part.inside) for part in filter.parts if part.inside):
        rows = rows.filter(shapely.intersects_xy(shape, np.asarray(rows["lon"]), np.asarray(rows["lat"])))
    return rows


def _any(tests: Iterable[str]) -> str:
    return f"({' OR '.join(tests) or 'false'})"


def _text_among(query: Query, expression: str, values: Sequence[str]) -> str:
    return f"lower({expression}) IN ({', '.join(f'lower({query.bind(value)})' for value in values)})"


def _at_times(filter: Filter) -> str:
    """Whether an incident starts in one of some stretches of the day or the week, or its window reaches into one."""
    stretches, cycle = [*map(minutes, filter.hours)] or [(0, DAY_MINUTES)], DAY_MINUTES
    if filter.weekdays:
        # The hours after midnight belong to their own calendar day.
        early = [
            (0, first + length - DAY_MINUTES) for first, length in stretches if first + length > DAY_MINUTES
        ]
        late = [(first, min(length, DAY_MINUTES - first)) for first, length in stretches]
        days = [at * DAY_MINUTES for at, day in enumerate(WEEKDAYS) if day in filter.weekdays]
        stretches, cycle = (
            [(day + first, length) for day in days for first, length in early + late],
            7 * cycle,
        )
    tests = []
    for first, length in stretches:
        # The epoch began on a Thursday. The extra weeks keep earlier times positive.
        since = f"(epoch_us(start) // 1000000 + {60 * (3 + 7 * 20_000) * DAY_MINUTES - 60 * first}) % {60 * cycle}"
        tests.append(f"{since} < {60 * length}")
        if filter.any_part:
            tests.append(f"""{since} + date_diff('second', start, "end") > {60 * cycle}""")
    known = "precision IN ('hour', 'minute')" if filter.hours else "precision <> 'month'"
    return f"{known} AND {_any(tests)}"


def _with_values(query: Query, column: DatasetColumn, filter: Filter) -> Iterator[str]:
    expression, values = query.column(column.key), [value for _, value in filter.where]
    if "" in values:
        yield f"{expression} IS NULL"
    if not (column.is_number or column.is_date):
        yield from [_text_among(query, f"{expression}::VARCHAR", values)] if values else []
    else:
        for value in values:
            if ends := _ends(column, value):
                yield f"{expression} BETWEEN {query.bind(ends[0])} AND {query.bind(ends[1])}"
    for _, *typed in filter.between:
        measured = expression if column.is_number or column.is_date else f"try_cast({expression} AS DOUBLE)"
        tests = []
        for at, text in enumerate(typed):
            if text and not (ends := _ends(column, text)):
                kind = "dates such as 2025-03-31" if column.is_date else "numbers"
                raise InputError(f"A range of “{column.label}” takes {kind}, not “{text}”.")
            tests += [f"{measured} {'><'[at]}= {query.bind(ends[at])}"] if text and ends else []
        yield f"({' AND '.join(tests)})"


def _ends(column: DatasetColumn, text: str) -> tuple[Any, Any] | None:
    """The least and the greatest that a typed value means: a date is the whole of that day."""
    try:
        if not column.is_date:
            return (float(text),) * 2 if math.isfinite(float(text)) else None
        moment = datetime.fromisoformat(text).replace(tzinfo=None)
        whole_day = len(text) <= len(str(date.max))
        return moment, moment + (timedelta(1, microseconds=-1) if whole_day else timedelta())
    except ValueError:
        return None


def searched(source: IncidentSource, term: str) -> list[DatasetColumn]:
    """Text and, for a term of digits, whole numbers, which may be codes."""
    types = ("VARCHAR", "BIGINT") if term.isdecimal() else ("VARCHAR",)
    columns = (each for each in source.columns.values() if each.table == OWN or each.key in _SEARCHED)
    return [each for each in columns if each.type in types]


def _with_words(query: Query, text: str) -> str:
    def anywhere(term: str) -> str:
        sought = f"lower({query.bind(term)})"
        columns = searched(query.source, term)
        return _any(f"contains(lower({query.column(each.key)}::VARCHAR), {sought})" for each in columns)

    return f"({' AND '.join(map(anywhere, terms(text)))})"


def _within(lon: float, lat: float, radius_m: float) -> str:
    """The distance on WGS84, by its radii of curvature halfway: true to a centimeter within 10 km."""
    middle = f"radians((lat + {lat!r}) / 2)"
    squeeze = f"(1 - 0.00669437999014 * sin({middle}) ** 2)"
    north = f"6335439.327 * radians(lat - {lat!r}) / {squeeze} ** 1.5"
    east = f"6378137 * radians(lon - {lon!r}) * cos({middle}) / sqrt({squeeze})"
    near = f"({north}) ** 2 + ({east}) ** 2 <= {radius_m**2!r}"
    return f"({_in_box(*circle_bounds(lon, lat, radius_m))} AND {near})"


def _in_box(west: float, south: float, east: float, north: float) -> str:
    return f"lon BETWEEN {west!r}::DOUBLE AND {east!r}::DOUBLE AND lat BETWEEN {south!r}::DOUBLE AND {north!r}::DOUBLE"
