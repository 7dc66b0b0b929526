"""The influence functions of sparse rows against those of the same rows made dense."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from wpsvm_nb import WPSVM
from wpsvm_nb.inference.asymptotic import influence
from wpsvm_nb.inference.asymptotic.solved_grid import build_solved_grids, subsample_grid


@pytest.mark.parametrize("max_rows", [3000, 9000])
def test_sparse_rows_give_the_dense_perturbations(max_rows):
    rng, n, p = np.random.default_rng(0), 9000, 130
    X = np.c_[rng.normal(size=n), np.eye(p)[np.arange(n) % p, 1:]]
    y = X @ rng.normal(size=p) + rng.logistic(size=n) > 0
    model = WPSVM(1, pis=3, lam=10, loss="logistic").fit(sparse.csr_array(X), y)
    data = model._get_training_data()
    (grid,) = build_solved_grids(data.sample, data.features.U, model._boundaries)
    grid = subsample_grid(grid, max_rows)
    actual = influence.Influence(grid)
    assert grid.sparse_features is not None
    expected = influence.Influence(replace(grid, sparse_features=None))
    for rows in slice(10, 50), np.array([7, 3, 500]):
        theta = expected.compute_perturbation(rows, hc3=True).theta
        actual_theta = actual.compute_perturbation(rows, hc3=True).theta
        np.testing.assert_allclose(actual_theta, theta, atol=1e-7 * np.abs(theta).max())
