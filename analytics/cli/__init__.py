"""The `beatlens` command. Each module here that has an `app` adds its commands.

Modules import numerical libraries inside their commands, so that `--help` stays instant.
"""

import importlib
import io
import os
import pkgutil
import sys

import typer

from analytics.errors import Question, explained

app = typer.Typer(
    help="The crime analyst's workbench. With no command, starts the dashboard.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for found in pkgutil.iter_modules(__path__):
    if commands := getattr(importlib.import_module(f"{__name__}.{found.name}"), "app", None):
        app.add_typer(commands)


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["serve", *arguments]
    # A Windows scheduler's log cannot hold every character.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(arguments, prog_name="beatlens")
    except Exception as error:
        if message := explained(error):
            hint = f" Use {error.option} to settle it." if isinstance(error, Question) else ""
            typer.echo(f"Error: {message}{hint}", err=True)
            sys.exit(2)
        if os.environ.get("BEATLENS_DEBUG"):
            raise
        sys.exit(f"Something went wrong in Beatlens: {error!r}. Set BEATLENS_DEBUG=1 to see where.")
