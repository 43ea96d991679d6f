"""Timing, peak memory, and the figure that each benchmark reports."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analytics.paths import ROOT

REAL_DATA = ROOT.parent / "shared" / "data"


@dataclass(frozen=True)
class Figure:
    """A measured value beside its target. One with no target is only recorded."""

    name: str
    value: float
    unit: str = "×"
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""  # the raw measurements

    @property
    def holds(self) -> bool:
        return (self.at_most is None or self.value <= self.at_most) and (
            self.at_least is None or self.value >= self.at_least
        )


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best wall-clock time of a few runs."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def alone(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    """Call a module-level function in a fresh process. Returns its result and that process's peak memory in GB."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    result = work(*arguments)
    # Linux's own count. getrusage would include what the parent held when it started this process.
    peak_kb = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return result, int(peak_kb) * 1024 / 1e9
