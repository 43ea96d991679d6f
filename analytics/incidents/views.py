"""A selection as sentences, tables, charts and files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analytics.core import schema, words
from analytics.errors import InputError
from analytics.incidents.options import IncidentOptions
from analytics.incidents.run import MAIN, PLACE, Tally, all_rows, is_ordered, without_repeats
from analytics.render.colors import BLUE, HEAT
from analytics.render.exports import Download, csv_bytes, layer_downloads, write_files, write_layer
from analytics.render.listing import when
from analytics.render.workbook import MOST_ROWS, require_room, workbook_bytes
from analytics.store.incidents import Incidents, described

if TYPE_CHECKING:
    import geopandas as gpd

BLANK, TOTAL = "(blank)", "Total"
MOST_BARS = 25
_PLAIN = dict(
    zip((*MAIN, *PLACE), ("id", "start", "end", "offense", "address", "area", "lon", "lat"), strict=True)
)


def sentence(incidents: Incidents) -> str:
    count = incidents.summary().incidents
    whole = Incidents(incidents.source).summary().incidents
    if count == whole:
        return f"These are all {words.counted(count, 'incident')} in the data."
    return f"{words.counted(count, 'incident')} {'matches' if count == 1 else 'match'}, of {whole:,} in the data."


def plain(rows: pd.DataFrame) -> pd.DataFrame:
    """The standard columns, as `schema.ROWS` names them."""
    named = rows[[schema.PRECISION, *_PLAIN]].set_axis(["precision", *_PLAIN.values()], axis=1)
    return named.astype({"lon": float, "lat": float, "start": "datetime64[us]", "end": "datetime64[us]"})


def headers(columns: Sequence[str], geography: str | None) -> list[str]:
    """The export's own are kept. Beatlens's give way to them."""
    named = [
        geography if key == schema.AREA and geography not in (None, schema.FILE_AREA) else key
        for key in columns
    ]
    turns = sorted(range(len(columns)), key=lambda at: columns[at] != schema.label(columns[at]))
    names = dict(zip(turns, words.distinct([schema.label(str(named[at])) for at in turns]), strict=True))
    return [names[at] for at in range(len(columns))]


def as_text(rows: pd.DataFrame, columns: Sequence[str], geography: str | None) -> pd.DataFrame:
    """For reading: a number may be a code, and gets no commas."""

    def text(key: str) -> pd.Series:
        if key in (schema.START, schema.END):
            return when(rows[key], rows[schema.PRECISION])
        written = rows[key].astype("string")
        return written.str.removesuffix(".0") if rows[key].dtype.kind == "f" else written

    names = headers(columns, geography)
    return pd.DataFrame({name: text(key).array for name, key in zip(names, columns, strict=True)})


def exported(incidents: Incidents, options: IncidentOptions, also: Sequence[str] = ()) -> pd.DataFrame:
    """Beside the export's own columns, Beatlens's stand only where they say something else. `also` come last."""
    rows = all_rows(incidents, options, also).drop(columns=schema.PRECISION).reset_index(drop=True)
    last = rows[list(also)]
    if options.every_column or not options.show:
        rows = without_repeats(rows, keep=[key for key in rows if key not in _PLAIN])
    rows = rows.drop(columns=list(also), errors="ignore")
    return pd.concat([rows.set_axis(headers(list(rows), incidents.filter.geography), axis=1), last], axis=1)


def layer(incidents: Incidents, options: IncidentOptions) -> "gpd.GeoDataFrame":
    """An unmapped incident has no shape."""
    import geopandas as gpd
    import shapely

    rows = exported(incidents, options, PLACE)
    lon, lat = (rows.pop(key).to_numpy(float, na_value=np.nan) for key in PLACE)
    names = words.distinct(["geometry", "fid", "geom", *rows])[3:]
    # Map formats disagree on dates and on blanks among whole numbers, and agree on text.
    kinds = {"i": "Int64", "f": "Float64", "b": "boolean"}
    typed = {
        name: values.astype(kinds.get(values.dtype.kind, "string"))
        for name, (_, values) in zip(names, rows.items(), strict=True)
    }
    return gpd.GeoDataFrame(typed, geometry=np.where(np.isnan(lon), None, shapely.points(lon, lat)), crs=4326)


def workbook(incidents: Incidents, options: IncidentOptions) -> bytes:
    require_room(incidents.summary().incidents)
    rows = exported(incidents, options)
    return workbook_bytes({"Incidents": rows}, _about(incidents, {"Rows, one for each offense": len(rows)}))


def _about(incidents: Incidents, more: dict[str, object]) -> dict[str, object]:
    return {"Filter": described(incidents), "Incidents": incidents.summary().incidents, **more}


def downloads(incidents: Incidents, options: IncidentOptions) -> list[Download]:
    summary = incidents.summary()
    files = [Download("Excel", "incidents.xlsx", lambda: workbook(incidents, options))] * (
        summary.incidents <= MOST_ROWS
    )
    files.append(Download("CSV", "incidents.csv", lambda: csv_bytes(exported(incidents, options))))
    if summary.located:
        files += layer_downloads(
            "incidents", lambda: layer(incidents, options), (".geojson", ".gpkg", ".shp")
        )
    return files


def write(path: Path, incidents: Incidents, options: IncidentOptions) -> None:
    """In the format that the extension names."""
    tables: dict[str, Callable[[], bytes]] = {
        ".xlsx": lambda: workbook(incidents, options),
        ".csv": lambda: csv_bytes(exported(incidents, options)),
    }
    if (extension := path.suffix.lower()) in tables:
        write_files(path.parent, {path.name: tables[extension]()})
    elif extension in (".geojson", ".gpkg", ".shp", ".zip", ".mif"):
        write_layer(path, layer(incidents, options))
    else:
        raise InputError(
            f"Cannot tell a format from {path.name}. End it in .xlsx, .csv, .geojson, .gpkg, .shp, .zip or .mif."
        )


def names_of(found: Tally, geography: str | None) -> list[str]:
    return headers([each.key for each in (found.by, found.across) if each], geography)


def count_table(found: Tally, names: Sequence[str]) -> pd.DataFrame:
    """With its totals last. `names` are the two columns'."""
    labels = [*(value or BLANK for value in found.down.index), TOTAL]
    totals = pd.array([*found.down, found.total], "Int64")
    if found.cells is None or found.along is None:
        shares = (100 * totals.to_numpy(float, na_value=np.nan) / max(found.total, 1)).round(1)
        counted = pd.DataFrame({0: labels, 1: totals, 2: shares})
        return counted.set_axis(words.distinct([names[0], "Incidents", "Share (%)"]), axis=1)
    cells = pd.DataFrame(np.vstack([found.cells, found.along])).astype("Int64")
    table = pd.concat([pd.Series(labels), cells, pd.Series(totals)], axis=1)
    return table.set_axis(
        words.distinct([names[0], *(value or BLANK for value in found.along.index), TOTAL]), axis=1
    )


