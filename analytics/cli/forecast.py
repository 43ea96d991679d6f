"""`beatlens forecast` and `beatlens backtest`."""

import dataclasses
import re
from collections.abc import Sequence
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from analytics.cli.common import File, Json, ReadFlags, answer, file_option, flat_options, say
from analytics.errors import InputError

if TYPE_CHECKING:
    from analytics.analyses.forecast import ForecastOptions, Layers

app = typer.Typer()

LISTED_BOXES = 10


class Method(Enum):
    AUTO = "auto"
    COUNT = "count"
    KDE = "kde"
    PROMAP = "promap"
    SEPP = "sepp"
    RTM = "rtm"


def start_option(help: str) -> Any:
    return typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help=f"{help} Write it as 2025-03-31.")


Days = Annotated[int, typer.Option(help="The number of days to forecast.")]
Out = Annotated[Path | None, typer.Option(help="A .geojson, .csv, .shp, .zip, .gpkg or .mif file to write.")]
Areas = Annotated[Path | None, file_option("Beats or districts, as polygons.")]


def _expert(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="Model settings (chosen from the data by default)")


@dataclasses.dataclass(frozen=True)
class BoxFlags:
    days: Days = 7
    boxes: Annotated[int | None, typer.Option(help="The number of boxes. By default, 1% of the area.")] = None
    coverage: Annotated[
        float | None, typer.Option(metavar="PERCENT", help="The share of the area instead.")
    ] = None
    cell: Annotated[
        float | None, typer.Option(metavar="METERS", help="A box's side. In a city, 150 by default.")
    ] = None
    shift: Annotated[str | None, typer.Option(metavar="FROM-TO", help="Only these hours, such as 22-6.")] = (
        None
    )
    windows: Annotated[int, typer.Option(help="The number of back-to-back windows in the backtest.")] = 13
    boundary: Annotated[Path | None, file_option("The study area, as polygons.")] = None
    factors: Annotated[list[Path] | None, file_option("Risk factors, such as bars. Repeatable.")] = None
    history_days: Annotated[int | None, _expert("Learn from only this many days.")] = None
    bandwidth: Annotated[float | None, _expert("In meters: auto, kde, promap, and sepp's background.")] = None
    half_life: Annotated[float | None, _expert("In days: auto, and sepp's triggering.")] = None
    kernel: Annotated[Literal["gaussian", "quartic"], _expert("The kernel of kde.")] = "gaussian"
    ring: Annotated[float | None, _expert("The width of promap's rings, in meters.")] = None
    trigger: Annotated[float | None, _expert("The spread of sepp's triggering, in meters.")] = None
    block: Annotated[float | None, _expert("The length of a block for rtm, in meters.")] = None
    blocks: Annotated[int | None, _expert("The farthest reach of a factor for rtm, in blocks.")] = None

    def options(self, method: str, start: datetime | None) -> "ForecastOptions":
        from analytics.analyses.forecast import ForecastOptions
        from analytics.forecast.models import Settings

        hours = re.fullmatch(r"(\d\d?)(?::00)?\s*-\s*(\d\d?)(?::00)?", self.shift or "")
        if self.shift and not hours:
            raise InputError(
                f"--shift {self.shift} is not two whole hours. Write it as FROM-TO, such as 22-6."
            )
        return ForecastOptions(
            method=method,
            start=start.date() if start else None,
            days=self.days,
            boxes=self.boxes,
            coverage_percent=self.coverage,
            cell_m=self.cell,
            shift=(int(hours[1]), int(hours[2])) if hours else None,
            windows=self.windows,
            settings=Settings(
                history_days=self.history_days,
                bandwidth_m=self.bandwidth,
                half_life_days=self.half_life,
                kernel=self.kernel,
                ring_m=self.ring,
                trigger_m=self.trigger,
                block_m=self.block,
                blocks=self.blocks,
            ),
        )


