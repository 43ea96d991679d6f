"""`beatlens profile`, `next`, `diagnose` and `describe`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from analytics.analysis.files import incidents_from
from analytics.analysis.gazetteer import gazetteer_of
from analytics.cli.common import File, IncidentInput, LayerOut, Reply, StreetsFile, file_option
from analytics.core.filter import NO_DATES
from analytics.core.log import say
from analytics.core.units import Units
from analytics.core.words import WEEKDAYS
from analytics.errors import InputError, Question
from analytics.profile.methods import description, diagnostics, significance
from analytics.profile.methods.profile import Profile
from analytics.profile.options import MethodOptions, PatternOptions, ProfileOptions
from analytics.profile.run import pattern, profiles
from analytics.profile.run.inputs import ProfileInputs
from analytics.profile.run.next_crime import NEXT_LEVELS, next_from_files
from analytics.profile.views import diagnosis, files, sentences
from analytics.profile.views import next_crime as ahead
from analytics.reading.addresses import read_addresses
from analytics.reading.options import ReadOptions, TripFileOptions
from analytics.render.exports import csv_bytes, write_files, write_layer
from analytics.store.incidents import Incidents
from analytics.store.series import crimes_in

ZonesFile = Annotated[
    Path | None, file_option("Zones, as polygons or centroids. They are the places ranked.")
]


def profile(
    source: IncidentInput,
    options: ProfileOptions,
    roles: TripFileOptions,
    solved: Annotated[Path | None, file_option("Solved cases, or an origin-destination matrix.")] = None,
    zones: ZonesFile = None,
    at: Annotated[Path | None, file_option("Addresses of interest, to score.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the surface: .geojson, .shp, .zip, .mif, .gpkg, .csv or .asc.")
    ] = None,
    areas: Annotated[Path | None, typer.Option(help="Write the three search areas as polygons.")] = None,
    accumulator: Annotated[Path | None, typer.Option(help="Write the accumulator matrix, as CSV.")] = None,
) -> Reply:
    incidents, streets, others = _placed(source), source.streets, _for_other_files(source.reading)
    crimes, gazetteer = crimes_in(incidents), gazetteer_of(incidents)
    inputs = ProfileInputs.read(solved, zones, streets, others, roles)
    found = profiles.profile(crimes, inputs, options.for_files(zones=bool(zones), streets=bool(streets)))
    result, units = _result(found), Units.KILOMETERS
    result["notes"] = [*sentences.profile_notes(found, units), sentences.NOT_EVIDENCE]
    result["place"], names = gazetteer.name(found.best_guess), sentences.area_names(found, gazetteer)
    lines = [sentences.profile_sentence(found, gazetteer).replace("darkest", "smallest")]
    lines += [
        f"{sentences.level_name(found, level)}: {units.area(found.size_m2(level))}. {name}."
        for level, name in zip(found.levels, names, strict=True)
    ]
    if at:
        places = _scored(found, at, others, incidents)
        result["at"] = places.to_dict("records")
        lines.append(places.sort_values("score", ascending=False).to_string(index=False))
    _write(found, out, accumulator)
    if areas:
        write_layer(areas, files.areas_layer(found, gazetteer))
    say(*(f"Warning: {warning}" for warning in found.warnings))
    return result, "\n".join([*lines, *result["notes"]])


def next_(
    source: IncidentInput,
    roles: TripFileOptions,
    solved: Annotated[
        Path | None, file_option("Solved cases, whose series fit and check the forecast.")
    ] = None,
    zones: ZonesFile = None,
    usual: Annotated[
        Path | None, file_option("The city's incidents, which tell where and when such crimes happen anyway.")
    ] = None,
    out: LayerOut = None,
) -> Reply:
    incidents, others = source.incidents(), _for_other_files(source.reading)
    whole = incidents_from(usual, others) if usual else source.context.whole if source.context else None
    found = next_from_files(incidents, ProfileInputs.read(solved, zones, None, others, roles), whole)
    gazetteer, prepared = gazetteer_of(whole or incidents), found.prepared
    if out:
        write_layer(out, ahead.areas_layer(found))
    (lon, lat), warnings, notes = found.likeliest, ahead.warnings(found), ahead.notes(found, gazetteer.units)
    result = {
        "crimes": len(prepared.used),
        "likeliest": {"lon": lon, "lat": lat},
        "place": gazetteer.name(found.likeliest),
        "areas": [
            {"chance": level, "area_km2": found.size_m2(level) / 1e6, "held": found.held.get(level)}
            for level in NEXT_LEVELS
        ],
        "rectangle": found.rectangle.bounds,
        "weekdays": found.weekdays and dict(zip(WEEKDAYS, found.weekdays.series, strict=True)),
        "hours": found.hours and found.hours.series,
        "gaps_days": found.gaps and found.gaps.days,
        "due": found.gaps and found.gaps.due,
        "sentence": (sentence := ahead.sentence(found, gazetteer)),
        "warnings": warnings,
        "notes": notes,
    }
    if prepared.zones and not found.surface.area.grid:
        result["zones"] = dict(zip(prepared.zones.ids, found.surface.mass, strict=True))
    say(*(f"Warning: {warning}" for warning in warnings))
    return result, "\n".join([sentence, *ahead.points(found, gazetteer), *notes])


def diagnose(
    file: File,
    reading: ReadOptions,
    options: MethodOptions,
    roles: TripFileOptions,
    zones: ZonesFile = None,
    streets: StreetsFile = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for both matrices, the summaries and the tests.")
    ] = None,
) -> Reply:
    if reading.columns:
        raise InputError("--column is for incident files. Use --trip-column.")
    inputs = ProfileInputs.read(file, zones, streets, reading, roles)
    found = profiles.diagnose(inputs, options.for_files(zones=bool(zones), streets=bool(streets)))
    tests, units = significance.tests(found.scores), Units.KILOMETERS
    if out:
        write_files(out, diagnosis.diagnosis_files(found))
    notes = [*diagnosis.diagnosis_notes(found, units), *diagnosis.tests_notes(tests)]
    result = {
        "series": len(found.series),
        "marauders": int(found.series["marauder"].sum()),
        "area_km2": found.area.area_m2.sum() / 1e6,
        "recommended": significance.verdict(found.scores).recommended,
        "methods": diagnostics.summarize(found.scores).to_dict("index"),
        "crime_types": {
            name: {
                "series": part["offender"].nunique(),
                "methods": diagnostics.summarize(part).to_dict("index"),
            }
            for name, part in found.by_crime_type().items()
        },
        "tests": tests.to_dict("records"),
        "warnings": found.warnings,
        "notes": notes,
    }
    say(*(f"Warning: {warning}" for warning in found.warnings))
    table = diagnosis.summary_table(found, units).to_string(index=False, na_rep="")
    return result, "\n".join([diagnosis.verdict_sentence(found), table, *notes])


def describe(
    source: IncidentInput,
    options: PatternOptions,
    weights: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Weigh the centers and spread by a column. Each row is a point."),
    ] = None,
) -> Reply:
    if weights:
        source = replace(source, reading=pattern.row_by_row(source.reading))
    incidents = _placed(source)
    gazetteer = gazetteer_of(incidents)
    found = pattern.describe(
        pattern.points_of(incidents, weights), options, gazetteer.streets.graph if gazetteer.streets else None
    )
    near, linear, ellipse = found.neighbors, found.along_streets, found.ellipse
    result = {
        "points": len(found.xy),
        "centers": {name: {"lon": lon, "lat": lat} for name, (lon, lat) in found.centers.items()},
        "standard_distance_m": ellipse.standard_distance_m,
        "ellipse_major_m": ellipse.major_m,
        "ellipse_minor_m": ellipse.minor_m,
        "ellipse_bearing": ellipse.bearing,
        "circle_radius_m": found.circle.radius_m,
        "mean_nearest_m": found.mean_nearest_m,
        "mean_network_nearest_m": linear and linear.mean_nearest_m,
        "nearest_neighbor": near and asdict(near) | {"index": near.index},
        "linear_nearest_neighbor": linear and asdict(linear) | {"index": linear.index},
        "warnings": found.warnings,
    }
    say(*(f"Warning: {warning}" for warning in found.warnings))
    lines = [sentences.pattern_sentence(found, gazetteer)]
    lines += [
        f"{description.CENTERS[name]}: {sentences.place(center)}" for name, center in found.centers.items()
    ]
    return result, "\n".join([*lines, *sentences.pattern_notes(found, Units.KILOMETERS)])


def _for_other_files(reading: ReadOptions) -> ReadOptions:
    """The reading options that are not about one file's columns."""
    return replace(reading, columns={}, swap_axes=False, sheets=())


