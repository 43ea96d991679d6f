"""The hot spots, the comparison of models, and the risk terrain."""

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.forecast import gated
from analytics.analyses.forecast.boxes import tested_layer
from analytics.analyses.forecast.options import ComparisonOptions, ForecastOptions
from analytics.analyses.gated import focus, selection
from analytics.views.exports import layer_downloads, table_download
from analytics.views.finding import Finding
from analytics.views.forecast import boxes, comparison, models, terrain
from analytics.views.maps import Map


@finding("forecast", "Hot spots", public=True)
def hot_spots(context: Context, options: ForecastOptions) -> Finding:
    found = gated.patrol(context, options)
    layers = [found.risk, boxes.box_features(found.boxes, found.box_m, context.units)]
    return Finding(
        found.sentence,
        warnings=found.warnings,
        map=Map(list(filter(None, layers)), backdrop(context), focus(context)),
        table=boxes.box_table(found.boxes),
        notes=[f"{selection(context)}.", *found.notes],
        downloads=layer_downloads("boxes", lambda: found.boxes) if len(found.boxes) else (),
    )


@finding("forecast", "Models compared", public=True)
def model_comparison(context: Context, options: ComparisonOptions) -> Finding:
    result = gated.scores(context, options)
    table = comparison.score_table(result.scores)
    charts, downloads = [], [table_download("Scores (CSV)", "scores", table)]
    if result.windows:
        charts = [comparison.coverage_chart(result.windows), comparison.window_chart(result.windows)]
        downloads += layer_downloads("tested-boxes", lambda: tested_layer(result), (".geojson",))
    return Finding(
        comparison.verdict(result.scores, options.forecast.days),
        charts=charts,
        table=table,
        notes=[f"{selection(context)}.", *result.notes],
        downloads=downloads,
    )


@finding("forecast", "Risk terrain", public=True)
def risk_terrain(context: Context, options: ForecastOptions) -> Finding:
    model, surface, notes = gated.risk_terrain(context, options)
    if not model.effects:
        return Finding(terrain.sentence(model, context.units), notes=[f"{selection(context)}.", *notes])
    table = terrain.effect_table(model, context.units)
    return Finding(
        terrain.sentence(model, context.units),
        warnings=models.warnings(model),
        map=Map([surface], backdrop(context), focus(context)) if surface else None,
        table=table,
        notes=[f"{selection(context)}.", *notes, models.settings(model, context.units), terrain.CAUTION],
        downloads=[table_download("Factors (CSV)", "risk-factors", table)],
    )
