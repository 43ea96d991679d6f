"""From a filter as a user gives it to one in the data's own terms. What the data lacks gets the nearest names."""

import math
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

import pandas as pd

from analytics.core import schema, words
from analytics.core.cache import cached
from analytics.core.conditions import heading
from analytics.core.filter import Filter, point, terms
from analytics.errors import InputError
from analytics.reading.personal import identifies
from analytics.store.incidents.places import known_places
from analytics.store.incidents.selection import COMMONEST, Incidents
from analytics.store.incidents.source import OWN
from analytics.store.layer_guesses import area_key

# A column with fewer incidents to each value tells incidents apart.
FEWEST_PER_KIND = 10
# An address whose incidents lie further apart names a street, or two places.
ONE_PLACE_M = 500


class UnknownPlace(InputError):
    def __init__(self, message: str, nearest: list[str]) -> None:
        self.cause = message
        super().__init__(
            f"{message} The nearest addresses are: {'; '.join(nearest)}." if nearest else message
        )
        self.nearest = nearest


def selected(incidents: Incidents, asked: Filter) -> Incidents:
    """Those that also pass this filter. A column that is gone is an error, since leaving it out would widen it."""
    geography = (
        incidents.source.column(asked.geography).key if asked.geography else incidents.filter.geography
    )
    geography = schema.FILE_AREA if geography == schema.AREA else geography
    whole = incidents.under(Filter(geography=geography))
    filter = incidents.filter.narrowed(replace(_spelled(whole, asked), geography=geography))
    if any(part.near for part in filter.parts) and not whole.summary().located:
        raise InputError("A circle needs coordinates, and the data has none. Use an export that has them.")
    centers = {center: center_of(whole, center) for part in filter.parts for center in part.near}
    return replace(incidents, filter=filter, centers=tuple(centers.items()))


def described(incidents: Incidents) -> str:
    """Its filter in words, with the dates that it comes to."""
    filter, dates = incidents.filter, ""
    if calendar := incidents.under(Filter()).calendar():
        first, last = filter.first or calendar.period[0], filter.last or calendar.period[1]
        # A stray's own date would point to one incident.
        stretched = (filter.first or calendar.extent[0], filter.last or calendar.extent[1]) != (first, last)
        dates = f"{'all dates, mostly ' * stretched}{words.days(first, last)}" if first <= last else ""
        if bool(filter.first) != bool(filter.last) and (stretched or not dates):
            dates = ""  # its one end then speaks for itself
    return heading(filter, dates, incidents.wording)


def column_remarks(incidents: Incidents, dated: bool = True) -> list[str]:
    return [
        f"The column “{schema.label(column)}” is filled only for {words.days(*span) if dated else 'part of the time'}. "
        "It finds no incident of other days, so comparisons and forecasts leave those days out."
        for column, span in incidents.partial_columns().items()
    ]


def geographies(whole: Incidents) -> dict[str, str]:
    """What areas can be counted by, with the usual one first: the export's area column, or else the latest layer."""
    header, columns = whole.source.area_header, whole.source.columns.values()
    layers = {each.key: f"By {each.label} (map)" for each in columns if each.key.startswith(schema.LAYER)}
    own = {
        each.key: f"By {each.key}"
        for each in columns
        if each.names_areas and each.key == each.label != header
    }
    return ({schema.FILE_AREA: f"By {header or 'no area'}"} if header or not layers else {}) | layers | own


def usual_geography(whole: Incidents) -> str | None:
    """What a page counts by until the user chooses, or None where there is nothing but the export's area column."""
    offered = list(geographies(whole))
    return None if offered == [schema.FILE_AREA] else offered[0]


def is_category(incidents: Incidents, typed: str) -> bool:
    """Whether a column's values are kinds, areas or times, and so name no person, case or place."""
    column = incidents.source.column(typed)
    if column.table != OWN:
        return column.names_areas or column.key in (schema.OFFENSE, *schema.TIMES)
    return not (column.is_date or column.type == "DOUBLE") and _has_kinds(
        Incidents(incidents.source), column.key
    )


