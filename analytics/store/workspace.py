"""A workspace: named, versioned items, each some settings and some immutable Parquet files."""

import hashlib
import json
import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import BaseFileLock, FileLock, Timeout

from analytics import memory
from analytics.errors import InputError
from analytics.sql import Source
from analytics.store.catalogue import Catalogue, disk_faults, now

LONGEST_NAME = 100
GRACE_S = 600


@dataclass(frozen=True)
class Item:
    """One saved version of something. Equal items have equal contents, so an item is a cache key."""

    workspace: str
    kind: str
    name: str
    digest: str
    saved: str = field(compare=False)
    meta: Mapping[str, Any] = field(compare=False)
    files: Mapping[str, Path] = field(compare=False)


@dataclass(frozen=True)
class Workspace:
    """A workspace as one visitor holds it: `actor` is their name in its log."""

    catalogue: Catalogue
    id: str
    name: str = field(compare=False)
    actor: str = field(default="Command line", compare=False)
    read_only: bool = field(default=False, compare=False)

    @property
    def folder(self) -> Path:
        return self.catalogue.folder / "workspaces" / self.id

    def items(self, kind: str) -> list[Item]:
        """The current version of everything of one kind, the latest saved first."""
        rows = self.catalogue.run(
            "SELECT *, max(version) FROM items WHERE workspace = ? AND kind = ? GROUP BY name ORDER BY saved DESC",
            self.id,
            kind,
        )
        return [self._item(row) for row in rows]

    def item(self, kind: str, name: str | None = None) -> Item | None:
        """The named item or, with no name, the latest of its kind."""
        return next((item for item in self.items(kind) if name in (None, item.name)), None)

    def versions(self, kind: str, name: str) -> list[Item]:
        """The current version, then the one that `undo` would bring back."""
        rows = self.catalogue.run(
            "SELECT * FROM items WHERE workspace = ? AND kind = ? AND name = ? ORDER BY version DESC",
            self.id,
            kind,
            name,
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
    ) -> Item:
        """Store a new version or, with `amend`, rewrite the current one: whole, or not at all.

        A table given as a path is one of this workspace's own files: an item's, which is then shared,
        or one written at `scratch()`.
        """
        key = (self.id, kind, valid_name(name))
        same = "workspace = ? AND kind = ? AND name = ?"
        with self.writing():
            files = {table: self._keep(source) for table, source in (tables or {}).items()}
            with self.catalogue.transaction() as connection:
                version, saved = connection.execute(
                    f"SELECT max(version), saved FROM items WHERE {same}", key
                ).fetchone()
                if not (amend and version):
                    version, saved = (version or 0) + 1, now()
                connection.execute(
                    "INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (*key, version, saved, json.dumps(meta or {}), json.dumps(files)),
                )
                connection.execute(f"DELETE FROM items WHERE {same} AND version < ?", (*key, version - 1))
            return self.versions(*key[1:])[0]

    def undo(self, kind: str, name: str) -> None:
        """Drop the current version, which brings back the one before, if there is one."""
        with self.writing():
            self.catalogue.run(
                "DELETE FROM items WHERE rowid = (SELECT rowid FROM items "
                "WHERE workspace = ? AND kind = ? AND name = ? ORDER BY version DESC LIMIT 1)",
                self.id,
                kind,
                name,
            )

    def delete(self, kind: str, name: str) -> None:
        """Remove every version for good."""
        with self.writing():
            self.catalogue.run(
                "DELETE FROM items WHERE workspace = ? AND kind = ? AND name = ?", self.id, kind, name
            )
            self._sweep()
        memory.forget()
        self.log("Deleted", f"{kind} {name}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer, among threads and processes. Hold it across a read, change and save."""
        self._require_writable()
        with disk_faults(), self.lock() as lock:
            self.folder.mkdir(exist_ok=True)
            needed = self.files()
            try:
                yield
            finally:
                # A page that is still at work may need the files that were just replaced. Their date says until when.
                for path in needed - self.files():
                    with suppress(OSError):
                        os.utime(path, (time.time() + GRACE_S,) * 2)
                if lock.lock_counter == 1:
                    self._sweep(spare_until_due=True)

    def scratch(self) -> Path:
        """A new path for a file or folder. Use it inside `writing()`, which removes it unless it was saved."""
        return self.folder / f"{secrets.token_hex(8)}.partial"

    def lock(self) -> BaseFileLock:
        return FileLock(self.folder.with_suffix(".lock"), is_singleton=True)

    def tidy(self) -> None:
        """Remove replaced files and what a killed import left behind, unless one is running now."""
        with suppress(Timeout), self.lock().acquire(blocking=False):
            self._sweep()

    def files(self) -> set[Path]:
        """Every file that some version of some item needs."""
        rows = self.catalogue.run("SELECT files FROM items WHERE workspace = ?", self.id)
        return {self.folder / name for row in rows for name in json.loads(row["files"]).values()}

    def preferences(self) -> dict[str, Any]:
        rows = self.catalogue.run("SELECT preferences FROM workspaces WHERE id = ?", self.id)
        return dict(json.loads(rows[0][0]))

    def prefer(self, **preferences: object) -> None:
        self._require_writable()
        self.catalogue.run(
            "UPDATE workspaces SET preferences = json_patch(preferences, ?) WHERE id = ?",
            json.dumps(preferences),
            self.id,
        )

    def log(self, action: str, detail: str = "") -> None:
        """Add a line to the log that the owner sees."""
        self.catalogue.run(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?)", self.id, now(), self.actor, action, detail
        )

    def events(self) -> pd.DataFrame:
        """The log, the latest first."""
        rows = self.catalogue.run(
            "SELECT at, actor, action, detail FROM events WHERE workspace = ? ORDER BY at DESC", self.id
        )
        return pd.DataFrame(map(tuple, rows), columns=["at", "actor", "action", "detail"])

    def _require_writable(self) -> None:
        if self.read_only:
            raise InputError("This workspace is read-only. Upload a file on the Data page to make your own.")

    def _item(self, row: sqlite3.Row) -> Item:
        digest = hashlib.sha256(f"{row['meta']}{row['files']}".encode()).hexdigest()
        files = {table: self.folder / name for table, name in json.loads(row["files"]).items()}
        return Item(self.id, row["kind"], row["name"], digest, row["saved"], json.loads(row["meta"]), files)

    def _keep(self, source: Source) -> str:
        """Put a table on disk under the digest of its bytes, and return that file's name."""
        if isinstance(source, Path) and source.suffix == ".parquet" and source.parent == self.folder:
            return source.name
        partial = source if isinstance(source, Path) else self.scratch()
        if isinstance(source, pa.Table):
            pq.write_table(source, partial)
        elif isinstance(source, pd.DataFrame):
            source.to_parquet(partial, index=False)
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
            final = self.folder / f"{hashlib.file_digest(file, 'sha256').hexdigest()}.parquet"
        if not final.exists():
            partial.replace(final)
        return final.name

    def _sweep(self, *, spare_until_due: bool = False) -> None:
        for path in set(self.folder.glob("*")) - self.files():
            # Windows cannot remove a file that a query still has open; the next sweep will.
            with suppress(OSError):
                if not (spare_until_due and path.stat().st_mtime > time.time() + 5):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


def valid_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A name needs 1 to {LONGEST_NAME} characters. Type another.")
    return name
