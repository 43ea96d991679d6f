"""Each stage's findings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps

import geopandas as gpd
import numpy as np
import pandas as pd

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.register import finding
from analytics.core.arrays import Floats
from analytics.core.words import amount
from analytics.render.colors import BLUE, BLUES, ORANGE, Scale
from analytics.render.exports import Download, layer_downloads, table_download
from analytics.render.finding import Finding
from analytics.render.maps import Features, Map
from analytics.travel import gated
from analytics.travel.methods.distribution import top_pairs
from analytics.travel.options import WAYS, Stage, TravelOptions
from analytics.travel.run import stages
from analytics.travel.run.inputs import UNNAMED, TravelInputs
from analytics.travel.views import charts
from analytics.travel.views.files import (
    changed_links,
    changed_zones,
    leading_pairs,
    link_table,
    observed_table,
    predicted_csv,
    zone_table,
)
from analytics.travel.views.maps import (
    change_scale,
    closures,
    desire_lines,
    link_values,
    route_lines,
    zone_borders,
    zone_values,
)
from analytics.travel.views.reports import grid_remark
from analytics.travel.views.streets import by_street

LINES_ON_MAP, LINES_IN_TABLE = 40, 10
STREETS_IN_TABLE = 15
ROWS_IN_TABLE = 12
Table = Callable[[TravelInputs, TravelOptions], pd.DataFrame]
Compute = Callable[[Context, TravelOptions], Finding]


def _download(
    context: Context, options: TravelOptions, label: str, stem: str, table: Table
) -> list[Download]:
    """None for a default viewer, since it holds every count."""
    inputs = gated.rows(context, options)
    return [table_download(label, stem, partial(table, inputs, options))] if inputs else []


def _naming_a_grid(compute: Compute) -> Compute:
    """A grid that nobody asked for is a warning, and one that was chosen a note."""

    @wraps(compute)
    def computed(context: Context, options: TravelOptions) -> Finding:
        found = compute(context, options)
        if not (
            remark := grid_remark(TravelInputs.stored(context.workspace, options), options, context.units)
        ):
            return found
        if options.grid_m:
            return replace(found, notes=[remark, *found.notes])
        return replace(found, warnings=[remark, *found.warnings])

    return computed


@finding("travel.solved_trips", "Solved trips", public=True)
def solved_trips(context: Context, options: TravelOptions) -> Finding:
    zones, text = gated.zones(context, options), gated.report(context, options, Stage.SETUP)
    crimes = zone_values("Solved crimes", zones, gated.solved_crimes(context, options))
    return replace(
        text,
        map=Map([zone_borders(zones), crimes], backdrop(context)),
        notes=[
            *text.notes,
            "Only solved crimes have a known home, so every result describes the offenders who were caught.",
        ],
        downloads=_download(context, options, "Observed matrix", "observed", observed_table),
    )


@finding("travel.origins", "Where trips start", public=True)
@_naming_a_grid
def origins(context: Context, options: TravelOptions) -> Finding:
    return _finding(context, options, "origins")


@finding("travel.destinations", "Where trips end", public=True)
@_naming_a_grid
def destinations(context: Context, options: TravelOptions) -> Finding:
    return _finding(context, options, "destinations")


def _finding(context: Context, options: TravelOptions, name: str) -> Finding:
    zones, (text, trips, terms) = gated.zones(context, options), gated.trip_ends(context, options, name)
    title = f"Trips that {'start' if name == 'origins' else 'end'} here"
    layers = [zone_borders(zones), zone_values(title, zones, trips.balanced.to_numpy())]
    downloads = _download(context, options, "Trips by zone", "zones", zone_table)
    text = replace(text, map=Map(layers, backdrop(context)), downloads=downloads)
    if terms is None:
        return text
    rows = trips[["observed", "predicted"]].assign(zone=zones.ids)
    table = pd.DataFrame(
        {
            "Predictor": terms.term,
            "Coefficient": terms.estimate.map("{:.4g}".format),
            "Standard error": terms.error.map("{:.3g}".format),
            "p": [f"{p:.3f}" if p >= 0.001 else "< 0.001" for p in terms.p],
            "Tolerance": terms.tolerance.round(2),
        }
    )
    return replace(text, charts=[charts.residuals(rows.dropna())], table=table)


@finding("travel.between_zones", "Trips between zones", public=True)
@_naming_a_grid
def between_zones(context: Context, options: TravelOptions) -> Finding:
    zones, found = gated.zones(context, options), gated.flows(context, options)
    text, inputs = gated.report(context, options, Stage.DISTRIBUTION), gated.rows(context, options)
    seen, observed, predicted = found.observed, np.nan_to_num(found.observed), found.predicted
    drawn = [("Observed", observed, ORANGE, 0.2)] + [("Predicted", predicted, BLUE, 0.08)] * found.modeled
    pairs = [top_pairs(trips, LINES_ON_MAP) for _, trips, _, _ in drawn]
    largest = max(trips[pair].max(initial=1e-9) for (_, trips, _, _), pair in zip(drawn, pairs, strict=True))
    lines = [
        desire_lines(title, zones, *pair, trips[pair], largest, color, bend)
        for (title, trips, color, bend), pair in zip(drawn, pairs, strict=True)
    ]
    origin, dest = leading_pairs(observed, predicted, LINES_IN_TABLE)
    ids = np.array(zones.ids)
    return replace(
        text,
        map=Map([zone_borders(zones), *lines], backdrop(context)),
        charts=[charts.trip_lengths(found.lengths, options.bin_m, context.units)],
        table=pd.DataFrame(
            {
                "From zone": ids[origin],
                "To zone": ids[dest],
                "Observed trips": seen[origin, dest].round(1),
                "Predicted trips": predicted[origin, dest].round(1),
            }
        ),
        notes=[
            f"The map has the {LINES_ON_MAP} largest flows; each bows to the right on its way from home to crime.",
            *text.notes,
            *([f"External trips ({found.external}) have no known length."] if found.external else []),
        ],
        downloads=[Download("Predicted matrix", "predicted.csv", lambda: predicted_csv(inputs, options))]
        if inputs
        else [],
    )


@finding("travel.by_mode", "Ways of traveling", public=True)
@_naming_a_grid
def by_mode(context: Context, options: TravelOptions) -> Finding:
    split, zones = gated.modes(context, options), gated.zones(context, options)
    main = int(split.trips.argmax())
    share = 100 * split.origins[main]
    title = f"Percent of trips from here made {WAYS[options.curves[main].mode]}"
    table = pd.DataFrame(
        {
            "Mode": [curve.mode.title() for curve in options.curves],
            "Trips": split.trips.round(1),
            "Percent": (100 * split.trips / split.trips.sum()).round(1),
            f"Mean trip ({context.units.symbol})": (split.mean_m / context.units.meters).round(2),
        }
    )
    return replace(
        gated.report(context, options, Stage.SPLIT),
        map=Map(
            [zone_borders(zones), zone_values(title, zones, share, Scale.fitting(share, BLUES))],
            backdrop(context),
        ),
        charts=[
            charts.mode_curves(options.curves, context.units),
            charts.mode_shares(options.curves, context.units),
        ],
        table=table,
        downloads=[table_download("Trips by mode", "modes", table)],
    )


@finding("travel.street_loads", "Busiest streets", public=True)
@_naming_a_grid
def street_loads(context: Context, options: TravelOptions) -> Finding:
    inputs, units = TravelInputs.stored(context.workspace, options), context.units
    graph, volume, exact = inputs.graph(), gated.volume(context, options), gated.rows(context, options)
    streets = by_street(inputs, volume)[:STREETS_IN_TABLE]

    def links(exact: TravelInputs) -> gpd.GeoDataFrame:
        loads = stages.assign(exact, options).loads
        table = link_table(inputs, loads.forward, loads.backward)
        return gpd.GeoDataFrame(table, geometry=graph.projection.unproject(graph.lines), crs=4326)

    text = gated.report(context, options, Stage.ASSIGNMENT)
    unnamed = (
        "The street file gives no name for some of these, so they go by their number in it. If it has a column of "
        "names, add it again on the Data page and choose that column."
    )
    return replace(
        text,
        warnings=[*text.warnings, *[unnamed] * any(name.startswith(UNNAMED) for name in streets.index)],
        map=Map(
            [link_values("Trips along the street", graph, inputs.link_names(), volume)], backdrop(context)
        ),
        table=pd.DataFrame(
            {
                "Street": streets.index,
                "Its busiest block": inputs.block_names(streets.link),
                "Trips on its busiest block": streets.peak.round(1).to_numpy(),
                f"Total travel ({units.symbol})": (streets.meters / units.meters).round(1).to_numpy(),
            }
        )
        if len(streets)
        else None,
        downloads=layer_downloads("VOL", lambda: links(exact)) if exact else (),
    )


@finding("travel.top_routes", "Top routes", public=True)
@_naming_a_grid
def top_routes(context: Context, options: TravelOptions) -> Finding:
    (rows, links), units = gated.routes(context, options), context.units
    if not len(rows):
        return Finding("No route between two zones has enough trips to show.")
    lines = route_lines(TravelInputs.stored(context.workspace, options).graph(), links)
    tips = [f"{row.ORIGIN} to {row.DEST}: {amount(row.TRIPS)}" for row in rows.itertuples()]
    drawn = Features(
        "Routes", lines, BLUE, size=2 + 4 * rows.TRIPS / rows.TRIPS.max(), opacity=0.7, tips=tips
    )
    first = rows.iloc[0]
    table = {
        "From zone": rows.ORIGIN,
        "To zone": rows.DEST,
        "Trips": rows.TRIPS.round(1),
        f"Length ({units.symbol})": (rows.KM * 1000 / units.meters).round(2),
        f"Minutes {WAYS[options.timed_mode]}": rows.MINUTES.round(1),
        "By way of": rows.VIA,
    }
    return Finding(
        f"The most traveled route runs from zone {first.ORIGIN} to zone {first.DEST}"
        f"{first.VIA and ' by way of ' + first.VIA}, with {first.TRIPS:,.1f} trips.",
        map=Map([zone_borders(gated.zones(context, options)), drawn], backdrop(context)),
        table=pd.DataFrame(table).replace("", None).dropna(axis=1, how="all"),
        notes=["A route joins the junctions nearest to two zones’ centroids, not any home or crime scene."],
    )


@finding("travel.scenario", "What if", public=True)
@_naming_a_grid
def scenario(context: Context, options: TravelOptions) -> Finding:
    if not options.asks_what_if:
        return Finding(
            "No change has been made. Change a zone’s attribute or close a street to see the difference."
        )
    zones, (by_zone, links, shut) = gated.zones(context, options), gated.changes(context, options)
    layers, downloads, table = [zone_borders(zones)], [], None
    if options.changes:
        change = (by_zone.starts + by_zone.ends).to_numpy()
        layers.append(zone_values("Trips that start or end here", zones, change, change_scale(change)))
        table = pd.DataFrame(
            {"Zone": zones.ids, "Change in trips from": by_zone.starts, "Change in trips to": by_zone.ends}
        )
        table = table.iloc[np.argsort(-by_zone.abs().sum(axis=1).to_numpy(), kind="stable")]
        downloads += _download(context, options, "Change by zone", "what_if_zones", changed_zones)
    if links is not None:
        streets, change = TravelInputs.stored(context.workspace, options), links.change.to_numpy()
        graph, names = streets.graph(), streets.link_names()
        open_change = np.where(shut, 0, change)
        layers.append(link_values("Trips along the street", graph, names, open_change, change_scale(change)))
        layers.append(closures(graph, shut))
        downloads += _download(context, options, "Change by link", "what_if_VOL", changed_links)
        if shut.any():
            table = _street_table(streets.link_labels(), links.before, links.after, change)
    return replace(
        gated.report(context, options, Stage.WHAT_IF),
        map=Map(layers, backdrop(context)),
        table=None if table is None else table[:ROWS_IN_TABLE].round(1),
        downloads=downloads,
    )


def _street_table(names: np.ndarray, before: Floats, after: Floats, change: Floats) -> pd.DataFrame:
    """Each street's block that changes the most."""
    blocks = pd.DataFrame({"Street": names, "Before": before, "After": after, "Change": change})
    blocks = blocks[blocks.Change.abs() >= 0.05].sort_values(
        "Change", key=abs, ascending=False, kind="stable"
    )
    return blocks.drop_duplicates("Street")
