"""The week in two or three sentences that a chief could read aloud: what moved, where, and whether by chance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from analytics.core import words
from analytics.core.privacy import count_text
from analytics.overview.methods.changes import Period, direction
from analytics.overview.options import OverviewOptions
from analytics.overview.run.periods import BLANKS, PeriodTable

MOST_OTHERS = 2


@dataclass(frozen=True)
class Move:
    """Of an offense, an area, one within the other or, with neither, of all incidents."""

    period: Period
    offense: str
    area: str
    before: int
    now: int
    fair: bool
    flagged: bool
    clear: bool

    @property
    def change(self) -> int:
        return self.now - self.before

    @property
    def surprise(self) -> float:
        return float(abs(self.now**0.5 - self.before**0.5))

    @property
    def name(self) -> str:
        where = self.area and words.area(self.area)
        return (
            " in ".join(filter(None, [self.offense or "incidents", where]))
            if self.offense or where
            else "the total"
        )

    @property
    def counts(self) -> str:
        return f"from {self.before:,} to {self.now:,}"


def headline_tables(options: OverviewOptions, has_areas: bool) -> list[OverviewOptions]:
    own = OverviewOptions(week_ends=options.week_ends, order=options.order)
    return [own, *[replace(own, by="both")] * has_areas]


def headline_sentence(tables: Sequence[PeriodTable]) -> str:
    found, week = tables[0], tables[0].periods[0]
    total = found.counts.iloc[0]
    said = f"The week to {words.day(found.coverage.last)} had {count_text(total[week.name], 'incident')}"
    if not week.before:
        return f"{said}. The data has no earlier period to compare with."
    said += f", against {count_text(total[week.before_name])} the week before: {_verdict(found, week)}."
    moves = [move for period in found.periods if period.before for move in _moves(tables, period)]
    weeks = [move for move in moves if move.period is week]
    told = [move for move in weeks if not (move.offense or move.area)]
    # By offense or, where there is only one, by area.
    rows = [move for move in weeks if move.offense and not move.area] or [move for move in weeks if move.area]
    if largest := _most(move for move in rows if move.change):
        within = (
            move for move in weeks if move.area and not largest.area and move.offense == largest.offense
        )
        place = _most(move for move in within if move.change * largest.change > 0)
        told += filter(None, [largest, place])
        withheld = bool(found.counts[[week.name, week.before_name]].isna().any(axis=None))
        said += f" {_largest(largest, place, withheld)}"
    others = [move for move in moves if move.clear and move not in told]
    return said + (_others(others, week) if others else _month(found))


def headline_warnings(found: PeriodTable) -> list[str]:
    spans = (span for period in found.periods if period.before_name for span in (period.now, period.before))
    return found.coverage.warnings(min(filter(None, spans))[0])


def _verdict(found: PeriodTable, period: Period) -> str:
    assert period.now and period.before
    now, before = found.counts.iloc[0][[period.name, period.before_name]]
    days, way = found.coverage, found.ways[period.before_name].iloc[0]
    if pd.isna(now) or pd.isna(before):
        return "too few to compare here"
    if not way and (days.is_short(period.now) or days.is_short(period.before)):
        return "too incomplete to compare"
    if not found.compared[period.before_name].iloc[0] or way != direction(now, before):
        return f"not comparable, because of {words.listed(days.uneven(period.before[0], days.last))}"
    return ("no change beyond chance", "a rise beyond chance", "a fall beyond chance")[way]


def _moves(tables: Sequence[PeriodTable], period: Period) -> list[Move]:
    """A level that has only one row would repeat the level above it."""
    moves, earlier = [], period.before_name
    for found in tables:
        area, kind, offense = (found.counts.index.get_level_values(at) for at in range(3))
        several_areas, several_offenses = (len(set(names) - {""}) > 1 for names in (area, offense))
        wanted = ((offense != "") & several_offenses) | (kind == "")
        wanted &= ((area != "") & (area != BLANKS["Area"]) & several_areas) if found.by == "both" else True
        if (compared := found.compared[earlier]).any():  # an offense that is newly published is no change
            wanted &= compared.to_numpy()
        rows = found.counts[[earlier, period.name]].assign(
            fair=found.fair(period, earlier), way=found.ways[earlier], clear=found.clear[earlier]
        )
        for (where, _, what), before, now, fair, way, clear in rows[wanted].dropna().itertuples():
            stands_out = bool(clear if what or where else way)
            moves.append(Move(period, what, where, int(before), int(now), fair, bool(way), stands_out))
    return moves


def _most(moves: Iterable[Move]) -> Move | None:
    return max(moves, key=lambda move: abs(move.change), default=None)


def _month(found: PeriodTable) -> str:
    if not (months := [period for period in found.periods[1:] if period.before]):
        return ""
    now, before = found.counts.iloc[0][[months[0].name, months[0].before_name]]
    return (
        f" The last 28 days had {count_text(now, 'incident')}, against {count_text(before)} in the 28 before: "
        f"{_verdict(found, months[0])}."
    )


def _largest(move: Move, place: Move | None, withheld: bool) -> str:
    chance = "that could be chance" if move.fair else "the data is too incomplete to judge that"
    if move.flagged:
        chance = "that is more than chance" if move.clear else "that is unusual, but could still be chance"
    where = ""
    if place:
        where = f", most of all in {words.area(place.area)}, {place.counts}"
        chance += f", but the change in {words.area(place.area)} is clearly more" * (
            place.clear and not move.clear
        )
    what = move.offense or words.area(move.area)
    return (
        f"The largest change{' that can be shown' * withheld} was in {what}, "
        f"{'up' if move.change > 0 else 'down'} {move.counts}{where}; {chance}."
    )


def _others(clear: list[Move], week: Period) -> str:
    """The week's come first. Of an offense and the same in one area, the more striking speaks for both."""
    chosen: dict[tuple[str, bool], Move] = {}
    for move in sorted(clear, key=lambda move: (move.period is not week, -move.surprise)):
        chosen.setdefault((move.offense or move.area, move.change > 0), move)
    said = [
        f"{move.name} {'rose' if move.change > 0 else 'fell'} {move.counts} "
        + ("in the week" if move.period is week else f"over {move.period.name}")
        for move in chosen.values()
    ]
    lead = "One other change is" if len(said) == 1 else f"{len(said):,} other changes are"
    among = ", and these stand out" * (len(said) > MOST_OTHERS)
    return f" {lead} clearly more than chance{among}: {', and '.join(said[:MOST_OTHERS])}."
