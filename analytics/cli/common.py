"""Options and output that commands share."""

import dataclasses
import functools
import inspect
import json
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from analytics.errors import InputError

if TYPE_CHECKING:
    from analytics.reading import ReadOptions
    from analytics.store.catalogue import Catalogue
    from analytics.store.incidents import Incidents

File = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The file to read.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

_PANEL = "Reading the file"


def file_option(help: str) -> Any:
    """An option that names an existing file."""
    return typer.Option(exists=True, dir_okay=False, help=help)


def _reading(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=_PANEL)


@dataclasses.dataclass(frozen=True)
class ReadFlags:
    """The reading options of every command that reads incidents."""

    column: Annotated[
        list[str] | None,
        _reading(
            "Give a column a role. NAME is a header or a position from 1; + joins several.", "ROLE=NAME"
        ),
    ] = None
    crs: Annotated[str | None, _reading("The system of projected coordinates, such as EPSG:2263.")] = None
    swap_axes: Annotated[
        bool, typer.Option("--swap-axes", help="x and y hold each other's values.", rich_help_panel=_PANEL)
    ] = False
    date_order: Annotated[Literal["mdy", "dmy", "ymd"] | None, _reading("Month, day or year first.")] = None
    decimal: Annotated[Literal["point", "comma"] | None, _reading("The mark in numbers like 1,234.")] = None
    timezone: Annotated[
        str | None, _reading("The local zone for stamps with an offset, or as-written.", "ZONE")
    ] = None
    encoding: Annotated[str | None, _reading("The text encoding, such as cp1252.")] = None
    offense: Annotated[list[str] | None, _reading("Keep only this offense. Repeatable.")] = None

    def options(self) -> "ReadOptions":
        from analytics.reading import ReadOptions

        columns = {}
        for pair in self.column or []:
            role, equals, name = pair.partition("=")
            if not equals:
                raise InputError(
                    f"--column {pair} names no column. Write it as ROLE=NAME, such as start=DATE."
                )
            columns[role.strip().lower()] = name
        return ReadOptions(
            columns=columns,
            crs=self.crs,
            date_order=self.date_order,
            timezone=self.timezone,
            encoding=self.encoding,
            swap_axes=self.swap_axes,
            decimal=self.decimal,
        )

    def incidents(self, file: Path) -> "Incidents":
        """The file's incidents, of the chosen offenses. What the reader has to say goes to standard error."""
        from analytics.reading import read_incidents
        from analytics.store.incidents import Incidents

        reading = read_incidents(file, self.options())
        for note in reading.report.notes:
            say(note)
        return Incidents.of(reading.rows).of_offenses(self.offense or [])


def existing_catalogue(data_dir: Path) -> "Catalogue":
    """A mistyped folder is neither created nor taken for an empty one."""
    from analytics.store.catalogue import Catalogue, disk_faults, is_used

    with disk_faults():
        if not is_used(data_dir):
            raise InputError(no_workspaces(data_dir))
    return Catalogue(data_dir)


def no_workspaces(data_dir: Path) -> str:
    return f"There are no workspaces in {data_dir}. Name the server's folder with --data-dir, as its account."


def flat_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show each dataclass parameter of a command, such as `reading: ReadFlags`, as its separate options."""
    own = inspect.signature(command).parameters
    groups = {name: p.annotation for name, p in own.items() if isinstance(p.annotation, type)}
    groups = {name: kind for name, kind in groups.items() if dataclasses.is_dataclass(kind)}

    @functools.wraps(command)
    def flattened(**values: Any) -> None:
        for name, kind in groups.items():
            values[name] = kind(**{f.name: values.pop(f.name) for f in dataclasses.fields(kind)})
        command(**values)

    flat = [p for name, p in own.items() if name not in groups]
    flat += [p for kind in groups.values() for p in inspect.signature(kind).parameters.values()]
    flattened.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    flattened.__annotations__ = {p.name: p.annotation for p in flat}
    return flattened


def say(message: str) -> None:
    """Progress and remarks, which stay out of the answer."""
    typer.echo(message, err=True)


def answer(result: Mapping[str, Any], text: str, as_json: bool) -> None:
    """Print a command's result, for a program or for a person."""
    typer.echo(json.dumps(_jsonable(result), allow_nan=False) if as_json else text)


def _jsonable(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if hasattr(value, "tolist"):
        return _jsonable(value.tolist())
    if type(value).__name__ == "NAType" or value != value or value in (float("inf"), float("-inf")):
        return None
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, Path) else value
