"""Beatlens from Python: a path or a data frame in, an `Answer` out. docs/python.md has examples.

Each function calls what its page and its command call, and its further keywords are the fields of the same model of
options. How a file was read goes to the `beatlens` logger.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from analytics.analysis.backdrop import backdrop_of
from analytics.analysis.coverage import coverage_of
from analytics.analysis.files import Data, PlaceFiles, incidents_from, layer_from
from analytics.analysis.gazetteer import gazetteer_of
from analytics.analysis.week import week_table
from analytics.core.filter import Filter
from analytics.core.log import say
from analytics.core.options import Options, sort_out
from analytics.core.units import Units
from analytics.errors import InputError
from analytics.forecast.options import (
    BacktestOptions,
    ForecastOptions,
    RepeatOptions,
    SheetOptions,
    TrendOptions,
)
from analytics.forecast.run import hot_spots as forecasts
from analytics.forecast.run import sheet as sheets
from analytics.forecast.run.hot_spots import box_layer
from analytics.forecast.run.layers import Layers
from analytics.forecast.run.trend import forecast_areas, roster, spelled_as_in
from analytics.forecast.views import areas as trends
from analytics.forecast.views import boxes, comparison, repeats
from analytics.forecast.views.sheet import sheet_html, sheet_table
from analytics.incidents import views as records
from analytics.incidents.options import IncidentOptions
from analytics.incidents.run import tally_of
from analytics.nibrs.options import NibrsOptions
from analytics.nibrs.views.report import full_report
from analytics.operations import views as operations
from analytics.operations.options import OperationOptions
from analytics.operations.run.evaluation import judged
from analytics.operations.run.places import with_files
from analytics.overview.options import OverviewOptions
from analytics.overview.run import places as overview
from analytics.overview.views import charts, sheet
from analytics.patterns.options import LinkOptions, ReplayOptions, ScanOptions
from analytics.patterns.run.linking import candidates
from analytics.patterns.run.replay import replay
from analytics.patterns.run.scanning import scanned, with_centers
from analytics.patterns.run.selection import scan_warnings
from analytics.patterns.views.sentences import candidates_sentence, record_sentence, summary
from analytics.patterns.views.tables import alert_layer, candidate_table
from analytics.places import views as named
from analytics.places.options import StreetOptions
from analytics.places.run import hot_streets as ranking
from analytics.places.run.geocoding import geocode_file
from analytics.profile.methods import diagnostics
from analytics.profile.options import MethodOptions, PatternOptions, ProfileOptions
from analytics.profile.run import pattern, profiles
from analytics.profile.run.inputs import ProfileInputs
from analytics.profile.run.next_crime import next_from_files
from analytics.profile.views import diagnosis, files, sentences
from analytics.profile.views import next_crime as ahead
from analytics.reading import Source
from analytics.reading.nibrs import read_nibrs
from analytics.reading.options import DEFAULTS, FileOptions, ReadOptions, TripFileOptions
from analytics.render.exports import write_files
from analytics.spatial.shapes import as_text
from analytics.store.incidents import Incidents, described
from analytics.store.series import crimes_in
from analytics.travel.options import TravelOptions
from analytics.travel.run.inputs import TravelInputs
from analytics.travel.run.project import runnable
from analytics.travel.views.folders import run_stages

Model = TypeVar("Model", bound=Options)
Methods = TypeVar("Methods", bound=MethodOptions)
_KM = Units.KILOMETERS


@dataclass(frozen=True)
class Answer:
    sentence: str
    table: pd.DataFrame = field(repr=False)  # a GeoDataFrame in WGS84 where the rows have shapes
    result: Any = field(default=None, repr=False)  # the method's own result, with the settings that it chose
    warnings: Sequence[str] = ()  # read these before acting on it


def read(
    source: Source, *, streets: Source | None = None, address_points: Source | None = None,
    known: Source | None = None, **options: Any,
) -> Incidents:  # fmt: skip
    """Incidents to pass to the other functions. The other files place their addresses, and name the answers' places."""
    reading, filter = sort_out(options, ReadOptions, Filter)
    places = PlaceFiles(streets, address_points, known)
    return incidents_from(source, ReadOptions(**reading), _filter(filter), places=places)


