"""The interface that the models share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from analytics.forecast.history import History
from analytics.forecast.placement import place
from analytics.forecast.risk import Risk
from analytics.forecast.study import Study
from analytics.spatial.kernels import Kernel


@dataclass(frozen=True)
class Settings:
    """An expert's choices. None leaves a value to the model, and a model ignores what is not its own."""

    history_days: int | None = None  # every model
    bandwidth_m: float | None = None  # auto, kde, promap, and the background of sepp
    half_life_days: float | None = None  # auto, and the triggering of sepp
    kernel: Kernel = "gaussian"  # kde
    ring_m: float | None = None  # promap
    trigger_m: float | None = None  # sepp
    block_m: float | None = None  # rtm
    blocks: int | None = None  # rtm


class Model(Protocol):
    """A fitted model: a frozen dataclass of the settings it chose. Its module's `fit` makes it."""

    def risk(self, past: History, study: Study) -> Risk:
        """Where the incidents of the days after `past` will fall."""


M = TypeVar("M", bound=Model)


def best_on_earlier_windows(candidates: Sequence[M], past: History, study: Study) -> M:
    """The candidate whose boxes caught most in the latest stretch of the past. The first wins a tie."""
    days = past.incidents.day
    first, last = int(days[len(days) * 3 // 4]), int(days[-1])
    first = max(first, last - 364)
    earlier = past.before(first)
    if len(candidates) == 1 or not earlier.incidents:
        return candidates[0]
    later = past.incidents.during(first, last - first + 1)
    return max(candidates, key=lambda model: place(model.risk(earlier, study), study).hits(later).sum())
