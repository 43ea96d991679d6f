"""Recognizes a file that was imported before, under any name, separator, encoding or compression."""

import hashlib
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from analytics.reading import Table

_digests: WeakKeyDictionary[Table, str] = WeakKeyDictionary()


def digest_of(table: Table) -> str:
    """The SHA-256 of a table's cells, column by column, and of its shapes."""
    if table not in _digests:
        digest = hashlib.sha256(str(len(table)).encode())
        for column in table.columns.columns:
            for chunk in column.cast(pa.string()).chunks:
                _, offsets, text = chunk.buffers()
                if len(chunk) and text:
                    first, last = np.frombuffer(offsets, np.int32)[[chunk.offset, chunk.offset + len(chunk)]]
                    digest.update(text[first:last])
        if table.geometry is not None:
            import shapely

            digest.update(shapely.get_coordinates(table.geometry).tobytes())
        _digests[table] = digest.hexdigest()
    return _digests[table]
