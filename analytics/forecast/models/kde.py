"""Kernel density estimation, with its bandwidth and history chosen by what they would have caught."""

from dataclasses import dataclass, replace

from analytics.forecast.history import History
from analytics.forecast.models.base import Settings, best_on_earlier_windows
from analytics.forecast.risk import Risk
from analytics.forecast.study import Study
from analytics.spatial.kernels import Kernel, kde

BANDWIDTHS_IN_BOXES = (1 / 3, 1 / 6, 2 / 3, 4 / 3, 8 / 3)
HISTORIES_DAYS = (None, 730, 365, 90)
# A quartic kernel of radius h spreads as far as a Gaussian of h / √8.
QUARTIC_RADIUS = 8**0.5


@dataclass(frozen=True)
class Kde:
    bandwidth_m: float
    history_days: int | None = None
    kernel: Kernel = "gaussian"

    def risk(self, past: History, study: Study) -> Risk:
        events = past.incidents.latest(self.history_days) if self.history_days else past.incidents
        width_m = self.bandwidth_m / (QUARTIC_RADIUS if self.kernel == "quartic" else 1)
        grid = study.grid(max(width_m / 2, study.box_m / 6))
        return Risk.of_cells(grid, kde(grid, events.xy, self.bandwidth_m, events.weight, self.kernel))


def fit(past: History, study: Study, settings: Settings) -> Kde:
    unit_m = study.box_m * (QUARTIC_RADIUS if settings.kernel == "quartic" else 1)
    widths = [settings.bandwidth_m] if settings.bandwidth_m else [unit_m * b for b in BANDWIDTHS_IN_BOXES]
    models = [Kde(width_m, settings.history_days, settings.kernel) for width_m in widths]
    model = best_on_earlier_windows(models, past, study)
    if settings.history_days:
        return model
    histories = [days for days in HISTORIES_DAYS if (days or 0) < len(past.calendar.recorded) * 0.75]
    return best_on_earlier_windows([replace(model, history_days=days) for days in histories], past, study)
