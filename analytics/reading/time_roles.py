"""Guesses which columns say when an incident started and ended."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from analytics.reading.clocks import parse_time_column
from analytics.reading.headers import says, words
from analytics.reading.stamps import Stamps, parse_stamps
from analytics.reading.table import Table

_DATE = r"date|\bdat\b|dt\b|fecha|datum|\bdata\b|\bday\b|\bdia\b|jour|stamp|\bwhen\b|month|\bmes\b|年月日|日時|日付"
_TIME = r"time|\btm\b|\bho?u?rs?\b|hour|hora|heure|stunde|uhr|\bzeit\b|\bora\b|tijd|時"
_OCCURRED = r"\bocc|occur|o[c]+[uo]rr|offen[cs]e|incident|crime|commit|event|hecho|\bfato|\bfaits?\b|tatzeit|delito|pleeg|発生"
_BEGAN = r"start|from|\bfr\b|begin|\bbeg\b|first|earliest|inici|desde|anfang|\bvon\b|debut|始期"
_ENDED = (
    r"\bend|end(ed|ing|e)?\b|end(date|time)|\bto\b|^to(date|time)|(date|time)to$|\blast|latest|until|thr(u|ough)|\bposs"
    r"|\bfin(al)?\b|\bfim\b|hasta|\bbis\b|eind|(date|time) ?2\b|終期"
)
_REPORTED = (
    r"report|rpt|\brep\b|creat|\bent(er|ry)|entered|record|receiv|dispatch|call|arriv|arrest|filed|logged|notif"
    r"|denunc|regist|angelegt|meld|anzeige|erfass|comunica|認知"
)
_UNRELATED = (
    r"birth|\bdob\b|nacim|nascim|geburt|updat|modif|\bedit|edited|load|clear|\bclos|closed|dispo|approv|coded|publish"
    r"|refresh|extract|export|status|court|recover|expir|actualiz|\bas of\b|\brun\b|print"
)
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
    if not likely or 2 * len(likely) < len(values):
        return False
    if all(re.fullmatch(r"[-+]?\d+([.,]\d*)?([eE]\+?\d+)?", value) for value in likely):
        dated = says(header, rf"{_DATE}|time|occurred|\bstart$|\bend$| at$") and not says(
            header, r"\b(id|no|num\w*)\b"
        )
        if not (named or dated):
            return False
    elif not any(
        re.search(
            r"\d[-/.年]\w+[-/.月]\d|^\d{4}[-/年]\d|^\d\d?[-/]\d{4}$|\d\W*[^\W\d]{3}|[^\W\d]{3}\W+\d|\d{8}[ T]|^\d+ \d+ \d+",
            v,
        )
        for v in likely
    ):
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
        unread = [
            h for h in table.headers if says(h, r"date|fecha|datum") and _rank(h) > -2 and table.examples[h]
        ]
        if unread := [
            h for h in unread if re.search(r"\d\D+\d|\d{5}|\d.*[a-z]{3}", table.examples[h][0], re.I)
        ]:
            return (
                {},
                f"Column '{unread[0]}' has values such as '{table.examples[unread[0]][0][:60]}', which are not whole dates. Which column says when each incident happened, if any?",
            )
        return {}, None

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
    name = best.headers[0]
    if best.rank == -2:
        return (
            found,
            f"The only dates are in '{name}', which may not be when incidents happened. Which column says that, if any?",
        )
    if rival := next((other for other in tied if not _same_days(best, other)), None):
        return (
            found,
            f"Both '{name}' and '{rival.headers[0]}' hold dates. Which says when each incident happened?",
        )
    return found, None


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
        if part in forms and header not in dated and values and not _is_end(header):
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
        if _is_end(header) != end or _rank(header) == -2:
            return False
        if is_report_date(header):
            return is_report_date(date) and (
                _subject(header) == _subject(date) or not _subject(header) - _subject(date) or beside(header)
            )
        return not says(header, r"respon|durat|elaps|zone|shift") and (
            _subject(header) <= _subject(date) or beside(header)
        )

    def beside(header: str) -> bool:
        return table.headers.index(header) - table.headers.index(date) == 1

    found = []
    for header in table.headers:
        values = table.examples[header][:200]
        # A workbook's times can come with a false date, which makes them look like dates.
        falsely_dated = bool(values) and all(
            re.match(r"18(99)-|1900-|1970-01-01|12/3[01]/1899", v) for v in values
        )
        if (header in taken and not falsely_dated) or not values or not belongs(header):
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
