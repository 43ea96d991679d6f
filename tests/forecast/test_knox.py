from itertools import combinations

import numpy as np
import pytest

from analytics.core.units import Units
from analytics.errors import InputError
from analytics.forecast.methods.knox import knox
from analytics.forecast.views.repeats import knox_table

LIMITS_M, LIMITS_DAYS = [1, 100, 200], [7, 14]


def scattered(rng, count):
    return rng.integers(0, 30, (count, 2)) * 50.0, np.sort(rng.integers(200, size=count))


@pytest.mark.parametrize("seed", range(3))
def test_pair_counts_match_brute_force(seed):
    rng = np.random.default_rng(seed)
    xy, day = scattered(rng, 200)  # on a lattice, so that many pairs lie exactly on a limit
    counts = np.zeros((4, 3))
    for i, j in combinations(range(len(day)), 2):
        row = sum(np.hypot(*(xy[i] - xy[j])) > limit for limit in LIMITS_M)
        counts[row, sum(abs(day[i] - day[j]) > limit for limit in LIMITS_DAYS)] += 1
    near, soon = counts.sum(axis=1), counts.sum(axis=0)
    result = knox(xy, day, LIMITS_M, LIMITS_DAYS, 499, rng)
    assert (result.observed == counts[:3, :2]).all()
    assert result.expected == pytest.approx(np.outer(near, soon)[:3, :2] / counts.sum(), rel=0.03, abs=0.2)


def test_planted_near_repeats_stand_out_and_nothing_else():
    rng = np.random.default_rng(0)
    xy, day = scattered(rng, 300)
    xy, day = np.vstack([xy, xy[::3] + 40]), np.append(day, day[::3] + 2)
    result = knox(xy[day.argsort()], np.sort(day), LIMITS_M, LIMITS_DAYS, 99, rng)
    assert result.ratios[1, 0] > 1.8 and result.p_values[1, 0] == 0.01
    assert result.p_values[2, 1] > 0.05


def test_a_short_period_is_refused():
    xy, day = scattered(np.random.default_rng(0), 100)
    with pytest.raises(InputError, match="span only 10 days"):
        knox(xy, day // 20, LIMITS_M, LIMITS_DAYS, 19, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("units", "limits_m", "last"),
    [
        (Units.MILES, [1, 200, 400, 600], "1,300 ft to 2,000 ft"),
        (Units.MILES, [1, 500, 1000], "0.31 mi to 0.62 mi"),
        (Units.KILOMETERS, [1, 600, 1200], "600 m to 1,200 m"),
    ],
)
def test_the_bands_share_one_unit(units, limits_m, last):
    rng = np.random.default_rng(0)
    table = knox_table(knox(*scattered(rng, 200), limits_m, LIMITS_DAYS, 19, rng), units)
    assert table["Distance"].iloc[-1] == last
