"""The account of an import. Figures that take a pass over the rows are worked out when first asked for."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analytics.core.arrays import Flags, Floats, Ints
from analytics.core.calendar import Calendar
from analytics.core.words import counted
from analytics.reading.clocks import DAY_S
from analytics.reading.doubts import (
    FEW_PLACES,
    few_places_warning,
    fit_the_day_better,
    identical_rows,
    on_few_places,
    shows_local_hours,
)
from analytics.reading.options import AS_WRITTEN
from analytics.reading.places import Places
from analytics.reading.table import SetAside, Table
from analytics.reading.times import PRECISIONS, Times

if TYPE_CHECKING:
    import pandas as pd

_MANY_IDENTICAL = 0.02  # of the rows
_FAR_KM = 100


@dataclass(frozen=True)
class Summary:
    """Figures over the file's whole records as they were written, before any is merged or retracted."""

    rows: int
    incidents: int  # after merging and retracting, and without the unfounded
    located: int
    dated: int
    first: datetime | None
    last: datetime | None
    hours: list[int] | None  # None when no row has a time of day
    median_lon: float | None
    median_lat: float | None


@dataclass(frozen=True, eq=False)
class Report:
    """rows_read = kept + len(set_aside). Empty rows, the header and titles above it are not rows."""

    rows_read: int
    kept: int
    set_aside: tuple[SetAside, ...]
    reading_notes: tuple[str, ...]  # how it was read, warnings first; `notes` adds what takes a pass to find
    _reading_warnings: tuple[str, ...]
    _table: Table
    times: Times
    places: Places
    _rows: pa.Table

    @cached_property
    def incidents(self) -> int:
        return int(pc.sum(self._rows["lead"]).as_py() or 0)

    @cached_property
    def summary(self) -> Summary:
        return self._summary(np.ones(len(self._table), dtype=bool), self.incidents)

    def summary_of(self, rows: Ints, incidents: int) -> Summary:
        """The summary of some of the table's rows, which make up so many incidents."""
        return self._summary(np.isin(np.arange(len(self._table)), rows), incidents)

    def _summary(self, chosen: Flags, incidents: int) -> Summary:
        start_s = np.where(chosen, self.times.start_s, np.nan)
        starts = start_s[~np.isnan(start_s)]
        located = chosen & ~np.isnan(self.places.lon)
        first, last = (_moment(pick(starts)) if len(starts) else None for pick in (np.min, np.max))
        axes = self.places.lon[located], self.places.lat[located]
        lon, lat = (float(np.median(axis)) if len(axis) else None for axis in axes)
        hours = self._hours(start_s)
        return Summary(
            int(chosen.sum()), incidents, int(located.sum()), len(starts), first, last, hours, lon, lat
        )

    def _hours(self, seconds: Floats | None) -> list[int] | None:
        if seconds is None:
            return None
        timed = (self.times.precision > 1) & ~np.isnan(self.times.start_s + seconds)
        if not timed.any():
            return None
        return [int(n) for n in np.bincount(seconds[timed].astype(np.int64) % DAY_S // 3600, minlength=24)]

    @cached_property
    def hours_as_written(self) -> list[int] | None:
        """Rows by hour with their UTC offset ignored. None unless the stamps carry one."""
        return self._hours(self.times.as_written_s)

    @cached_property
    def hours_converted(self) -> list[int] | None:
        """Rows by hour in the local zone. None unless the stamps carry an offset and the zone is known."""
        return self._hours(self.times.converted_s)

    @cached_property
    def zone_warning(self) -> str | None:
        """A sentence, if the other reading of the offset puts the quiet hours where they belong."""
        if not self.hours_as_written or not self.hours_converted:
            return None
        as_written = self.times.timezone == AS_WRITTEN
        converted_s = self.times.converted_s
        differ = self.hours_as_written != self.hours_converted
        if differ and converted_s is not None and shows_local_hours(self._table, converted_s):
            return (
                "The file's own hours match the converted times. They really are UTC." if as_written else None
            )
        mine, other = (self.hours_converted, self.hours_as_written)[:: -1 if as_written else 1]
        if not fit_the_day_better(other, than=mine):
            return None
        if as_written:
            return "The quiet hours fall before dawn only if the times are converted. They may really be UTC."
        return (
            "Converted, the quiet hours are not before dawn, and as written they are. The agency may have "
            f"marked local times as UTC: if so, set the time zone to {AS_WRITTEN}."
        )

    @cached_property
    def date_problems(self) -> "pd.DataFrame":
        """Rows kept undated although they have a start: line, value, reason."""
        import pandas as pd

        times = self.times
        chosen = times.unreadable | times.implausible
        values = [] if times.start_text is None else times.start_text.filter(chosen).to_pylist()
        reasons = np.where(times.implausible[chosen], "implausible year", "not a date")
        return pd.DataFrame({"line": self._table.lines[chosen], "value": values, "reason": reasons})

    @cached_property
    def unmapped_by_offense(self) -> "pd.DataFrame":
        """For each offense with any unmapped: offense, incidents, unmapped."""
        return self._query("unmapped_by_offense")

    @cached_property
    def stacked_points(self) -> "pd.DataFrame":
        """Points with far more incidents than the others: lon, lat, address, incidents, share."""
        return self._query("stacked_points")

    @cached_property
    def far_points(self) -> "pd.DataFrame":
        """Points far from all the rest: lon, lat, address, incidents, km."""
        return self._query("far_points", least_km=_FAR_KM)

    @cached_property
    def calendar(self) -> Calendar | None:
        """The days that the file's incidents cover, and their gaps."""
        dated = pc.and_(self._rows["lead"], self._rows["start"].is_valid())
        days = pc.cast(self._rows["start"].filter(dated), pa.date32()).cast(pa.int32()).to_numpy()
        days, counts = np.unique(days, return_counts=True)
        by_month = (
            2 * (pc.sum(pc.and_(dated, pc.equal(self._rows["precision"], "month"))).as_py() or 0)
            > counts.sum()
        )
        return Calendar(days.astype(np.int64), counts, bool(by_month)) if len(days) else None

    @property
    def period(self) -> tuple[date, date] | None:
        return self.calendar.period if self.calendar else None

    @cached_property
    def identical_rows(self) -> int:
        """Rows that repeat another in every cell and, having no case number, are counted again."""
        among = np.zeros(len(self._table), dtype=bool)
        among[self._rows["record"].filter(self._rows["id"].is_null()).to_numpy()] = True
        keys = [self.times.start_s, self.places.lon, self.places.lat]
        return identical_rows(self._table, among, keys) if among.any() else 0

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """The serious notes, each ending with its next step."""
        warnings = list(self._reading_warnings)
        if self.places.center and not few_places_warning(self.places):
            for each in self._query("masked_offenses", most_points=FEW_PLACES).head(3).itertuples():
                subject = f"All {each.incidents:,} located incidents of {each.offense}"
                warnings.append(on_few_places(subject, each.points))
        many = self.identical_rows >= max(5, _MANY_IDENTICAL * len(self._table))
        # Without a time of day, different incidents often look the same.
        if many and (self.times.precision == PRECISIONS.index("minute")).any():
            warnings.append(self._identical_note())
        return tuple(warnings)

    def _identical_note(self) -> str:
        return (
            f"Found {counted(self.identical_rows, 'row')} identical to an earlier one. Having no case number, each "
            "counts as an incident. If they are duplicates, export the file without them, or with case numbers."
        )

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Everything that a user should know, in sentences, with the warnings first."""
        identical = [self._identical_note()] if self.identical_rows else []
        notes = list(dict.fromkeys([*self.warnings, *self.reading_notes, *identical]))
        if self.zone_warning:
            notes.append(self.zone_warning)
        rows, located = len(self._table), int((~np.isnan(self.places.lon)).sum())
        if 0 < located < rows:
            notes.append(f"No location on {counted(rows - located, 'row')}: counted, but not mapped.")
            some = self.unmapped_by_offense.dropna()
            if lost := list(some.offense[(some.unmapped == some.incidents) & (some.incidents >= 5)]):
                notes.append(f"The map will show none of these offenses: {', '.join(lost[:10])}.")
        if located:
            for point in self.stacked_points.head(1).itertuples():
                notes.append(
                    f"{point.incidents:,} incidents ({point.share:.1%}) are on one point, "
                    f"{point.lat:.5f}, {point.lon:.5f}. It may be a police station or a failed geocode."
                )
            if far := int(self.far_points.incidents.sum()):
                notes.append(f"Over {_FAR_KM} km from the rest: {counted(far, 'incident')}.")
        for first, last in self.calendar.gaps[:3] if self.calendar else ():
            span = f"from {first} to" if first < last else "on"
            notes.append(f"No incidents {span} {last}: records may be missing.")
        return tuple(notes)

    def _query(self, name: str, **parameters: object) -> "pd.DataFrame":
        from analytics.core.sql import query

        return query(f"reading/{name}", {"records": self._rows}, **parameters)


def _moment(seconds: float) -> datetime:
    return datetime(1970, 1, 1) + timedelta(seconds=float(seconds))
