"""How concentrated crime is on the streets, and which places changed beyond chance.

Concentration is the share of the length that the busiest places need to hold a share of the crime. Chance is the mean
of the same over simulations that throw as many incidents on the streets by length.
A place's recent count is tested against the binomial, given its total. Its status holds the false discovery rate at 5%
over all the places that have enough incidents.
Source: Beatlens's own tests, with the Benjamini-Hochberg rule of SciPy's `false_discovery_control`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from analytics.core.arrays import Flags, Floats, Ints

SHARES = (0.25, 0.5)
SIMULATIONS, FALSE_DISCOVERIES, FEWEST = 30, 0.05, 5
PARTS, FEWEST_PARTS = 4, 3  # a chronic place has incidents in so many parts of the period


@dataclass(frozen=True)
class Concentration:
    crime: float
    length: float
    by_chance: float


def concentration(counts: Ints, length_m: Floats, rng: np.random.Generator) -> list[Concentration]:
    share = length_m / length_m.sum()

    def needed(of: Ints) -> Floats:
        order = np.lexsort((share, -of))
        last = np.searchsorted(np.cumsum(of[order]), np.multiply(SHARES, of.sum()))
        return np.asarray(np.cumsum(share[order])[last])

    chance = np.mean([needed(rng.multinomial(counts.sum(), share)) for _ in range(SIMULATIONS)], axis=0)
    return [Concentration(*map(float, row)) for row in zip(SHARES, needed(counts), chance, strict=True)]


def statuses(
    recent: Ints, earlier: Ints, parts: Ints, length_m: Floats, recent_time: float
) -> NDArray[np.str_]:
    """`parts` is in how many parts of the period each place had any. `recent_time` is the recent days' share of all.

    A rise must outrun both the calendar and the other places, so that a busy season makes no street "rising".
    """
    total = recent + earlier
    tested, shares = total >= FEWEST, (recent_time, recent.sum() / max(total.sum(), 1))
    rise, fall = stats.binom.sf(recent - 1, total, max(shares)), stats.binom.cdf(recent, total, min(shares))
    changed = _discovered(np.minimum(2 * np.minimum(rise, fall), 1), tested)
    high = stats.poisson.sf(total - 1, total.sum() * length_m / length_m.sum())
    chronic = tested & (parts >= FEWEST_PARTS) & _discovered(high, np.ones_like(tested))
    rose = changed & (rise < fall)
    return np.select(
        [rose & (earlier == 0), rose, changed, chronic], ["new", "rising", "cooling", "chronic"], ""
    )


def _discovered(p_values: Floats, tested: Flags) -> Flags:
    found = np.zeros(len(tested), bool)
    found[tested] = stats.false_discovery_control(p_values[tested]) <= FALSE_DISCOVERIES
    return found
