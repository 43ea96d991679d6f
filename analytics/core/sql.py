"""Runs the statements in sql/ on DuckDB."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeAlias

import duckdb
import pandas as pd
import pyarrow as pa

from analytics.paths import ROOT

Source: TypeAlias = Path | pa.Table | pd.DataFrame

_TYPES = {
    pa.bool_(): "BOOLEAN",
    pa.int64(): "BIGINT",
    pa.float64(): "DOUBLE",
    pa.date32(): "DATE",
    pa.timestamp("us"): "TIMESTAMP",
}


def type_of(values: pa.ChunkedArray) -> str:
    """DuckDB's name for a column's type."""
    return _TYPES.get(getattr(values.type, "value_type", values.type), "VARCHAR")


@cache
def statement(name: str) -> str:
    """The text of sql/<name>.sql."""
    return (ROOT / "sql" / f"{name}.sql").read_text(encoding="utf-8")


@contextmanager
def connect(
    tables: Mapping[str, Source] | None = None, *, reading: bool = False
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection for one operation, with each Parquet file or table visible under its name.

    A connection shared between threads gives wrong answers, so none is kept. One that is only `reading` belongs to a
    database that stays open and empty, since opening one takes longer than most queries.
    """
    connection = _kept_database().cursor() if reading else _database()
    try:
        connection.execute("SET enable_progress_bar = false")
        for name, source in (tables or {}).items():
            if isinstance(source, Path):
                file = connection.read_parquet(str(source), hive_partitioning=False)
                # What is registered is this connection's alone. A view is its database's.
                connection.register(name, file) if reading else file.create_view(name)
            else:
                connection.register(name, source)
        yield connection
    except duckdb.OutOfMemoryException as error:
        raise MemoryError(str(error)) from error
    except (duckdb.FatalException, duckdb.InternalException):
        _kept_database.cache_clear()  # DuckDB refuses all further work in it
        raise
    finally:
        connection.close()


def _database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(
        config={
            # Extensions are downloads, which closed networks cannot make.
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": "",  # never spill incidents into the working folder
        }
    )


@cache
def _kept_database() -> duckdb.DuckDBPyConnection:
    database = _database()
    database.execute("SET GLOBAL enable_external_file_cache = false")  # it would hold what was deleted
    return database


def query(name: str, tables: Mapping[str, Source], **parameters: object) -> pd.DataFrame:
    """The result of sql/<name>.sql over the tables, with its $parameters bound."""
    with connect(tables, reading=True) as connection:
        return connection.execute(statement(name), parameters).df()
