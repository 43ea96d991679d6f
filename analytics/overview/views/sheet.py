"""The CompStat sheet: its table, its look, its sentences and its workbook."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from analytics.core import words
from analytics.core.calendar import Span, length
from analytics.errors import InputError
from analytics.overview.methods.changes import FEWEST_TO_FLAG, USUAL_YEARS, Period
from analytics.overview.options import GROUPS, OverviewOptions
from analytics.overview.run.periods import PeriodTable, changes, usual_ranges
from analytics.render.exports import write_files
from analytics.render.looks import CHANGE, FAINT, FALL, PERCENT, RISE, Heading, Look
from analytics.render.workbook import Tab, report_bytes
from analytics.store.incidents import Incidents, described

# Under this many, one incident moves a percent by over five points.
FEWEST_FOR_A_PERCENT = 20
KEY = (
    "▲ and ▼ mark a change beyond chance. A gray figure means little: it is a percent of fewer than "
    f"{FEWEST_FOR_A_PERCENT} incidents, or compares an incomplete period."
)


@dataclass(frozen=True)
class CompStat:
    found: PeriodTable
    table: pd.DataFrame
    look: Look
    spans: Mapping[str, Span]  # of the columns that are counts
    shown: Mapping[str, str]  # the earlier period of each, where there is one


def sheet_of(incidents: Incidents, options: OverviewOptions) -> CompStat:
    return compstat(changes(incidents, options), usual_ranges(incidents, options), options.against)


def compstat(found: PeriodTable, usual: Mapping[str, pd.DataFrame], against: str) -> CompStat:
    counts, days, title = found.counts, found.coverage, titles(found)
    table, columns, marks, spans, shown = _labels(found), {}, {}, {}, {}
    for period in found.periods:
        assert period.now
        earlier = period.earlier(last_year=against == "last-year")
        for name in filter(None, [period.name, earlier]):
            span = spans[title[name]] = period.spans()[name]
            table[title[name]] = counts[name]
            star, short = "*" * days.is_short(span), name.replace("Year to date", "YTD")
            columns[title[name]] = Heading(period.name, _dates(period, span) + star, alone=short + star)
        if earlier:
            shown[period.name] = earlier
            change, percent = f"Change, {period.name}", f"Percent, {period.name}"
            before = counts[earlier].astype(float)
            table[change] = counts[period.name] - counts[earlier]
            table[percent] = 100 * table[change].astype(float) / before.where(before > 0)
            columns |= {
                change: Heading(period.name, "Change", CHANGE),
                percent: Heading(period.name, "%", PERCENT),
            }
            way, unfair = found.ways[earlier], ~found.fair(period, earlier)
            marks[change] = np.select([way > 0, way < 0, unfair], [RISE, FALL, FAINT], "")
            marks[percent] = np.where(before < FEWEST_FOR_A_PERCENT, FAINT, marks[change])
        if len(ranges := usual.get(period.name, pd.DataFrame())):
            name = f"{USUAL_YEARS}-year range, {period.name}"
            table[name] = ranges.apply(lambda row: "{:,.0f}–{:,.0f}".format(*row), axis=1).astype("string")
            columns[name] = Heading(period.name, f"{USUAL_YEARS}-year range", "range", f"{USUAL_YEARS} years")
    depth = (counts.index.to_frame(index=False)[["Class", "Offense"]] != "").sum(axis=1)
    levels = np.where(found.parts, 2, depth)
    key = KEY + " * marks such a period." * any(map(days.is_short, spans.values()))
    look = Look(columns, pd.DataFrame(marks, range(len(table))), tuple(levels.tolist()), key)
    return CompStat(found, table.reset_index(drop=True), look, spans, shown)


def _labels(found: PeriodTable) -> pd.DataFrame:
    area, kind, offense = (found.counts.index.get_level_values(name) for name in ("Area", "Class", "Offense"))
    labels = {
        "Area": [name or "All" for name in area],
        "Offense": [own or f"All {total.lower()}".strip() for total, own in zip(kind, offense, strict=True)],
    }
    shown = {name: texts for name, texts in labels.items() if found.by in (name.lower(), "both")}
    return pd.DataFrame(shown, found.counts.index)


def _dates(period: Period, span: Span) -> str:
    """The year tells a year to date from last year's, and is left out of the latest weeks."""
    assert period.now
    if period.name == "Year to date":
        return str(span[1].year)
    both = words.days(*span).removesuffix(f", {period.now[1].year}" if period.last_year_name else "")
    return re.sub(r"(?<=[A-Z][a-z]{2}) ", "\xa0", both)  # a month stays with its day


def titles(found: PeriodTable) -> dict[str, str]:
    spans = {name: span for period in found.periods for name, span in period.spans().items()}
    return {name: name + " (incomplete)" * found.coverage.is_short(span) for name, span in spans.items()}