def geocode(
    source: Source, *, streets: Source | None = None, address_points: Source | None = None,
    known: Source | None = None, **options: Any,
) -> Answer:  # fmt: skip
    """A file's rows, with `lon`, `lat`, `match` and `reason`."""
    rows, found = geocode_file(source, ReadOptions.of(options), PlaceFiles(streets, address_points, known))
    return Answer(named.matches_sentence(found, "row"), rows, found)


def hot_streets(data: Data, *, streets: Source | None = None, **options: Any) -> Answer:
    """The blocks and intersections that had any incident, ranked."""
    incidents, asked = _asked(data, StreetOptions, options, streets=streets)
    found = ranking.hot_streets(incidents, asked)
    layer = ranking.street_layer(incidents, found.ranked).reset_index(drop=True)
    return Answer(named.streets_sentence(layer, found), layer, found, found.warnings)


def incidents(data: Data, *, layers: Sequence[Source] = (), **options: Any) -> Answer:
    """The rows that pass the filter or, with `by`, their counts. `result` is those incidents, for other functions."""
    own, filter = sort_out(options, IncidentOptions, Filter)
    asked, chosen = IncidentOptions(**own), incidents_from(data, filter=_filter(filter), areas=layers)
    if found := tally_of(chosen, asked):
        table = records.count_table(found, records.names_of(found, chosen.filter.geography))
    else:
        table = records.exported(chosen, asked)
    return Answer(f"{described(chosen)}. {chosen.emptied() or records.sentence(chosen)}", table, chosen)


def changes(data: Data, by: str = OverviewOptions.by, **options: Any) -> Answer:
    """The last 7 days, 28 days and year to date against earlier ones."""
    found = sheet.sheet_of(*_asked(data, OverviewOptions, options | {"by": by}))
    return Answer(
        sheet.sheet_sentence(found), sheet.change_table(found.found), found.found, sheet.sheet_warnings(found)
    )


def compstat(data: Data, out: Path | str | None = None, **options: Any) -> Answer:
    """The CompStat sheet, with subtotals, changes and percents. `out` gets the workbook."""
    incidents, asked = _asked(data, OverviewOptions, options)
    found = sheet.sheet_of(incidents, asked)
    if out:
        sheet.write_workbook(Path(out), incidents, asked)
    return Answer(sheet.sheet_sentence(found), found.table, found, sheet.sheet_warnings(found))


def rise_and_fall(data: Data, **options: Any) -> Answer:
    """The squares whose count changed beyond chance."""
    incidents, asked = _asked(data, OverviewOptions, options)
    found = overview.rise_and_fall(incidents, asked)
    warnings = coverage_of(incidents).warnings(found.before[0])
    return Answer(charts.shift_sentence(found), charts.square_layer(found), found, warnings)


def day_and_hour(data: Data, **filter: Any) -> Answer:
    table = week_table(_asked(data, Options, filter)[0])
    return Answer(f"{table.to_numpy().sum():,.0f} incidents, each spread over its time window.", table)


def repeat_addresses(data: Data, **filter: Any) -> Answer:
    table = overview.repeat_table(_asked(data, Options, filter)[0]).drop(columns=["spellings", "bounds"])
    return Answer(f"These {len(table)} places had {table['share'].sum():.0%} of the incidents.", table)


def patterns(data: Data, *, centers: Source | None = None, **options: Any) -> Answer:
    """The alerts, as circles. `result.weaker` has the clusters that are not."""
    incidents, asked = _asked(data, ScanOptions, options)
    found, gazetteer = scanned(incidents, with_centers(asked, centers)), gazetteer_of(incidents)
    layer = alert_layer(found.alerts, gazetteer)
    return Answer(
        " ".join([summary(found), *layer["sentence"]]), layer, found, scan_warnings(incidents, found)
    )


def track_record(data: Data, **options: Any) -> Answer:
    """The scan in past weeks, and what followed its alerts."""
    found = replay(*_asked(data, ReplayOptions, options))
    return Answer(record_sentence(found), found.weeks, found)


def may_belong(data: Data, series: Data, **options: Any) -> Answer:
    """The incidents that are most like a series, with the reasons."""
    incidents, asked = _asked(data, LinkOptions, options)
    found = candidates(crimes_in(incidents_from(series)), incidents, asked)
    return Answer(candidates_sentence(found), candidate_table(found, _KM), found)