def _placed(source: IncidentInput) -> Incidents:
    """Only places matter here, so a date such as 03/04/2025 is no reason to stop and ask."""
    try:
        return source.incidents()
    except Question as question:
        if question.option not in ("--date-order", "--timezone") or source.filter.given.keys() & {
            *NO_DATES,
            "hours",
            "weekdays",
        }:
            raise
        undated = replace(source.reading, columns=source.reading.columns | {"start": "", "end": ""})
        return replace(source, reading=undated).incidents()


def _result(found: Profile) -> dict[str, Any]:
    lon, lat = found.best_guess
    circle_lon, circle_lat = found.profiler.projection.to_degrees(found.circle.center)[0]
    area, share = found.surface.area, "surface" if found.method == "auto" else "area"
    result = {
        "method": found.method,
        "crimes": len(found.used),
        "probability": found.is_probability,
        "best_guess": {"lon": lon, "lat": lat},
        "search_areas": [
            {
                f"share_of_{share}": level,
                "area_km2": found.size_m2(level) / 1e6,
                "held": found.coverage.get(level),
            }
            for level in found.levels
        ],
        "area_km2": area.area_m2.sum() / 1e6,
        "cell_m": area.grid and area.grid.cell_m,
        "circle": {"lon": circle_lon, "lat": circle_lat, "radius_m": found.circle.radius_m},
        "warnings": found.warnings,
    }
    if found.zones and not area.grid:
        result["zones"] = dict(zip(found.zones.ids, found.surface.mass, strict=True))
    return result


def _scored(found: Profile, file: Path, options: ReadOptions, incidents: Incidents) -> Any:
    try:
        places = read_addresses(file, options)
    except Question as question:
        if question.option != "--column":
            raise
        raise InputError(f"{question} In {file.name}, call those columns longitude and latitude.") from None
    say(*places.notes)
    rows = incidents.source.places.placed(places.rows, incidents.source.rows).to_pandas()
    if rows["lon"].isna().all():
        raise Question(
            f"{file.name} has no coordinates, and none of its addresses could be placed.", "--streets"
        )
    lon, lat = rows[["lon", "lat"]].to_numpy(float).T
    return found.at(lon, lat).assign(name=places.names(), lon=lon, lat=lat)


def _write(found: Profile, surface: Path | None, accumulator: Path | None) -> None:

    if accumulator:
        if (table := found.accumulator()) is None:
            raise InputError("The accumulator matrix needs solved cases from the same area. Add --solved.")
        write_files(accumulator.parent, {accumulator.name: csv_bytes(table)})
    if surface and surface.suffix.lower() == ".asc":
        write_files(surface.parent, files.ascii_grid(found, surface.name))
    elif surface:
        write_layer(surface, files.surface_layer(found))