@cached
def _has_kinds(whole: Incidents, key: str) -> bool:
    values = whole.commonest(key)
    return 0 < len(values) < min(COMMONEST, whole.summary().incidents / FEWEST_PER_KIND) and not identifies(
        key, values
    )


def center_of(whole: Incidents, text: str) -> tuple[float, float]:
    """The longitude and latitude of a typed point, a case number, or an address."""
    if at := point(text):
        middle = whole.query("incidents/middle").astype(float).iloc[0]
        if abs(at[0]) > 180 or abs(at[1]) > 90 or math.dist(at[::-1], middle) < 1 < math.dist(at, middle):
            raise InputError(
                f"“{text}” is nowhere near the data. Give the longitude first, then the latitude."
            )
        return at
    places = whole.query("incidents/places_named", text=text)
    if places.empty:
        lon, lat, reason = _geocoded(whole, text)[["lon", "lat", "reason"]]
        if reason:
            no_case = "" if " " in text else "is no case number, and "
            raise UnknownPlace(f"“{text}” {no_case}cannot be placed: {reason}.", _addresses(whole, text))
        return float(lon), float(lat)
    from analytics.spatial.projection import Projection

    lon, lat = map(float, places.loc[0, ["lon", "lat"]])
    near = (Projection(lon, lat).to_meters(places["lon"], places["lat"]) ** 2).sum(axis=1) <= ONE_PLACE_M**2
    if places["incidents"][near].sum() < 0.8 * places["incidents"].sum():
        raise InputError(
            f"The incidents at “{text}” lie in several places. Give a case number or a point on the map instead."
        )
    return lon, lat


@cached
def _geocoded(whole: Incidents, text: str) -> pd.Series:
    """A typed address, placed by the dataset's layers and by its own incidents."""
    return whole.source.places.geocoder(known_places(whole.source.rows)).place([text]).iloc[0]


def _addresses(whole: Incidents, text: str) -> list[str]:
    """Where incidents mention the text, which may be a store's name, and otherwise addresses that are like it."""
    mentions = whole.but(text=[text]).commonest(schema.ADDRESS) if terms(text) else []
    return mentions[:5] or whole.nearest(schema.ADDRESS, text)


def _spelled(whole: Incidents, asked: Filter) -> Filter:
    def key(typed: str) -> str:
        return whole.source.column(typed).key

    filter = replace(
        asked,
        dataset=None,
        last_days=None,
        offenses=_as_in(asked.offenses, whole.offense_names()) if asked.offenses else (),
        areas=_as_in(asked.areas, whole.area_names()) if asked.areas else (),
        where=tuple((key(column), value) for column, value in (_split(whole, *pair) for pair in asked.where)),
        between=tuple((key(column), low, high) for column, low, high in asked.between),
        also=asked.also and _spelled(whole, asked.also),
    )
    if not asked.last_days:
        return filter
    if not (period := whole.under(Filter()).period()):
        raise InputError(
            "The filter asks for the last days, and the data has no dates. Remove that condition."
        )
    return filter.narrowed(Filter(first=period[1] - timedelta(asked.last_days - 1), last=period[1]))


def _split(whole: Incidents, column: str, value: str) -> tuple[str, str]:
    """COLUMN=VALUE, at whichever of its equals signs ends a column's name."""
    try:
        return whole.source.column(column).key, value
    except InputError:
        if "=" not in column:
            raise
        column, _, first = column.rpartition("=")
        return _split(whole, column, f"{first}={value}")


def _as_in(typed: Iterable[str], names: list[str]) -> tuple[str, ...]:
    """As the data spells them. Beat 111 is its 0111."""
    alike = {area_key(name): name for name in names} | {name.casefold(): name for name in names}
    tidy = (" ".join(text.split()) for text in typed)
    found = (
        text if text in names else alike.get(text.casefold(), alike.get(area_key(text), text))
        for text in tidy
    )
    return tuple(dict.fromkeys(found))
