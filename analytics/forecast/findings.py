"""The hot spots, the comparison of models, and the risk terrain."""

from functools import partial

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.gated import focus
from analytics.analysis.register import finding
from analytics.forecast import behind, gated
from analytics.forecast.options import (
    BacktestOptions,
    ForecastOptions,
    RepeatOptions,
    SheetOptions,
    TrendOptions,
)
from analytics.forecast.run.hot_spots import model_warnings, tested_layer
from analytics.forecast.run.layers import stored_layers
from analytics.forecast.run.sheet import patrol_sheet
from analytics.forecast.views import areas as view
from analytics.forecast.views import boxes, comparison, models, repeats, terrain
from analytics.forecast.views.sheet import sheet_html, sheet_map, sheet_notes, sheet_table
from analytics.render.exports import Download, layer_downloads, table_download
from analytics.render.finding import Finding
from analytics.render.maps import Features, Map


@finding("forecast.hot_spots", "Hot spots", public=True)
def hot_spots(context: Context, options: ForecastOptions) -> Finding:
    found = gated.patrol(context, options)
    layers = [found.risk, boxes.box_features(found.boxes, found.box_m, context.units)]
    return Finding(
        found.sentence,
        warnings=found.warnings,
        map=Map(list(filter(None, layers)), backdrop(context), focus(context)),
        table=boxes.box_table(found.boxes),
        notes=found.notes,
        internals=[found.settings],
        downloads=layer_downloads("boxes", lambda: found.boxes) if len(found.boxes) else (),
        behind=behind.boxes(context, options, found.boxes),
        pinned=True,
    )


@finding("forecast.patrol_sheet", "Patrol sheet")
def sheet(context: Context, options: SheetOptions) -> Finding:
    incidents = context.incidents
    found = patrol_sheet(incidents, options, stored_layers(context))
    shown = sheet_map(found, backdrop(context), context.units)
    page = Download(
        "Sheet to print",
        "patrol-sheet.html",
        partial(sheet_html, found, incidents, shown.backdrop),
        primary=True,
    )
    return Finding(
        boxes.sentence(found.forecast),
        warnings=found.forecast.warnings,
        map=shown,
        table=sheet_table(found),
        notes=sheet_notes(found),
        downloads=[page],
        behind=behind.boxes(context, options.forecast, found.boxes),
        pinned=True,
    )


@finding("forecast.model_comparison", "Models compared", public=True)
def model_comparison(context: Context, options: BacktestOptions) -> Finding:
    result = gated.scores(context, options)
    table = comparison.score_table(result.scores)
    charts, downloads = [], [table_download("Scores (CSV)", "scores", table)]
    if result.windows:
        charts = [comparison.coverage_chart(result.windows), comparison.window_chart(result.windows)]
        downloads += layer_downloads("tested-boxes", lambda: tested_layer(result), (".geojson",))
    return Finding(
        comparison.verdict(result, options.days),
        warnings=result.warnings,
        charts=charts,
        table=table,
        notes=result.notes,
        downloads=downloads,
    )


@finding("forecast.risk_terrain", "Risk terrain", public=True)
def risk_terrain(context: Context, options: ForecastOptions) -> Finding:
    model, surface, notes = gated.risk_terrain(context, options)
    if not model.effects:
        return Finding(terrain.sentence(model, context.units), notes=notes)
    table = terrain.effect_table(model, context.units)
    return Finding(
        terrain.sentence(model, context.units),
        warnings=model_warnings(model),
        map=Map([surface], backdrop(context), focus(context)) if surface else None,
        table=table,
        notes=[*notes, terrain.CAUTION],
        internals=[models.settings(model, context.units)],
        downloads=[table_download("Factors (CSV)", "risk-factors", table)],
    )


@finding("forecast.area_trends", "Area trends", public=True)
def area_trends(context: Context, options: TrendOptions) -> Finding:
    result, charted = gated.area_trends(context, options)
    trends, period = result.trends, result.horizon
    shown = result.areas.sort_values("forecast", ascending=False, kind="stable")
    table = view.trend_table(shown)
    cells = [f"Cells are {context.units.distance(result.cell_m)} wide."] if result.cell_m else []
    return Finding(
        view.trend_sentence(shown, trends, period),
        warnings=result.warnings,
        map=_map(context, view.severity_features(shown)),
        charts=[*(view.trend_chart(*series, period) for series in charted), view.error_chart(trends)],
        table=table,
        notes=[*result.notes, *cells, view.METHOD_NOTE],
        downloads=[table_download("Forecasts (CSV)", "area-trends", table)],
        behind=behind.areas(context, shown),
    )


@finding("forecast.officer_placement", "Officer placement", public=True)
def officer_placement(context: Context, options: TrendOptions) -> Finding:
    placed = gated.officers(context, options)
    shown, table = placed.areas, view.roster_table(placed.areas, placed.forecast)
    layer = shown.dropna(subset="geometry")[["area", "officers", "forecast", "geometry"]].round(
        {"forecast": 2}
    )
    return Finding(
        view.roster_sentence(shown, placed.officers, placed.period),
        warnings=placed.warnings,
        map=_map(context, view.officer_features(shown)),
        table=table,
        notes=[view.roster_note(options.minimum, options.cap)],
        downloads=[
            table_download("Roster (CSV)", "roster", table),
            *(layer_downloads("placement", lambda: layer, (".geojson",)) if len(layer) else ()),
        ],
        behind=behind.areas(context, shown),
    )


def _map(context: Context, layers: list[Features]) -> Map | None:
    return Map(layers, backdrop(context)) if layers else None


@finding("forecast.near_repeats", "Near repeats", public=True)
def near_repeats(context: Context, options: RepeatOptions) -> Finding:
    result, notes = gated.near_repeats(context, options)
    table = repeats.knox_table(result, context.units)
    return Finding(
        repeats.sentence(result, context.units),
        charts=[repeats.ratio_chart(table)],
        table=table,
        notes=[
            *notes,
            repeats.method_note(result),
        ],
        downloads=[table_download("Knox table (CSV)", "near-repeats", table)],
    )
