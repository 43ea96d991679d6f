"""`beatlens forecast`, `patrol`, `backtest`, `repeats` and `trend`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from analytics.analysis.backdrop import backdrop_of
from analytics.cli.common import IncidentInput, LayerOut, Reply, expanded, file_option
from analytics.core.calendar import day_of
from analytics.core.log import say
from analytics.core.units import Units
from analytics.errors import InputError
from analytics.forecast.options import (
    BacktestOptions,
    ForecastOptions,
    RepeatOptions,
    SheetOptions,
    TrendOptions,
)
from analytics.forecast.run import hot_spots
from analytics.forecast.run.hot_spots import box_layer, tested_layer
from analytics.forecast.run.layers import Layers, stored_layers
from analytics.forecast.run.sheet import patrol_sheet
from analytics.forecast.run.trend import forecast_areas, roster, severities, spelled_as_in
from analytics.forecast.views import areas as view
from analytics.forecast.views import boxes, comparison, models
from analytics.forecast.views import repeats as knox
from analytics.forecast.views.sheet import sheet_html, sheet_table
from analytics.render.exports import csv_bytes, write_files, write_layer

LISTED_BOXES = 10
Areas = Annotated[Path | None, file_option("Beats or districts, as polygons.")]
Boundary = Annotated[Path | None, file_option("The study area, as polygons.")]
Factors = Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Risk factors. Repeatable.")]


def forecast(
    source: IncidentInput,
    options: ForecastOptions,
    boundary: Boundary = None,
    areas: Areas = None,
    factors: Factors = None,
    out: LayerOut = None,
) -> Reply:
    incidents, layers = source.incidents(), _layers(source, boundary, areas, factors)
    result = hot_spots.forecast(incidents, options, layers)
    spots, layer, sentence = result.spots, box_layer(incidents, result, layers), boxes.sentence(result)
    if out:
        write_layer(out, layer)
    say(*result.warnings, *result.notes)
    facts = {
        "method": options.method,
        "start": day_of(spots.start),
        "days": options.days,
        "boxes": len(layer),
        "cell_m": spots.study.box_m,
        "area_km2": spots.study.area_m2 / 1e6,
        "coverage": len(layer) * spots.study.box_m**2 / spots.study.area_m2,
        "incidents": spots.incidents,
        "expected": spots.total,
        "expected_in_boxes": spots.expected.sum(),
        "left_out": result.left_out,
        "settings": models.settings(spots.model, Units.KILOMETERS),
        "factors": [asdict(effect) for effect in models.effects(spots.model)],
        "backtest": result.score and asdict(result.score),
        "sentence": sentence,
        "warnings": result.warnings,
        "notes": result.notes,
        "ranked": layer.drop(columns=["geometry", "method", "start"]).to_dict("records"),
    }
    listed = boxes.box_table(layer).head(LISTED_BOXES).to_string(index=False, na_rep="")
    notes = " ".join(
        [*boxes.method_notes(spots, result.score, km := Units.KILOMETERS), models.settings(spots.model, km)]
    )
    where = f"Wrote {len(layer):,} boxes to {out}." if out else "Use --out to write every box to a file."
    return facts, "\n\n".join([sentence, listed, notes, where])


def patrol(
    source: IncidentInput,
    options: SheetOptions,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The HTML file to write.")],
    boundary: Boundary = None,
    areas: Areas = None,
) -> Reply:
    incidents = source.incidents([areas] if areas else [])
    found = patrol_sheet(incidents, options, _layers(source, boundary, areas, None))
    write_files(out.parent, {out.name: sheet_html(found, incidents, backdrop_of(incidents))})
    say(*found.forecast.warnings)
    sentence, table = boxes.sentence(found.forecast), sheet_table(found)
    facts = {
        "out": out,
        "sentence": sentence,
        "places": table.to_dict("records"),
        "warnings": found.forecast.warnings,
    }
    return facts, "\n\n".join(
        [sentence, table.to_string(index=False), f"Wrote {out}. Open it in a browser to print it."]
    )


def backtest(
    source: IncidentInput,
    options: BacktestOptions,
    boundary: Boundary = None,
    factors: Factors = None,
    out: LayerOut = None,
) -> Reply:
    incidents, layers = source.incidents(), _layers(source, boundary, None, factors)
    result = hot_spots.compare(incidents, options, layers)
    if out:
        write_layer(out, tested_layer(result))
    say(*result.warnings, *result.notes)
    sentence, first = comparison.verdict(result, options.days), next(iter(result.windows.values()))
    facts = {
        "days": options.days,
        "boxes": len(first[0].grid_hits),
        "cell_m": first[0].boxes.side_m,
        "starts": [day_of(window.start) for window in first],
        "incidents": [window.incidents for window in first],
        "methods": {
            name: asdict(score) | {"window_hits": [w.hits.sum() for w in result.windows[name]]}
            for name, score in result.scores.items()
        },
        "best": result.best,
        "sentence": sentence,
        "warnings": result.warnings,
        "notes": result.notes,
    }
    notes = " ".join(comparison.method_notes(result.windows, options.days, Units.KILOMETERS))
    return (
        facts,
        "\n\n".join([sentence, comparison.score_table(result.scores).to_string(index=False), notes]),
    )


def repeats(source: IncidentInput, options: RepeatOptions) -> Reply:
    result = hot_spots.count_near_repeats(source.incidents(), options)
    sentence, table = knox.sentence(result, Units.KILOMETERS), knox.knox_table(result, Units.KILOMETERS)
    facts = {"incidents": result.incidents, "sentence": sentence, "cells": table.to_dict("records")}
    return facts, "\n\n".join([sentence, table.to_string(index=False), knox.method_note(result)])


def trend(source: IncidentInput, options: TrendOptions, areas: Areas = None, out: LayerOut = None) -> Reply:
    incidents = source.incidents()
    options = spelled_as_in(incidents, options)
    result = forecast_areas(incidents, options, _layers(source, None, areas, None))
    placed, period = roster(result, options).round(3), result.horizon
    rows = placed.drop(columns="geometry")
    if out and out.suffix.lower() == ".csv":
        write_files(out.parent, {out.name: csv_bytes(rows)})
    elif out:
        if placed.geom_type.nunique() != 1:
            raise InputError(
                "Not every area has a shape. Write a .csv file, or give the shapes with --areas."
            )
        write_layer(out, placed)
    say(*result.warnings, *result.notes)
    total = int(placed["officers"].sum())
    sentence = (
        f"{view.trend_sentence(placed, result.trends, period)} {view.roster_sentence(placed, total, period)}"
    )
    facts = {
        "start": result.horizon.start,
        "days": options.days,
        "method": result.trends.method,
        "windows": result.trends.windows,
        "errors": result.trends.errors,
        "cell_m": result.cell_m,
        "officers": total,
        "areas": rows.to_dict("records"),
        "weights": severities(incidents, options).to_dict("records"),
        "sentence": sentence,
        "warnings": result.warnings,
        "notes": result.notes,
    }
    table = view.trend_table(placed).assign(Officers=placed["officers"]).to_string(index=False, na_rep="")
    return facts, "\n\n".join([sentence, table, view.METHOD_NOTE])


def _layers(
    source: IncidentInput, boundary: Path | None, areas: Path | None, factors: list[Path] | None
) -> Layers:
    """A file takes the place of the workspace's layer of its kind."""
    given = Layers.read(boundary, areas, expanded(factors), source.reading)
    if source.context is None:
        return given
    stored = stored_layers(source.context)
    return Layers(
        given.identity,
        given.boundary or stored.boundary,
        given.areas or stored.areas,
        given.factors or stored.factors,
    )
