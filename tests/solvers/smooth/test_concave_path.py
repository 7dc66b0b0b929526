"""The MCP path against its optimality conditions and direct computation."""

import numpy as np
import pytest
from scipy import sparse

from wpsvm_nb.solvers.smooth.concave_path import CONCAVITY, ConcavePath, WorkingCovariance


def make_path(row_count, column_count, unpenalized=(), to_matrix=np.asarray):
    """Return a path on correlated columns with random weights, and its data."""
    rng = np.random.default_rng(row_count)
    Z = rng.normal(size=(row_count, column_count)) + 0.7 * rng.normal(size=(row_count, 1))
    Y = Z[:, :6] @ rng.normal(size=(6, 2)) / 3 + rng.normal(size=(row_count, 2))
    weights, is_training = rng.uniform(0.5, 2, row_count), rng.random(row_count) < 0.8
    train, validation = weights * is_training, weights * ~is_training
    covariance = WorkingCovariance(to_matrix(Z), Y, train, validation)
    return ConcavePath(covariance, 2, np.array(unpenalized, int)), Z, Y, train, validation


@pytest.mark.parametrize("to_matrix", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(80, 400), (2000, 30)])
def test_solutions_are_stationary_and_losses_match_the_residuals(shape, to_matrix):
    path, Z, Y, train, validation = make_path(*shape, [9], to_matrix)
    Z = Z - np.average(Z, axis=0, weights=train)
    std = np.sqrt(np.average(Z**2, axis=0, weights=train))
    for kappa in path.max_kappa * 0.8 ** np.arange(1, 8):
        path.solve(kappa)
        B = np.zeros((2, Z.shape[1]))
        B[:, path.working_set] = path.coefficients
        residuals = Y - np.average(Y, axis=0, weights=train) - Z @ B.T
        gradient = residuals.T * train @ Z / train.sum() / std
        slopes = (kappa - np.abs(B * std) / CONCAVITY).clip(0) * (np.arange(len(std)) != 9)
        assert np.all(np.abs(gradient) <= slopes + 2e-3)
        np.testing.assert_allclose(gradient[B != 0], (slopes * np.sign(B))[B != 0], atol=2e-3)
    assert 4 < np.count_nonzero(B) < B.size
    np.testing.assert_allclose(path.compute_residuals(), residuals, atol=1e-10)
    for losses, weights in [
        (path.compute_training_losses(), train),
        (path.compute_validation_losses(), validation),
    ]:
        np.testing.assert_allclose(losses, np.average(residuals**2, axis=0, weights=weights))


def test_max_kappa_is_where_the_first_penalized_coefficient_enters():
    path = make_path(100, 50, [0, 1])[0]
    for factor, expected in (1.001, 4), (0.999, 5):
        path.rewind()
        path.solve(factor * path.max_kappa)
        assert np.count_nonzero(path.coefficients) == expected
