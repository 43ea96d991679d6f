"""A series' next crime, in words, on a map and in a chart."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from analytics.core import words
from analytics.core.aoristic import run_shares
from analytics.core.units import Units
from analytics.profile.methods.next_time import Gaps, Shares
from analytics.profile.methods.profile import Profile
from analytics.profile.methods.trips import FEWEST_OFFENDERS
from analytics.profile.run.next_crime import NEXT_LEVELS, NextCrime
from analytics.render.charts import against_usual
from analytics.render.colors import GREEN, HEAT, PINK, Scale
from analytics.render.maps import Features, Layer, Map
from analytics.spatial.gazetteer import Gazetteer, in_a_sentence

BUSY_HOURS, BUSY_DAYS = 6, 3
FEW_CRIMES = 10
RECTANGLE = "Mean ± one standard deviation"


def sentence(found: NextCrime, gazetteer: Gazetteer) -> str:
    size = gazetteer.units.area(found.size_m2(0.5))
    about = "about" if found.held.get(0.5, 0) >= 0.4 else "very roughly"
    return (
        f"If the series goes on, its next crime is likeliest around {in_a_sentence(gazetteer.name(found.likeliest))}. "
        f"The 50% area, of {size}, has {about} an even chance of holding it."
    )


def points(found: NextCrime, gazetteer: Gazetteer, home: Profile | None = None) -> list[str]:
    said = []
    if found.weekdays:
        best = np.sort(np.argsort(-found.weekdays.series, kind="stable")[:BUSY_DAYS])
        chance, usual = (each[best].sum() for each in (found.weekdays.series, found.weekdays.usual))
        said.append(
            f"Likeliest days: {words.listed([words.WEEKDAYS[at] for at in best])}, {_odds(found, chance, usual)}"
        )
    if found.hours:
        chances, usuals = (
            run_shares(each[None], BUSY_HOURS) for each in (found.hours.series, found.hours.usual)
        )
        first = int(chances.argmax())
        said.append(
            f"Likeliest hours: {words.hours(first, BUSY_HOURS)}, {_odds(found, chances[first], usuals[first])}"
        )
    if found.gaps:
        said.append(_gaps(found.gaps, found.is_overdue))
    if home:
        said.append(
            f"The offender's home: search first around {in_a_sentence(gazetteer.name(home.best_guess))}. "
            "That orders a search, and is not evidence."
        )
    return said


def _odds(found: NextCrime, chance: float, usual: float) -> str:
    return (
        f"with a chance of {chance:.0%} ({'usually' if found.today else 'if all were alike,'} {usual:.0%})."
    )


def _gaps(gaps: Gaps, overdue: bool) -> str:
    low, high = min(gaps.days), max(gaps.days)
    apart = f"{low} to {high} days" if low < high else words.counted(low, "day")
    chance = "" if overdue else f", with a chance of about {gaps.chance:.0%}"
    return (
        f"It struck {apart} apart, last on {words.day(gaps.last)}. At that pace, the next "
        f"{'was' if overdue else 'is'} due {words.days(*gaps.due)}{chance}."
    )


def warnings(found: NextCrime) -> list[str]:
    count, gaps, today = len(found.prepared.used), found.gaps, found.today
    ended = "The series may have ended."
    if gaps and today and found.is_overdue:
        ended = (
            f"The series may well have ended: it has no crime in the {(today - gaps.last).days:,} days up to "
            f"{words.day(today)}, which is longer than any of its gaps."
        )
    few = f"{count} crimes say little about the next. " * (count < FEW_CRIMES)
    return [*found.prepared.warnings, few + ended]


def notes(found: NextCrime, units: Units) -> list[str]:
    where = (
        f"and where such crimes happen anyway, going by {found.background}" if found.background else "alone"
    )
    sizes = words.listed([units.area(found.size_m2(level)) for level in NEXT_LEVELS])
    tested = (
        f"On {len(found.regions)} solved series, each with one crime forecast from its others, they held "
        f"{words.listed([*map(words.percent, found.held.values())])} of those crimes."
        if found.held
        else f"They are not checked on local cases, which takes the solved series of {FEWEST_OFFENDERS} offenders."
    )
    return [
        f"The places follow the series' crimes {where}.",
        f"The {words.listed([f'{level:.0%}' for level in NEXT_LEVELS])} areas cover {sizes}. {tested}",
    ]


def areas_layer(found: NextCrime) -> gpd.GeoDataFrame:
    rows = [
        (f"{level:.0%} area", level, found.size_m2(level) / 1e6, found.outline(level))
        for level in NEXT_LEVELS
    ]
    table = pd.DataFrame(
        [*rows, (RECTANGLE, None, None, found.rectangle)], columns=["name", "chance", "area_km2", "geometry"]
    )
    return gpd.GeoDataFrame(table, crs=4326)


def next_map(found: NextCrime, crimes: Features, home: Profile | None, backdrop: Sequence[Layer]) -> Map:
    nested = [found.outline(level) for level in NEXT_LEVELS[::-1]]
    rings = [*shapely.difference(nested[:-1], nested[1:]), nested[-1]]
    scale = Scale((0, 1, 2), HEAT[::2], tuple(f"{level:.0%}" for level in NEXT_LEVELS[::-1]))
    layers = [
        Features("Next crime", rings, values=range(len(rings)), scale=scale, opacity=0.55),
        Features(RECTANGLE, [found.rectangle], PINK, filled=False),
    ]
    if home:
        layers.append(
            Features("Search first for the home", [home.outline(home.levels[0])], GREEN, filled=False)
        )
    # Specks of the areas lie all over the city.
    parts = shapely.get_parts(nested[1])
    main = parts[shapely.intersects(parts, shapely.multipoints(crimes.geometry))]
    west, south, east, north = shapely.total_bounds([*main, *crimes.geometry, found.rectangle])
    return Map([*layers, crimes], backdrop, (west, south, east, north))


def time_charts(found: NextCrime) -> list[Any]:
    named = [
        (found.hours, "Hour", [f"{hour:02}" for hour in range(24)]),
        (found.weekdays, "Day", [day[:3] for day in words.WEEKDAYS]),
    ]
    return [_shares_chart(shares, title, labels) for shares, title, labels in named if shares]


def _shares_chart(shares: Shares, title: str, labels: list[str]) -> Any:
    rows = pd.DataFrame({title: labels, "Next crime": shares.series, "Usual": shares.usual}).round(3)
    x, y = (
        alt.X(f"{title}:N", sort=labels).axis(labelAngle=0),
        alt.Y("value:Q", title="Chance").axis(format="%"),
    )
    return against_usual(rows, x, y, "Next crime", height=190)
