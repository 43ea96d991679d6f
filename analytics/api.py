"""Beatlens from Python: a path or a data frame in, an `Answer` out. docs/python.md has examples.

Each function calls what its page and its command call. How a file was read goes to the `beatlens` logger.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from analytics.analyses import forecast, overview
from analytics.analyses.calendar import calendar
from analytics.analyses.jurisdictions import PRESETS
from analytics.analyses.jurisdictions.report import full_report
from analytics.analyses.profile import compute as profiling
from analytics.analyses.profile.background import Background
from analytics.analyses.travel.folders import REPORTS, stage_files
from analytics.analyses.travel.project import runnable
from analytics.analyses.travel.reports import report as travel_report
from analytics.analyses.travel.sources import Sources
from analytics.profiling import description, diagnostics
from analytics.profiling.settings import Settings
from analytics.reading import ReadOptions, Source, read_incidents, read_layer
from analytics.reading.nibrs import read_nibrs
from analytics.reading.streets import Streets
from analytics.reading.trips import read_trips
from analytics.reading.zones import read_zones
from analytics.spatial.streets import StreetGraph
from analytics.store.incidents import Incidents
from analytics.store.series import crimes_in
from analytics.travel.plan import Plan, Stage
from analytics.units import Units
from analytics.views.exports import write_files
from analytics.views.forecast import areas as area_views
from analytics.views.forecast import comparison, repeats
from analytics.views.profile import diagnosis, files, sentences

Data: TypeAlias = "Source | Incidents"

_KM = Units.KILOMETERS
_log = logging.getLogger("beatlens")


@dataclass(frozen=True)
class Answer:
    sentence: str
    table: pd.DataFrame = field(repr=False)  # a GeoDataFrame in WGS84 where the rows have shapes
    result: Any = field(default=None, repr=False)  # the method's own result, with the settings that it chose
    warnings: Sequence[str] = ()  # read these before acting on it


def read(source: Source, *, offenses: Iterable[str] = (), **reading: Any) -> Incidents:
    """Incidents to pass to the other functions. `reading` takes the fields of `ReadOptions`."""
    found = read_incidents(source, ReadOptions(**reading))
    _tell(found.report.notes)
    return Incidents.of(found.rows).of_offenses([offenses] if isinstance(offenses, str) else offenses)


def changes(data: Data, by: str = "offense") -> Answer:
    """The last 7 days, 28 days and year to date against earlier ones, by `offense`, `area` or `both`."""
    incidents = _incidents(data)
    table, days = overview.change_table(incidents, by), calendar(incidents)
    return Answer(f"Periods end on {days.last}.", table, days, days.warnings(days.first))


def day_and_hour(data: Data) -> Answer:
    table = overview.week_table(_incidents(data))
    return Answer(f"{table.to_numpy().sum():,.0f} incidents, each spread over its time window.", table)


def repeat_addresses(data: Data) -> Answer:
    table = overview.repeat_table(_incidents(data))
    return Answer(f"These {len(table)} places had {table['share'].sum():.0%} of the incidents.", table)


def hot_spots(
    data: Data,
    *,
    boundary: Source | None = None,
    areas: Source | None = None,
    factors: Source | None = None,
    **options: Any,
) -> Answer:
    """Ranked boxes with their backtest. `options` takes the fields of `ForecastOptions`."""
    incidents, asked, layers = (
        _incidents(data),
        forecast.ForecastOptions(**options),
        _layers(boundary, areas, factors),
    )
    found = forecast.forecast(incidents, asked, layers)
    _tell(found.notes)
    return Answer(
        found.sentence, forecast.box_layer(incidents, found, asked.method, layers), found, found.warnings
    )


def backtest(
    data: Data,
    methods: Sequence[str] = (),
    *,
    boundary: Source | None = None,
    factors: Source | None = None,
    **options: Any,
) -> Answer:
    """The models, by default all, on the same windows."""
    asked = forecast.ComparisonOptions(tuple(methods), forecast.ForecastOptions(**options))
    found = forecast.compare(_incidents(data), asked, _layers(boundary, None, factors))
    _tell(found.notes)
    return Answer(
        comparison.verdict(found.scores, asked.forecast.days), comparison.score_table(found.scores), found
    )


def near_repeats(data: Data, **options: Any) -> Answer:
    """The Knox table. `options` takes the fields of `RepeatOptions`."""
    found = forecast.count_near_repeats(_incidents(data), forecast.RepeatOptions(**options))
    return Answer(repeats.sentence(found, _KM), repeats.knox_table(found, _KM), found)


def area_trends(data: Data, *, areas: Source | None = None, **options: Any) -> Answer:
    """Each area's forecast and officers. `options` takes the fields of `TrendOptions`."""
    asked = forecast.TrendOptions(**options)
    found = forecast.forecast_areas(_incidents(data), asked, _layers(None, areas, None))
    _tell(found.notes)
    table, period = forecast.roster(found, asked), area_views.Period(found.start, found.days, found.last)
    return Answer(area_views.trend_sentence(table, found.trends, period), table, found, found.warnings)