def read_layers(
    reading: ReadFlags, boundary: Path | None = None, areas: Path | None = None, factors: Sequence[Path] = ()
) -> "Layers":
    from analytics.analyses.forecast import Layers
    from analytics.errors import Question
    from analytics.reading import ReadOptions, read_layer

    def read(path: Path) -> Any:
        try:
            layer = read_layer(path)
        except Question:
            # --crs and --decimal are the incidents', so they apply only to a layer that needs them.
            layer = read_layer(path, ReadOptions(crs=reading.crs, decimal=reading.decimal))
        for note in layer.attrs["notes"]:
            say(f"{path.name}: {note}")
        return layer

    names = [path.name for path in factors]
    kinds = {path.name if names.count(path.name) == 1 else str(path): read(path) for path in factors}
    return Layers.of(boundary and read(boundary), areas and read(areas), kinds)


@app.command()
@flat_options
def forecast(
    file: File,
    reading: ReadFlags,
    flags: BoxFlags,
    out: Out = None,
    start: Annotated[
        datetime | None, start_option("The first day; by default the one after the data.")
    ] = None,
    method: Annotated[Method, typer.Option(help="The model.", case_sensitive=False)] = Method.AUTO,
    areas: Areas = None,
    as_json: Json = False,
) -> None:
    """Rank the boxes to patrol, and say how such boxes did before."""
    from analytics.analyses import forecast as analysis
    from analytics.forecast.calendar import day_of
    from analytics.units import Units
    from analytics.views.exports import write_layer
    from analytics.views.forecast import boxes, models

    options = flags.options(method.value, start)
    incidents, layers = (
        reading.incidents(file),
        read_layers(reading, flags.boundary, areas, flags.factors or ()),
    )
    result = analysis.forecast(incidents, options, layers)
    spots, layer = result.spots, analysis.box_layer(incidents, result, options.method, layers)
    if out:
        write_layer(out, layer)
    for remark in (*result.warnings, *result.notes):
        say(remark)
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
        "factors": [dataclasses.asdict(effect) for effect in models.effects(spots.model)],
        "backtest": result.score and dataclasses.asdict(result.score),
        "sentence": result.sentence,
        "warnings": result.warnings,
        "notes": result.notes,
        "ranked": layer.drop(columns=["geometry", "method", "start"]).to_dict("records"),
    }
    listed = boxes.box_table(layer).head(LISTED_BOXES).to_string(index=False, na_rep="")
    notes = " ".join(boxes.method_notes(spots, result.score, Units.KILOMETERS))
    where = f"Wrote {len(layer):,} boxes to {out}." if out else "Use --out to write every box to a file."
    answer(facts, "\n\n".join([result.sentence, listed, notes, where]), as_json)


@app.command()
@flat_options
def backtest(
    file: File,
    reading: ReadFlags,
    flags: BoxFlags,
    out: Out = None,
    start: Annotated[
        datetime | None, start_option("The first window; by default they end with the data.")
    ] = None,
    method: Annotated[
        list[Method] | None, typer.Option(help="A model; auto by default. Repeatable.", case_sensitive=False)
    ] = None,
    as_json: Json = False,
) -> None:
    """Score models on what happened after earlier dates."""
    from analytics.analyses import forecast as analysis
    from analytics.analyses.forecast.boxes import tested_layer
    from analytics.forecast.calendar import day_of
    from analytics.units import Units
    from analytics.views.exports import write_layer
    from analytics.views.forecast import comparison

    methods = tuple(dict.fromkeys(name.value for name in method or [Method.AUTO]))
    options = analysis.ComparisonOptions(methods, flags.options(methods[0], start))
    incidents, layers = (
        reading.incidents(file),
        read_layers(reading, flags.boundary, None, flags.factors or ()),
    )
    result = analysis.compare(incidents, options, layers)
    if out:
        write_layer(out, tested_layer(result))
    for remark in result.notes:
        say(remark)
    sentence, first = comparison.verdict(result.scores, flags.days), result.windows[methods[0]]
    facts = {
        "days": flags.days,
        "boxes": len(first[0].grid_hits),
        "cell_m": first[0].boxes.side_m,
        "starts": [day_of(window.start) for window in first],
        "incidents": [window.incidents for window in first],
        "methods": {
            name: dataclasses.asdict(score) | {"window_hits": [w.hits.sum() for w in result.windows[name]]}
            for name, score in result.scores.items()
        },
        "sentence": sentence,
        "notes": result.notes,
    }
    notes = " ".join(comparison.method_notes(result.windows, flags.days, Units.KILOMETERS))
    answer(
        facts,
        "\n\n".join([sentence, comparison.score_table(result.scores).to_string(index=False), notes]),
        as_json,
    )