def change_table(found: PeriodTable) -> pd.DataFrame:
    """For programs: the total, then the largest parts first, with the periods whose change is beyond chance."""
    rows = _labels(found).iloc[:, ::-1]
    marks: dict[str, list[np.ndarray]] = {}
    for period in found.periods:
        for earlier in list(period.spans())[1:]:
            choices = np.array(["", f"{period.name}: up", f"{period.name}: down"])
            column = "Vs. prior" if earlier == period.before_name else "Vs. last year"
            marks.setdefault(column, []).append(choices[found.ways[earlier]])
    flags = {
        column: ["; ".join(filter(None, row)) for row in zip(*each, strict=True)]
        for column, each in marks.items()
    }
    rows = pd.concat([rows.assign(**flags), found.counts], axis=1)
    parts = rows[found.parts]
    if found.by != "area":
        parts = parts.sort_values(found.periods[-1].name, ascending=False, kind="stable")
    return pd.concat([rows[:1], parts], ignore_index=True)


def _lead(found: PeriodTable) -> str:
    period = found.periods[0]
    assert period.now
    when = f"to {words.day(period.now[1])}"
    if period.before and not period.last_year_name:
        when = f"{words.days(*period.now)} against {words.days(*period.before)}"
    return f"Incidents by {GROUPS[found.by].lower()}, {when}."


def sheet_sentence(sheet: CompStat) -> str:
    found, earlier, lead = sheet.found, list(sheet.shown.values()), _lead(sheet.found)
    compared, flagged = (
        int(frame[earlier][found.parts].any(axis=1).sum()) for frame in (found.compared, found.ways)
    )
    if not compared:
        why = "no earlier count is fit for that" if earlier else "the data has no earlier period"
        return f"{lead} Nothing could be compared, since {why}."
    noun = {"offense": "offense", "area": "area", "both": "row"}[found.by]
    fair = " that could be compared" * (not found.compared[earlier].all(axis=None))
    when = "in at least one period" if flagged else "in any period"
    if compared == 1:
        return f"{lead} The one {noun} {'changed' if flagged else 'did not change'} beyond chance {when}."
    return f"{lead} {flagged or 'None'} of the {compared:,} {noun}s changed beyond chance {when}{fair}."


def sheet_warnings(sheet: CompStat) -> list[str]:
    said, period = sheet.found.coverage.warnings(min(sheet.spans.values())[0]), sheet.found.periods[0]
    if period.now and period.before and length(period.now) != length(period.before):
        said.append(
            f"One period has {words.counted(length(period.now), 'day')} and the other {length(period.before):,}. "
            "A change is marked only if it also holds per day."
        )
    return said


def sheet_notes(sheet: CompStat) -> list[str]:
    found = sheet.found
    notes = [
        f"A change is beyond chance if 2·(√now − √before) is past ±3, with {FEWEST_TO_FLAG} or more incidents in all. "
        "About 1 comparison in 30 passes that by chance."
    ]
    if found.periods[0].last_year_name:
        notes.append(
            "Periods end with the filter's dates, and may begin before them. Past years' weeks keep the weekdays."
        )
        if len(sheet.shown) < 3:
            notes.append(
                f"The data begins on {words.day(found.coverage.first)}, so earlier periods are left out."
            )
    if any(column.form == "range" for column in sheet.look.columns.values()):
        notes.append(
            f"The {USUAL_YEARS}-year range runs from the lowest to the highest count of the years before."
        )
    if found.by != "area":
        notes.append("An incident with several offenses counts under each, and once in a total.")
    if found.counts.isna().any(axis=None):
        notes.append("A blank count is not compared, so a change to or from it is not marked.")
    return notes


def workbook(sheets: Mapping[str, CompStat], agency: str, selection: str) -> bytes:
    """A tab for the city, one that lists the areas, and one for each area. `sheets` are by their `by`."""
    city, tabs = sheets["offense"], []

    def tab(name: str, sheet: CompStat, rows: np.ndarray, *dropped: str) -> Tab:
        table = sheet.table.iloc[rows].drop(columns=list(dropped))
        return Tab(
            name,
            [f"{agency}: CompStat sheet, {name}".removeprefix(": "), f"{selection}. {_lead(sheet.found)}"],
            table,
            sheet.look.of_rows(rows),
        )

    for by, name in (("offense", "All areas"), ("area", "By area")):
        tabs += [tab(name, sheets[by], np.arange(len(sheets[by].table)))] if by in sheets else []
    if both := sheets.get("both"):
        areas = both.found.counts.index.get_level_values("Area")
        tabs += [
            tab(words.area(name), both, np.flatnonzero(areas == name), "Area") for name in areas.unique()[1:]
        ]
    return report_bytes(tabs, [*sheet_warnings(city), city.look.key, *sheet_notes(city)])


def write_workbook(out: Path, incidents: Incidents, options: OverviewOptions, agency: str = "") -> None:
    if out.suffix.lower() != ".xlsx":
        raise InputError(f"The sheet is written as an Excel workbook, so {out.name} must end in .xlsx.")
    ways = GROUPS if incidents.everything().summary().in_areas else ["offense"]
    sheets = {by: sheet_of(incidents, replace(options, by=by)) for by in ways}
    write_files(out.parent, {out.name: workbook(sheets, agency, described(incidents))})
