"""Guesses which columns say when an incident started and ended."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from analytics.reading.clocks import parse_time_column
from analytics.reading.headers import says, words
from analytics.reading.stamps import Stamps, parse_stamps
from analytics.reading.table import Table

_DATE = (
    r"date|\bdat\b|dt\b|fecha|datum|\bdata\b|\bday\b|\bdia\b|jour|stamp|\bwhen\b|month|\bmes\b"
    r"|年月日|日時|日付"
)
_TIME = r"time|tm\b|\bho?u?rs?\b|hour|hora|heure|stunde|uhr|zeit\b|\bora\b|tijd|\buur\b|時"
_OCCURRED = (
    r"\bocc|occ$|oc+[uo]r|offen[cs]e|incident|crime|commit|event|hecho|\bfato|\bfaits?\b|tatzeit|delito"
    r"|pleeg|発生"
)
_BEGAN = (
    r"start|from|\bfr\b|begin|\bbeg\b|first|earliest|last ?(seen|known|secure)|inici|desde|anfang|\bvon\b"
    r"|debut|始期"
)
_ENDED = (
    r"\bend|(?<!week)end\b|ende$|end(date|time)|\bto\b|^to(date|time)|(date|time)to$|\blast|latest|until"
    r"|thr(u|ough)|\bposs|discover|\bfin(al)?\b|\bfim\b|hasta|\bbis\b|\beind|(date|time) ?2|終期"
)
_REPORTED = (
    r"report|rpt|\brep\b|creat|\bent(er|ry)|entered|record|receiv|dispatch|call|arriv|arrest|filed|logged"
    r"|notif|denunc|regist|angelegt|meld|anzeige|erfass|comunica|認知"
)
_UNRELATED = (
    r"birth|\bdob\b|nacim|nascim|geburt|updat|modif|chang|revis|sync|\bedit|edited|load|clear|\bclos|closed|dispo|approv"
    r"|coded|publish|refresh|extract|export|status|court|recover|expir|actualiz|\bas of\b|\brun\b|print"
)
# What every date that is not a plain number has somewhere in it.
_DATE_SHAPE = re.compile(
    r"\d[-/.年] ?\w+[-/.月] ?\d|^\d{4}[-/年]\d|^\d\d?[-/]\d{4}$|\d\W*[^\W\d]{3}|[^\W\d]{3}\D+\d|\d{8}[ T]"
    r"|^\d+ \d+ \d+"
)
_FALSE_DATE = re.compile(r"1899-|1900-01-0|1970-01-01|12/3[01]/1899")  # which workbooks put before a time
_PARTS = {
    "year": r"year|\byr\b|\byyyy\b|\bano\b|\banio\b|jahr|annee|\banno\b|jaar",
    "month": r"month|\bmon?\b|\bmes\b|monat|\bmois\b|\bmese\b|maand",
    "day": r"\bday\b|day$|\bdia\b|\btag\b|\bjour\b|giorno|\bdag\b",
    "hour": r"hour|\bhr\b|\bhora\b|stunde|heure|\buur\b",
    "minute": r"minut|\bmin\b",
}


@dataclass(frozen=True)
class _Candidate:
    headers: list[str]
    rank: int
    stamps: Stamps | None = None  # of the sample; None for year, month and day columns
    month_only: bool = False

    @property
    def has_times(self) -> bool:
        """Whether its times are real. A false midnight takes one value, or two when written in UTC."""
        if self.stamps is None:
            return False
        seconds = self.stamps.seconds[~np.isnan(self.stamps.seconds)]
        return bool(len(np.unique(seconds)) > 2 or np.any(seconds % 1800))


def holds_dates(table: Table, header: str, named: bool = False) -> bool:
    """Whether most of a column is dates. Plain numbers count only if the user or the header says so."""
    values = table.examples[header]
    values = values[:: max(1, len(values) // 40)]
    likely = [value for value in values if re.search(r"\d\d", value) and 5 <= len(value) <= 60]
    if not likely or 2 * len(likely) < len(values) or all(map(_FALSE_DATE.match, likely)):
        return False
    if all(re.fullmatch(r"[-+]?\d+([.,]\d*)?([eE]\+?\d+)?", value) for value in likely):
        # Under "time", 93000 is half past nine, but 1710367200 and 45364.7 are moments.
        moments = min(map(len, likely)) > 6 and says(header, r"time|\bstart$|\bend$| at$")
        dated = (moments or says(header, rf"{_DATE}|^occurred")) and not says(header, r"\b(id|no|num\w*)\b")
        if not (named or dated):
            return False
    elif not any(map(_DATE_SHAPE.search, likely)):
        return False
    stamps = parse_stamps(pa.array(likely, pa.string()))
    # Case numbers such as 2020-12 can pass for months.
    if stamps.month_only.any() and not named and says(header, r"\b(id|no|num\w*|case)\b"):
        return False
    return bool(2 * stamps.readable.sum() >= len(values))


def date_part(header: str) -> str | None:
    if says(header, r"week|semana|\bdow\b|of ?year|\bdoy\b"):
        return None
    found = [part for part, pattern in _PARTS.items() if says(header, pattern)]
    return "hour" if "hour" in found else "day" if "day" in found else found[0] if found else None


def _rank(header: str) -> int:
    """How surely a header names the occurrence: -1 is the report's date, and -2 is no use."""
    if says(header, _UNRELATED):
        return -2
    if says(header, _REPORTED) and not says(header, r"\bocc|occur"):
        return -1
    return 2 * says(header, _OCCURRED) + says(header, _BEGAN)


