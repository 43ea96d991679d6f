"""What some crimes have in common, and the other incidents that may belong with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import pandas as pd

from analytics.analysis.series import alike, as_incidents, days_of, filed
from analytics.analysis.week import week_table
from analytics.core import schema
from analytics.core.aoristic import busiest_hours, run_shares
from analytics.core.arrays import Floats
from analytics.core.cache import cached
from analytics.core.calendar import Span
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.patterns.methods import likeness
from analytics.patterns.options import LinkOptions
from analytics.spatial.projection import Projection
from analytics.store.incidents import Incidents, described, is_category, selected
from analytics.store.incidents.source import OWN
from analytics.store.series import Crimes

MOST_COMPARED, MOST_SEARCHED, MOST_COLUMNS = 5_000, 100_000, 12
# The best of those after its last crime are listed whatever their rank, since they are the news.
LATER_LISTED = 5
BUSY_HOURS, LONGEST_WINDOW = 6, pd.Timedelta(hours=12)
# An aspect is given as a reason if it makes a link at least this much likelier.
TELLING = np.log(1.5)


@dataclass(frozen=True, eq=False)
class Common:
    values: pd.DataFrame  # the notable ones of `likeness.shared_values`, with their `column`
    # The first hour of a notable run, and its share of their time and of the usual.
    hours: tuple[int, float, float] | None
    columns: Sequence[str]


@dataclass(frozen=True, eq=False)
class Candidates:
    """`rows` have the likeliest first, with their `rank` and the makings of their reasons."""

    rows: pd.DataFrame
    searched: str  # in words
    count: int
    columns: Sequence[str]


def kinds(whole: Incidents) -> list[str]:
    """The export's own columns that say how a crime was done, and not where or what it is called."""
    own = (each for each in whole.source.offered() if each.table == OWN and each.type == "VARCHAR")
    return [each.key for each in own if not (each.role or each.names_areas) and is_category(whole, each.key)][
        :MOST_COLUMNS
    ]


@cached
def in_common(crimes: Crimes, whole: Incidents, chosen: tuple[str, ...] = ()) -> Common:
    """Against the incidents of the same offenses that are nearest in time."""
    columns = [*_columns(whole, chosen), schema.WEEKDAY]
    rows = filed(crimes, whole, columns)
    usual = alike(whole, rows)
    others = _pool(usual, rows, columns, MOST_COMPARED)
    values = pd.concat(
        likeness.shared_values(*(likeness.values_in(each[f"k{at}"]) for each in (rows, others))).assign(
            column=column
        )
        for at, column in enumerate(columns)
    )
    return Common(
        values[values["notable"]].sort_values("usual", kind="stable"), _hours(rows, usual), columns[:-1]
    )


@cached
def candidates(crimes: Crimes, whole: Incidents, options: LinkOptions) -> Candidates:
    columns = _columns(whole, options.columns)
    series = filed(crimes, whole.everything(), columns)
    searched = selected(whole, Filter(offenses=options.searched))
    searched = searched if searched.filter.offenses else alike(whole, series)
    if unknown := next(searched.unknown_values(), None):
        raise InputError(unknown)
    if (span := _span(series)) and whole.summary().dated:
        searched = selected(searched, Filter(first=span[0] - timedelta(options.reach_days)))
    if (rows := _pool(searched, series, columns, MOST_SEARCHED)).empty:
        raise InputError(
            "The data has no other incident of these offenses and days. Search more offenses or days."
        )
    located = series.dropna(subset="lon")
    plane = Projection.around(located["lon"], located["lat"]) if len(located) else Projection(0, 0)
    both = series, rows
    own_xy, xy = (plane.to_meters(each["lon"], each["lat"]) for each in both)
    apart_m, near = likeness.nearness(own_xy, xy, likeness.NEAREST_M)
    apart_days, soon = likeness.nearness(_days(series), _days(rows), likeness.FEWEST_DAYS)
    hours = likeness.evidence(likeness.hour_likeness(*map(_hour, both)))
    score, shared = likeness.evidence(near) + likeness.evidence(soon) + hours, []
    for at, column in enumerate(columns):
        own, theirs = (likeness.values_in(each[f"k{at}"]) for each in both)
        known = likeness.shared_values(own, theirs).reindex(theirs.str.casefold()).set_axis(theirs.index)
        # Without a value in the series, a column says nothing.
        weights = (known["crimes"] / known["of"] / known["usual"]).astype(float).groupby(level=0).sum()
        told = likeness.evidence(weights.reindex(rows.index).to_numpy())
        score += told
        shared.append(known[known["crimes"].notna() & (told[known.index] >= TELLING)].assign(column=column))
    rows = rows.assign(score=score, apart_m=apart_m, apart_days=apart_days, same_hours=hours >= TELLING)
    ranked = rows[score > 0].sort_values("score", ascending=False, kind="stable")
    ranked = ranked.assign(rank=np.arange(len(ranked)) + 1, later=ranked["start"] > series["start"].max())
    best = ranked[
        (ranked["rank"] <= options.top) | (ranked["later"] & (ranked["later"].cumsum() <= LATER_LISTED))
    ]
    values = pd.concat(shared) if shared else pd.DataFrame()
    best["shared"] = pd.Series(
        [values[values.index == row].to_dict("records") for row in best.index], best.index, object
    )
    return Candidates(best.reset_index(drop=True), described(searched), len(rows), columns)


def _columns(whole: Incidents, chosen: Sequence[str]) -> list[str]:
    return [whole.source.column(name).key for name in chosen] or kinds(whole)


def _span(rows: pd.DataFrame) -> Span | None:
    starts = rows["start"].dropna()
    return (starts.min().date(), starts.max().date()) if len(starts) else None


def _pool(among: Incidents, series: pd.DataFrame, columns: Sequence[str], most: int) -> pd.DataFrame:
    first, last = _span(series) or (None, None)
    rows = among.query("patterns/pool", *columns, first=first, last=last, most=most)
    return rows[~rows["incident"].isin(series["incident"].dropna())].reset_index(drop=True)


def _days(rows: pd.DataFrame) -> Floats:
    """As points on a line."""
    days = (days_of(rows) - pd.Timestamp(0)).dt.days.to_numpy(float, na_value=np.nan)
    return np.column_stack([days, np.zeros(len(days))])


def _hour(rows: pd.DataFrame) -> Floats:
    """The middle of each time window that is short enough to tell."""
    length = (rows["end"] - rows["start"]).fillna(pd.Timedelta(0))
    middle = (rows["start"] + length / 2).where(
        rows["precision"].isin(["hour", "minute"]) & (length <= LONGEST_WINDOW)
    )
    return np.asarray((middle.dt.hour + middle.dt.minute / 60).to_numpy(float, na_value=np.nan))


def _hours(rows: pd.DataFrame, usual: Incidents) -> tuple[int, float, float] | None:
    own = as_incidents(rows)
    if (timed := own.summary().timed) < 2 or not usual.summary().timed:
        return None
    first, share = busiest_hours(week_table(own).to_numpy(), BUSY_HOURS)
    base = float(run_shares(week_table(usual).to_numpy(), BUSY_HOURS)[first])
    # The run was chosen as the best of the day's, which allows it four tries.
    notable = share >= 0.5 and likeness.by_chance(round(share * timed), timed, base) <= likeness.NOTABLE / (
        24 // BUSY_HOURS
    )
    return (first, share, base) if notable else None
