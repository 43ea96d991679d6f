"""The options of `beatlens travel`, in a group for each stage."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from analytics.cli.common import ReadFlags, file_option, say
from analytics.errors import InputError
from analytics.travel import plan as plans
from analytics.travel.plan import Curve, Plan, Stage

if TYPE_CHECKING:
    from analytics.analyses.travel.sources import Sources
    from analytics.reading import ReadOptions
    from analytics.reading.trips import Trips
    from analytics.spatial.zones import Zones

_READING = "Reading the file"
Texts = list[str] | None


def option(panel: Stage | str, help: str, *names: str, metavar: str | None = None) -> Any:
    title = panel.title if isinstance(panel, Stage) else panel
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=title)


def pairs(flag: str, texts: Texts) -> list[tuple[str, str]]:
    for text in texts or []:
        if "=" not in text:
            raise InputError(f"{flag} {text} has no “=”. See --help for its form.")
    return [
        (left.strip(), right.strip()) for left, _, right in (text.rpartition("=") for text in texts or [])
    ]


def numbers(flag: str, text: str, count: int) -> list[float]:
    try:
        values = [float(part) for part in text.split(",")]
    except ValueError:
        values = []
    if len(values) != count:
        raise InputError(
            f"{flag} needs {count} number{'s' * (count > 1)}, not “{text}”. See --help for its form."
        )
    return values


@dataclass(frozen=True)
class TripFlags:
    """How to read trips and zones, for every command that takes them."""

    trip_column: Annotated[
        Texts,
        option(
            _READING,
            "Give a column of the trips a role: offender, case, offense, home_x, home_y, crime_x, crime_y, "
            "home_zone, crime_zone or count.",
            metavar="ROLE=NAME",
        ),
    ] = None
    zone_column: Annotated[
        Texts,
        option(_READING, "Give a column of the zones a role: zone, x, y or area.", metavar="ROLE=NAME"),
    ] = None
    area_unit: Annotated[
        Literal["km2", "sqmi", "ha", "acres", "sqft", "m2"] | None,
        option(_READING, "The unit of the zones' area."),
    ] = None
    unknown_external: Annotated[
        bool, option(_READING, "Take zones that only the trips name to be outside.", "--unknown-external")
    ] = False

    def trips(self, path: Path, options: "ReadOptions") -> "Trips":
        from analytics.reading.trips import read_trips

        return read_trips(path, options, dict(pairs("--trip-column", self.trip_column)))

    def zones(self, path: Path, options: "ReadOptions") -> "Zones":
        from analytics.reading.zones import read_zones

        return read_zones(path, options, dict(pairs("--zone-column", self.zone_column)), self.area_unit)


@dataclass(frozen=True)
class SetupFlags:
    trips: Annotated[
        Path, file_option("Solved cases with homes and crimes, or a matrix: ORIGIN, DEST, FREQ.")
    ]
    zones: Annotated[
        Path | None, file_option("Polygons or centroids, with attributes. Without it, a grid.")
    ] = None
    streets: Annotated[Path | None, file_option("Street centerlines.")] = None
    out: Annotated[Path | None, typer.Option(help="The project's folder, to write the results in.")] = None
    grid_km: Annotated[
        float | None, option(Stage.SETUP, "Use square zones of this size; 1 without --zones.")
    ] = None
    offense: Annotated[Texts, option(Stage.SETUP, "Keep only this offense. Repeatable.")] = None
    destination_flag: Annotated[
        str | None,
        option(Stage.SETUP, "An attribute that is 0 for zones that are origins only.", metavar="COLUMN"),
    ] = None
    crs: Annotated[
        str | None, option(_READING, "The system of projected coordinates, such as EPSG:2263.")
    ] = None
    decimal: Annotated[
        Literal["point", "comma"] | None, option(_READING, "The mark in numbers like 1,234.")
    ] = None
    encoding: Annotated[str | None, option(_READING, "The text encoding, such as cp1252.")] = None

    def sources(self, flags: TripFlags) -> "Sources":
        from analytics.analyses.travel.sources import Sources
        from analytics.reading import read_layer
        from analytics.reading.streets import Streets

        options = ReadFlags(crs=self.crs, decimal=self.decimal, encoding=self.encoding).options()
        streets = Streets(read_layer(self.streets, options)) if self.streets else None
        for note in streets.layer.attrs["notes"] if streets else ():
            say(note)
        return Sources(
            flags.trips(self.trips, options),
            flags.zones(self.zones, options) if self.zones else None,
            streets,
        )

    def settings(self) -> dict[str, Any]:
        grid_m = None if self.grid_km is None else self.grid_km * 1000
        return {
            "grid_m": grid_m,
            "offenses": tuple(self.offense or ()),
            "destination_flag": self.destination_flag,
        }


@dataclass(frozen=True)
class GenerationFlags:
    model: Annotated[plans.Model, option(Stage.GENERATION, "The regression; observed keeps the totals.")] = (
        Plan.model
    )
    predictor: Annotated[
        Texts,
        option(Stage.GENERATION, "Repeatable. By default, chosen from all attributes.", metavar="COLUMN"),
    ] = None
    eliminate: Annotated[
        bool, option(Stage.GENERATION, "Drop named predictors with p over 0.05.", "--eliminate")
    ] = False
    external_trips: Annotated[
        float | None, option(Stage.GENERATION, "Trips from outside the zones; by default those observed.")
    ] = None
    hold: Annotated[plans.Hold, option(Stage.GENERATION, "The side that balancing keeps.")] = Plan.hold

    def settings(self) -> dict[str, Any]:
        settings = {name: value for name, value in vars(self).items() if name != "predictor"}
        return settings | {"predictors": tuple(self.predictor or ())}


@dataclass(frozen=True)
class DistributionFlags:
    impedance: Annotated[
        plans.Form, option(Stage.DISTRIBUTION, "auto is the likelier of power and negative-exponential.")
    ] = Plan.impedance
    beta: Annotated[float | None, option(Stage.DISTRIBUTION, "Use this β, per km, and do not calibrate.")] = (
        None
    )
    constraint: Annotated[plans.Constraint, option(Stage.DISTRIBUTION, "The totals to meet.")] = (
        Plan.constraint
    )
    distance: Annotated[plans.Distance, option(Stage.DISTRIBUTION, "How to measure between zones.")] = (
        Plan.distance
    )
    within_zone: Annotated[float, option(Stage.DISTRIBUTION, "A trip inside a zone is this times √area.")] = (
        Plan.within_zone
    )
    minimum: Annotated[float, option(Stage.DISTRIBUTION, "Cells with fewer trips become zero.")] = (
        Plan.minimum
    )
    bin_km: Annotated[float, option(Stage.DISTRIBUTION, "The bin for comparing trip lengths.")] = (
        Plan.bin_m / 1000
    )

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "bin_km"} | {
            "bin_m": self.bin_km * 1000
        }


@dataclass(frozen=True)
class SplitFlags:
    curve: Annotated[
        Texts,
        option(
            Stage.SPLIT, "The curve of walk, bike, drive, bus or train.", metavar="MODE=HEIGHT,PEAK_KM,SPREAD"
        ),
    ] = None

    def settings(self) -> dict[str, Any]:
        curves = {curve.mode: curve for curve in plans.CURVES}
        for mode, text in pairs("--curve", self.curve):
            height, peak_km, spread = numbers("--curve", text, 3)
            curves[mode.lower()] = Curve(mode.lower(), height, peak_km * 1000, spread)
        return {"curves": tuple(curves.values())}


@dataclass(frozen=True)
class AssignmentFlags:
    by: Annotated[plans.Cost, option(Stage.ASSIGNMENT, "What a route minimizes.")] = Plan.by
    mode: Annotated[Texts, option(Stage.ASSIGNMENT, "Assign only this mode's trips. Repeatable.")] = None
    ignore_one_way: Annotated[
        bool, option(Stage.ASSIGNMENT, "Every street is two-way.", "--ignore-one-way")
    ] = False
    single_directional: Annotated[
        bool, option(Stage.ASSIGNMENT, "Every line runs one way, as drawn.", "--single-directional")
    ] = False
    one_way_column: Annotated[
        str | None, option(Stage.ASSIGNMENT, "The streets' one-way codes.", metavar="COLUMN")
    ] = None
    one_way_code: Annotated[
        Texts,
        option(Stage.ASSIGNMENT, "What a code means: forward, backward, both or closed.", metavar="CODE=WAY"),
    ] = None
    speed_column: Annotated[
        str | None, option(Stage.ASSIGNMENT, "The streets' speeds.", metavar="COLUMN")
    ] = None
    speed_unit: Annotated[plans.SpeedUnit | None, option(Stage.ASSIGNMENT, "The unit of those speeds.")] = (
        None
    )
    close: Annotated[Texts, option(Stage.WHAT_IF, "Close a street by name. Repeatable.", metavar="NAME")] = (
        None
    )
    close_at: Annotated[
        Texts, option(Stage.WHAT_IF, "Close the block at a place. Repeatable.", metavar="LON,LAT")
    ] = None

    def settings(self) -> dict[str, Any]:
        if self.ignore_one_way and self.single_directional:
            raise InputError(
                "--ignore-one-way and --single-directional contradict each other. Give one of them."
            )
        return {
            "by": self.by,
            "modes": tuple(mode.lower() for mode in self.mode or ()),
            "one_way": "ignore" if self.ignore_one_way else "single" if self.single_directional else "obey",
            "one_way_column": self.one_way_column,
            "one_way_codes": tuple(pairs("--one-way-code", self.one_way_code)),
            "speed_column": self.speed_column,
            "speed_unit": self.speed_unit,
            "closed": tuple(self.close or ()),
            "closed_at": tuple(tuple(numbers("--close-at", text, 2)) for text in self.close_at or ()),
        }