def hot_spots(
    data: Data,
    *,
    boundary: Source | None = None,
    areas: Source | None = None,
    factors: Source | None = None,
    **options: Any,
) -> Answer:
    """Ranked boxes with their backtest."""
    incidents, asked = _asked(data, ForecastOptions, options)
    layers = _layers(boundary, areas, factors)
    found = forecasts.forecast(incidents, asked, layers)
    say(*found.notes)
    return Answer(boxes.sentence(found), box_layer(incidents, found, layers), found, found.warnings)


def patrol_sheet(
    data: Data, out: Path | str | None = None, *, boundary: Source | None = None, **options: Any
) -> Answer:
    """A few boxes, with their busiest times and latest incidents. `out` gets the page to print."""
    incidents, asked = _asked(data, SheetOptions, options)
    found = sheets.patrol_sheet(incidents, asked, _layers(boundary, None, None))
    if out:
        write_files(Path(out).parent, {Path(out).name: sheet_html(found, incidents, backdrop_of(incidents))})
    return Answer(boxes.sentence(found.forecast), sheet_table(found), found, found.forecast.warnings)


def backtest(
    data: Data,
    methods: Sequence[str] = (),
    *,
    boundary: Source | None = None,
    factors: Source | None = None,
    **options: Any,
) -> Answer:
    """Models on the same windows. `method` names a single one, as in `hot_spots`."""
    incidents, asked = _asked(
        data, BacktestOptions, {"methods": methods or options.pop("method", ())} | options
    )
    found = forecasts.compare(incidents, asked, _layers(boundary, None, factors))
    say(*found.notes)
    return Answer(
        comparison.verdict(found, asked.days),
        comparison.score_table(found.scores),
        found,
        tuple(found.warnings),
    )


def near_repeats(data: Data, **options: Any) -> Answer:
    """The Knox table."""
    found = forecasts.count_near_repeats(*_asked(data, RepeatOptions, options))
    return Answer(repeats.sentence(found, _KM), repeats.knox_table(found, _KM), found)


def area_trends(data: Data, *, areas: Source | None = None, **options: Any) -> Answer:
    """Each area's forecast and officers."""
    incidents, asked = _asked(data, TrendOptions, options)
    found = forecast_areas(incidents, spelled_as_in(incidents, asked), _layers(None, areas, None))
    say(*found.notes)
    table = roster(found, asked)
    return Answer(trends.trend_sentence(table, found.trends, found.horizon), table, found, found.warnings)


def evaluate(data: Data, targets: Source, *, control: Source | None = None, **options: Any) -> Answer:
    """What happened in an operation's targets and their buffer, against what was to be expected."""
    incidents, asked = _asked(data, OperationOptions, options)
    found = judged(incidents, with_files(asked, targets, control, DEFAULTS))
    rows = {name.lower(): operations.figures(zone.result) for name, zone in operations.zones(found).items()}
    said = [operations.sentence(found), *operations.points(found, _KM)]
    return Answer(" ".join(said), pd.DataFrame.from_dict(rows, "index"), found, found.warnings)


def profile(
    series: Data, method: str = ProfileOptions.method, *, solved: Source | None = None, zones: Source | None = None,
    streets: Source | None = None, **options: Any,
) -> Answer:  # fmt: skip
    """The search areas for a series."""
    filter = sort_out(options, Filter, ProfileOptions, FileOptions, TripFileOptions)[0]
    own = {name: value for name, value in options.items() if name not in filter} | {"method": method}
    inputs, asked = _profile_inputs(ProfileOptions, own, solved, zones, streets)
    incidents = incidents_from(series, filter=_filter(filter), places=PlaceFiles(streets))
    found, gazetteer = profiles.profile(crimes_in(incidents), inputs, asked), gazetteer_of(incidents)
    return Answer(
        sentences.profile_sentence(found, gazetteer),
        files.areas_layer(found, gazetteer),
        found,
        found.warnings,
    )


def next_crime(
    series: Data, *, solved: Source | None = None, zones: Source | None = None, usual: Data | None = None,
    **options: Any,
) -> Answer:  # fmt: skip
    """The areas for a series' next crime. `usual` are the city's incidents."""
    filter, reading, roles = sort_out(options, Filter, FileOptions, TripFileOptions)
    incidents, whole = (
        incidents_from(series, filter=_filter(filter)),
        None if usual is None else incidents_from(usual),
    )
    inputs = ProfileInputs.read(solved, zones, None, ReadOptions(**reading), TripFileOptions(**roles))
    found, gazetteer = next_from_files(incidents, inputs, whole), gazetteer_of(whole or incidents)
    said = [ahead.sentence(found, gazetteer), *ahead.points(found, gazetteer)]
    return Answer(" ".join(said), ahead.areas_layer(found), found, ahead.warnings(found))


