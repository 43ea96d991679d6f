"""What alerts, their record and a series say, for pages and commands alike."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from analytics.analysis.series import days_of
from analytics.core import schema, words
from analytics.core.units import Units
from analytics.patterns.run.alerts import SIGNIFICANT, Alert, Scanned
from analytics.patterns.run.linking import BUSY_HOURS, Candidates, Common
from analytics.patterns.run.replay import Replay
from analytics.patterns.run.selection import skipped_note
from analytics.spatial.gazetteer import Gazetteer, in_a_sentence
from analytics.spatial.projection import Projection

MOST_SAID = 3
_COUNTABLE = re.compile(
    r"([a-z ]*?)(burglary|robbery|larceny|battery|forgery|theft|assault|homicide|shooting|violation)"
    r"( (?:from|of) [a-z ]+)?"
)


def crimes(count: int, offense: str) -> str:
    """`7 burglaries`, `7 thefts from vehicle`, or `7 incidents of Mischief`."""
    if found := _COUNTABLE.fullmatch(offense.lower()):
        before, noun, after = found.groups("")
        said = words.counted(count, found[0], f"{before}{re.sub('y$', 'ie', noun)}s{after}")
        return re.sub(r"\b[^\W\daeiouy]+\b", lambda letters: letters[0].upper(), said)  # MV
    return words.counted(count, "incident") + (f" of {offense}" if offense else "")


def place_of(alert: Alert, gazetteer: Gazetteer) -> str:
    return gazetteer.near((alert.lon, alert.lat), alert.radius_m / 3)


def alert_sentence(alert: Alert, gazetteer: Gazetteer) -> str:
    usual = words.amount(alert.expected) if alert.expected >= 0.1 else "under 0.1"
    return (
        f"{crimes(len(alert.rows), alert.offense)} within {gazetteer.units.distance(alert.radius_m)} of "
        f"{in_a_sentence(place_of(alert, gazetteer))} in {words.counted(alert.cluster.days, 'day')}, "
        f"where {usual} would be usual."
    )


def headline(alert: Alert, gazetteer: Gazetteer) -> str:
    return f"{status(alert)}: " * bool(alert.status) + alert_sentence(alert, gazetteer)


def status(alert: Alert) -> str:
    """`New`, `Growing (+2)`, or nothing."""
    return alert.status.capitalize() + f" (+{alert.added})" * (alert.status == "growing")


def odds(p: float, shuffles: int) -> str:
    """`about 1 scan in 40`."""
    if p > 0.5:
        return "most scans"
    return (
        f"{'at most' if p * (shuffles + 1) < 1.5 else 'about'} 1 scan in {words.short_number(round(1 / p))}"
    )


def chance(alert: Alert, found: Scanned) -> str:
    among = f", in any of the {len(found.offenses)} offenses," * (len(found.offenses) > 1)
    said = (
        f"Chance alone would give one as strong somewhere{among} in {odds(alert.p, found.options.shuffles)}."
    )
    if alert.is_raised:
        return said
    return (
        f"{said} So it {'no longer stands out' if alert.status else 'is not an alert'}."
        if alert.p > SIGNIFICANT
        else said
    )


def spread(rows: pd.DataFrame) -> str:
    """Many reports from few days or addresses are a weaker case for a series."""
    days, addresses = days_of(rows).nunique(), rows["address"].str.casefold().nunique()
    points = len(rows[["lon", "lat"]].dropna().drop_duplicates())
    at = words.counted(addresses, "address", "addresses") if addresses else words.counted(points, "place")
    on = f"on {words.counted(days, 'day')}, " * bool(days)
    return f"They are {on}at {at}."


def alert_points(alert: Alert, found: Scanned, common: Common, gazetteer: Gazetteer) -> list[str]:
    more = f" Reports of one day and spot count once, which leaves {alert.events}." * (
        alert.events < len(alert.rows)
    )
    middle = np.median(alert.rows[["x", "y"]], axis=0)
    if math.dist(middle, alert.cluster.center) > alert.radius_m / 2:
        place = gazetteer.near(found.projection.to_degrees(middle)[0], alert.radius_m / 3)
        more += f" Most lie to one side of the circle, around {in_a_sentence(place)}."
    news = {
        "growing": f"It has gained {words.counted(alert.added, 'incident')} since the last look at an earlier import.",
        "quiet": "It has gained no incident since the last look at an earlier import.",
    }
    return [
        *filter(None, [news.get(alert.status)]),
        chance(alert, found),
        spread(alert.rows) + more,
        in_common(common),
    ]


def in_common(common: Common) -> str:
    shared = [
        f"{shared_value(row)} in {row['crimes']} of {row['of']} (usually {words.percent(row['usual'])})"
        for row in common.values.to_dict("records")
    ]
    if common.hours:
        first, share, usual = common.hours
        shared.append(f"{words.hours(first, BUSY_HOURS)} for {share:.0%} of their time (usually {usual:.0%})")
    if shared:
        return f"In common: {'; '.join(shared)}."
    compared = words.either([*map(schema.label, common.columns), "days", "hours"], 8)
    return f"In common: nothing in their {compared} sets them apart from other such crimes."


def shared_value(row: Mapping[Any, Any]) -> str:
    return (
        f"a {row['value']}"
        if row["column"] == schema.WEEKDAY
        else f"{schema.label(row['column'])} “{row['value']}”"
    )


def summary(found: Scanned) -> str:
    upto, live = f"up to {words.day(found.today)}", found.live
    if not live:
        others = "Apart from those that were dismissed, no" if found.alerts else "No"
        days = words.counted(found.options.longest_days, "day")
        return f"No alerts. {others} place stands out beyond chance in the {days} {upto}."
    counts = pd.Series([each.status for each in live if each.status]).value_counts(sort=False)
    kinds = words.listed(
        [
            f"{count} {name}" if len(counts) > 1 else f"{'all ' * (count > 1)}{name}"
            for name, count in counts.items()
        ]
    )
    return f"{words.counted(len(live), 'alert')} {upto}{f' ({kinds})' if kinds else ''}."


def news(found: Scanned, gazetteer: Gazetteer) -> list[str]:
    """The strongest of the new alerts."""
    return [headline(each, gazetteer) for each in found.live if each.status == "new"][:MOST_SAID]


def scan_notes(found: Scanned, units: Units) -> list[str]:
    options = found.options
    return [
        f"Scanned: {words.listed([name or 'no offense' for name in found.offenses], 6)}, in circles of up to "
        f"{units.distance(options.largest_radius_m)} and the last {options.windows[0]} to {options.longest_days} days. "
        f"What is usual comes from {words.days(found.first, found.today)}, and allows for places that are always "
        "busy and for weeks that are busy everywhere.",
        f"With no pattern at all, up to 1 scan in {1 / SIGNIFICANT:.0f} would still raise an alert.",
        *filter(None, [skipped_note(found.skipped)]),
    ]


def record_sentence(found: Replay) -> str:
    weeks = found.weeks
    span = f"Over {words.counted(len(weeks), 'past week')}"
    if not weeks["alerts"].any():
        return f"{span}, the scan raised no alert, so there is nothing to judge it by."
    said = (
        f"{span}, the scan raised {words.counted(int(weeks['new'].sum()), 'alert')}, and more crime followed "
        f"{found.borne_out or 'none'} of them. In the week after each scan, their circles had "
        f"{words.counted(found.followed, 'incident')} in all, where {words.amount(found.usual)} would be usual."
    )
    if found.usual and found.interval[0] > 1:
        return f"{said} That is {found.followed / found.usual:.1f} times as many, which is beyond chance."
    return f"{said} That does not show that alerts here foretell crime."


def record_notes(found: Replay) -> list[str]:
    interval = (
        "The ratio's 95% interval is at least as wide as {:.1f} to {:.1f}.".format(*found.interval)
        if found.usual
        else ""
    )
    return [
        *filter(None, [interval]),
        "Usual is a circle's share of the offense before its alert, times that week's total.",
        f"Each week was scanned with {found.shuffles} shuffles, and with today's records, which include reports that "
        "came in later. Any police response is in the figures too.",
    ]


def series_sentence(rows: pd.DataFrame, gazetteer: Gazetteer) -> str:
    offenses = rows["offense"].dropna().unique()
    said = crimes(len(rows), offenses[0]) if len(offenses) == 1 else words.counted(len(rows), "crime")
    said += f" ({words.listed(list(offenses))})" if len(offenses) > 1 else ""
    if len(starts := days_of(rows).dropna()):
        said += f", {words.days(starts.min(), starts.max())}"
    if len(located := rows[["lon", "lat"]].dropna()):
        plane = Projection.around(*located.to_numpy().T)
        xy = plane.to_meters(*located.to_numpy().T)
        reach_m, middle = np.hypot(*(xy - xy.mean(axis=0)).T).max(), plane.to_degrees(xy.mean(axis=0))[0]
        near = f"within {gazetteer.units.distance(reach_m)} of" if reach_m > 1 else "at"
        said += f", {near} {in_a_sentence(gazetteer.near(middle, reach_m / 3))}"
    return f"{said}."


def candidates_sentence(found: Candidates) -> str:
    others = words.counted(found.count, "other incident")
    if found.rows.empty:
        return f"Of {others}, none is more like the series than most."
    return (
        f"Of {others}, the list has the {len(found.rows)} most like the series, with "
        f"{found.rows['later'].sum() or 'none'} from after its last crime. Likeness is not proof, so read the reports."
    )


def candidates_note(found: Candidates) -> str:
    compared = words.listed(["place", "day", "hour", *map(schema.label, found.columns)], 16)
    return (
        f"Searched: {found.searched}. Compared: {compared}. A rare likeness counts for more. Distances and days are "
        "to the series' nearest crime."
    )


def reasons(row: Mapping[Any, Any], units: Units) -> str:
    """Why a row of `Candidates` is listed, and how far it is from the series' nearest crime."""
    said = [
        f"{shared_value(each)}, like {each['crimes']:.0f} of {each['of']:.0f} "
        f"(usually {words.percent(each['usual'])})"
        for each in row["shared"]
    ]
    if pd.notna(row["apart_m"]):
        said.append(f"{units.distance(row['apart_m'])} away" if row["apart_m"] >= 1 else "the same place")
    if pd.notna(row["apart_days"]):
        said.append(
            f"{words.counted(int(row['apart_days']), 'day')} apart" if row["apart_days"] else "the same day"
        )
    return "; ".join(
        [*said, *["a similar time of day"] * row["same_hours"], *["after its last crime"] * row["later"]]
    )