def _is_end(header: str) -> bool:
    return says(header, _ENDED) and not says(header, _BEGAN)


def is_report_date(header: str) -> bool:
    return _rank(header) == -1


def guess_times(table: Table) -> tuple[dict[str, list[str]], str | None]:
    """The columns for `start` and `end`, and a question if the start is not clear."""
    candidates = []
    for header in table.headers:
        if holds_dates(table, header):
            stamps = parse_stamps(table.sample.text(header))
            candidates.append(_Candidate([header], _rank(header), stamps, bool(stamps.month_only.any())))
    dated = {candidate.headers[0] for candidate in candidates}
    ends = [c for c in candidates if _is_end(c.headers[0]) and c.rank >= 0]
    starts = [c for c in candidates if c not in ends] + _from_parts(table, dated)
    if not starts:
        starts, ends = ends, []
    if not starts:
        return {}, _unread_dates(table)

    def standing(candidate: _Candidate) -> tuple[bool, bool, int]:
        return candidate.rank > -2, not candidate.month_only, candidate.rank

    top = max(map(standing, starts))
    tied = [candidate for candidate in starts if standing(candidate) == top]
    best = max(tied, key=lambda candidate: (candidate.has_times, candidate.stamps is not None))
    found = {"start": _with_time(table, best, dated, end=False)}
    if ends:
        end = max(ends, key=lambda candidate: (candidate.rank, candidate.has_times))
        found["end"] = _with_time(table, end, dated, end=True)
    elif time := _time_columns(table, best.headers[0], dated | set(found["start"]), end=True):
        found["end"] = time[:1]
    name, ask = best.headers[0], "Which column says when each incident happened"
    if best.rank == -2:
        return (
            found,
            f"The only dates are in '{name}', which seems to be about something else. {ask}, if any?",
        )
    if rival := next((other for other in tied if not _same_days(best, other)), None):
        return found, f"Both '{name}' and '{rival.headers[0]}' hold dates. {ask}?"
    return found, None


