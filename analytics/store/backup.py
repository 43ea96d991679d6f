"""Backing up and restoring a data folder, while the server runs."""

import hashlib
import json
import re
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from analytics.errors import InputError
from analytics.store.catalogue import Catalogue, disk_faults
from analytics.store.workspace import Workspace
from analytics.store.workspaces import all_workspaces, tidy


def back_up(catalogue: Catalogue, archive: Path) -> int:
    """Write every workspace to a zip, and return how many there are. Imports wait; readers do not."""
    try:
        with _paused(all_workspaces(catalogue)), tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
            snapshot, partial = Catalogue(Path(scratch)), Path(scratch) / "backup.zip"
            _copy_catalogue(catalogue, snapshot)
            partial.touch(0o600)
            with zipfile.ZipFile(partial, "w") as zipped:
                zipped.write(snapshot.file, snapshot.file.name)
                for name in _listed_files(snapshot):
                    zipped.write(catalogue.folder / name, name)
            partial.replace(archive)
            return len(all_workspaces(snapshot))
    except OSError as error:
        raise InputError(f"Cannot write {archive}: {error.strerror}. Choose another place.") from error


def restore(catalogue: Catalogue, archive: Path) -> int:
    """Make the folder hold what the backup holds, all at once, and return the number of workspaces.

    A link revoked since the backup stays revoked.
    """
    with disk_faults(), tempfile.TemporaryDirectory(dir=catalogue.folder) as scratch:
        backup = _unpack(archive, Path(scratch))
        restored = [Workspace(catalogue, w.id, w.name) for w in all_workspaces(backup)]
        with _paused([*all_workspaces(catalogue), *restored]):
            for link in catalogue.run("SELECT id, revoked, token_hash FROM links"):
                backup.run(
                    "UPDATE links SET revoked = coalesce(revoked, ?), token_hash = ? WHERE id = ?",
                    link["revoked"],
                    link["token_hash"],
                    link["id"],
                )
            for name in _listed_files(backup):
                (catalogue.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (backup.folder / name).replace(catalogue.folder / name)
            _copy_catalogue(backup, catalogue)
    tidy(catalogue)
    return len(restored)


def _unpack(archive: Path, folder: Path) -> Catalogue:
    """A backup as a data folder, with every file checked against its digest."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            zipped.extract("catalogue.sqlite", folder)
            backup = Catalogue(folder)
            for name in _listed_files(backup):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with zipped.open(name) as packed, (folder / name).open("w+b") as file:
                    shutil.copyfileobj(packed, file)
                    file.seek(0)
                    if hashlib.file_digest(file, "sha256").hexdigest() != Path(name).stem:
                        raise zipfile.BadZipFile(f"{name} has changed")
    except (zipfile.BadZipFile, KeyError) as error:
        raise InputError(
            f"{archive.name} is not a whole Beatlens backup ({error}). Nothing was changed. Try another."
        ) from error
    return backup


def _listed_files(catalogue: Catalogue) -> list[str]:
    rows = catalogue.run("SELECT workspace, files FROM items")
    names = {f"workspaces/{row[0]}/{file}" for row in rows for file in json.loads(row[1]).values()}
    ids = [workspace.id for workspace in all_workspaces(catalogue)]
    # These become paths, and a backup may come from anywhere.
    if not all(re.fullmatch(r"\w+|workspaces/\w+/\w+\.parquet", name) for name in [*ids, *names]):
        raise InputError(
            "The catalogue names files outside its folder, so it is damaged. Nothing was changed."
        )
    return sorted(names)


def _copy_catalogue(source: Catalogue, target: Catalogue) -> None:
    with source.transaction() as connection, closing(sqlite3.connect(target.file, timeout=60)) as copy:
        connection.backup(copy)


@contextmanager
def _paused(workspaces: Iterable[Workspace]) -> Iterator[None]:
    with ExitStack() as locks:
        for workspace in sorted(set(workspaces), key=lambda each: each.id):
            locks.enter_context(workspace.lock())
        yield
