"""Hot streets and geocoding, in words and tables."""

import pandas as pd

from analytics.core import words
from analytics.core.units import Units
from analytics.places.methods.hot_streets import FEWEST
from analytics.places.options import StreetOptions
from analytics.places.run.geocoding import CLOSE_M, Matches
from analytics.places.run.hot_streets import FEWEST_DAYS, HotStreets
from analytics.render.colors import BLUE, ORANGE, PINK, RED, Scale
from analytics.render.maps import Features
from analytics.spatial.geocoder import MATCHES, UNPLACED

STATUSES = {"new": PINK, "rising": "#aa4499", "chronic": RED, "": ORANGE, "cooling": BLUE}
_HEADERS = {
    "rank": "Rank",
    "place": "Place",
    "incidents": "Incidents",
    "status": "Status",
    "recent": "Recent",
    "earlier": "Earlier",
    "address": "Commonest address",
    "lon": "Longitude",
    "lat": "Latitude",
}


def streets_sentence(layer: pd.DataFrame, found: HotStreets) -> str:
    top, (quarter, half) = layer.iloc[0], found.concentration
    tied = (layer["incidents"] == top["incidents"]).sum() > 1
    said = (
        f"{top['place']} {'ties for' if tied else 'has'} the most incidents, {top['incidents']:,}. Half of the "
        f"incidents are on {words.percent(half.length)} of the streets' length, and a quarter on "
        f"{words.percent(quarter.length)}; chance alone would give {words.percent(half.by_chance)} and "
        f"{words.percent(quarter.by_chance)}."
    )
    said += " So they are hardly more concentrated than chance." * (half.length > 0.8 * half.by_chance)
    return f"{said} {_changes(found)}".strip()


def _changes(found: HotStreets) -> str:
    """Of all the places, since one that is new may rank low."""
    if not found.recent:
        return ""
    counts = found.ranked["status"].value_counts()
    changed = [f"{counts[status]:,} {status}" for status in ("new", "rising", "cooling") if status in counts]
    beyond = f"beyond chance over {words.days(*found.recent)}"
    return (
        f"Places that changed {beyond}: {words.listed(changed)}."
        if changed
        else f"No place changed {beyond}."
    )


def counts_note(found: HotStreets, options: StreetOptions, units: Units) -> str:
    off = found.off_street["incidents"]
    said = [
        f"{found.count('segment'):,} incidents are on blocks, {found.count('intersection'):,} at intersections, and "
        f"{off.sum():,} off the street, over {units.distance(options.reach_m)} from any."
    ]
    # A mall stands far from its street, and may be the busiest place of all.
    if len(off) and off.max() >= max(FEWEST, found.ranked["incidents"][: options.top].min()):
        spot = found.spots.loc[off.idxmax()]
        where = spot["address"] if pd.notna(spot["address"]) else f"{spot['lat']:.5f}, {spot['lon']:.5f}"
        said.append(f"Of those, {off.max():,} are at {where}.")
    said += [f"Left out: {words.counted(found.unlocated, 'incident')} without a place."] * bool(
        found.unlocated
    )
    said += [
        "The addresses are rounded, so all the incidents of a hundred numbers are on one block."
    ] * found.rounded
    return " ".join(said)


def method_note(found: HotStreets) -> str:
    among = f"The {found.places:,} blocks and intersections within the incidents' outline are compared."
    if not found.recent:
        return f"{among} No status is given: that takes {FEWEST_DAYS} days or more, not all of them recent."
    return (
        f"{among} New, rising and cooling set the recent days against the earlier ones, and against the other places. "
        f"Chronic is busier than chance for most of the time. A status takes {FEWEST} incidents or more."
    )


def listed(ranked: pd.DataFrame, top: int) -> pd.DataFrame:
    """The busiest, and as many again of those that are new or rising."""
    rest = ranked.iloc[top:]
    return pd.concat([ranked.iloc[:top], rest[rest["status"].isin(["new", "rising"])].iloc[:top]])


def street_table(layer: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(layer[[name for name in _HEADERS if name in layer]]).dropna(axis=1, how="all")
    return (
        table.assign(status=table["status"].str.capitalize()).rename(columns=_HEADERS).reset_index(drop=True)
    )


def street_features(layer: pd.DataFrame) -> Features:
    shown = [status for status in STATUSES if status in set(layer["status"])]
    return Features(
        "Hot streets",
        layer["geometry"],
        values=layer["status"].map(shown.index).to_numpy(),
        scale=Scale.of_statuses(shown, STATUSES, "No status"),
        size=6,
        tips=[f"{row.rank}. {row.place}: {row.incidents:,}" for row in layer.itertuples()],
        labels=list(layer["rank"]),
    )


def matches_sentence(found: Matches, noun: str = "incident") -> str:
    if not found.lacking:
        return f"Every {noun} has coordinates of its own, so none is placed by its address."
    reasons = found.rows[found.rows["match"] == UNPLACED].groupby("reason")["incidents"].sum()
    why = f" The commonest reason: {reasons.idxmax()}." if 2 * found.placed < found.lacking else ""
    return (
        f"Of the {words.counted(found.lacking, noun)} without coordinates, {found.placed:,} "
        f"({_rate(found.placed / found.lacking)}%) are placed by their address, which leaves "
        f"{found.count(UNPLACED):,} unplaced.{why}"
    )


def agreement_note(tested: tuple[int, float], units: Units) -> str:
    return (
        f"As a test, your layers placed {words.counted(tested[0], 'address', 'addresses')} that have coordinates "
        f"of their own: {words.percent(tested[1])} came within {units.distance(CLOSE_M)} of them."
    )


def kind_table(found: Matches) -> pd.DataFrame:
    rows = [
        (MATCHES[match], count, words.significant(100 * count / found.count(), 3))
        for match, count in found.by_kind().items()
    ]
    return pd.DataFrame(rows, columns=["Placed by", "Incidents", "Share (%)"])


def offense_table(found: Matches) -> pd.DataFrame:
    rows = found.by_offense()
    table = rows[["offense", "lacking", "placed"]].assign(rate=(rows["placed"] / rows["lacking"]).map(_rate))
    return table.set_axis(["Offense", "Without coordinates", "Placed", "Placed (%)"], axis=1)


def unplaced_table(found: Matches) -> pd.DataFrame:
    return found.unplaced()[["address", "incidents", "reason"]].set_axis(
        ["Address", "Incidents", "Why"], axis=1
    )


def _rate(share: float) -> float:
    """In percent. It is 100 only if none is missing."""
    return int(1000 * share + 1e-9) / 10