def _unread_dates(table: Table) -> str | None:
    """A question about a column that is headed like a date and could not be read as one."""
    for header, values in table.examples.items():
        headed = says(header, r"date|fecha|datum|occurred") and _rank(header) > -2
        if headed and values and re.search(r"\d\D+\d|\d{5}|\d.*[a-z]{3}|^#+$", values[0], re.IGNORECASE):
            return (
                f"Column '{header}' has values such as '{values[0][:60]}', which are not whole dates. "
                "Which column says when each incident happened, if any?"
            )
    return None


def _same_days(one: _Candidate, other: _Candidate) -> bool:
    if one.stamps is None or other.stamps is None:
        return True
    # One may be in UTC and the other local.
    slack = int(np.isnan(one.stamps.offset_s).all() != np.isnan(other.stamps.offset_s).all())
    gaps = (np.abs(one.stamps.days_under(order) - other.stamps.days_under(order)) for order in ("mdy", "dmy"))
    return not np.any(np.fmin(*gaps) > slack)


def _from_parts(table: Table, dated: set[str]) -> list[_Candidate]:
    """Year, month and day columns, grouped by what else their headers say."""
    groups: dict[int, dict[str, str]] = {}
    forms = {
        "year": r"(19|20)\d\d(\.0)?",
        "month": r"[01]?\d(\.0)?|[^\W\d]{3,10}\.?",
        "day": r"[0-3]?\d(\.0)?",
    }
    for header in table.headers:
        values = table.examples[header]
        part = date_part(header)
        if part not in forms or header in dated or _is_end(header):
            continue
        if 2 * sum(bool(re.fullmatch(forms[part], value)) for value in values) > len(values):
            groups.setdefault(_rank(header), {}).setdefault(part, header)
    return [
        _Candidate([parts[part] for part in forms if part in parts], rank, month_only="day" not in parts)
        for rank, parts in groups.items()
        if {"year", "month"} <= parts.keys()
    ]


def _with_time(table: Table, date: _Candidate, dated: set[str], end: bool) -> list[str]:
    if date.has_times or date.month_only:
        return date.headers
    return date.headers + _time_columns(table, date.headers[0], dated | set(date.headers), end)


def _subject(header: str) -> set[str]:
    """What a header says besides "date" or "time"."""
    generic = "|".join(
        [_DATE, _TIME, *_PARTS.values(), _OCCURRED, _BEGAN, _ENDED, r"\b(of|de|del|la|local|24|1|hh|mm)\b"]
    )
    return {word for word in words(header).split() if not re.search(generic, word)}


def _time_columns(table: Table, date: str, taken: set[str], end: bool) -> list[str]:
    """The time of day that goes with a date column: one column, or an hour and a minute."""

    def belongs(header: str) -> bool:
        if _is_end(header) != end or _rank(header) == -2 or says(header, r"respon|durat|elaps|zone|shift"):
            return False
        if is_report_date(header) and not is_report_date(date):
            return False
        beside = table.headers.index(header) - table.headers.index(date) == 1
        return beside or _subject(header) <= _subject(date)

    found = []
    for header in table.headers:
        values = table.examples[header][:200]
        if header in taken or not values or not belongs(header):
            continue
        if says(header, _TIME) or all(re.match(r"\d\d?:\d\d", value) for value in values):
            clocks, hours_only = parse_time_column(pa.array(values, pa.string()))
            if 2 * np.isnan(clocks.seconds[:-1]).sum() < len(values):
                found.append(
                    (_rank(header) == _rank(date), not hours_only, _subject(header) == _subject(date), header)
                )
    if not found:
        return []
    _, has_minutes, _, time = max(found, key=lambda entry: entry[:3])
    minutes = [
        h for h in table.headers if date_part(h) == "minute" and belongs(h) and h != time and not has_minutes
    ]
    halves = [
        h
        for h in table.headers[table.headers.index(time) + 1 :][:2]
        if {v.upper() for v in table.examples[h]} in ({"AM"}, {"PM"}, {"AM", "PM"})
    ]
    return [time, *minutes[:1], *halves[:1]]
