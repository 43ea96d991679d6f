"""Incidents to ranked blocks and intersections."""

from dataclasses import dataclass
from datetime import timedelta

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from analytics.analysis.coverage import coverage_of
from analytics.analysis.gazetteer import gazetteer_of
from analytics.core import words
from analytics.core.addresses import StreetAddress, parse_all
from analytics.core.arrays import Floats, Ints
from analytics.core.cache import cached
from analytics.core.calendar import Span, day_number
from analytics.core.privacy import OPEN, Gate
from analytics.errors import InputError, Question
from analytics.places.methods.hot_streets import PARTS, Concentration, concentration, statuses
from analytics.places.options import StreetOptions
from analytics.spatial.blocks import Blocks
from analytics.spatial.projection import outliers
from analytics.store.incidents import Incidents
from analytics.store.layers import WHERE_STREETS

USUAL_RECENT_DAYS, FEWEST_DAYS = 90, 28
RING_M = 12.0  # an intersection is drawn as a ring, so that a layer is all lines
NOTABLY_OFF = 0.2


@dataclass(frozen=True)
class HotStreets:
    """`ranked` has the places with any incident, the most first, by their number among the streets' places."""

    ranked: pd.DataFrame  # rank, kind, incidents, recent, earlier, status, length_m, and the busiest spot
    spots: pd.DataFrame  # lon, lat, address, incidents, place; −1 is off the street
    rounded: bool  # whether the addresses are, to the hundred
    unlocated: int
    places: int  # in the study area
    concentration: list[Concentration]
    recent: Span | None
    warnings: list[str]

    @property
    def off_street(self) -> pd.DataFrame:
        return self.spots[self.spots["place"] < 0]

    def count(self, kind: str) -> int:
        return int(self.ranked["incidents"][self.ranked["kind"] == kind].sum())


@cached
def hot_streets(incidents: Incidents, options: StreetOptions) -> HotStreets:
    incidents.require_any()
    if (streets := incidents.source.places.streets()) is None:
        raise Question(f"Hot streets need the city's streets. {WHERE_STREETS}", "--streets")
    incidents.require_places()
    blocks, spots = streets.blocks, incidents.query("places/spots")
    xy = streets.projection.to_meters(spots["lon"], spots["lat"])
    addresses, rounded = parse_all(texts := spots["address"].dropna().unique().tolist())
    parsed = dict(zip(texts, addresses, strict=True))
    spots["place"] = blocks.at(
        xy, [parsed.get(text, StreetAddress()) for text in spots["address"]], options.reach_m
    )
    on, located = spots[spots["place"] >= 0], incidents.summary().located
    if on.empty:
        raise InputError(
            "None of these incidents lies near the streets. Check that the streets are this city's."
        )
    places = blocks.places[["length_m"]].assign(incidents=_sums(on, "incidents", blocks))
    places = places[(places["incidents"] > 0) | _studied(blocks, xy[spots["place"] >= 0], options.reach_m)]
    changes, recent, warnings = _changes(incidents, options, on, blocks, places)
    found = concentration(
        places["incidents"].to_numpy(), places["length_m"].to_numpy(), np.random.default_rng(0)
    )
    busiest = (
        on.sort_values("incidents", ascending=False, kind="stable")
        .drop_duplicates("place")
        .set_index("place")
    )
    ranked = places.join(changes).join(busiest[["lon", "lat", "address"]], how="inner")
    ranked = ranked.sort_values(["incidents", "length_m"], ascending=[False, True], kind="stable")
    ranked["rank"] = np.arange(len(ranked)) + 1
    ranked["kind"] = np.where(ranked.index < blocks.count, "segment", "intersection")
    if (off := located - int(on["incidents"].sum())) > NOTABLY_OFF * located:
        warnings.append(
            f"{words.percent(off / located)} of the incidents lie off these streets, and are not ranked. The street "
            "file may cover only part of the city."
        )
    unlocated = incidents.summary().incidents - located
    return HotStreets(ranked, spots, rounded, unlocated, len(places), found, recent, warnings)


