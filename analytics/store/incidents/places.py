"""What places incidents' addresses, and names their places."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analytics.core import sql

if TYPE_CHECKING:
    from analytics.spatial.centerlines import Centerlines
    from analytics.spatial.directory import Directory
    from analytics.spatial.geocoder import Geocoder

GEOCODED = pa.schema(
    {
        "address": pa.string(),
        "lon": pa.float64(),
        "lat": pa.float64(),
        "match": pa.string(),
        "reason": pa.string(),
    }
)


@dataclass(frozen=True)
class PlaceSources:
    """It compares by `identity`, and opens a layer only when it is needed."""

    identity: Hashable = None
    streets: "Callable[[], Centerlines | None]" = field(default=lambda: None, compare=False)
    points: "Callable[[], Sequence[Directory]]" = field(default=tuple, compare=False)
    by_hand: Mapping[str, Sequence[float]] = field(default_factory=dict, compare=False)

    def geocoder(self, known: pd.DataFrame | None) -> "Geocoder":
        from analytics.spatial.geocoder import Geocoder

        return Geocoder(self.streets(), self.points(), known, self.by_hand)

    def geocoded(
        self, rows: sql.Source, known: Sequence[sql.Source], excluded: Sequence[Sequence[float]] = ()
    ) -> pa.Table:
        """Each address of the rows that have no coordinates. The `known` rows that have some help."""
        wanted = sql.query("places/wanted", {"stored": rows})["address"].tolist()
        if not wanted:
            return GEOCODED.empty_table()
        places = pd.concat([known_places(each, excluded) for each in known]) if known else None
        return pa.Table.from_pandas(self.geocoder(places).place(wanted), GEOCODED, preserve_index=False)

    def placed(self, rows: pa.Table, *others: sql.Source) -> pa.Table:
        """The rows with a place wherever one is sure, and with each one's `match` and `reason`."""
        from analytics.spatial.geocoder import GIVEN, NO_ADDRESS, UNPLACED

        found, given = self.geocoded(rows, [rows, *others]), pc.is_valid(rows["lon"])
        found = found.take(pc.index_in(rows["address"], found["address"]))
        for axis in ("lon", "lat"):
            rows = rows.set_column(rows.column_names.index(axis), axis, pc.coalesce(rows[axis], found[axis]))
        match = pc.if_else(given, GIVEN, found["match"].fill_null(UNPLACED))
        reason = pc.if_else(given, "", found["reason"].fill_null(NO_ADDRESS))
        return rows.append_column("match", match).append_column("reason", reason)


def known_places(rows: sql.Source, excluded: Sequence[Sequence[float]] = ()) -> pd.DataFrame:
    return sql.query("places/known", {"stored": rows, "excluded": points_table(excluded)})


def points_table(points: Sequence[Sequence[float]]) -> pa.Table:
    schema = pa.schema({"lon": pa.float64(), "lat": pa.float64()})
    return pa.Table.from_pylist([{"lon": lon, "lat": lat} for lon, lat in points], schema)
