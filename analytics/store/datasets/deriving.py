"""Derives a dataset's rows from its archive. The order in which the exports came plays no part.

Exports are ranked by their last day. An incident is as the highest export that has it says, and is gone if a
higher one is complete and lacks it, or retracts it.
"""

from collections.abc import Sequence
from datetime import datetime

import pyarrow as pa

from analytics.core.sql import statement
from analytics.store.datasets.archive import ExportArchive
from analytics.store.datasets.columns import stored_slots
from analytics.store.datasets.dataset import Import
from analytics.store.datasets.matching import SAME_CASE_HOURS, one_to_one

_EXPORTS = pa.schema(
    [
        ("number", pa.int32()),
        ("rank", pa.int32()),
        ("first", pa.timestamp("us")),
        ("last", pa.timestamp("us")),
        ("complete", pa.bool_()),
        ("single", pa.bool_()),
        ("absent", pa.list_(pa.string())),
        ("layout", pa.int32()),  # the same for exports with the same slots
        ("slots", pa.list_(pa.string())),
    ]
)


def derive(archive: ExportArchive, imports: Sequence[Import], state: str) -> None:
    """Make the schema `state`, with the dataset as these imports leave it: `current`, `inherited` and `own`."""
    tables, connection = archive.tables, archive.tables.connection
    # The sort is stable, so of two that end on one day the later import is the higher.
    ranked = sorted(imports, key=lambda past: past.ends)
    layouts = [{*past.slots} for past in ranked]
    exports = [_export(past, ranked, layouts) for past in ranked]
    connection.execute(f"CREATE SCHEMA {state}; SET search_path = '{state},main'")
    connection.from_arrow(pa.Table.from_pylist(exports, _EXPORTS)).create("exports")
    ranks = {past.number: rank for rank, past in enumerate(ranked)}
    tables.keep("ranks", "ranks", ranks=[ranks.get(number) for number in range(max(ranks, default=0) + 1)])
    tables.run("standing")
    connection.execute("CREATE TABLE retracted (new BIGINT, old BIGINT, rank INT)")
    if tables.has_rows("retractions"):
        connection.append(
            "retracted", one_to_one(tables.run("retractable", same_case_hours=SAME_CASE_HOURS).df())
        )
    tables.run("current")
    if stored_slots(archive.columns) and any(layout != layouts[0] for layout in layouts):
        tables.keep("inherited", "inherited")
    else:
        tables.define("inherited", "FROM fields WHERE false")
    tables.define("own", statement("datasets/own"))
    connection.execute("RESET search_path")


def _export(past: Import, ranked: Sequence[Import], layouts: list[set[str]]) -> dict[str, object]:
    rank, first, last = ranked.index(past), None, None
    if span := past.span:
        # Exports that begin on one day and end on others, as those of the year to date do, begin at one moment.
        earlier = [other.span[0] for other in ranked if other.span and other.ends < past.ends]
        begins = min([span[0], *(moment for moment in earlier if moment[:10] == span[0][:10])])
        first, last = datetime.fromisoformat(begins), datetime.fromisoformat(span[1])
    marks = any(other.status in past.slots for other in ranked)
    return (
        vars(past)
        | {"absent": past.absent + ["unfounded"] * (not marks)}
        | {"rank": rank, "layout": layouts.index(layouts[rank]), "first": first, "last": last}
    )