def profile(
    series: Data,
    method: str = "auto",
    *,
    solved: Source | None = None,
    zones: Source | None = None,
    streets: Source | None = None,
    **settings: Any,
) -> Answer:
    """The search areas for a series. `settings` takes the fields of the profiling `Settings`."""
    crimes, background = crimes_in(_incidents(series)), _background(solved, zones, streets)
    found = profiling.inquire(crimes, background, _settings(zones, streets, settings)).profile(method)
    return Answer(sentences.profile_sentence(found, _KM), files.areas_layer(found), found, found.warnings)


def diagnose(solved: Source, *, zones: Source | None = None, **settings: Any) -> Answer:
    """Every profiling method, scored on solved series."""
    found = profiling.diagnose(_background(solved, zones, None), _settings(zones, None, settings))
    return Answer(
        diagnosis.verdict_sentence(found), diagnostics.summarize(found.scores), found, found.warnings
    )


def describe(data: Data, *, streets: Source | None = None) -> Answer:
    """The centers, spread and clustering of a pattern."""
    lonlat = _incidents(data).located()[["lon", "lat"]].to_numpy()
    found = description.describe(lonlat, np.random.default_rng(0), streets=_graph(streets))
    table = pd.DataFrame(found.centers, index=["lon", "lat"]).T
    return Answer(sentences.pattern_sentence(found, _KM), table, found, found.warnings)


def jurisdictions(*sources: Source, preset: str = "standard", **options: Any) -> Answer:
    """Each agency's counts, index and cluster. `options` takes the fields of `JurisdictionOptions`."""
    found = full_report(read_nibrs(sources), replace(PRESETS[preset], **options))
    _tell(found.notes)
    return Answer(" ".join(found.findings), found.agencies, found)


def travel(
    trips: Source,
    zones: Source | None = None,
    streets: Source | None = None,
    *,
    out: Path | str | None = None,
    **plan: Any,
) -> Answer:
    """All the stages of travel demand, written to the project folder `out`. `plan` takes the fields of `Plan`."""
    known, asked = _background(trips, zones, None), Plan(**plan)
    assert known.trips
    sources = Sources(known.trips, known.zones, None if streets is None else Streets(_layer(streets)))
    reports = {stage: travel_report(stage, sources, asked, _KM) for stage in runnable(sources)}
    if out:
        for stage in reports.keys() - {Stage.SETUP}:
            write_files(Path(out), stage_files(stage, sources, asked))
    table = pd.DataFrame({"finding": {stage.title: report.sentence for stage, report in reports.items()}})
    figures = {stage.title: REPORTS[stage].summary(sources, asked) for stage in reports}
    warnings = [warning for report in reports.values() for warning in report.warnings]
    return Answer(" ".join(table["finding"]), table, figures, warnings)


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        _log.warning("%s", note)


def _incidents(data: Data) -> Incidents:
    return data if isinstance(data, Incidents) else read(data)


def _layer(source: Source) -> Any:
    layer = read_layer(source)
    _tell(layer.attrs["notes"])
    return layer


def _layers(boundary: Source | None, areas: Source | None, factors: Source | None) -> forecast.Layers:
    boundary, areas = (None if source is None else _layer(source) for source in (boundary, areas))
    return forecast.Layers.of(boundary, areas, None if factors is None else {"Risk factor": _layer(factors)})


def _graph(streets: Source | None) -> StreetGraph | None:
    return None if streets is None else StreetGraph.of(_layer(streets).geometry)


def _background(solved: Source | None, zones: Source | None, streets: Source | None) -> Background:
    found = Background(
        None if solved is None else read_trips(solved),
        None if zones is None else read_zones(zones),
        _graph(streets),
    )
    _tell([*(found.trips.notes if found.trips else ()), *(found.zones.notes if found.zones else ())])
    return found


def _settings(zones: Source | None, streets: Source | None, given: dict[str, Any]) -> Settings:
    """As on the command line, zones are the places ranked and streets are what journeys follow."""
    implied: dict[str, Any] = {
        "over_zones": zones is not None,
        "distance": "direct" if streets is None else "streets",
    }
    return Settings(**implied | given)
