"""`beatlens travel`: the four stages of crime travel demand, one at a time or all together."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from analytics.cli.common import Json, answer, flat_options, say
from analytics.cli.travel_options import (
    AssignmentFlags,
    DistributionFlags,
    GenerationFlags,
    SetupFlags,
    SplitFlags,
    Texts,
    TripFlags,
    numbers,
    option,
    pairs,
)
from analytics.travel.plan import STAGES, Change, Plan, Stage
from analytics.units import Units

if TYPE_CHECKING:
    from analytics.views.finding import Finding

app = typer.Typer()
travel = typer.Typer(
    help="Model where offenders travel from and to, and along which streets.", no_args_is_help=True
)
app.add_typer(travel, name="travel")


@travel.command()
@flat_options
def generate(setup: SetupFlags, flags: TripFlags, generation: GenerationFlags, as_json: Json = False) -> None:
    """Model the trips from and to each zone, add external trips and balance."""
    _work(setup, flags, Plan(**generation.settings()), [Stage.GENERATION], as_json)


@travel.command()
@flat_options
def distribute(
    setup: SetupFlags, flags: TripFlags, distribution: DistributionFlags, as_json: Json = False
) -> None:
    """Calibrate a gravity model on the observed totals."""
    _work(setup, flags, Plan(model="observed", **distribution.settings()), [Stage.DISTRIBUTION], as_json)


@travel.command()
@flat_options
def split(setup: SetupFlags, flags: TripFlags, curves: SplitFlags, as_json: Json = False) -> None:
    """Divide the trips, as given, among the modes of travel."""
    _work(
        setup,
        flags,
        Plan(model="observed", impedance="observed", **curves.settings()),
        [Stage.SPLIT],
        as_json,
    )


@travel.command()
@flat_options
def assign(
    setup: SetupFlags,
    flags: TripFlags,
    curves: SplitFlags,
    assignment: AssignmentFlags,
    as_json: Json = False,
) -> None:
    """Load the trips, as given, onto the streets."""
    plan = Plan(model="observed", impedance="observed", **curves.settings(), **assignment.settings())
    _work(setup, flags, plan, [Stage.ASSIGNMENT], as_json)


@travel.command()
@flat_options
def run(
    setup: SetupFlags,
    flags: TripFlags,
    generation: GenerationFlags,
    distribution: DistributionFlags,
    curves: SplitFlags,
    assignment: AssignmentFlags,
    change: Annotated[
        Texts,
        option(
            Stage.WHAT_IF, "Give a zone's attribute a new value. Repeatable.", metavar="ZONE:COLUMN=VALUE"
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Run all four stages, each on the results of the one before."""
    changes = tuple(
        Change(*where.rpartition(":")[::2], *numbers("--change", value, 1))
        for where, value in pairs("--change", change)
    )
    plan = Plan(
        **generation.settings(), **distribution.settings(), **curves.settings(), **assignment.settings()
    )
    _work(setup, flags, replace(plan, changes=changes), list(STAGES), as_json)


def _work(setup: SetupFlags, flags: TripFlags, plan: Plan, stages: list[Stage], as_json: bool) -> None:
    """Each stage is written as it ends, so that one which fails leaves the earlier ones in the folder."""
    from analytics.analyses.travel.folders import REPORTS, not_run, stage_files
    from analytics.analyses.travel.reports import report
    from analytics.views.exports import write_files

    plan = replace(plan, unknown_external=flags.unknown_external, **setup.settings())
    sources = setup.sources(flags)
    figures: dict[str, Any] = {}
    remarks: list[str] = []
    written: set[Path] = set()
    for stage in [Stage.SETUP, *stages, *[Stage.WHAT_IF] * plan.asks_what_if]:
        if stage is Stage.ASSIGNMENT and len(stages) > 1 and not setup.streets:
            remarks.append("Network assignment was not run: it needs --streets.")
            say(remarks[-1])
            files = not_run(stage, remarks[-1])
        else:
            remarks += _tell(stage, report(stage, sources, plan, Units.KILOMETERS), as_json)
            # Where stages share a key, such as intrazonal_trips, the first has it for all the modes.
            figures = REPORTS[stage].summary(sources, plan) | figures
            files = stage_files(stage, sources, plan) if setup.out and stage is not Stage.SETUP else {}
        if setup.out:
            write_files(setup.out, files)
            written |= {setup.out / name for name in files}
    beside = {path for file in written for path in file.parent.iterdir()}
    if older := sorted(beside - written):
        say(f"Warning: {setup.out} also holds files that are not from this run, such as {older[0].name}.")
    if as_json:
        answer(figures | {"notes": remarks}, "", as_json)


def _tell(stage: Stage, report: "Finding", as_json: bool) -> list[str]:
    """Print a stage's finding as soon as it ends. Returns its remarks, which go to standard error."""
    if not as_json:
        typer.echo(f"{stage.title}: {report.sentence}")
        for label, value in report.figures:
            typer.echo(f"  {label}: {value}")
    remarks = [*(f"Warning: {warning}" for warning in report.warnings), *report.notes]
    for remark in remarks:
        say(f"  {remark}")
    return remarks
