import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from analytics.spatial.grid import Grid
from analytics.spatial.kernels import gaussian, gaussian_reader, kde, last_with_pairs, near_pairs
from tests.forecast.towns import PLANE


@pytest.fixture
def xy():
    """With no correlation and equal spreads, so that scipy's kernel is round."""
    points = np.random.default_rng(1).gamma(3, size=(600, 2))
    points -= points.mean(axis=0)
    return 500 * points @ np.linalg.inv(np.linalg.cholesky(np.cov(points.T))).T


@pytest.mark.parametrize(("cell_m", "tolerance"), [(25, 0.002), (75, 0.02)])
def test_kde_matches_scipy(xy, cell_m, tolerance):
    grid = Grid.covering(PLANE, xy, cell_m, pad_m=600)
    theirs = stats.gaussian_kde(xy.T, 150 / 500)(grid.centers().T) * len(xy) * cell_m**2
    assert abs(kde(grid, xy, 150).ravel() - theirs).max() < tolerance * theirs.max()


def test_quartic_kde_matches_its_formula(xy):
    grid, weights = Grid.covering(PLANE, xy, 40, pad_m=500), np.linspace(0, 2, len(xy))
    kernel = 3 / (np.pi * 400**2) * np.maximum(1 - (cdist(grid.centers(), xy) / 400) ** 2, 0) ** 2
    direct = kernel @ weights * 40**2
    assert abs(kde(grid, xy, 400, weights, "quartic").ravel() - direct).max() < 0.01 * direct.max()


def test_the_reader_gives_the_density_whatever_the_extent(xy):
    xy = np.vstack([xy, [[-9e6, 9e6]]])
    bins, reader = gaussian_reader(xy, xy[:50], 200)
    direct = gaussian(cdist(xy[:50], xy) ** 2, 200).sum(axis=1)
    assert np.median(abs(reader @ np.bincount(bins) / direct - 1)) < 0.05


def test_pairs_are_capped_even_on_one_point(xy):
    assert len(near_pairs(xy, 100)[0]) == (np.sum(cdist(xy, xy) <= 100) - len(xy)) / 2
    assert last_with_pairs(xy, 100, 10**6) == len(xy)
    assert last_with_pairs(np.zeros((50_000, 2)), 100, 500_000) == pytest.approx(1000, abs=2)
