"""What a street file says of places: whole names, other names, classes and address ranges. Also address points."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import shapely

from analytics.core import addresses
from analytics.core.arrays import Ints
from analytics.errors import InputError
from analytics.reading import osm
from analytics.reading.headers import says, words
from analytics.spatial.blocks import Road
from analytics.spatial.centerlines import Centerlines
from analytics.spatial.directory import Directory

if TYPE_CHECKING:
    import geopandas as gpd

_OTHER_NAME = r"\b(alt|alias|aka|old|former|official)[a-z]*( \d)?"
_NAME = r"name|\bnam\b|\bnm\b|street|^(road|label|st label|nom|nombre|calle)$"
_NO_NAME = (
    r"\b(id|type|code|class|num|number|no|from|to|cross|left|right|l|r|f|t)\b|mcd|city|town|count|owner|muni"
)
_NAMELESS = r"^(?:un-?named|unknown|no ?name|none|null)\b"
_NO_STREET = r"\b(?:ramp|drwy|driveway|median|crossover)$"
_TOWN = r"city|town|muni|mcd|community|postal ?(name|place)"
_FILLER = (
    r"(address|addr|add|adr|ad|a|hn|house|number|num|no|range|potential|theoretical|theo|actual|block|p)*"
)
_SIDES = {1: "left|lft|lf|lt|l", -1: "right|rght|rgt|rt|r", 0: ""}
_ENDS = "from|frm|fr|f|low|lo|min|begin|beg|start|1", "to|t|high|hi|max|end|2"
_CLASS = r"class|highway|cfcc|mtfcc|func|cart|type|categor|hierarch"
# The first that fits. The codes are the Census Bureau's.
_ROADS = {
    Road.SERVICE: r"_link|ramp|service|drive ?way|alley|trail|path|foot|cycle|steps|parking|^a[567]\d$|^s1[5-8]\d\d$",
    Road.HIGHWAY: r"motorway|interstate|freeway|expressway|^a1\d$|^s1100$",
    Road.MAIN: r"trunk|primary|secondary|tertiary|arterial|major|collector|principal|highway|^a[23]\d$|^s1200$",
    Road.LOCAL: r"local|residential|minor|unclassified|living|pedestrian|^a4\d$|^s1400$",
}
MAIN_SHARE = 0.25  # of the length, where no column gives the classes


def read_centerlines(layer: "gpd.GeoDataFrame", label: str | None = None) -> Centerlines:
    """From `read_layer`. `label` is the column of names, where the user chose one."""
    layer = layer[shapely.get_dimensions(layer.geometry) == 1].reset_index(drop=True)
    if layer.empty:
        raise InputError("The street file holds no lines. Choose a file of street centerlines.")
    cells, lines = osm.attributes(layer), np.asarray(layer.geometry)
    groups = defaultdict(list)
    for header in cells:
        other = re.search(_OTHER_NAME, words(header))
        groups[other[0] if other else ""].append(header)
    names = whole_names(cells[groups.pop("", [])], label).map(addresses.titled)
    names = names.mask(names.str.contains(_NAMELESS, case=False), "").to_numpy(object)
    roads = np.where(
        pd.Series(names).str.contains(_NO_STREET, case=False), Road.SERVICE, _roads(cells, names, lines)
    )
    aliases = [
        whole_names(cells[headers], name_column(cells[headers]) or headers[0]) for headers in groups.values()
    ]
    # The Census Bureau repeats a line for each of its names and ranges. Its plainest name stands for them all.
    shape = pd.factorize(shapely.to_wkb(lines))[0]
    order = np.lexsort(([not addresses.street(name).type for name in names], shape))
    kept, spellings = (
        order[np.unique(shape[order], return_index=True)[1]],
        [tuple[str, ...]()] * (shape.max() + 1),
    )
    for own, texts in zip(shape.tolist(), _by_row([pd.Series(names), *aliases], len(layer)), strict=True):
        spellings[own] += texts
    towns, ranges = _towns(cells), _ranges(cells)
    return Centerlines(
        lines[kept],
        names[kept],
        spellings,
        [towns[row] for row in kept],
        roads[kept],
        ranges.assign(row=shape[ranges["row"]]).drop_duplicates(),
        osm.CREDIT * osm.is_source_of(layer),
    )


def name_column(cells: pd.DataFrame) -> str | None:
    """The one whose values are most like whole street names."""
    named = [header for header in cells if says(header, _NAME) and not re.search(_NO_NAME, words(header))]
    lettered = [header for header in named if _share(cells[header], lambda text: not text.isdecimal()) > 0.5]

    def worth(header: str) -> tuple[float, ...]:
        filled = cells[header].notna().mean()
        return (
            ":" not in header,
            round(filled * _typed(cells[header]), 1),
            round(filled, 1),
            cells[header].nunique(),
        )

    return max(lettered, key=worth, default=None)


def whole_names(cells: pd.DataFrame, label: str | None = None) -> pd.Series:
    """With the directions and the type that lie in columns of their own. It is "" where there is none."""
    if (label := label or name_column(cells)) is None:
        return pd.Series("", cells.index, dtype="str")

    def part(pattern: str, values: Iterable[str]) -> list[str]:
        headed = (
            h for h in cells if h != label and says(h, pattern) and not says(h, r"one ?way|traf|travel|flow")
        )
        return [
            header for header in headed if _share(cells[header], lambda text: text.upper() in values) > 0.7
        ]

    parts, directions = [label], part(r"pre|pfx|dir|suf|sfx|post|quad", addresses.DIRECTIONS)
    if (
        _share(cells[label], lambda text: bool(addresses.street(text).directions), among=cells[directions])
        < 0.5
    ):
        after = [header for header in directions if says(header, r"suf|sfx|post|quad")]
        parts = [*[header for header in directions if header not in after][:1], label, *after[:1]]
    if _typed(cells[label]) < 0.5:
        at = parts.index(label) + 1
        parts[at:at] = part(r"typ|suf|sfx", addresses.TYPES)[:1]
    return _joined(cells, parts).where(cells[label].notna(), "")


def whole_addresses(layer: "gpd.GeoDataFrame", label: str | None = None) -> pd.Series:
    """Of address points: a column's, or else each number with its street. It is "" where there is none."""
    cells = osm.attributes(layer)
    if (label := label or address_column(cells)) and _numbered(cells[label]) > 0.5:
        return cells[label].fillna("")
    headed = (
        h
        for h in cells
        if says(h, r"^number$|house|^(addr?e?s?s?|st|street|str) ?(num|no\b|nbr)|^hnr?$|civic")
    )
    number = next((h for h in headed if _share(cells[h], lambda text: text[0].isdecimal()) > 0.8), None)
    if number is None:
        return pd.Series("", cells.index, dtype="str")
    streets = whole_names(cells.drop(columns=number), label if label != number else None)
    return (cells[number] + " " + streets).where(streets != "").fillna("")


