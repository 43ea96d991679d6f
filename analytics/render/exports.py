"""Tables and layers as files to download."""

import io
import re
import secrets
import shutil
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from analytics.core.disk import flush, put_in_place, scratch_folder
from analytics.errors import InputError

if TYPE_CHECKING:
    import geopandas as gpd

# A format's extension, its name for users, and GDAL's.
LAYER_FORMATS = {
    ".csv": ("CSV", ""),
    ".geojson": ("GeoJSON", "GeoJSON"),
    ".shp": ("Shapefile", "ESRI Shapefile"),
    ".mif": ("MapInfo", "MapInfo File"),
    ".gpkg": ("GeoPackage", "GPKG"),
}
# Outer rings run counterclockwise, and there is no crs member.
_RFC_7946: dict[str, Any] = {"RFC7946": "YES", "COORDINATE_PRECISION": 12}
LONGEST_REMARK = 170  # bytes, of the 255 that a file's name may have


@dataclass(frozen=True)
class Download:
    """A file that is built only when someone asks for it."""

    label: str
    filename: str
    build: Callable[[], bytes]
    primary: bool = False  # it is what the finding is for

    def of(self, selection: str) -> "Download":
        """With the filter's words in its name, as far as a name can hold them."""
        stem, dot, extension = self.filename.partition(".")
        said = file_stem(selection.replace(";", ",").replace(":", ""))
        short = said.encode()[:LONGEST_REMARK].decode(errors="ignore")
        return replace(self, filename=f"{stem} ({short}{'…' * (short != said)}){dot}{extension}")


def file_stem(name: str) -> str:
    """A user's name for something, without what a file's name cannot hold."""
    return " ".join(re.sub(r"[^\w\-(),&' ]", " ", name).split()) or "export"


def csv_bytes(table: pd.DataFrame) -> bytes:
    """A CSV that Excel opens in the right encoding, and in which no text runs as a formula."""
    safe = pd.concat([defused(column) for _, column in table.items()], axis=1) if table.shape[1] else table
    header = list(defused(pd.Series(table.columns.astype(str)))) or True
    return str(safe.to_csv(index=False, header=header, lineterminator="\r\n")).encode("utf-8-sig")


def defused(column: pd.Series) -> pd.Series:
    """With an apostrophe before any text that a spreadsheet would run."""
    if column.dtype.kind in "biufMm":
        return column
    text = column.astype("string")
    formula = text.str.match(r"\s*[=+\-@]|[\t\r]") & ~text.str.fullmatch(r"[+-]?\d+(\.\d+)?")
    return text.mask(formula.fillna(False), "'" + text)


def layer_files(layer: "gpd.GeoDataFrame", filename: str) -> dict[str, bytes]:
    """The files of a WGS84 layer, by name. The extension picks the format; a shapefile is several files."""
    extension = Path(filename).suffix.lower()
    if extension not in LAYER_FORMATS:
        raise InputError(
            f"Cannot tell a format from {filename}. End it in {', '.join(LAYER_FORMATS)} or .zip."
        )
    if extension == ".csv":
        table = pd.DataFrame(layer.drop(columns=layer.geometry.name))
        if not {"lon", "lat"} <= set(table):
            inside = layer.geometry.representative_point()
            table = table.assign(lon=inside.x.round(6), lat=inside.y.round(6))
        return {filename: csv_bytes(table)}
    options = {".geojson": _RFC_7946}.get(extension, {})
    if extension == ".mif":
        layer, options = _for_mapinfo(layer)
    with scratch_folder() as folder:
        layer.to_file(folder / filename, driver=LAYER_FORMATS[extension][1], index=False, **options)
        files = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
    return files | ({filename: _versioned(files[filename], layer)} if extension == ".mif" else {})


def _for_mapinfo(layer: "gpd.GeoDataFrame") -> tuple["gpd.GeoDataFrame", dict[str, Any]]:
    """With no newer type or character set than its content needs, so that an old MapInfo opens it too."""
    whole = layer.select_dtypes("integer")
    small = {name: "Int32" for name in whole if not (whole[name].abs() >= 2**31).any()}
    plain = layer.drop(columns=layer.geometry.name).to_csv().isascii()
    return layer.astype(small), {} if plain else {"layer_options": {"ENCODING": "UTF-8"}}


def _versioned(mif: bytes, layer: "gpd.GeoDataFrame") -> bytes:
    """GDAL's version number misses large shapes, large whole numbers and UTF-8."""
    first, _, rest = mif.partition(b"\n")
    newest = 1520 * bool(re.search(rb'^Charset "UTF-8"| LargeInt\s*$', rest, re.M))
    points = layer.count_coordinates().max()
    large = 800 * (points > 1_048_572) or 450 * (points > 32_767)
    return b"Version %d\n" % max(int(first.split()[1]), large, newest) + rest


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in files.items():
            zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def table_download(label: str, stem: str, table: pd.DataFrame | Callable[[], pd.DataFrame]) -> Download:
    """A CSV of a table or, if it is costly, of what a function returns."""
    return Download(label, f"{stem}.csv", lambda: csv_bytes(table() if callable(table) else table))


def layer_downloads(
    stem: str,
    layer: Callable[[], "gpd.GeoDataFrame"],
    extensions: Sequence[str] = (".csv", ".geojson", ".shp"),
) -> tuple[Download, ...]:
    """One download per format. Formats of several files come zipped."""

    def download(extension: str) -> Download:
        name, zipped = stem + extension, extension in (".shp", ".mif")

        def build() -> bytes:
            files = layer_files(layer(), name)
            return zip_bytes(files) if zipped else files[name]

        return Download(LAYER_FORMATS[extension][0], f"{name}.zip" if zipped else name, build)

    return tuple(map(download, extensions))


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files, named by relative paths, under a folder. If one cannot be written, the old ones all stay."""
    partials = {}
    try:
        for name, content in files.items():
            if (folder / name).exists() and not (folder / name).is_file():  # such as a pipe
                (folder / name).write_bytes(content)
                continue
            final = (folder / name).resolve()
            final.parent.mkdir(parents=True, exist_ok=True)
            partials[final] = partial = final.with_name(f".{secrets.token_hex(8)}.partial")
            partial.touch()
            if final.exists():
                shutil.copymode(final, partial)
            partial.write_bytes(content)
            flush(partial)
        for final, partial in partials.items():
            put_in_place(partial, final)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. What was there is unchanged. Choose another place."
        ) from error
    finally:
        for partial in filter(Path.exists, partials.values()):
            partial.unlink()


def write_layer(path: Path, layer: "gpd.GeoDataFrame") -> None:
    """Write a layer in the format that the extension names; .zip is a zipped shapefile."""
    if path.suffix.lower() == ".zip":
        shapefile = layer_files(layer, f"{path.stem.removesuffix('.shp')}.shp")
        write_files(path.parent, {path.name: zip_bytes(shapefile)})
    else:
        write_files(path.parent, layer_files(layer, path.name))
