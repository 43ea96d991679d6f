"""What a new layer most likely is, and which of its columns names its shapes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from analytics.reading.headers import says

if TYPE_CHECKING:
    import geopandas as gpd

_NAME = r"name|nom|label|title"
# For each kind of layer, words in the header of its label column, best first.
_LABELS = {
    "areas": (r"beat", r"precinct|district|\bdist|zone|sector|neighbou?rhood|ward", _NAME),
    "factors": (r"factor", r"categor|type|kind|class|amenity|group"),
}
FEWEST_ADDRESS_POINTS = 2_000
_BOOKKEEPING = r"object ?id|^[fgo]id$|shape|global|length|perimeter|acres|\bsq"


def area_key(name: str) -> str:
    """Beat 0111 on a map is beat 111 in a table."""
    return name.casefold().removesuffix(".0").lstrip("0")


def guess_kind(layer: "gpd.GeoDataFrame") -> str:
    from analytics.reading.centerlines import whole_addresses

    shapes = set(layer.geom_type.str.removeprefix("Multi"))
    if shapes == {"Polygon"}:
        return "boundary" if len(layer) == 1 else "areas"
    if shapes == {"LineString"}:
        return "streets"
    # Bars have addresses too, but a city has only so many.
    many = len(layer) >= FEWEST_ADDRESS_POINTS
    return "addresses" if many and (whole_addresses(layer.head(500)) != "").mean() > 0.8 else "factors"


def guess_label(layer: "gpd.GeoDataFrame", kind: str, area_names: Iterable[str] = ()) -> str | None:
    """For areas, a column with the names that the incidents use comes first."""
    from analytics.reading.centerlines import address_column, name_column

    if kind in ("streets", "addresses"):
        cells = layer.drop(columns=layer.geometry.name)
        return (address_column(cells) if kind == "addresses" else None) or name_column(cells)
    columns = [c for c in layer.columns if c != layer.geometry.name and not says(c, _BOOKKEEPING)]
    values = {column: set(layer[column].dropna()) for column in columns}
    named = [c for pattern in _LABELS[kind] for c in columns if values[c] and says(c, pattern)]
    if kind != "areas":
        return next(iter(named), None)
    known = set(map(area_key, area_names))
    telling = [c for c in (*named, *columns) if 2 * len(values[c]) > len(layer)]
    shared = [c for c in telling if 2 * len(known & set(map(area_key, values[c]))) > len(values[c])]
    return next(iter(shared or telling or named), None)
