"""The `beatlens` command. It loads only the command that is asked for, so that `--help` stays instant."""

import importlib
import io
import logging
import os
import sys

import typer

from analytics.core.log import LOG
from analytics.errors import Question, user_message

# Each command's module, which has a function of its name (with a _, where Python has the word), and what it does.
COMMANDS = {
    "serve": ("cli.serve", "Start the dashboard."),
    "inspect": ("data.command", "Read a file as an import would, and say what is in it. Stores nothing."),
    "import": ("data.command", "Add an export to a workspace, as an upload does. The server may be running."),
    "overview": (
        "overview.command",
        "Compare the latest counts with earlier ones, or write the CompStat sheet.",
    ),
    "incidents": (
        "incidents.command",
        "List or count the incidents that pass a filter, or write them to a file.",
    ),
    "patterns": ("patterns.command", "Scan the latest weeks for clusters that are more than chance."),
    "link": ("patterns.command", "Rank the incidents that may belong to a series, with the reasons."),
    "geocode": ("places.command", "Give a file's addresses their coordinates, without contacting anyone."),
    "streets": ("places.command", "Rank the blocks and intersections that hold the incidents."),
    "forecast": ("forecast.command", "Rank the boxes to patrol, and say how such boxes did before."),
    "patrol": (
        "forecast.command",
        "Write the patrol sheet for a district and a shift, as one page to print.",
    ),
    "backtest": ("forecast.command", "Score models on what happened after earlier dates."),
    "repeats": ("forecast.command", "Test whether incidents follow each other nearby."),
    "trend": ("forecast.command", "Forecast each area's severity-weighted incidents, and place officers."),
    "evaluate": ("operations.command", "Say whether an operation worked, or how large a fall could be seen."),
    "profile": (
        "profile.command",
        "Say where to look first for the offender behind a series of linked crimes.",
    ),
    "next": ("profile.command", "Say where and when a series is likeliest to strike next."),
    "diagnose": ("profile.command", "Compare the profiling methods on solved series."),
    "describe": ("profile.command", "Give the centers, spread and clustering of a pattern of crimes."),
    "nibrs": ("nibrs.command", "Rank and cluster jurisdictions from NIBRS data."),
    "travel": ("travel.command", "Model where offenders travel from and to, and along which streets."),
    "brief": ("briefing.command", "Write a briefing as PDF or HTML, from a workspace or a file."),
    "workspaces": (
        "cli.folder",
        "List the workspaces, or make a new owner link for one, which retires its last.",
    ),
    "backup": ("cli.folder", "Copy every workspace into one zip. The server may be running."),
    "restore": ("cli.folder", "Bring back a backup. The server may be running."),
}


def application(asked: str) -> typer.Typer:
    help = "The crime analyst's workbench. With no command, starts the dashboard."
    app = typer.Typer(help=help, add_completion=False, pretty_exceptions_enable=False)
    for name, (module, summary) in COMMANDS.items():
        if name == asked:
            from analytics.cli.flags import register

            loaded = importlib.import_module(f"analytics.{module}")
            register(app, name, getattr(loaded, f"{name}_", None) or getattr(loaded, name), summary)
        else:
            app.command(name, help=summary)(lambda: None)
    return app


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["serve", *arguments]
    # A Windows console or a scheduler's log cannot hold every character.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    LOG.addHandler(logging.lastResort or logging.StreamHandler())
    try:
        application(arguments[0])(arguments, prog_name="beatlens")
    except Exception as error:
        if message := user_message(error):
            hint = f" Use {error.option} to settle it." if isinstance(error, Question) else ""
            typer.echo(f"Error: {message}{hint}", err=True)
            sys.exit(2)
        if os.environ.get("BEATLENS_DEBUG"):
            raise
        sys.exit(f"Something went wrong in Beatlens: {error!r}. Set BEATLENS_DEBUG=1 to see where.")
