"""From a selection of incidents to the arrays that the methods take."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from analytics.core import words
from analytics.core.calendar import Calendar, day_number, day_of
from analytics.core.proactive import is_proactive
from analytics.errors import InputError
from analytics.forecast.methods.history import Events, History, shift_share
from analytics.store.incidents import Incidents

LONGEST_LEAP_DAYS = 365
STALE_DAYS = 7
# From this share of the incidents, a flaw in the data is a warning, not small print.
NOTABLE_SHARE = 0.1


@dataclass(frozen=True)
class Selection:
    """The incidents that a forecast is about, up to the data's last day."""

    incidents: Incidents
    start: date
    end: date  # the day after the data's last
    left_out: tuple[str, ...]
    starts_late: bool = False  # the chosen offenses were not published at first

    @classmethod
    def of(cls, incidents: Incidents, start: date | None) -> "Selection":
        incidents.require_days()
        covered = incidents.period()
        assert covered
        last = min(covered[1], incidents.filter.last or covered[1])
        if start and (start - last).days > LONGEST_LEAP_DAYS:
            raise InputError(
                f"The data ends on {words.day(last)}, more than a year before {words.day(start)}. "
                "Choose an earlier start or use a newer export."
            )
        if start and start <= covered[0]:
            raise InputError(
                f"The data begins on {words.day(covered[0])}, so nothing is known before {words.day(start)}. "
                "Choose a later start."
            )
        end = last + timedelta(1)
        if (first := incidents.filter.first) and first > (before := min(last, (start or end) - timedelta(1))):
            raise InputError(
                f"The filter's dates begin on {words.day(first)}, and the forecast learns only up to "
                f"{words.day(before)}. Choose earlier dates or a later start."
            )
        earlier = incidents.but(last=min(last, (start or end) - timedelta(1))).offense_names()
        # Leaving out is only a default, and one that must leave something.
        keep_all = incidents.filter.offenses or all(map(is_proactive, earlier))
        left_out = () if keep_all else tuple(filter(is_proactive, incidents.offense_names()))
        whole = cls(incidents.but(last=last), start or end, end, left_out)
        if not (
            incidents.filter.offenses
            and len((past := whole.calendar().before(day_number(whole.start))).recorded)
        ):
            return whole
        # The days before these offenses were published are not days without them.
        citywide = incidents.everything().but(offenses=incidents.filter.offenses, first=first, last=last)
        begins = past.published(*citywide.daily())[0]
        later = replace(whole, incidents=whole.incidents.but(first=begins), starts_late=True)
        return whole if begins == past.period[0] else later

    def calendar(self) -> Calendar:
        calendar, first = self.incidents.calendar(), self.incidents.filter.first
        assert calendar
        return calendar.before(day_number(self.end)).since(day_number(first or date.min))

    def events(self, shift: tuple[int, int] | None = None) -> Events:
        self.incidents.require_places()
        summary = self.incidents.summary()
        if shift and summary.timed <= summary.dated / 2:
            raise InputError(
                "A shift needs the time of each incident, and the data gives only dates. Choose all hours."
            )
        return _events(self.incidents, self.left_out, shift)

    def history(self, shift: tuple[int, int] | None) -> History:
        related, chosen = None, self.incidents.filter.offenses
        if chosen or shift:
            everything = self.incidents.but(offenses=())
            found = [name for name in everything.offense_names() if is_proactive(name) and name not in chosen]
            related = _events(everything, tuple(found) if chosen else self.left_out, None)
        return History(self.events(shift), related, self.calendar())

    def notes(self) -> list[str]:
        if not self.left_out:
            return []
        return [
            f"Left out {words.listed(self.left_out, 8)}: police find these by looking, so they would forecast "
            "the patrols. Choose offenses to include them."
        ]

    def calendar_notes(self) -> list[str]:
        """Which days were not taken as days without crime."""
        calendar = self.calendar().before(day_number(self.start))
        recorded, notes = calendar.recorded, []
        if self.starts_late:
            notes.append("These offenses start partway through the data, so the days before do not count.")
        if missing := recorded[-1] - recorded[0] + 1 - len(recorded):
            notes.append(f"Skipped {words.counted(int(missing), 'day')} missing from the export.")
        if recorded[-1] < calendar.days[-1]:
            days = words.days(day_of(recorded[-1] + 1), day_of(calendar.days[-1]))
            notes.append(f"Reports for {days} look incomplete, so those days do not lower the forecast.")
        return notes

    def warnings(self) -> list[str]:
        warnings = []
        last = day_of(self.calendar().before(day_number(self.start)).days[-1])
        if (self.start - last).days > STALE_DAYS:
            warnings.append(
                f"The latest incident is from {words.day(last)}, {(self.start - last).days} days before the "
                "start. Expect this to do worse than its backtest, or use a newer export."
            )
        if found := [n for n in self.incidents.offense_names() if is_proactive(n) and n not in self.left_out]:
            warnings.append(
                f"Police find {words.listed(found)} by looking, so this partly forecasts where they already patrol."
            )
        return warnings


def _events(incidents: Incidents, left_out: tuple[str, ...], shift: tuple[int, int] | None) -> Events:
    rows = incidents.query("forecast/events", left_out=left_out)
    weight = (
        shift_share(rows["hour"].to_numpy(), rows["hours"].to_numpy(), shift) if shift else np.ones(len(rows))
    )
    day, known = (rows[name].to_numpy(np.int64) for name in ("day", "known"))
    return Events(rows[["lon", "lat"]].to_numpy(float), day, known, weight)[weight > 0]
