"""Counts in recent periods against earlier ones, with subtotals."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from analytics.analysis.coverage import Coverage, coverage_of
from analytics.core import words
from analytics.core.cache import cached
from analytics.core.calendar import Span, length
from analytics.core.filter import WEEKDAYS
from analytics.core.privacy import OPEN, SMALLEST_COUNT, Gate
from analytics.errors import InputError, Question
from analytics.overview.methods.changes import (
    BEYOND_CHANCE,
    FEWEST_TO_FLAG,
    Period,
    direction,
    limit_among,
    periods,
)
from analytics.overview.methods.offenses import OTHER, ordered
from analytics.overview.options import CLASSES, OverviewOptions
from analytics.store.incidents import Incidents

BLANKS = {"Offense": "(no offense)", "Area": "(no area)"}
# The levels of the rows' index. One that is empty stands for all.
LEVELS = ["Area", "Class", "Offense"]


@dataclass(frozen=True)
class PeriodTable:
    """A total comes before its parts, so the first row is all. The last three have a column for each earlier period."""

    by: str
    periods: list[Period]
    coverage: Coverage
    counts: pd.DataFrame
    compared: pd.DataFrame  # whether the comparison is a fair one
    ways: pd.DataFrame  # 1 for a rise beyond chance, −1 for such a fall
    clear: pd.DataFrame  # those that stand out even allowing for how many rows were compared

    @property
    def parts(self) -> np.ndarray:
        """Which rows are no total."""
        return _parts(self.counts, self.by)

    def fair(self, period: Period, earlier: str) -> np.ndarray:
        """Which rows' changes mean anything. A fall in a period that lacks reports does not."""
        assert period.now
        fell = (self.counts[period.name] < self.counts[earlier]).fillna(False).to_numpy(bool)
        return np.asarray(self.compared[earlier].to_numpy() & ~(fell & self.coverage.is_short(period.now)))


def to_weeks_end(incidents: Incidents, options: OverviewOptions) -> Incidents:
    if not options.week_ends:
        return incidents
    last = coverage_of(incidents).last
    last -= timedelta((last.weekday() - list(WEEKDAYS).index(options.week_ends)) % 7)
    return incidents.but(first=incidents.filter.first and min(incidents.filter.first, last), last=last)


@cached
def changes(incidents: Incidents, options: OverviewOptions, gate: Gate = OPEN) -> PeriodTable:
    """Periods end where the filter ends, and reach back past its start."""
    history = incidents.all_dates()
    history.require_days()
    days, covered = _periods(incidents, options)
    classes = ordered(history.everything().offense_names(), options.order)
    spans = {name: span for period in covered for name, span in period.spans().items()}
    counts = _shown(_counts(history, spans, options.by, classes), options.by, gate)
    if options.by != "area" and not gate.closed:
        counts = _with_empty_rows(counts, history, options, classes)
    counts = _in_order(counts, classes)
    parts = _parts(counts, options.by)

    def compare(now: str, earlier: str) -> tuple[np.ndarray, ...]:
        shown = even = counts[[now, earlier]].to_numpy(float, na_value=np.nan).T
        first, last = min(spans[now] + spans[earlier]), max(spans[now] + spans[earlier])
        if (alike := days.like_for_like(history, first, last)) is None:
            even = shown * np.nan
        elif alike != history:
            even = (
                _counts(alike, spans, options.by, classes)
                .reindex(counts.index)[[now, earlier]]
                .to_numpy(float)
                .T
            )
        lengths = np.array([[length(spans[now])], [length(spans[earlier])]])
        even = even / lengths * 2 / (1 / lengths).sum()  # a longer period is no rise

        def beyond(limit: float, added: float = 0) -> np.ndarray:
            way = direction(shown[0] + added, shown[1] + added, limit)
            holds = way == direction(even[0] + added, even[1] + added, limit)
            return days.fair(way * holds, spans[now], spans[earlier])

        known = ~np.isnan(shown + even).any(axis=0) & (not days.is_short(spans[earlier]))
        tested = int((shown.sum(axis=0) >= FEWEST_TO_FLAG)[parts].sum())
        way = beyond(BEYOND_CHANCE)
        # Without the 3/8, 6 against 0 would stand out among hundreds of rows.
        return known, way, way * abs(beyond(limit_among(tested), 3 / 8))

    found = {name: compare(p.name, name) for p in covered for name in list(p.spans())[1:]}
    frames = (pd.DataFrame({name: each[at] for name, each in found.items()}, counts.index) for at in range(3))
    return PeriodTable(options.by, covered, days, counts, *frames)


