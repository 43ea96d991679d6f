"""A workspace's Parquet files. Each is named by its SHA-256, which tells a whole one from a damaged one."""

import hashlib
import os
import shutil
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path


def name_for(path: Path) -> str:
    with path.open("rb") as file:
        return f"{hashlib.file_digest(file, 'sha256').hexdigest()}.parquet"


def is_whole(path: Path) -> bool:
    try:
        state = path.stat()
        return _is_whole(path, state.st_size, state.st_mtime_ns, state.st_ctime_ns)
    except OSError:
        return False


@lru_cache(10_000)
def _is_whole(path: Path, *_state: int) -> bool:
    return name_for(path) == path.name


def release(paths: Iterable[Path], after_s: float = 0) -> None:
    """Let `sweep` remove these files, after a while, if nothing lists them then. Call it before they are unlisted."""
    for path in paths:
        with suppress(FileNotFoundError):  # its folder is gone
            (mark := path.with_suffix(".released")).touch()
            os.utime(mark, (time.time() + after_s if after_s else 0,) * 2)


def sweep(folder: Path, listed: Collection[Path], *, at_once: bool = False) -> None:
    """Remove scratch files and released ones. Being unlisted is not enough: the list may be an older one."""
    for path in list(folder.glob("*")):
        # Windows cannot remove a file that a query still has open; the next sweep will.
        with suppress(OSError):
            if path.suffix == ".partial":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            elif path.suffix == ".released":
                if (file := path.with_suffix(".parquet")) in listed:
                    path.unlink()
                elif at_once or path.stat().st_mtime <= time.time():
                    file.unlink(missing_ok=True)
                    path.unlink()
