"""Area trends and the placement of officers."""

from dataclasses import replace

import geopandas as gpd

from analytics import words
from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.forecast.areas import AreaForecast, TrendOptions, forecast_areas, roster
from analytics.analyses.forecast.layers import stored_layers
from analytics.privacy import SMALLEST_CELL_M, SMALLEST_COUNT
from analytics.views.exports import layer_downloads, table_download
from analytics.views.finding import Finding
from analytics.views.forecast import areas as view
from analytics.views.maps import Features, Map


@finding("forecast", "Area trends", public=True)
def area_trends(context: Context, options: TrendOptions) -> Finding:
    result = _forecast(context, options)
    trends, period = result.trends, view.Period(result.start, result.days, result.last)
    shown, withheld = _shown(context, result.areas.sort_values("forecast", ascending=False, kind="stable"))
    charts = []
    if context.detail:
        named = shown.index[shown["area"] == options.charted]
        row = named[0] if len(named) else shown.index[0]
        interval = trends.low[row], trends.high[row]
        charts.append(
            view.trend_chart(shown["area"][row], trends.history[row], trends.forecast[row], interval, period)
        )
    if context.detail or not ((result.counts > 0) & (result.counts < SMALLEST_COUNT)).any():
        total = trends.history.sum(axis=0), trends.forecast.sum()
        charts.append(view.trend_chart("All areas", *total, trends.total_interval, period))
    table = view.trend_table(shown)
    cells = [f"Cells are {context.units.distance(result.cell_m)} wide."] if result.cell_m else []
    return Finding(
        view.trend_sentence(shown, trends, period),
        warnings=[*result.warnings, *withheld],
        map=_map(context, view.area_features(shown, "forecast", "Forecast severity")),
        charts=[*charts, view.error_chart(trends)],
        table=table,
        notes=[f"{context.selection()}.", *result.notes, *cells, view.METHOD_NOTE],
        downloads=[table_download("Forecasts (CSV)", "area-trends", table, public=True)],
    )


@finding("forecast", "Officer placement", public=True)
def officer_placement(context: Context, options: TrendOptions) -> Finding:
    result = _forecast(context, options)
    placed = roster(result, options)
    shown, withheld = _shown(context, placed)
    table, period = (
        view.roster_table(shown, placed["forecast"].sum()),
        view.Period(result.start, result.days, result.last),
    )
    layer = shown.dropna(subset="geometry")[["area", "officers", "forecast", "geometry"]].round(
        {"forecast": 2}
    )
    return Finding(
        view.roster_sentence(shown, int(placed["officers"].sum()), period),
        warnings=withheld,
        map=_map(context, view.area_features(shown, "officers", "Officers")),
        table=table,
        notes=[view.roster_note(options.minimum, options.cap)],
        downloads=[
            table_download("Roster (CSV)", "roster", table, public=True),
            *(layer_downloads("placement", lambda: layer, (".geojson",), public=True) if len(layer) else ()),
        ],
    )


def _forecast(context: Context, options: TrendOptions) -> AreaForecast:
    if options.cell_m and not context.detail:
        options = replace(options, cell_m=max(options.cell_m, SMALLEST_CELL_M))
    return forecast_areas(replace(context.incidents, detail=True), options, stored_layers(context.workspace))


def _shown(context: Context, areas: gpd.GeoDataFrame) -> tuple[gpd.GeoDataFrame, list[str]]:
    """The areas that this reader may see, and a warning about the rest."""
    small = areas["incidents"].between(1, SMALLEST_COUNT - 1) & (not context.detail)
    said = f"This link withholds {words.counted(int(small.sum()), 'area')} with fewer than {SMALLEST_COUNT} incidents."
    return areas[~small], [said] if small.any() else []


def _map(context: Context, layers: list[Features]) -> Map | None:
    return Map(layers, backdrop(context)) if layers else None