@cached
def usual_ranges(
    incidents: Incidents, options: OverviewOptions, gate: Gate = OPEN
) -> dict[str, pd.DataFrame]:
    """For each period, each row's `low` and `high` of the five years before, where the data has them all alike."""
    found, history = changes(incidents, options, gate), incidents.all_dates()
    days, classes = found.coverage, ordered(history.everything().offense_names(), options.order)
    known = [each for each in found.periods if each.years and not any(map(days.is_short, each.years))]
    spans = {
        f"{each.name} {back}": span
        for each in known
        for back, span in enumerate((each.now, *each.years))
        if span
    }
    if not spans or (alike := days.like_for_like(history, min(spans.values())[0], days.last)) is None:
        return {}
    counts = {
        each: _counts(each, spans, options.by, classes).reindex(found.counts.index, fill_value=0)
        for each in {history, alike}
    }

    def usual(period: Period) -> pd.DataFrame:
        own, even = (counts[each].filter(regex=f"^{period.name}") for each in (history, alike))
        low, high = own.iloc[:, 1:].min(axis=1), own.iloc[:, 1:].max(axis=1)
        # Rounded outwards, since one of them may be a count that is withheld.
        rough = {"low": gate.steps(low), "high": gate.steps(high + (SMALLEST_COUNT - 1) * gate.closed)}
        return pd.DataFrame(rough, own.index)[(own == even).all(axis=1) & ~gate.is_few(low)]

    return {period.name: usual(period) for period in known}


def _periods(incidents: Incidents, options: OverviewOptions) -> tuple[Coverage, list[Period]]:
    if options.period_from or options.period_to or options.against_from or options.against_to:
        days = coverage_of(incidents.all_dates())
        return days, [_chosen(options, days)]
    days = coverage_of(to_weeks_end(incidents, options))
    if not (covered := [period for period in periods(days.first, days.last) if period.now]):
        raise InputError("This needs at least 7 days of data. Import a longer export.")
    return days, covered


def _chosen(options: OverviewOptions, days: Coverage) -> Period:
    if not options.period_from:
        raise Question("A period of your own needs its first day.", "--period-from")
    now = _covered(options.period_from, options.period_to or max(days.last, options.period_from), days)
    reach, first, last = now[1] - now[0], options.against_from, options.against_to
    for day in filter(None, (first, last)):
        _covered(day, day, days)
    last = last or (first + reach if first else now[0] - timedelta(1))
    return Period("Period", "Against", now, _covered(first or last - reach, last, days))


def _covered(first: date, last: date, days: Coverage) -> Span:
    if first > last:
        raise InputError(
            f"A period cannot begin on {words.day(first)} and end before that, on {words.day(last)}. Change one."
        )
    if first < days.first or last > days.last:
        raise InputError(
            f"The data covers {words.days(days.first, days.last)}, and not {words.days(first, last)}. "
            "Choose dates within it."
        )
    return first, last


