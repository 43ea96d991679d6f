"""What the calendar says of one selection: which comparisons are fair, and the warnings for the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from analytics.core import words
from analytics.core.arrays import Ints
from analytics.core.cache import cached
from analytics.core.calendar import FEWEST_FOR_A_START, Span, day_of
from analytics.errors import InputError
from analytics.store.incidents import Incidents


@dataclass(frozen=True)
class Coverage:
    first: date
    last: date  # the data's last day or, if it is earlier, the filter's
    late: frozenset[date]
    gaps: frozenset[date]  # empty days, and thin ones
    partial: Mapping[str, Span]  # the selected offenses that are published for only part of the time
    detail: bool = True  # the day on which an offense starts is that of one incident

    def is_short(self, span: Span) -> bool:
        """Whether reports are missing from these days."""
        return any(span[0] <= day <= span[1] for day in self.late | self.gaps)

    def fair(self, way: Ints, now: Span, earlier: Span) -> Ints:
        """Rises (1) and falls (−1), less all against a short period, and the falls in one."""
        return np.where(self.is_short(earlier) | (self.is_short(now) & (way < 0)), 0, way)

    def uneven(self, first: date, last: date) -> list[str]:
        """The offenses that start or stop between two days."""
        return [
            name
            for name, (start, end) in self.partial.items()
            if first < start <= last or first <= end < last
        ]

    def like_for_like(self, incidents: Incidents, first: date, last: date) -> Incidents | None:
        """The incidents without those offenses, if that leaves any."""
        if not (uneven := self.uneven(first, last)):
            return incidents
        others = tuple(name for name in incidents.offense_names() if name not in uneven)
        return incidents.but(offenses=others) if others else None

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
                f"The data has few or no incidents on {words.counted(len(gaps), 'day')}, "
                f"{words.days(gaps[0], gaps[-1])}. An export may be missing, so no change from a period with those "
                "days is flagged, and no fall in one."
            )
        if uneven := self.uneven(since, self.last):
            names = [
                f"{name} ({words.days(*self.partial[name])})" if self.detail else name for name in uneven
            ]
            said.append(
                f"The data has {words.listed(names)} for only part of this time. The agency may have begun or "
                "stopped publishing it, so no change that it causes is flagged."
            )
        return said


@cached
def coverage_of(incidents: Incidents) -> Coverage:
    if (calendar := incidents.calendar()) is None:
        raise InputError(
            "This needs dates, and the data has none. Use an export with the date of each incident."
        )
    first, last = calendar.period
    if incidents.filter.last and incidents.filter.last < first:
        raise InputError(f"The data begins on {words.day(first)}, after the chosen dates. Choose later ones.")
    late, gaps, thin = (frozenset(map(day_of, calendar.of_kind(kind))) for kind in ("late", "gap", "thin"))
    if partial := _partial(Incidents(incidents.source)):
        # An offense that is rare in the selection changes no flag, and its name could point to one incident.
        counts = incidents.all_dates().query("incidents/per_offense").set_index("offense")["incidents"]
        partial = {name: span for name, span in partial.items() if counts.get(name, 0) >= FEWEST_FOR_A_START}
    return Coverage(first, min(last, incidents.filter.last or last), late, gaps | thin, partial)


@cached
def _partial(whole: Incidents) -> dict[str, Span]:
    calendar = whole.calendar()
    assert calendar
    spans = {
        str(name): calendar.published(rows["day"].to_numpy(np.int64), rows["incidents"].to_numpy())
        for name, rows in whole.query("incidents/per_offense_and_day").groupby("offense")
    }
    return {name: span for name, span in spans.items() if span != calendar.period}


def per_day(incidents: Incidents, span: Span) -> pd.Series:
    """Incidents on every day of a span, zeros included."""
    days, counts = incidents.daily()
    return pd.Series(counts, pd.to_datetime(days, unit="D")).reindex(pd.date_range(*span), fill_value=0)
