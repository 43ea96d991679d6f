"""What a street file's attributes say: each street's name, one-way rule and speed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analytics.core.arrays import Floats, Ints
from analytics.core.units import MILE_M
from analytics.errors import InputError, Question
from analytics.reading import osm
from analytics.reading.headers import says
from analytics.spatial.streets import Way

if TYPE_CHECKING:
    import geopandas as gpd

_YES, _NO = "y yes true 1", "n no false 0"
_TWO_WAY = "b both twoway 2way bidirectional"


def _codes(**ways: str) -> dict[str, Way]:
    return {code: Way[way.upper()] for way, codes in ways.items() for code in codes.split()}


# The first of these that knows every code in a column is the one meant. A blank is two-way in all of them.
_CODEBOOKS = (
    _codes(
        forward=f"{_YES} oneway forward",
        backward="-1 reverse backward",
        both=f"{_NO} {_TWO_WAY} reversible alternating",
    ),
    _codes(forward="ft", backward="tf", both=f"{_TWO_WAY} no 0", closed="n"),
    _codes(forward="f", backward="t", both="b", closed="n"),
    _codes(forward="w", backward="a", both="t"),
)
# OpenStreetMap's tags for some traffic or some hours, such as oneway:bicycle. A shapefile cuts them to oneway_bic.
_QUALIFIED = r":|^maxspeed_(?!kp?m?h|mph)|^oneway_(bi|bu|ps|mo|fo|ta|con|ve|hg)|^source_"
_ONE_WAY = r"one ?way"
_MAYBE_ONE_WAY = r"(traf[a-z]*|travel|flow) ?dir|dir[a-z]* ?(of )?(traf|travel|flow)"
_DIRECTION = r"^(dir|direction|flow)$"
_COMPASS = {"n", "s", "e", "w", "ne", "nw", "se", "sw", "north", "south", "east", "west"}
_NAME = (
    r"^(full |street |st |road |rd |str )?name$|^(full|street|st|road|rd)(name|nam)$|^(street|road|label)$"
)
_METERS_PER_SECOND = {"mph": MILE_M / 3600, "kmh": 1 / 3.6}
_UNIT_WORDS = {"mph": r"mph", "kmh": r"km ?/?p?h|kph"}


@dataclass(frozen=True, eq=False)
class Streets:
    """A line layer from `read_layer`. `label` is the column of street names, where the user chose one."""

    layer: "gpd.GeoDataFrame"
    label: str | None = None

    @cached_property
    def cells(self) -> pd.DataFrame:
        return osm.attributes(self.layer)

    @property
    def headers(self) -> list[str]:
        return list(self.cells)

    def names(self) -> pd.Series:
        """Each street's name, or "" where it has none."""
        header = self.label or self._saying(_NAME)
        return self.cells[header].fillna("") if header else pd.Series("", self.layer.index)

    def ways(self, column: str | None = None, codes: Iterable[tuple[str, str]] = ()) -> tuple[Ints, str]:
        """Each street's Way, and a sentence on how it was read. `codes` gives codes the names of their Ways."""
        start, end = (
            self._saying(rf"^{side} ?one ?w|one ?way ?{side}$") for side in ("(from|fr|f)", "(to|t)")
        )
        if (start or end) and not column:
            at_start, at_end = self._flags(start), self._flags(end)
            way = np.select(
                [at_start & at_end, at_start, at_end], [Way.CLOSED, Way.BACKWARD, Way.FORWARD], Way.BOTH
            )
            flags = " or ".join(f"'{header}'" for header in (start, end) if header)
            return way, f"A street flagged in {flags} cannot be entered at that end."
        header, (implied, said) = self._one_way_column(column), self._implied()
        if header is None:
            return implied, said or "The streets have no one-way column, so all are two-way."
        values = _plain(self.cells[header])
        meaning = _meanings(
            header, set(values), {_plain(pd.Series([code]))[0]: _way(way) for code, way in codes}
        )
        told = ", ".join(f"{code or 'blank'} = {way.name.lower()}" for code, way in sorted(meaning.items()))
        way = np.where((values == "") | (implied == Way.CLOSED), implied, values.map(meaning).to_numpy(int))
        return way, f"One-way codes in '{header}' were read as: {told}. {said}".strip()

    def codes(self, column: str | None = None) -> list[str]:
        """The one-way codes that the file uses, the commonest first."""
        header = self._one_way_column(column)
        return [code for code in _plain(self.cells[header]).value_counts().index if code] if header else []

    def speeds(self, column: str | None = None, unit: str | None = None) -> Floats:
        """Meters per second, with NaN where a street has no speed."""
        header = self._column(column) if column else self._saying(r"speed|\bspd|mph|kph|km ?h")
        if header is None:
            raise Question(
                "Routes by time need speeds, and no street column is named for them.", "--speed-column"
            )
        text = self.cells[header].fillna("").str.lower()
        number = text.str.extract(r"^\s*(\d+(?:[.,]\d+)?)")[0].str.replace(",", ".").astype(float).to_numpy()
        if not (number > 0).any():
            raise Question(f"The street column '{header}' holds no speeds. Which does?", "--speed-column")
        named = next((name for name, words in _UNIT_WORDS.items() if says(header, words)), None)
        # OpenStreetMap writes "30 mph", and means km/h by a bare number.
        unit = unit or named or ("kmh" if header.lower() == "maxspeed" else None)
        factor = np.select(
            [text.str.contains(words) for words in _UNIT_WORDS.values()],
            list(_METERS_PER_SECOND.values()),
            _METERS_PER_SECOND.get(unit or "", np.nan),
        )
        if np.isnan(factor[number > 0]).any():
            raise Question(f"Are the speeds in '{header}' in miles or kilometers per hour?", "--speed-unit")
        return np.where(number > 0, number * factor, np.nan)

    def _implied(self) -> tuple[Ints, str]:
        """The Ways that OpenStreetMap means where it has no one-way tag, and a sentence if there are any."""
        headers = (self._saying(f"^{tag}$") for tag in ("junction", "highway"))
        junction, highway = (
            _plain(self.cells.get(header, pd.Series("", self.cells.index))) for header in headers
        )
        one_way, closed = (
            junction.isin(["roundabout", "circular"]) | (highway == "motorway"),
            highway == "pedestrian",
        )
        said = ["Roundabouts and motorways are one-way unless they are marked otherwise."] * bool(
            one_way.any()
        )
        said += ["Pedestrian streets are closed."] * bool(closed.any())
        return np.select([closed, one_way], [Way.CLOSED, Way.FORWARD], Way.BOTH), " ".join(said)

    def _saying(self, pattern: str) -> str | None:
        general = (header for header in self.headers if not re.search(_QUALIFIED, header.lower()))
        return next((header for header in general if says(header, pattern)), None)

    def _column(self, name: str) -> str:
        for header in self.headers:
            if header.casefold() == name.casefold():
                return header
        raise InputError(
            f"The streets have no column '{name}'. Theirs are: {', '.join(self.headers) or 'none'}."
        )

    def _one_way_column(self, chosen: str | None) -> str | None:
        if chosen:
            return self._column(chosen)
        if header := self._saying(_ONE_WAY) or self._saying(_MAYBE_ONE_WAY):
            return header
        # A bare "direction" is as often the N of N Main St.
        header = self._saying(_DIRECTION)
        return header if header and not set(_plain(self.cells[header])) <= _COMPASS | {""} else None

    def _flags(self, header: str | None) -> np.ndarray:
        if header is None:
            return np.zeros(len(self.layer), bool)
        values = _plain(self.cells[header])
        if unknown := set(values) - {"", *_YES.split(), *_NO.split()}:
            raise InputError(f"The one-way flag '{header}' holds '{min(unknown)}'. Make every flag 0 or 1.")
        return np.asarray(values.isin(_YES.split()))


