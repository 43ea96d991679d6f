"""A new filter on a million synthetic incidents of 20 columns: its count, first page and map."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import duckdb

from analytics.analysis.context import Context
from analytics.core import cache
from analytics.core.filter import Filter
from analytics.incidents import findings
from analytics.incidents.options import IncidentOptions
from analytics.incidents.widgets.listing import MAP_HEIGHT
from analytics.render.deck import deck
from analytics.store.catalogue import Catalogue
from analytics.store.links import owner_token
from analytics.store.workspace import Workspace
from analytics.store.workspaces import all_workspaces
from analytics.web.filter.state import settings_of
from benchmarks.dashboard import Visitor, serving
from benchmarks.harness import Figure, seconds
from benchmarks.importing import MILLION, copy_s, import_s, write_export

_TEXTS = ("Case Number", "Block", "IUCR", "Primary Type", "Description", "Location Description", "Beat")
_NEAR = """(111195 * (Latitude - 41.8)) ** 2 + (111195 * cos(radians(41.8)) * (Longitude + 87.7)) ** 2 <= 8000 ** 2"""


def _anywhere(word: str) -> str:
    return "(" + " OR ".join(f""""{column}" ILIKE '%{word}%'""" for column in _TEXTS) + ")"


# Each as a filter, and as an analyst would write it.
QUESTIONS = {
    "an offense in the last year": (
        Filter(offenses=("OFFENSE B1",), last_days=365),
        """"Primary Type" = 'OFFENSE B1' AND Date >= '2022-12-31'""",
    ),
    "a column's value": (Filter(where=(("Ward", "7"),)), "Ward = 7"),
    "a word in any column": (Filter(text=("handgun",)), _anywhere("handgun")),
    "the sergeant's request": (
        Filter(
            offenses=("OFFENSE A0",), last_days=365, weekdays=("sat", "sun"), hours=("22-6",), text=("handgun",),
            where=(("Location Description", "street"),), near=("-87.7,41.8",), radius_m=8000,
        ),
        f""""Primary Type" = 'OFFENSE A0' AND Date >= '2022-12-31' AND isodow(Date) > 5
        AND hour(Date) NOT BETWEEN 6 AND 21 AND "Location Description" = 'STREET'
        AND {_anywhere("handgun")} AND {_NEAR}""",
    ),
}  # fmt: skip


def by_hand(file: Path, where: str) -> int:
    """On DuckDB's own Parquet copy of the export."""
    rows = f"FROM read_parquet('{file}') WHERE {where}"
    with duckdb.connect() as connection:
        [(count,)] = connection.sql(f'SELECT count(DISTINCT "Case Number") {rows}').fetchall()
        connection.sql(f"SELECT * {rows} ORDER BY Date DESC LIMIT 20").df()
        digits = 3 if count > findings.MOST_DOTS else 9
        connection.sql(
            f"SELECT round(Longitude, {digits}), round(Latitude, {digits}), count(*) {rows} GROUP BY ALL"
        ).df()
    return int(count)


def answer(workspace: Workspace, filter: Filter) -> int:
    context = Context(workspace, filter)
    found = findings.listing(context, IncidentOptions())
    assert found.map and found.all_rows
    deck(found.map, context.units, "", height=MAP_HEIGHT).to_json()
    return found.all_rows


def new_filter_s(workspace: Workspace, filter: Filter, before: Filter) -> float:
    """The page has been open under another filter, and nothing of this one is cached."""
    cache.clear()
    answer(workspace, before)
    return seconds(partial(answer, workspace, filter), 1)


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        file, data_dir = Path(folder, "city.csv"), Path(folder, "data")
        write_export(file, 0, MILLION, MILLION)
        copy_s(file)
        import_s(file, data_dir)
        (workspace,) = all_workspaces(Catalogue(data_dir))
        for name, (filter, where) in QUESTIONS.items():
            peer = partial(by_hand, file.with_suffix(".parquet"), where)
            before = replace(filter, last=date(2023, 12, 1))
            ours, theirs = min(new_filter_s(workspace, filter, before) for _ in range(7)), seconds(peer, 7)
            count = answer(workspace, filter)
            assert count == peer()
            detail = f"{ours:.2f} s; {theirs:.2f} s; {count:,} incidents"
            yield Figure(f"Over DuckDB by hand: {name}", ours / theirs, at_most=3, detail=detail)
        first_use = max(new_filter_s(workspace, filter, Filter()) for filter, _ in QUESTIONS.values())
        yield Figure("The slowest, with the first look at its columns' values and dates", first_use, "s")
        cache.clear()
        yield Figure(
            "The first visit, with nothing cached", seconds(partial(answer, workspace, Filter()), 1), "s"
        )
        with serving(data_dir) as (port, _):
            visitor = Visitor.through(port, owner_token(workspace))
            # Just enough incidents for a dot each.
            filters = [Filter(), Filter(last_days=7), *(filter for filter, _ in QUESTIONS.values())]
            asked = ({key: values for key, values in settings_of(each).items() if values} for each in filters)
            sent = [len(visitor.view("incidents", urlencode(each, doseq=True))) / 1e6 for each in asked]
        yield Figure(
            "Sent to the browser, at most",
            max(sent),
            "MB",
            at_most=1,
        )
