"""What a stored dataset's report says of it as a whole."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pandas as pd

from analytics.core import sql
from analytics.core.cache import cached
from analytics.core.calendar import Calendar
from analytics.store.datasets.dataset import Dataset
from analytics.store.datasets.rules import unfounded_in
from analytics.store.incidents import Incidents
from analytics.store.incidents.places import points_table


@dataclass(frozen=True)
class Health:
    incidents: int
    located: int
    dated: int
    unfounded: int
    calendar: Calendar | None
    unmapped: pd.DataFrame  # offense, incidents, unmapped; excluded points count as unmapped
    stacked: pd.DataFrame  # lon, lat, address, incidents, excluded
    gaps: pd.DataFrame  # first, last, days


@cached
def health(dataset: Dataset) -> Health:
    incidents = Incidents.of(dataset.item)
    analyzed, imported = {"records": incidents.source.rows}, {"records": dataset.rows}
    with ThreadPoolExecutor(2) as pool:
        piles = pool.submit(sql.query, "reading/stacked_points", imported)
        unmapped = pool.submit(sql.query, "reading/unmapped_by_offense", analyzed)
        summary, covered, unfounded = incidents.summary(), incidents.calendar(), unfounded_in(dataset.rows)[0]
    stacked = piles.result().drop(columns="share").assign(excluded=False)
    if dataset.excluded:  # listed even when they no longer stand out, so that they can be brought back
        excluded = sql.query("datasets/at_points", imported | {"points": points_table(dataset.excluded)})
        stacked = pd.concat([excluded.assign(excluded=True), stacked]).drop_duplicates(["lon", "lat"])
    gaps = [(first, last, (last - first).days + 1) for first, last in covered.gaps] if covered else []
    return Health(
        summary.incidents,
        summary.located,
        summary.dated,
        unfounded,
        covered,
        unmapped.result(),
        stacked.sort_values(["incidents", "lon", "lat"], ascending=False, ignore_index=True),
        pd.DataFrame(gaps, columns=["first", "last", "days"]),
    )
