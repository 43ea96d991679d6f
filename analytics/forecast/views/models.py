"""The models' names, and what each chose."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from analytics.core import words
from analytics.core.units import Units
from analytics.forecast.methods.models import Model
from analytics.forecast.methods.models.auto import Mixture, Part
from analytics.forecast.methods.models.kde import Kde
from analytics.forecast.methods.models.promap import ProMap
from analytics.forecast.methods.models.rtm import Effect, Terrain
from analytics.forecast.methods.models.sepp import Sepp


def settings(model: Model, units: Units) -> str:
    far = units.distance
    match model:
        case Mixture():
            return _mixture(model, units)
        case Kde():
            history = f"the last {model.history_days:,} days" if model.history_days else "all the history"
            return f"Kernel density: a {model.kernel} kernel of {far(model.bandwidth_m)}, on {history}."
        case ProMap():
            return (
                f"ProMap: rings of {far(model.ring_m)} out to {far(model.bandwidth_m, model.ring_m)}, "
                f"on the last {model.history_days:,} days."
            )
        case Sepp():
            return (
                f"Self-exciting process, fitted to {words.counted(model.incidents, 'incident')}: each sets off "
                f"{model.offspring:.2f} more, a mean of {model.delay_days:,.0f} days later, with a spread of "
                f"{far(model.trigger_m)}; lasting hot spots have a spread of {far(model.background_m)}. "
                f"The fit {'converged in' if model.converged else 'stopped after'} {model.rounds} rounds."
                + (" So long a delay is hot spots drifting, not contagion." if model.drifts else "")
            )
        case Terrain():
            family = "negative binomial" if model.overdispersed else "Poisson"
            chosen = [
                f"{effect.factor} ({far(effect.distance_m, model.grid.cell_m)}, ×{effect.relative_risk:.2f})"
                for effect in model.effects
            ]
            return (
                f"Risk terrain: a {family} model on cells of {far(model.grid.cell_m)}, with distances up to "
                f"{far(model.blocks * model.block_m, model.grid.cell_m)}. It chose {words.listed(chosen, 30)}."
                + (f" No link was found for {words.listed(model.rejected, 30)}." if model.rejected else "")
            )
    return "Past counts: every earlier incident counts once."


def effects(model: Model) -> tuple[Effect, ...]:
    """The risk factors that a model uses."""
    terrain = model.terrain if isinstance(model, Mixture) else model
    return terrain.effects if isinstance(terrain, Terrain) else ()


def _mixture(model: Mixture, units: Units) -> str:
    total = sum(model.parts.values()) + model.even + model.terrain_weight

    def shares(label: Callable[[Part], str]) -> str:
        sums: dict[str, float] = defaultdict(float)
        for part, weight in model.parts.items():
            sums[label(part)] += weight / total
        return ", ".join(f"{name} {share:.0%}" for name, share in sums.items())

    fitted = (
        f"weighted on {words.counted(model.windows, 'earlier window')}"
        if model.windows
        else "evenly weighted"
    )
    far = partial(units.distance, like=min(part.width_m for part in model.parts if part.width_m))
    related = sum(weight for part, weight in model.parts.items() if part.related) / total
    return (
        f"Automatic mixture, {fitted}. "
        f"By spread: {shares(lambda part: far(part.width_m) if part.width_m else 'same place')}, "
        + (f"risk factors {model.terrain_weight / total:.0%}, " if model.terrain else "")
        + f"anywhere {model.even / total:.0%}. "
        f"By half-life: {shares(lambda part: f'{part.half_life_days:,.0f} days')}."
        + (
            f" Maps of all offenses and hours make up {related:.0%}, with their piles damped."
            if related
            else ""
        )
    )
