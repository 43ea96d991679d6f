"""What was to be expected in some places had nothing been done, from what happened in places like them.

Over the copies, a period's count is fitted as μ = b₀·area + b₁·lately + b₂·the year before + b₃·earlier still, with
every b ≥ 0, by quasi-likelihood. That takes in the season, the city's trend and the fading of spikes.
A place's error has the variance μ + α·μ² + β·s², where s is how far it stood above its usual count lately. α and β are
fitted to the errors of the copies that are most like it, in this period and earlier ones. The total is taken as
negative binomial. Its variance is raised where few places could be compared, or the places' own errors need it.
Source: Beatlens's own.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import optimize, stats

from analytics.core.arrays import Floats
from analytics.operations.methods.copies import Compared, RunningCounts

TAIL, POWER = 0.025, 0.8
EARLIER_PERIODS, ALIKE_SHARE = 8, 0.2
FEWEST_PLACES, FEWEST_INCIDENTS = 6, 50
_TERMS, _DRIFT, _ROUNDS = 3, 0.03, 150


@dataclass(frozen=True)
class Expectation:
    """Of the days from `start`. `observed` is None until they are over."""

    start: int
    observed: int | None
    mean: float
    variance: float

    @property
    def _size(self) -> float:
        return self.mean**2 / max(self.variance - self.mean, self.mean * 1e-6)

    @property
    def range(self) -> tuple[int, int]:
        """Where the count would fall 95 times in 100, had nothing been done."""
        low, high = stats.nbinom.ppf([TAIL, 1 - TAIL], self._size, self._size / (self._size + self.mean))
        return int(low), int(high)

    @property
    def verdict(self) -> str | None:
        if self.observed is None:
            return None
        return (
            "fell"
            if self.observed < self.range[0]
            else "rose"
            if self.observed > self.range[1]
            else "unclear"
        )

    @property
    def change_interval(self) -> tuple[float, float]:
        """The true changes, as shares of the mean, that would put the observed count within the range."""
        assert self.observed is not None
        low = self._factor(self.observed - 1, 1 - TAIL) if self.observed else 0.0
        return low - 1, self._factor(self.observed, TAIL) - 1

    @property
    def detectable(self) -> float | None:
        """The smallest fall that would get the verdict 4 times in 5, if any would."""
        return 1 - self._factor(self.range[0] - 1, POWER) if self.range[0] else None

    def _factor(self, count: int, chance: float) -> float:
        """By which the mean must change for a count of at most this to have this chance."""
        return float(stats.betaprime.isf(chance, count + 1, self._size) * self._size / self.mean)


@dataclass(frozen=True)
class _Weights:
    weights: Floats
    shares: Floats  # the copies' totals of each term, which are all 1 or 0

    def means(self, terms: Floats) -> Floats:
        return np.asarray(terms @ self.weights)

    def spikes(self, terms: Floats) -> Floats:
        return np.asarray(np.maximum(terms[:, 1] - terms[:, 2], 0) * (self.shares @ self.weights))


def separate_places(found: Compared, start: int) -> float:
    """How many of the copies would fit side by side. It is 0 if they hold too little to go by."""
    own, copies, pooled = (places.between(0, start) for places in (found.own, found.copies, found.pooled))
    return float(pooled[0] / copies.mean()) if pooled[0] >= max(FEWEST_INCIDENTS, own.sum()) else 0.0


def expectations(found: Compared, start: int, days: int) -> list[Expectation]:
    """For earlier periods, in order, and last for the one from `start`.

    If the counts end before that one does, it is expected to follow its history as the latest period followed its own.
    """
    over = start + days < found.own.counts.shape[1]
    starts = range(start if over else start - days, max(days, 28) - 1, -days)[: EARLIER_PERIODS + 1]
    fits, errors = {}, []
    for first in (each for each in starts if found.copies.between(each, each + days).any()):
        terms, counts = _terms(found, found.copies, first, days), found.copies.between(first, first + days)
        fits[first] = fit = _fitted(terms, counts)
        errors.append(np.column_stack([fit.means(terms), fit.spikes(terms), counts]))
    if not fits or (over and start not in fits):
        return []
    pool, places, latest = np.vstack(errors), separate_places(found, start), max(fits)

    def expectation(first: int) -> Expectation:
        fitted = first if first in fits else latest
        terms, fit = _terms(found, found.own, first, days), fits[fitted]
        means = fit.means(terms)
        mean = max(float(means.sum()), 1e-3)
        variance = _variance(means, fit.spikes(terms), pool) * (places + _TERMS) / (places - _TERMS)
        variance += mean**2 / found.pooled.between(fitted, fitted + days)[0]
        observed = int(found.own.between(first, first + days).sum()) if first in fits else None
        return Expectation(first, observed, mean, variance)

    every = [expectation(first) for first in sorted({*fits, start})]
    # The days just before may be why the targets were chosen, and so are no test of the method.
    widening = _widening([each for each in every if each.start + days <= start - _lately(start, days)])
    return [Expectation(each.start, each.observed, each.mean, each.variance * widening) for each in every]


def _lately(start: int, days: int) -> int:
    return min(max(days, 28), 91, start // 2)


def _terms(found: Compared, places: RunningCounts, start: int, days: int) -> Floats:
    """Area, and the counts of three stretches before `start`, each as a share of all the copies'."""
    lately = start - _lately(start, days)
    stretches = list(pairwise([start, lately, max(lately - 365, 0), 0]))
    own, every = (
        np.column_stack([each.areas_m2, *(each.between(first, end) for end, first in stretches)])
        for each in (places, found.copies)
    )
    return np.asarray(own / np.maximum(every.sum(axis=0), 1))