def address_column(cells: pd.DataFrame) -> str | None:
    return next(
        (header for header in cells if says(header, "add?r") and _numbered(cells[header]) > 0.5), None
    )


def read_address_points(layer: "gpd.GeoDataFrame", label: str | None = None) -> Directory:
    """From `read_layer`. A parcel or a building stands for a point inside it."""
    texts = whole_addresses(layer, label)
    if not (texts != "").any():
        raise InputError(
            "The address points have no addresses. They need a column of whole addresses, or a column of house "
            "numbers and one of street names."
        )
    towns = (next(iter(own), "") for own in _towns(osm.attributes(layer)))
    parsed = [
        each._replace(town=each.town or town)
        for each, town in zip(map(addresses.parse, texts), towns, strict=True)
    ]
    return Directory.of_points(parsed, shapely.get_coordinates(shapely.point_on_surface(layer.geometry)))


def _share(values: pd.Series, test: Callable[[str], bool], among: pd.DataFrame | None = None) -> float:
    """Of some of the values that are filled, in the rows where `among` has any."""
    filled = (values if among is None else values[among.notna().any(axis=1)]).dropna()
    some = filled.iloc[:: len(filled) // 500 + 1]
    return sum(map(test, some)) / max(len(some), 1)


def _typed(values: pd.Series) -> float:
    return _share(values, lambda text: bool(addresses.street(text).type))


def _numbered(values: pd.Series) -> float:
    return _share(values, lambda text: addresses.parse(text).low is not None)


def _joined(cells: pd.DataFrame, headers: Sequence[str]) -> pd.Series:
    first, *rest = (cells[header].fillna("") for header in headers)
    return (first.str.cat(rest, " ") if rest else first).str.strip()


def _by_row(columns: Sequence[pd.Series], rows: int) -> list[tuple[str, ...]]:
    if not columns:
        return [()] * rows
    return [tuple(filter(None, row)) for row in zip(*(column.tolist() for column in columns), strict=True)]


def _towns(cells: pd.DataFrame) -> list[tuple[str, ...]]:
    columns = (cells[header].fillna("") for header in cells if says(header, _TOWN))
    return _by_row(
        [each.map({text: addresses.town(text) for text in set(each)}) for each in columns], len(cells)
    )


def _ranges(cells: pd.DataFrame) -> pd.DataFrame:
    """Each side's first and last number. A second set, such as the potential ranges, fills the gaps."""
    squashed = {header: words(header).replace(" ", "") for header in sorted(cells, key=len)}

    def numbers(side: str, end: str) -> list[pd.Series]:
        form = f"{_FILLER}(({side}){_FILLER}({end})|({end}){_FILLER}({side})){_FILLER}"
        # A bare "from" and "to" are as often nodes or cross streets.
        headers = (
            h
            for h, text in squashed.items()
            if len(text) < 40 and re.fullmatch(form, text) and (side or len(text) > 4)
        )
        whole = (
            cells[header].where(cells[header].str.fullmatch(r"[0-9][0-9-]*(\.0+)?")) for header in headers
        )
        values = (each.str.replace("-", "").astype("float64[pyarrow]").astype(float) for each in whole)
        return [each.where(each.between(1, 999_999)) for each in values]

    found: list[pd.DataFrame] = []
    for side, spelled in _SIDES.items():
        if side or not found:
            for first, last in zip(*(numbers(spelled, end) for end in _ENDS), strict=False):
                # A range from 0 is the unit block.
                ends = {
                    "first": first.fillna(2 - last % 2).where(first.notna() | (last < 200), last),
                    "last": last.fillna(first),
                }
                found.append(pd.DataFrame({"row": cells.index, "side": side, **ends}).dropna())
    ranges = pd.concat(found) if found else pd.DataFrame(columns=["row", "side", "first", "last"])
    return ranges.drop_duplicates(["row", "side"]).astype(int)


def _roads(cells: pd.DataFrame, names: np.ndarray, lines: np.ndarray) -> Ints:
    def kind(text: str) -> int:
        return next((road for road, pattern in _ROADS.items() if re.search(pattern, text.lower())), -1)

    columns = (cells[header].fillna("") for header in cells if says(header, _CLASS))
    read = [each.map({text: kind(text) for text in set(each)}).to_numpy(int) for each in columns]
    if telling := [each for each in read if (each >= 0).mean() > 0.5 and Road.MAIN in each]:
        # Of several, the one that knows the city's own main streets, and not only the state's.
        best = max(telling, key=lambda each: min((each == Road.MAIN).mean(), (each == Road.LOCAL).mean()))
        return np.where(best < 0, Road.LOCAL, best)
    lengths = (
        pd.Series(shapely.length(lines))
        .groupby(names)
        .sum()
        .drop("", errors="ignore")
        .sort_values(ascending=False)
    )
    longest = lengths.index[lengths.cumsum() <= MAIN_SHARE * lengths.sum()]
    return np.where(pd.Series(names).isin(longest), Road.MAIN, Road.LOCAL)
