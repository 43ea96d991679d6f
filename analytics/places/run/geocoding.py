"""How many incidents were placed by their addresses, how, and how well."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyproj

from analytics.analysis.files import PlaceFiles
from analytics.core import sql
from analytics.core.cache import cached
from analytics.core.log import say
from analytics.errors import Question
from analytics.reading import ReadOptions, Source
from analytics.reading.addresses import read_addresses
from analytics.spatial.geocoder import GIVEN, MATCHES, NO_ADDRESS, NO_SOURCE, UNPLACED
from analytics.store.datasets import Dataset
from analytics.store.incidents.places import GEOCODED, PlaceSources, known_places

CLOSE_M, MOST_TESTED = 250, 3_000


@dataclass(frozen=True)
class Matches:
    rows: pd.DataFrame  # address, offense, match, reason, incidents

    def count(self, *matches: str) -> int:
        return int(self.rows["incidents"][self.rows["match"].isin(matches or list(MATCHES))].sum())

    @property
    def lacking(self) -> int:
        """Those without coordinates of their own."""
        return self.count() - self.count(GIVEN)

    @property
    def placed(self) -> int:
        return self.lacking - self.count(UNPLACED)

    def by_kind(self) -> dict[str, int]:
        return {match: count for match in MATCHES if (count := self.count(match))}

    def by_offense(self) -> pd.DataFrame:
        """The `incidents`, those `lacking` coordinates and those `placed`. The most unplaced are first."""
        counts, match = self.rows["incidents"], self.rows["match"]
        columns = {
            "incidents": counts,
            "lacking": counts * (match != GIVEN),
            "placed": counts * ~match.isin([GIVEN, UNPLACED]),
        }
        sums = (
            pd.DataFrame(columns)
            .groupby(self.rows["offense"].fillna("(no offense)"))
            .sum()
            .query("lacking > 0")
        )
        return sums.iloc[np.lexsort((-sums["lacking"], sums["placed"] - sums["lacking"]))].reset_index()

    def unplaced(self) -> pd.DataFrame:
        """Each `address`, with its `reason` and `incidents`, the commonest first."""
        rows = (
            self.rows[self.rows["match"] == UNPLACED]
            .groupby(["address", "reason"], as_index=False)["incidents"]
            .sum()
        )
        return rows.sort_values("incidents", ascending=False, kind="stable", ignore_index=True)


@cached
def matches_in(dataset: Dataset) -> Matches:
    tables = {
        "stored": dataset.rows,
        "geocoded": dataset.item.files.get("geocoded") or GEOCODED.empty_table(),
    }
    words = {"given": GIVEN, "unplaced": UNPLACED, "no_address": NO_ADDRESS, "no_source": NO_SOURCE}
    return Matches(sql.query("places/matches", tables, counted=dataset.counts_unfounded, **words))


@cached
def agreement(dataset: Dataset, sources: PlaceSources) -> tuple[int, float] | None:
    """How many addresses with coordinates the layers place too, and the share that they put close to those."""
    if not (sources.streets() or sources.points()):
        return None
    known = known_places(dataset.rows, dataset.excluded)
    known = known.sort_values("incidents", ascending=False, kind="stable").drop_duplicates("address")
    known = known.sample(min(len(known), MOST_TESTED), random_state=0)
    if known.empty:
        return None
    found = replace(sources, by_hand={}).geocoder(None).place(known["address"].tolist())
    apart_m = pyproj.Geod(ellps="WGS84").inv(
        *(rows[axis] for rows in (known, found) for axis in ("lon", "lat"))
    )[2]
    apart_m = np.asarray(apart_m)[found["lon"].notna()]
    return (len(apart_m), float(np.mean(apart_m <= CLOSE_M))) if len(apart_m) else None


def geocode_file(source: Source, reading: ReadOptions, files: PlaceFiles) -> tuple[pd.DataFrame, Matches]:
    """Its rows in order, with `lon`, `lat`, `match` and `reason`. Its own of those names are marked original."""
    listed = read_addresses(source, reading)
    say(*listed.notes)
    found = files.geocoded(listed.rows, reading)[0].to_pandas()
    if not files and found["lon"].isna().all():
        raise Question(
            f"{listed.table.name} has no coordinates to learn from. What should place its addresses?",
            "--streets",
        )
    added = found[["lon", "lat", "match", "reason"]]
    own = {header: listed.table.text(header).to_pandas() for header in listed.table.headers}
    rows = pd.DataFrame(own).rename(
        columns=lambda name: f"{name} (original)" if name.lower() in added else name
    )
    return rows.join(added), Matches(found.assign(incidents=1))
