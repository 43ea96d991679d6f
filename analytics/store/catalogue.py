"""The data folder and its SQLite catalogue."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from analytics.errors import InputError
from analytics.sql import statement

FORMAT_VERSION = 1


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@contextmanager
def disk_faults() -> Iterator[None]:
    """Turn a full or unwritable disk into a message."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise InputError(
            f"The data folder could not be written ({getattr(error, 'strerror', None) or error}). Nothing "
            "stored before is lost. Free some disk space or fix the folder's permissions, then try again."
        ) from error


@dataclass(frozen=True)
class Catalogue:
    """A data folder. Opening one creates it if need be, and refuses one from a newer release untouched."""

    folder: Path

    def __post_init__(self) -> None:
        with disk_faults():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._format_version() == 0:
                self._create()
        if (found := self._format_version()) > FORMAT_VERSION:
            raise InputError(
                f"This data folder has format version {found}, and this Beatlens reads up to "
                f"{FORMAT_VERSION}. It was left untouched. Upgrade Beatlens to open it."
            )

    @property
    def file(self) -> Path:
        return self.folder / "catalogue.sqlite"

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """A connection whose changes are committed together, or not at all."""
        with disk_faults(), closing(sqlite3.connect(self.file, timeout=60)) as connection, connection:
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA secure_delete = ON")
            yield connection

    def run(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        with self.transaction() as connection:
            return connection.execute(sql, parameters).fetchall()

    def _format_version(self) -> int:
        try:
            return int(self.run("PRAGMA user_version")[0][0])
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.file} is damaged ({error}). Restore it from a backup.") from error

    def _create(self) -> None:
        with FileLock(self.folder / ".lock"), self.transaction() as connection:
            if self._format_version() == 0:
                connection.executescript(f"BEGIN; {statement('catalogue/format_1')} COMMIT;")