def _counts(
    history: Incidents, spans: Mapping[str, Span], by: str, classes: Mapping[str, str]
) -> pd.DataFrame:
    """Every total is counted by itself, since an incident may have several of its offenses."""
    firsts, lasts = zip(*spans.values(), strict=True)
    own, kinds = {**{name: name for name in classes}, "": BLANKS["Offense"]}, {**classes, "": OTHER}
    class_of = dict(zip(own.values(), kinds.values(), strict=True))

    def level(by_area: bool, labels: Mapping[str, str]) -> pd.DataFrame:
        rows = history.query(
            "overview/changes", firsts=firsts, lasts=lasts, since=min(firsts), by_area=by_area,
            by_offense=bool(labels), offenses=tuple(labels), labels=tuple(labels.values()),
        )  # fmt: skip
        return rows.assign(
            Area=rows["area"].astype("str").fillna(BLANKS["Area"]) if by_area else "",
            Class=rows["label"].map(class_of) if labels is own else rows["label"],
            Offense=rows["label"] if labels is own else "",
        )

    nothing = pd.DataFrame(dict.fromkeys(LEVELS, "") | {"span": range(len(spans)), "incidents": 0})
    levels = [nothing, level(False, {}), *([level(True, {})] if by != "offense" else [])]
    levels += [level(by == "both", labels) for labels in (kinds, own) if by != "area"]
    counts = pd.concat(levels).groupby([*LEVELS, "span"])["incidents"].sum().unstack(fill_value=0)
    return counts.set_axis(list(spans), axis=1)


def _parts(counts: pd.DataFrame, by: str) -> np.ndarray:
    return np.asarray(counts.index.get_level_values("Area" if by == "area" else "Offense") != "")


def _shown(counts: pd.DataFrame, by: str, gate: Gate) -> pd.DataFrame:
    """A subtotal goes with any of its parts that is withheld, or it would give that back."""
    if not gate.closed:
        return counts
    area, kind, offense = (counts.index.get_level_values(name) for name in LEVELS)
    offenses, areas = offense != "", (area != "") & (kind == "")
    # Other tables give the totals of each offense and of each area.
    margins = [offense[offenses], area[offenses]] if by == "both" else []

    def column(values: pd.Series) -> pd.Series:
        shown = pd.Series(gate.counts(values), values.index)
        shown[areas], shown[offenses] = (
            gate.counts(values[areas], 0),
            gate.counts(values[offenses], 0, *margins),
        )
        withheld = (shown.isna() & (values > 0) & offenses).groupby([area, kind]).transform("any")
        return shown.mask(withheld & ~offenses)

    shown = counts.apply(column).astype("Int64")
    return shown[shown.notna().any(axis=1) | ((area == "") & (kind == ""))]


def _with_empty_rows(
    counts: pd.DataFrame, history: Incidents, options: OverviewOptions, classes: Mapping[str, str]
) -> pd.DataFrame:
    """The agency's sheet has its row for homicide in a year without one."""
    listed = {name.casefold() for name, _ in options.order}
    for part in history.filter.parts:
        listed &= {name.casefold() for name in part.offenses} or listed
    areas = [name for name in counts.index.unique("Area") if bool(name) == (options.by == "both")]
    rows = (
        (area, kind, offense)
        for area in areas
        for name, kind in classes.items()
        for offense in ("", name)
        if name.casefold() in listed
    )
    return counts.reindex(pd.MultiIndex.from_tuples({*counts.index, *rows}, names=LEVELS), fill_value=0)


def _in_order(counts: pd.DataFrame, classes: Mapping[str, str]) -> pd.DataFrame:
    """A lone subtotal would only repeat the total."""
    turn = {name: at for at, name in enumerate(["", *classes, BLANKS["Offense"]])}
    several = len(set(counts.index.unique("Class")) - {""}) > 1
    rows = [row for row in counts.index if several or row[2] or not row[1]]

    def key(row: tuple[str, str, str]) -> tuple[object, ...]:
        return (
            row[0] == BLANKS["Area"],
            words.natural(row[0]),
            row[0],
            ("", *CLASSES).index(row[1]),
            turn[row[2]],
        )

    return counts.loc[sorted(rows, key=key)]
