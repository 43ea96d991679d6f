"""`beatlens profile` and `beatlens diagnose`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from analytics.cli.common import File, Json, ReadFlags, answer, file_option, flat_options, say
from analytics.cli.travel_options import TripFlags
from analytics.errors import InputError, Question

if TYPE_CHECKING:
    from analytics.analyses.profile.background import Background
    from analytics.profiling.profile import Profile
    from analytics.profiling.settings import Settings
    from analytics.reading import ReadOptions
    from analytics.store.incidents import Incidents

app = typer.Typer()

Method = Literal["auto", "jtc", "general", "conditional", "product", "average", "bayes", "rossmo", "cmd"]
DecayName = Literal[
    "linear", "negative-exponential", "normal", "lognormal", "truncated-exponential", "calibrated"
]


def _expert(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Methods")


@dataclass(frozen=True)
class MethodFlags:
    """The options that both commands share."""

    zones: Annotated[
        Path | None, file_option("Zones, as polygons or centroids. They are the places ranked.")
    ] = None
    grid: Annotated[bool, typer.Option("--grid", help="Rank grid cells even with --zones.")] = False
    streets: Annotated[Path | None, file_option("Street centerlines, to measure journeys along.")] = None
    cells: Annotated[
        int | None, _expert("The grid's cells: 40,000 in a profile and 9,000 in diagnostics.")
    ] = None
    prior: Annotated[
        Literal["solved", "dwellings", "none"] | None,
        _expert("The prior of auto; by default solved, if there are cases."),
    ] = None
    dwellings: Annotated[str | None, _expert("The zones' column of dwellings.", metavar="COLUMN")] = None
    decay: Annotated[
        DecayName | None,
        _expert("By default calibrated with solved cases, and negative-exponential without."),
    ] = None
    parameter: Annotated[
        list[str] | None, _expert("A parameter of the decay, in miles. Repeatable.", metavar="NAME=VALUE")
    ] = None
    fit: Annotated[bool, _expert("Fit the decay's parameters to the solved trips.", "--fit")] = False
    distance: Annotated[
        Literal["direct", "manhattan", "streets"] | None,
        _expert("Of journey to crime; direct, or streets with --streets."),
    ] = None
    bandwidth: Annotated[
        float | None, _expert("Of the Bayesian surfaces; by default cross-validated.", metavar="METERS")
    ] = None
    jtc_weight: Annotated[float, _expert("The weight of journey to crime in the average, from 0 to 1.")] = 0.5
    buffer: Annotated[
        float | None, _expert("Rossmo's buffer; by default from the crimes' spacing.", metavar="METERS")
    ] = None
    exponent: Annotated[float, _expert("Rossmo's two exponents.")] = 1.2

    def settings(self) -> "Settings":
        from analytics.profiling.settings import Settings

        return Settings(
            self.prior or ("dwellings" if self.dwellings else None),
            self.decay,
            tuple(map(_parameter, self.parameter or [])),
            self.fit,
            self.distance or ("streets" if self.streets else "direct"),
            self.bandwidth,
            self.jtc_weight,
            self.buffer,
            self.exponent,
            over_zones=bool(self.zones) and not self.grid,
            cells=self.cells,
            dwellings=self.dwellings,
        )

    def background(self, solved: Path | None, flags: TripFlags, options: "ReadOptions") -> "Background":
        from analytics.analyses.profile.background import Background

        trips = flags.trips(solved, options) if solved else None
        zones = flags.zones(self.zones, options) if self.zones else None
        for note in (*(trips.notes if trips else ()), *(zones.notes if zones else ())):
            say(note)
        return Background(trips, zones, street_graph(self.streets, options), flags.unknown_external)


def street_graph(file: Path | None, options: "ReadOptions") -> Any:
    if file is None:
        return None
    from analytics.reading import read_layer
    from analytics.spatial.streets import StreetGraph

    return StreetGraph.of(read_layer(file, options).geometry)


def for_other_files(reading: ReadFlags) -> "ReadOptions":
    """The reading options that are not about one file's columns."""
    return replace(reading.options(), columns={}, swap_axes=False)


def placed_incidents(reading: ReadFlags, file: Path) -> "Incidents":
    """Only places matter here, so a date such as 03/04/2025 is no reason to stop and ask."""
    try:
        return reading.incidents(file)
    except Question as question:
        if question.option not in ("--date-order", "--timezone"):
            raise
        return replace(reading, column=[*(reading.column or []), "start=", "end="]).incidents(file)


