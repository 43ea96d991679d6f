"""Area trends and the placement of officers."""

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.forecast import gated
from analytics.analyses.forecast.areas import TrendOptions
from analytics.analyses.gated import selection
from analytics.views.exports import layer_downloads, table_download
from analytics.views.finding import Finding
from analytics.views.forecast import areas as view
from analytics.views.maps import Features, Map


@finding("forecast", "Area trends", public=True)
def area_trends(context: Context, options: TrendOptions) -> Finding:
    result, charted = gated.area_trends(context, options)
    trends, period = result.trends, view.Period(result.start, result.days, result.last)
    shown = result.areas.sort_values("forecast", ascending=False, kind="stable")
    table = view.trend_table(shown)
    cells = [f"Cells are {context.units.distance(result.cell_m)} wide."] if result.cell_m else []
    return Finding(
        view.trend_sentence(shown, trends, period),
        warnings=result.warnings,
        map=_map(context, view.area_features(shown, "forecast", "Forecast severity")),
        charts=[*(view.trend_chart(*series, period) for series in charted), view.error_chart(trends)],
        table=table,
        notes=[f"{selection(context)}.", *result.notes, *cells, view.METHOD_NOTE],
        downloads=[table_download("Forecasts (CSV)", "area-trends", table)],
    )


@finding("forecast", "Officer placement", public=True)
def officer_placement(context: Context, options: TrendOptions) -> Finding:
    placed = gated.officers(context, options)
    shown, table = placed.areas, view.roster_table(placed.areas, placed.forecast)
    layer = shown.dropna(subset="geometry")[["area", "officers", "forecast", "geometry"]].round(
        {"forecast": 2}
    )
    return Finding(
        view.roster_sentence(shown, placed.officers, placed.period),
        warnings=placed.warnings,
        map=_map(context, view.area_features(shown, "officers", "Officers")),
        table=table,
        notes=[view.roster_note(options.minimum, options.cap)],
        downloads=[
            table_download("Roster (CSV)", "roster", table),
            *(layer_downloads("placement", lambda: layer, (".geojson",)) if len(layer) else ()),
        ],
    )


def _map(context: Context, layers: list[Features]) -> Map | None:
    return Map(layers, backdrop(context)) if layers else None