def _plain(codes: pd.Series) -> pd.Series:
    return codes.fillna("").astype(str).str.lower().str.replace(r"[\s_]|(?<=\w)-|\.0+$", "", regex=True)


def _way(name: str) -> Way:
    if name.upper() not in Way.__members__:
        raise InputError(f"A one-way code cannot mean '{name}'. Use forward, backward, both or closed.")
    return Way[name.upper()]


def _meanings(header: str, codes: set[str], given: dict[str, Way]) -> dict[str, Way]:
    unsettled = codes - {"", *given}
    book = min(_CODEBOOKS, key=lambda book: len(unsettled - book.keys()))
    unknown = unsettled - book.keys()
    # T and F alone could as well be true and false as "to" and "from".
    if unsettled & {"t", "f"} and unsettled <= {"t", "f"}:
        unknown = unsettled
    if unknown:
        shown = ", ".join(f"'{code[:20]}'" for code in sorted(unknown)[:8])
        raise Question(
            f"The one-way column '{header}' has codes that are not known: {shown}. Say whether each means "
            "forward (as the line is drawn), backward, both or closed, or ignore the one-way rules.",
            "--one-way-code CODE=WAY",
        )
    meaning = {code: given.get(code, book.get(code, Way.BOTH)) for code in codes}
    # N is "neither way" only beside some other code for two-way streets; alone, it is "not one-way".
    if "n" in unsettled and Way.BOTH not in meaning.values():
        meaning["n"] = Way.BOTH
    return meaning
