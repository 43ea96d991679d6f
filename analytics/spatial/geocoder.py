"""Places addresses, by the best source that is sure of each. A wrong point would make a false hot spot."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import shapely

from analytics.core.addresses import FEWEST_FOR_A_HABIT, StreetAddress, parse, parse_all
from analytics.spatial.centerlines import Centerlines
from analytics.spatial.directory import NO_STREET, SEVERAL, Directory

GIVEN, BY_HAND, KNOWN, UNPLACED = "given", "hand", "known", "none"
MATCHES = {
    GIVEN: "The export's own coordinates",
    BY_HAND: "Placed by hand",
    KNOWN: "The same address in other incidents",
    "point": "An address point",
    "number": "A number along its street",
    "block": "Its block",
    "intersection": "An intersection",
    "near spelling": "A near spelling of its street",
    UNPLACED: "Unplaced",
}
NO_ADDRESS, BARE_STREET, NO_SOURCE = (
    "no address",
    "no number or cross street",
    "there is no street file to look it up in",
)
NO_RANGES, OTHER_CITY = "the streets have no address ranges", "the streets are another city's"
# So many of the incidents at one address must lie together.
KNOWN_SHARE = 0.8
# The town that so many of the addresses name, and no fewer than any other, is the one that the sources are of.
HOME_SHARE = 0.2
# Any two cities share a Main St, so streets that place fewer of the addresses than this are not trusted at all.
LEAST_PLACED = 0.4


@dataclass(frozen=True)
class Geocoder:
    streets: Centerlines | None = None
    points: Sequence[Directory] = ()
    known: pd.DataFrame | None = None  # address, lon, lat, incidents
    by_hand: Mapping[str, Sequence[float]] = field(default_factory=dict)

    def place(self, texts: Sequence[str]) -> pd.DataFrame:
        """The `address`, `lon`, `lat` and `match` of each and, for one that is unplaced, the `reason`."""
        known, in_blocks = self._known()
        addresses = parse_all(texts, in_blocks)[0]
        reasons = [*map(_lack, addresses)]
        found = pd.DataFrame(
            {"address": texts, "lon": np.nan, "lat": np.nan, "match": UNPLACED, "reason": reasons}
        )
        found = found.astype({"address": "str", "match": "str", "reason": "str"})
        own = {identity(text): place for text, place in self.by_hand.items()}
        for at, text in enumerate(texts if own else ()):
            if place := own.get(identity(text)):
                found.loc[at, ["lon", "lat", "match", "reason"]] = *place, BY_HAND, ""
        towns = Counter(each.town for each in addresses if each.town).most_common(1)
        home = next((town for town, count in towns if count >= HOME_SHARE * len(addresses)), "")
        lookable = np.flatnonzero(found["reason"] == NO_SOURCE)

        def look_up(directory: Directory, match: str | None, among: np.ndarray) -> pd.DataFrame:
            asked = [addresses[at] for at in among]
            rows = directory.place(asked, same=match == KNOWN, home=home).set_axis(among)
            kinds = pd.Series(match or [*map(_kind, asked)], among, dtype="str").mask(
                rows["near"], "near spelling"
            )
            return rows.assign(match=kinds.where(rows["reason"] == "", UNPLACED))

        def still_open() -> np.ndarray:
            return np.intersect1d(lookable, np.flatnonzero(~found["reason"].isin(["", SEVERAL])))

        def take(rows: pd.DataFrame, explains: bool = True) -> None:
            rows = rows.loc[rows.index.intersection(still_open())]
            telling = (rows["reason"] != NO_STREET) | (found["reason"][rows.index] == NO_SOURCE)
            rows = rows[rows["reason"].isin(["", SEVERAL]) | (explains & telling)]
            found.loc[rows.index, found.columns[1:]] = rows[found.columns[1:]]

        if known:
            take(look_up(known, KNOWN, still_open()), explains=False)
        for directory in self.points:
            take(look_up(directory, "point", still_open()))
        if self.streets and len(still_open()):
            take(self._if_trusted(look_up(self.streets.directory, None, lookable), addresses))
        if known:  # a house, by the incidents on its block
            blocks = [at for at in still_open() if addresses[at].low is not None]
            rows = look_up(known, "block", np.array(blocks, int))
            take(rows[rows["reason"] == ""], explains=False)
        return found.round({"lon": 6, "lat": 6})

    def _known(self) -> tuple[Directory | None, bool]:
        if self.known is None or self.known.empty:
            return None, False
        codes, texts = pd.factorize(self.known["address"])
        addresses, in_blocks = parse_all(texts.tolist())
        lonlat, counts = self.known[["lon", "lat"]].to_numpy(float), self.known["incidents"].to_numpy()
        directory = Directory.of_points([addresses[at] for at in codes], lonlat, counts)
        return replace(directory, share=KNOWN_SHARE, whole=False), in_blocks

    def _if_trusted(self, rows: pd.DataFrame, addresses: Sequence[StreetAddress]) -> pd.DataFrame:
        assert self.streets
        numbered = np.array([addresses[at].low is not None for at in rows.index], bool)
        hopeless = numbered & self.streets.ranges.empty
        if not self._are_local(rows["reason"][~hopeless]):
            rows = rows.assign(lon=np.nan, lat=np.nan, match=UNPLACED, reason=OTHER_CITY)
        return rows.assign(reason=rows["reason"].mask(hopeless, NO_RANGES))

    def _are_local(self, reasons: pd.Series) -> bool:
        """By where the incidents lie or, if none has coordinates, by how many of their addresses the streets know."""
        assert self.streets
        if self.known is None or self.known.empty:
            return len(reasons) < FEWEST_FOR_A_HABIT or reasons.isin(["", SEVERAL]).mean() >= LEAST_PLACED
        covered = shapely.box(*shapely.total_bounds(self.streets.lines)).buffer(0.01)
        return bool(shapely.intersects_xy(covered, self.known["lon"], self.known["lat"]).mean() > 0.1)


def identity(text: str) -> object:
    """The same for two spellings of an address, and of a store's name."""
    return address.key if (address := parse(text)).written else text.casefold().strip()


def _lack(address: StreetAddress) -> str:
    if not address.written:
        return NO_ADDRESS
    return NO_SOURCE if address.high or len(address.written) == 2 else BARE_STREET


def _kind(address: StreetAddress) -> str:
    return "intersection" if address.low is None else "number" if address.low == address.high else "block"
