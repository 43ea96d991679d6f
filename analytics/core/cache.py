"""Caches costly results, so that a view which someone computed is not computed again."""

import io
import pickle
import threading
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar, cast

import cachetools
from cachetools.keys import hashkey

P = ParamSpec("P")
R = TypeVar("R")

BUDGET_BYTES = 512 * 2**20


class _Measure(pickle.Pickler):
    """Pickles all but shapes, which are slow to pickle and quick to count."""

    shapes: list[object]

    def reducer_override(self, value: object) -> Any:
        if not type(value).__module__.startswith("shapely.geometry"):
            return NotImplemented
        self.shapes.append(value)
        return int, ()


def _size(value: object) -> int:
    arrays: list[pickle.PickleBuffer] = []
    measure = _Measure(rest := io.BytesIO(), protocol=5, buffer_callback=arrays.append)
    measure.shapes = []
    measure.dump(value)
    size = 1024 + rest.tell() + sum(memoryview(array).nbytes for array in arrays)
    if measure.shapes:
        import shapely

        size += int((200 + 24 * shapely.get_num_coordinates(measure.shapes)).sum())
    return size


_results: cachetools.LRUCache[Any, Any] = cachetools.LRUCache(BUDGET_BYTES, getsizeof=_size)
_computing = threading.Condition()


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """Cache a function by its arguments, which must be hashable. Callers must not change the result.

    Stored data enters as `Item` or `Incidents`, which compare by workspace and digest, so a result
    neither goes stale nor crosses workspaces. Simultaneous callers wait for one computation.
    """

    def key(*args: Hashable, **named: Hashable) -> Any:
        # An argument that is large offers a small `cache_key`, so that the cache does not keep it alive.
        return hashkey(function, *(getattr(arg, "cache_key", arg) for arg in args), **named)

    return cast("Callable[P, R]", cachetools.cached(_results, key=key, condition=_computing)(function))


def clear() -> None:
    """Drop every result, as when data is deleted for good."""
    with _computing:
        _results.clear()
