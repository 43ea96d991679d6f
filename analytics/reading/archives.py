"""Unpacks gzip and zip files, in memory and within the limits."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from analytics.errors import InputError
from analytics.reading.limits import check_expansion
from analytics.reading.table import Upload
from analytics.reading.typed import damaged

_STEP_BYTES = 2**16
# Tables shrink ten or twenty times. Only a file made to exhaust memory shrinks this much.
_GREATEST_RATIO, _HARMLESS_BYTES = 500, 2**28


def _check(name: str, packed: int, unpacked: int) -> None:
    check_expansion(name, unpacked)
    if unpacked > max(_HARMLESS_BYTES, _GREATEST_RATIO * packed):
        raise InputError(
            f"{name} unpacks to more than the limit of {_GREATEST_RATIO} times its size. "
            "Check that it holds a table, and upload that by itself."
        )


def gunzip(file: Upload) -> tuple[Upload, bool]:
    """The content of a gzip file, and whether all of it was there."""
    content, stream = io.BytesIO(), zlib.decompressobj(wbits=31)
    try:
        for at in range(0, len(file.data), _STEP_BYTES):
            pending = file.data[at : at + _STEP_BYTES]
            while pending.strip(b"\0") if stream.eof else pending:
                if stream.eof:  # gzip files can be joined end to end
                    stream = zlib.decompressobj(wbits=31)
                content.write(stream.decompress(pending))
                pending = stream.unused_data
            _check(file.name, at + _STEP_BYTES, content.tell())
    except zlib.error:
        raise damaged(file.name, "gzip file") from None
    return Upload(file.name, content.getvalue()), stream.eof


class Archive:
    """A zip file, whose members are unpacked when asked for."""

    def __init__(self, file: Upload) -> None:
        self._name = file.name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(file.data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise damaged(file.name, "zip file or workbook") from None
        _check(file.name, len(file.data), sum(member.file_size for member in self._zip.infolist()))
        self.members = [
            path
            for path in sorted(self._zip.namelist())
            if not path.endswith("/")
            and "__MACOSX" not in path
            and not PurePosixPath(path).name.startswith(".")
        ]

    def read(self, member: str) -> Upload:
        try:
            with self._zip.open(member) as stream:  # never past the size that it declared
                return Upload(
                    PurePosixPath(member).name, stream.read(self._zip.getinfo(member).file_size + 1)
                )
        except RuntimeError:
            raise InputError(
                f"{self._name} has a password or an unusual compression. Unzip it and upload what it holds."
            ) from None
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError):
            raise damaged(self._name, "zip file") from None