def _fitted(terms: Floats, counts: Floats) -> _Weights:
    """Multiplicative updates keep the weights positive. A busy place drifts more, and so weighs less."""
    shares, history = terms.sum(axis=0), terms[:, 1:].sum(axis=1)
    trust = 1 / (1 + _DRIFT * counts.sum() * history / max(history.sum(), 1))
    weights, scale = shares * counts.sum() / shares.sum(), np.maximum(terms.T @ trust, 1e-12)
    for _ in range(_ROUNDS):
        weights = weights * (terms.T @ (trust * counts / (terms @ weights + 1e-9))) / scale
    return _Weights(weights, shares)


def _variance(means: Floats, spikes: Floats, pool: Floats) -> float:
    """Of the total. Parts that are alike, to half a unit of the square roots, share one fit."""
    own, roots, total = np.column_stack([means, spikes]), pool[:, :2] ** 0.5, float(means.sum())
    kinds, kind = np.unique((2 * own**0.5).round() / 2, axis=0, return_inverse=True)
    for at, like in enumerate(kinds):
        alike = pool[
            np.argsort(((roots - like) ** 2).sum(axis=1), kind="stable")[: int(ALIKE_SHARE * len(pool)) + 1]
        ]
        squares, mean = alike[:, :2] ** 2, alike[:, 0]
        excess, factors = (alike[:, 2] - mean) ** 2 - mean, np.zeros(2)
        for _ in range(3):
            spread = mean + squares @ factors + 0.5
            factors = optimize.nnls(squares / spread[:, None], excess / spread)[0]
        total += float((own[kind == at] ** 2 @ factors).sum())
    return total


def _widening(earlier: list[Expectation]) -> float:
    """The least that makes these errors no rarer than 1 in 100."""
    score = sum(
        4
        * (np.sqrt((each.observed or 0) + 3 / 8) - np.sqrt(each.mean + 3 / 8)) ** 2
        * each.mean
        / each.variance
        for each in earlier
    )
    return max(1.0, float(score / stats.chi2.ppf(0.99, len(earlier)))) if earlier else 1.0
