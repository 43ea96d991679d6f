"""The list of the selected incidents, and their counts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import shapely

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.gated import density, selection
from analytics.analysis.register import finding
from analytics.core import schema, words
from analytics.incidents import behind, gated, views
from analytics.incidents.options import IncidentOptions
from analytics.incidents.run import BLOCK_ROWS, Tally, block, listed_columns
from analytics.render.colors import GREEN
from analytics.render.exports import Download, table_download
from analytics.render.finding import Finding
from analytics.render.maps import Features, Layer, Map
from analytics.render.workbook import MOST_ROWS, workbook_bytes
from analytics.spatial.projection import extent
from analytics.spatial.shapes import circle, polygons
from analytics.store.incidents import DatasetColumn

MOST_DOTS, MOST_PRINTED = 2_500, 2_000
MOST_DOWN, MOST_ALONG = 600, 60


@finding("incidents.list", "The incidents")
def listing(context: Context, options: IncidentOptions) -> Finding:
    incidents = context.incidents
    incidents.require_any()
    summary, columns = incidents.summary(), listed_columns(incidents, options)

    def table(most: int) -> pd.DataFrame:
        rows = block(incidents, replace(options, every_column=False), 0, most)
        return views.as_text(rows, columns, incidents.filter.geography)

    notes = []
    if summary.located and (unmapped := summary.incidents - summary.located):
        notes.append(f"Not on the map: {words.counted(unmapped, 'incident')} without coordinates.")
    if summary.located > MOST_DOTS:
        notes.append(f"The map has a dot for each place once {MOST_DOTS:,} incidents or fewer match.")
    if summary.incidents > MOST_ROWS:
        notes.append(f"An Excel file takes up to {MOST_ROWS:,} rows, and a CSV file any number.")
    # A viewer gets only the columns that the link was made with.
    files = replace(
        options, show=tuple(columns), every_column=options.every_column and not context.wording.discreet
    )
    return Finding(
        views.sentence(incidents),
        map=selection_map(context),
        table=table(BLOCK_ROWS),
        long_table=lambda: table(MOST_PRINTED),
        all_rows=summary.incidents,
        notes=[*notes, "A file has a row for each offense of an incident."],
        downloads=views.downloads(incidents, files),
    )


def selection_map(context: Context) -> Map | None:
    """The incidents, within the filter's circles and shapes. Those would tell a viewer where their centers are."""
    incidents = context.incidents
    if not incidents.everything().summary().located:
        return None
    centers, parts = dict(incidents.centers), [] if context.wording.discreet else incidents.filter.parts
    shapes = [circle(*centers[text], part.radius_m or 0) for part in parts for text in part.near]
    shapes += [polygons(part.inside) for part in parts if part.inside]
    layers: list[Layer] = []
    bounds = None
    if (located := incidents.summary().located) > MOST_DOTS:
        layers = [density(context)]
    elif located:
        spots = incidents.query("incidents/spots")
        counts, names = spots["incidents"].to_numpy(), spots["address"].astype("string").fillna("")
        tips = [
            f"{name}\n{words.counted(count, 'incident')}".strip()
            for name, count in zip(names, counts, strict=True)
        ]
        size = np.minimum(3 + np.sqrt(counts), 14)
        layers = [Features.points("Incidents", spots["lon"], spots["lat"], size=size, opacity=0.8, tips=tips)]
        bounds = extent(spots["lon"], spots["lat"])
    if shapes:
        outlines = shapely.simplify(
            shapes, np.ptp(shapely.total_bounds(shapes).reshape(2, 2), axis=0).max() / 2000
        )
        layers.append(edge := Features("The filter's edge", outlines, GREEN, filled=False))
        bounds = edge.bounds()
    return Map(layers, backdrop(context), bounds)


@finding("incidents.counts", "The counts", public=True)
def counts(context: Context, options: IncidentOptions) -> Finding:
    found = gated.counts(context, options.by or schema.OFFENSE, options.across)
    keys = [each.key for each in (found.by, found.across) if each]
    names, shown = views.names_of(found, context.filter.geography), _cut(found)
    table, notes = views.count_table(shown, names), []
    if shown is not found:
        notes.append(
            f"Only {MOST_DOWN} rows and {MOST_ALONG} columns are shown. The totals and the files have all."
        )
    if any(each is not None and each.sum() > found.total for each in (found.down, found.along)):
        notes.append("An incident with rows of several values counts under each, and once in a total.")
    if {schema.HOUR, schema.WEEKDAY} & {*keys}:
        notes.append("An incident counts at its start.")
    if {schema.WEEK, schema.MONTH, schema.YEAR} & {*keys}:
        notes.append(
            "The first and last period may be partial."
            + " A week is named by its Monday." * (schema.WEEK in keys)
        )
    about = {"Filter": selection(context), "Counted by": " and ".join(names)}
    return Finding(
        views.count_sentence(found, names),
        charts=[views.count_chart(shown, names)] if len(views.marks(shown)) else [],
        table=table,
        notes=notes,
        downloads=[
            Download(
                "Excel",
                "counts.xlsx",
                lambda: workbook_bytes({"Counts": views.count_table(found, names)}, about),
            ),
            table_download("CSV", "counts", lambda: views.count_table(found, names)),
        ],
        behind=behind.counts(context.filter, shown, table),
    )


def _cut(found: Tally) -> Tally:
    """To what a page can hold: the latest dates, and otherwise the first values."""

    def kept(column: DatasetColumn, most: int) -> slice:
        return slice(-most, None) if column.is_date or column.key == schema.MONTH else slice(most)

    rows = kept(found.by, MOST_DOWN)
    if found.across is None or found.along is None or found.cells is None:
        return replace(found, down=found.down.iloc[rows]) if len(found.down) > MOST_DOWN else found
    if len(found.down) <= MOST_DOWN and len(found.along) <= MOST_ALONG:
        return found
    columns = kept(found.across, MOST_ALONG)
    return replace(
        found,
        down=found.down.iloc[rows],
        along=found.along.iloc[columns],
        cells=found.cells.iloc[rows, columns],
    )