def count_sentence(found: Tally, names: Sequence[str]) -> str:
    lead = f"{words.counted(found.total, 'incident')}, by {' and '.join(names)}."
    counts = found.down if found.cells is None else found.cells.stack().dropna()
    counts = counts[[all(np.atleast_1d(values)) for values in counts.index]]
    if not (len(counts) and (most := counts.max())):
        return lead

    def named(name: str, value: str) -> str:
        return f"{name} {value}" if value.isdecimal() else value

    top = [" and ".join(map(named, names, np.atleast_1d(values))) for values in counts.index[counts == most]]
    each = " each" * (len(top) > 1)
    return f"{lead} Commonest: {words.listed(top, 3)}, with {most:,.0f}{each} ({words.percent(most / found.total)})."


def marks(found: Tally) -> pd.DataFrame:
    """What the chart draws: `down`, `along` and `Incidents`. Of values without an order, only the commonest."""

    def shown(counts: pd.Series, ordered: bool) -> pd.Index:
        return counts.index if ordered else counts.index[:MOST_BARS]

    down = shown(found.down, is_ordered(found.by))
    if found.cells is None or found.along is None or found.across is None:
        return pd.DataFrame({"down": down, "Incidents": found.down[down].to_numpy(float)})
    cells = found.cells.loc[down, shown(found.along, is_ordered(found.across))]
    return (
        cells.rename_axis(index="down", columns="along")
        .stack()
        .rename("Incidents")
        .astype(float)
        .reset_index()
    )


def count_chart(found: Tally, names: Sequence[str]) -> Any:
    import altair as alt

    from analytics.render.charts import clickable

    rows = marks(found).replace({"down": {"": BLANK}, "along": {"": BLANK}})
    fields = dict(zip(("down", "along"), names, strict=False))
    tips = [
        *(alt.Tooltip(f"{field}:N", title=name) for field, name in fields.items()),
        alt.Tooltip("Incidents:Q", format=","),
    ]
    chart, many = (
        alt.Chart(rows.assign(position=range(len(rows)))).encode(tooltip=tips),
        rows["down"].nunique(),
    )

    def axis(channel: Any, field: str) -> Any:
        upright = channel is alt.Y or rows[field].drop_duplicates().str.len().sum() < 100
        return channel(
            f"{field}:N",
            title=fields[field],
            sort=list(rows[field].unique()),
            axis=alt.Axis(labelLimit=260, labelOverlap=True, labelAngle=0 if upright else -45),
        )

    if found.across:
        color = alt.Color("Incidents:Q", scale=alt.Scale(range=["#fffbe6", *HEAT], zero=True))
        # The longer side runs across the page.
        x, y = ("down", "along") if many > max(MOST_BARS, rows["along"].nunique()) else ("along", "down")
        height = min(24 * rows[y].nunique(), 600) + 110
        return clickable(
            chart.mark_rect().encode(axis(alt.X, x), axis(alt.Y, y), color).properties(height=height)
        )
    bars, whole = chart.mark_bar(color=BLUE), alt.Axis(tickMinStep=1)
    if is_ordered(found.by):
        return clickable(
            bars.encode(axis(alt.X, "down"), alt.Y("Incidents:Q", axis=whole)).properties(height=320)
        )
    return clickable(
        bars.encode(alt.X("Incidents:Q", axis=whole), axis(alt.Y, "down")).properties(height=24 * many + 70)
    )
