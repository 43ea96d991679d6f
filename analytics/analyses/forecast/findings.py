"""The hot spots, the comparison of models, and the risk terrain."""

from dataclasses import replace

from analytics import words
from analytics.analyses.backdrop import backdrop, focus
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.forecast.boxes import box_layer, tested_layer
from analytics.analyses.forecast.layers import stored_layers
from analytics.analyses.forecast.options import ComparisonOptions, ForecastOptions
from analytics.analyses.forecast.runs import compare, fit_terrain, forecast
from analytics.forecast.study import USUAL_BOX_M
from analytics.privacy import SMALLEST_COUNT
from analytics.views.exports import layer_downloads, table_download
from analytics.views.finding import Finding
from analytics.views.forecast import boxes, comparison, models, terrain
from analytics.views.maps import Map


@finding("forecast", "Hot spots", public=True)
def hot_spots(context: Context, options: ForecastOptions) -> Finding:
    incidents, layers = context.incidents, stored_layers(context.workspace)
    # The forecast reads no address, so viewers and editors share one.
    result = forecast(replace(incidents, detail=True), options, layers)
    if not context.detail and result.spots.study.box_m < USUAL_BOX_M:
        options = replace(options, cell_m=USUAL_BOX_M)  # a smaller box can hold a single home
        result = forecast(replace(incidents, detail=True), options, layers)
    spots, layer = result.spots, box_layer(incidents, result, options.method, layers)
    warnings, notes = list(result.warnings), list(result.notes)
    if not context.detail:
        notes.append("A box that was centered on one address is moved, so that it points to no home.")
        if withheld := len(spots.boxes) - len(layer):
            warnings.append(
                f"This link withholds {withheld:,} of the {words.counted(len(spots.boxes), 'box', 'boxes')}, "
                f"each with fewer than {SMALLEST_COUNT} past incidents."
            )
    return Finding(
        result.sentence,
        warnings=warnings,
        map=Map(
            [boxes.risk_surface(spots, context.units), boxes.box_features(layer, spots, context.units)],
            backdrop(context),
            focus(context),
        ),
        table=boxes.box_table(layer),
        notes=[f"{context.selection()}.", *notes, *boxes.method_notes(spots, result.score, context.units)],
        downloads=layer_downloads("boxes", lambda: layer, public=True) if len(layer) else (),
    )


@finding("forecast", "Models compared", public=True)
def model_comparison(context: Context, options: ComparisonOptions) -> Finding:
    result = compare(replace(context.incidents, detail=True), options, stored_layers(context.workspace))
    table, days = comparison.score_table(result.scores), options.forecast.days
    # With few boxes, a single box's or a single window's hits are small counts.
    charts = [comparison.coverage_chart(result.windows), comparison.window_chart(result.windows)]
    boxes_tested = layer_downloads("tested-boxes", lambda: tested_layer(result), (".geojson",))
    return Finding(
        comparison.verdict(result.scores, days),
        charts=charts if context.detail else [],
        table=table,
        notes=[
            f"{context.selection()}.",
            *result.notes,
            *comparison.method_notes(result.windows, days, context.units),
        ],
        downloads=[table_download("Scores (CSV)", "scores", table, public=True), *boxes_tested],
    )


@finding("forecast", "Risk terrain", public=True)
def risk_terrain(context: Context, options: ForecastOptions) -> Finding:
    model, notes = fit_terrain(
        replace(context.incidents, detail=True), options, stored_layers(context.workspace)
    )
    if not model.effects:
        return Finding(terrain.sentence(model, context.units), notes=[f"{context.selection()}.", *notes])
    table = terrain.effect_table(model, context.units)
    return Finding(
        terrain.sentence(model, context.units),
        warnings=models.warnings(model),
        map=Map([terrain.surface(model)], backdrop(context), focus(context)) if context.detail else None,
        table=table,
        notes=[f"{context.selection()}.", *notes, models.settings(model, context.units), terrain.CAUTION],
        downloads=[table_download("Factors (CSV)", "risk-factors", table, public=True)],
    )