def diagnose(
    solved: Source, *, zones: Source | None = None, streets: Source | None = None, **options: Any
) -> Answer:
    """Every profiling method, scored on solved series."""
    found = profiles.diagnose(*_profile_inputs(MethodOptions, options, solved, zones, streets))
    return Answer(
        diagnosis.verdict_sentence(found), diagnostics.summarize(found.scores), found, found.warnings
    )


def describe(
    data: Data, *, streets: Source | None = None, weights: str | None = None, **options: Any
) -> Answer:
    """The centers, spread and clustering of a pattern. `weights` is a column."""
    incidents, asked = _asked(
        data, PatternOptions, options, pattern.row_by_row(DEFAULTS) if weights else DEFAULTS, streets
    )
    gazetteer = gazetteer_of(incidents)
    found = pattern.describe(
        pattern.points_of(incidents, weights), asked, gazetteer.streets.graph if gazetteer.streets else None
    )
    table = pd.DataFrame(found.centers, index=["lon", "lat"]).T
    return Answer(sentences.pattern_sentence(found, gazetteer), table, found, found.warnings)


def jurisdictions(*sources: Source, encoding: str | None = None, **options: Any) -> Answer:
    """Each agency's counts, index and cluster."""
    asked = NibrsOptions.of(options)
    found = full_report(read_nibrs(sources, encoding), asked)
    say(*found.notes)
    return Answer(" ".join(found.findings), found.agencies, found)


def travel(
    trips: Source,
    zones: Source | None = None,
    streets: Source | None = None,
    *,
    out: Path | str | None = None,
    **options: Any,
) -> Answer:
    """All the stages of travel demand, written to the project folder `out`."""
    own, reading, roles = sort_out(options, TravelOptions, FileOptions, TripFileOptions)
    asked = TravelOptions(**own)
    inputs = TravelInputs.read(trips, zones, streets, FileOptions(**reading), TripFileOptions(**roles))
    done = list(run_stages(inputs, asked, runnable(inputs)[1:]))
    say(*done[0].report.notes)
    if out:
        write_files(Path(out), {name: content for each in done for name, content in each.files().items()})
    table = pd.DataFrame({"finding": {each.stage.title: each.report.sentence for each in done}})
    warnings = [warning for each in done for warning in each.report.warnings]
    return Answer(
        " ".join(table["finding"]), table, {each.stage.title: each.figures for each in done}, warnings
    )


def _asked(
    data: Data,
    model: type[Model],
    given: dict[str, Any],
    reading: ReadOptions = DEFAULTS,
    streets: Source | None = None,
) -> tuple[Incidents, Model]:
    own, filter = sort_out(given, model, Filter)
    asked = model(**own)
    return incidents_from(data, reading, _filter(filter), places=PlaceFiles(streets)), asked


def _filter(given: dict[str, Any]) -> Filter:
    """Its polygons may also be a path, a shapely geometry or a GeoDataFrame."""

    def text(shape: Any) -> str:
        if isinstance(shape, str | Path):
            return str(shape)
        return as_text(layer_from(shape).geometry if isinstance(shape, pd.DataFrame) else shape)

    given = {name: value for name, value in given.items() if value is not None}
    shapes = given.get("inside", ())
    return Filter.of(
        given | {"inside": [*map(text, shapes if isinstance(shapes, list | tuple) else [shapes])]}
    )


def _layers(boundary: Source | None, areas: Source | None, factors: Source | None) -> Layers:
    if isinstance(areas, list | tuple):
        raise InputError(
            "Here `areas` is a layer of polygons. To keep only some areas, give their names to `read`."
        )
    return Layers.read(boundary, areas, [] if factors is None else [factors])


def _profile_inputs(
    model: type[Methods],
    given: dict[str, Any],
    solved: Source | None,
    zones: Source | None,
    streets: Source | None,
) -> tuple[ProfileInputs, Methods]:
    own, reading, roles = sort_out(given, model, FileOptions, TripFileOptions)
    asked = model(**own).for_files(zones=zones is not None, streets=streets is not None)
    return ProfileInputs.read(solved, zones, streets, ReadOptions(**reading), TripFileOptions(**roles)), asked
