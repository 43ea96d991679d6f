"""A workspace: named items, each some settings and some immutable Parquet files."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import BaseFileLock, FileLock

from analytics.core import cache
from analytics.core.disk import put_in_place
from analytics.core.log import LOG
from analytics.core.sql import Source
from analytics.errors import InputError
from analytics.store import files
from analytics.store.catalogue import WORKSPACES, Catalogue, DiskFault, disk_faults, now
from analytics.store.items import LAYERS, NOUNS, Item

LONGEST_NAME = 100
# A page that is still at work may need the files that were just replaced.
GRACE_S = 600
_SAME = "workspace = ? AND kind = ? AND name = ?"


@dataclass(frozen=True)
class Workspace:
    """A workspace as one visitor holds it: `actor` is their name in its log.

    A default viewer's is `sealed`: of its items, only the map layers open.
    """

    catalogue: Catalogue
    id: str
    name: str = field(compare=False)
    actor: str = field(default="Command line", compare=False)
    read_only: bool = field(default=False, compare=False)
    sealed: bool = False
    viewing: bool = field(default=False, compare=False)  # through a viewing link, with or without detail

    @property
    def folder(self) -> Path:
        return self.catalogue.folder / WORKSPACES / self.id

    def items(self, kind: str | None = None) -> list[Item]:
        """The current version of everything, or of one kind, the latest saved first."""
        rows = self.catalogue.run(
            "SELECT *, max(version) FROM items WHERE workspace = ? AND kind = coalesce(?, kind) "
            "GROUP BY kind, name ORDER BY saved DESC",
            self.id,
            kind,
        )
        return [self._item(row) for row in rows]

    def names(self) -> set[tuple[str, str]]:
        """The kind and name of each thing that a user can delete."""
        rows = self.catalogue.run("SELECT kind, name FROM items WHERE workspace = ?", self.id)
        return {(kind, name) for kind, name in rows if kind in NOUNS}

    def item(self, kind: str, name: str | None = None) -> Item | None:
        """The named item or, with no name, the latest of its kind."""
        return next((item for item in self.items(kind) if name in (None, item.name)), None)

    def versions(self, kind: str, name: str) -> list[Item]:
        """The current version and then, in format 1, the one before it."""
        rows = self.catalogue.run(
            f"SELECT * FROM items WHERE {_SAME} ORDER BY version DESC", self.id, kind, name
        )
        return [self._item(row) for row in rows]

    def save(
        self,
        kind: str,
        name: str,
        tables: Mapping[str, Source] | None = None,
        meta: Mapping[str, Any] | None = None,
        *,
        amend: bool = False,
        datasets: Iterable[str] = (),
    ) -> Item:
        """Store it anew or, with `amend`, without making it the latest: whole, or not at all.

        A table given as a path is one of this workspace's own files: an item's, which is then shared,
        or one written at `scratch()`.
        """
        key = (self.id, kind, valid_name(name))
        with self.writing():
            names = {table: self.keep(source) for table, source in (tables or {}).items()}
            self._release(self.versions(*key[1:]))
            with self.catalogue.transaction() as connection:
                version, saved = connection.execute(
                    f"SELECT max(version), saved FROM items WHERE {_SAME}", key
                ).fetchone()
                if not (amend and version):
                    version, saved = (version or 0) + 1, now()
                    connection.execute(f"DELETE FROM items WHERE {_SAME}", key)
                connection.execute(
                    "INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (*key, version, saved, *map(json.dumps, (meta or {}, names, list(datasets)))),
                )
            return self.versions(*key[1:])[0]

    def put_last(self, item: Item) -> None:
        """List it behind the others of its kind, so that whichever is the latest stays so."""
        earliest = datetime.fromisoformat(self.items(item.kind)[-1].saved) - timedelta(microseconds=1)
        stamp = earliest.isoformat(timespec="microseconds")
        self.catalogue.run(f"UPDATE items SET saved = ? WHERE {_SAME}", stamp, self.id, item.kind, item.name)

    def unlist(self, item: Item) -> None:
        key = self.id, item.kind, item.name, item.version
        self.catalogue.run(f"DELETE FROM items WHERE {_SAME} AND version = ?", *key)

    def delete(self, kind: str, name: str) -> None:
        """Remove every version for good."""
        with self.writing():
            self._release(versions := self.versions(kind, name))
            self.catalogue.run(f"DELETE FROM items WHERE {_SAME}", self.id, kind, name)
            files.sweep(self.folder, self.files(), at_once=True)
        cache.clear()
        if versions:
            self.log("Deleted", f"The {versions[0]}, for good")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer, among threads and processes. Hold it across a read, change and save."""
        self.require_writable()
        with disk_faults(), self.lock() as lock:
            self.folder.mkdir(exist_ok=True)
            try:
                yield
            finally:
                if lock.lock_counter == 1:
                    files.sweep(self.folder, self.files())

    def scratch(self) -> Path:
        """A new path for a file or folder. Use it inside `writing()`, which removes it unless it was saved."""
        return self.folder / f"{secrets.token_hex(8)}.partial"

    def lock(self) -> BaseFileLock:
        return FileLock(self.folder.with_suffix(".lock"), is_singleton=True)

    def tidy(self) -> None:
        """Remove replaced files and what a killed import left behind, unless one is running now."""
        with suppress(OSError), self.lock().acquire(blocking=False):
            files.sweep(self.folder, self.files(), at_once=True)

    def files(self) -> set[Path]:
        """Every file that some version of some item needs."""
        rows = self.catalogue.run("SELECT files FROM items WHERE workspace = ?", self.id)
        return {self.folder / name for row in rows for name in json.loads(row["files"]).values()}

    def preferences(self) -> dict[str, Any]:
        rows = self.catalogue.run("SELECT preferences FROM workspaces WHERE id = ?", self.id)
        return dict(json.loads(rows[0][0]))

    def prefer(self, **preferences: object) -> None:
        self.require_writable()
        self.catalogue.run(
            "UPDATE workspaces SET preferences = json_patch(preferences, ?) WHERE id = ?",
            json.dumps(preferences),
            self.id,
        )

    def log(self, action: str, detail: str = "") -> None:
        """Add a line to the log that the owner sees or, on a full disk, to the server's."""
        line = self.id, now(), self.actor, action, detail
        try:
            self.catalogue.run("INSERT INTO events VALUES (?, ?, ?, ?, ?)", *line)
        except DiskFault as fault:
            LOG.warning("%s Missing from the workspace's log: %r", fault, line)

    def events(self) -> pd.DataFrame:
        """The log, the latest first."""
        rows = self.catalogue.run(
            "SELECT at, actor, action, detail FROM events WHERE workspace = ? ORDER BY at DESC", self.id
        )
        return pd.DataFrame(map(tuple, rows), columns=["at", "actor", "action", "detail"])

    def require_writable(self) -> None:
        if self.read_only:
            raise InputError("This workspace is read-only. Upload a file on the Data page to make your own.")

    def _item(self, row: sqlite3.Row) -> Item:
        digest = hashlib.sha256(f"{row['meta']}{row['files']}".encode()).hexdigest()
        sealed = self.sealed and row["kind"] not in LAYERS
        return Item(
            self.id,
            row["kind"],
            row["name"],
            digest,
            sealed,
            row["version"],
            row["saved"],
            {} if sealed else json.loads(row["meta"]),
            {table: self.folder / name for table, name in json.loads(row["files"]).items()},
            self.files,
            tuple(json.loads(row["datasets"])),
        )

    def keep(self, source: Source) -> str:
        """Put a table on disk under the digest of its bytes, and return that file's name. Use it inside `writing()`."""
        if isinstance(source, Path) and source.suffix == ".parquet" and source.parent == self.folder:
            return source.name
        partial = source if isinstance(source, Path) else self.scratch()
        if isinstance(source, pa.Table):
            pq.write_table(source, partial)
        elif isinstance(source, pd.DataFrame):
            source.to_parquet(partial, index=False)
        final = self.folder / files.name_for(partial)
        if not files.is_whole(final):
            files.release([final])  # in case it is never listed
            put_in_place(partial, final)
        return final.name

    def _release(self, items: Iterable[Item]) -> None:
        files.release((path for item in items for path in item.paths.values()), GRACE_S)


def valid_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A name needs 1 to {LONGEST_NAME} characters. Type another.")
    return name


def free_name(name: str, taken: Iterable[str]) -> str:
    """The name or, if it is taken in any letter case, the name with a number."""
    used, name = {each.casefold() for each in taken}, valid_name(name)
    numbered = (f"{name[: LONGEST_NAME - 5]} {number}" if number > 1 else name for number in count(1))
    return next(each for each in numbered if each.casefold() not in used)