@app.command()
@flat_options
def profile(
    series: File,
    flags: MethodFlags,
    trip_flags: TripFlags,
    reading: ReadFlags,
    method: Annotated[
        Method, typer.Option(help="Only auto gives probabilities; the others rank places.")
    ] = "auto",
    solved: Annotated[Path | None, file_option("Solved cases, or an origin-destination matrix.")] = None,
    at: Annotated[Path | None, file_option("Addresses of interest, with coordinates, to score.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the surface: .geojson, .shp, .zip, .mif, .gpkg, .csv or .asc.")
    ] = None,
    areas: Annotated[Path | None, typer.Option(help="Write the three search areas as polygons.")] = None,
    accumulator: Annotated[Path | None, typer.Option(help="Write the accumulator matrix, as CSV.")] = None,
    as_json: Json = False,
) -> None:
    """Say where to look first for the offender behind a series of linked crimes."""
    from analytics.analyses.profile.compute import inquire
    from analytics.store.series import crimes_in
    from analytics.units import Units
    from analytics.views.profile import sentences

    settings, options = flags.settings(), for_other_files(reading)
    crimes = crimes_in(placed_incidents(reading, series))
    found = inquire(crimes, flags.background(solved, trip_flags, options), settings).profile(method)
    result, units = _result(found), Units.KILOMETERS
    result["notes"] = [*sentences.profile_notes(found, units), sentences.NOT_EVIDENCE]
    lines = [sentences.profile_sentence(found, units).replace("darkest", "smallest")]
    lines += [
        f"{sentences.level_name(found, level)}: {units.area(found.size_m2(level))}" for level in found.levels
    ]
    if at:
        places = _scored(found, at, options)
        result["at"] = places.to_dict("records")
        lines.append(places.sort_values("score", ascending=False).to_string(index=False))
    _write(found, out, areas, accumulator)
    for warning in found.warnings:
        say(f"Warning: {warning}")
    answer(result, "\n".join([*lines, *result["notes"]]), as_json)


@app.command()
@flat_options
def diagnose(
    trips: File,
    flags: MethodFlags,
    trip_flags: TripFlags,
    reading: ReadFlags,
    out: Annotated[
        Path | None, typer.Option(help="A folder for both matrices, the summaries and the tests.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare the profiling methods on solved series, each scored without its offender's own trips."""
    from analytics.analyses.profile import compute
    from analytics.profiling import diagnostics, significance
    from analytics.units import Units
    from analytics.views.exports import csv_bytes, write_files
    from analytics.views.profile import diagnosis

    if reading.column or reading.offense:
        raise InputError(
            "--column and --offense are for incident files. Use --trip-column; results are always split by offense."
        )
    found = compute.diagnose(flags.background(trips, trip_flags, reading.options()), flags.settings())
    tests, units = significance.tests(found.scores), Units.KILOMETERS
    if out:
        write_files(
            out, {f"{name}.csv": csv_bytes(table) for name, table in diagnosis.diagnosis_files(found).items()}
        )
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
    for warning in found.warnings:
        say(f"Warning: {warning}")
    table = diagnosis.summary_table(found, units).to_string(index=False, na_rep="")
    answer(result, "\n".join([diagnosis.verdict_sentence(found), table, *notes]), as_json)


def _parameter(pair: str) -> tuple[str, float]:
    name, _, value = pair.partition("=")
    try:
        return name.strip().lower(), float(value)
    except ValueError:
        raise InputError(
            f"--parameter {pair} gives no number. Write it as NAME=VALUE, such as rate=0.5."
        ) from None


def _result(found: "Profile") -> dict[str, Any]:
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


def _scored(found: "Profile", file: Path, options: "ReadOptions") -> Any:
    from analytics.reading.addresses import read_addresses

    try:
        places = read_addresses(file, options)
    except Question as question:
        if question.option != "--column":
            raise
        raise InputError(f"{question} In {file.name}, call those columns longitude and latitude.") from None
    for note in places.notes:
        say(note)
    return found.at(places.lon, places.lat).assign(name=places.names(), lon=places.lon, lat=places.lat)


def _write(found: "Profile", surface: Path | None, areas: Path | None, accumulator: Path | None) -> None:
    from analytics.views.exports import csv_bytes, write_files, write_layer
    from analytics.views.profile import files

    if accumulator:
        if (table := found.accumulator()) is None:
            raise InputError("The accumulator matrix needs solved cases from the same area. Add --solved.")
        write_files(accumulator.parent, {accumulator.name: csv_bytes(table)})
    if surface and surface.suffix.lower() == ".asc":
        write_files(surface.parent, files.ascii_grid(found, surface.name))
    elif surface:
        write_layer(surface, files.surface_layer(found))
    if areas:
        write_layer(areas, files.areas_layer(found))
