"""Which days a dataset covers, and which of them it covers only in part."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analytics import words
from analytics.errors import InputError
from analytics.memory import remembered
from analytics.overview.changes import Span
from analytics.store.incidents import Incidents


@dataclass(frozen=True)
class Calendar:
    first: date
    last: date  # the data's last day or, if it is earlier, the filter's
    late: frozenset[date]
    gaps: frozenset[date]

    def is_short(self, span: Span) -> bool:
        """Whether reports are missing from these days."""
        return any(span[0] <= day <= span[1] for day in self.late | self.gaps)

    def believed(self, way: NDArray[np.int_], now: Span, earlier: Span) -> NDArray[np.int_]:
        """Rises (1) and falls (−1), less those that missing reports could have caused."""
        return np.where(np.where(way > 0, self.is_short(earlier), self.is_short(now)), 0, way)

    def warnings(self, since: date) -> list[str]:
        late, gaps = (
            sorted(day for day in days if since <= day <= self.last) for days in (self.late, self.gaps)
        )
        said = []
        if late:
            said.append(
                f"Far fewer incidents than usual are on file for {words.days(late[0], late[-1])}, most likely "
                "because reports are still coming in. Periods with those days are incomplete, and no fall is flagged."
            )
        if gaps:
            said.append(
                f"The data has no incidents at all on {words.counted(len(gaps), 'day')}, from "
                f"{words.days(gaps[0], gaps[-1])}. An export may be missing, so changes that this could cause "
                "are not flagged."
            )
        return said


@remembered
def calendar(incidents: Incidents) -> Calendar:
    """Judged from all offenses and areas, since a real fall in a few of them looks just like missing reports."""
    covered = incidents.coverage()
    if covered is None:
        raise InputError(
            "This needs dates, and the data has none. Use an export with the date of each incident."
        )
    if incidents.last and incidents.last < covered.first:
        raise InputError(
            f"The data begins on {words.day(covered.first)}, after the chosen dates. Choose later ones."
        )
    late = frozenset(covered.last - timedelta(back) for back in range(covered.late_days))
    gaps = frozenset(day for gap in covered.gaps for day in pd.date_range(*gap).date) - late
    return Calendar(covered.first, min(covered.last, incidents.last or covered.last), late, gaps)


def per_day(incidents: Incidents, span: Span) -> pd.Series:
    """Incidents on every day of a span, zeros included."""
    return (
        incidents.query("incidents/per_day")
        .set_index("day")["incidents"]
        .reindex(pd.date_range(*span), fill_value=0)
    )