def street_layer(incidents: Incidents, ranked: pd.DataFrame, gate: Gate = OPEN) -> gpd.GeoDataFrame:
    """Some of `HotStreets.ranked`, with each one's `place`, line and middle."""
    gazetteer = gazetteer_of(incidents, gate)
    assert gazetteer.streets
    projection, shapes = (
        gazetteer.streets.projection,
        gazetteer.streets.blocks.places["shape"][ranked.index].to_numpy(),
    )
    lines = np.where(
        ranked["kind"] == "segment",
        shapes,
        shapely.boundary(shapely.buffer(shapely.centroid(shapes), RING_M, quad_segs=3)),
    )
    lines = shapely.line_merge(lines)
    middles = shapely.line_interpolate_point(lines, 0.5, normalized=True)
    lonlat = projection.to_degrees(
        shapely.get_coordinates(np.where(ranked["kind"] == "segment", middles, shapes))
    )
    columns = ranked.assign(
        place=gazetteer.place_names(ranked.index, lonlat),
        length_m=ranked["length_m"].round().where(ranked["kind"] == "segment"),
        lon=lonlat[:, 0].round(6),
        lat=lonlat[:, 1].round(6),
    )
    order = [
        "rank",
        "place",
        "kind",
        "incidents",
        "status",
        "recent",
        "earlier",
        "address",
        "length_m",
        "lon",
        "lat",
    ]
    return gpd.GeoDataFrame(
        columns[[name for name in order if name in columns]], geometry=projection.unproject(lines), crs=4326
    )


def _sums(spots: pd.DataFrame, column: str, blocks: Blocks) -> Ints:
    return np.bincount(spots["place"], spots[column], len(blocks.places)).astype(int)


def _studied(blocks: Blocks, xy: Floats, reach_m: float) -> np.ndarray:
    """Streets beyond the incidents' outline, such as a county's, would make any city look concentrated."""
    outline = shapely.multipoints(xy[~outliers(xy)]).convex_hull.buffer(reach_m)
    shapely.prepare(outline)
    return np.asarray(shapely.intersects(outline, blocks.places["shape"].to_numpy()))


def _changes(
    incidents: Incidents, options: StreetOptions, on: pd.DataFrame, blocks: Blocks, places: pd.DataFrame
) -> tuple[pd.DataFrame, Span | None, list[str]]:
    """Each place's `recent` and `earlier` incidents and its `status`, the recent days, and warnings."""
    nothing = pd.DataFrame({"status": ""}, places.index)
    if (calendar := incidents.calendar()) is None:
        return nothing, None, []
    coverage = coverage_of(incidents)
    first, last = max(coverage.first, incidents.filter.first or coverage.first), coverage.last
    days = (last - first).days + 1
    since = last - timedelta((options.recent_days or min(USUAL_RECENT_DAYS, days // 3)) - 1)
    since = since.replace(day=1) if calendar.by_month else since
    recorded = calendar.recorded[
        (calendar.recorded >= day_number(first)) & (calendar.recorded <= day_number(last))
    ]
    recent_time = np.mean(recorded >= day_number(since)) if len(recorded) else 0
    if (
        days < FEWEST_DAYS
        or not 0 < recent_time < 1
        or not (fair := coverage.like_for_like(incidents, first, last))
    ):
        return nothing, None, coverage.warnings(first)
    counts = fair.query("places/changes", first=first, since=since, last=last, parts=PARTS)
    counts = counts.merge(on[["lon", "lat", "address", "place"]])
    recent, earlier = (_sums(counts, column, blocks)[places.index] for column in ("recent", "earlier"))
    parts = counts.groupby("place")["part"].nunique().reindex(places.index, fill_value=0).to_numpy()
    status = statuses(recent, earlier, parts, places["length_m"].to_numpy(), float(recent_time))
    changes = pd.DataFrame({"recent": recent, "earlier": earlier, "status": status}, places.index)
    return changes, (since, last), []
