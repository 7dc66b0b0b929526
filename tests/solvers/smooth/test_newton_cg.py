"""Conjugate gradient steps on sparse rows against exact Newton steps on the dense rows."""

import numpy as np
import pytest
from scipy import sparse

from wpsvm_nb.linalg.operators import AffineOperator
from wpsvm_nb.solvers.smooth.newton import MIN_CG_FEATURES, solve_smooth_newton
from wpsvm_nb.solvers.smooth.problem import make_weighted_problem


@pytest.mark.parametrize("loss", ["logistic", "squared_hinge"])
@pytest.mark.parametrize("lam", [1, 100, 1e6])
def test_sparse_rows_give_the_dense_solution(loss, lam):
    rng, n, d = np.random.default_rng(0), 900, MIN_CG_FEATURES
    X = np.c_[rng.normal(size=n), np.eye(d)[np.arange(n) % d, 1:]]
    y = np.sign(X @ rng.normal(size=d) + rng.normal(size=n))
    R = np.linalg.inv(np.linalg.cholesky(np.cov(X.T))).T
    U = AffineOperator(sparse.csr_array(X), R, X.mean(axis=0) @ R)
    problem, dense = (
        make_weighted_problem(loss, rows, y, lam=lam, pis=[0.3, 0.4]) for rows in (U, np.asarray(U))
    )
    solution = solve_smooth_newton(problem, 1e-8, None)
    assert problem.certify(solution).gap.max() < 1e-8
    expected = solve_smooth_newton(dense, 1e-8, None).primal
    np.testing.assert_allclose(solution.primal, expected, atol=1e-6 * np.abs(expected).max())
