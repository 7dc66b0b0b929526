"""The `newton` solver, on every shape of data and on ill-conditioned problems."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hinge_helpers import DATA_KINDS, make_hinge_problem

from wpsvm_nb import WPSVMClassifier
from wpsvm_nb.datasets import make_model
from wpsvm_nb.solvers import HingeProblem, solve


@pytest.mark.parametrize("kind", DATA_KINDS)
@pytest.mark.parametrize("n, p", [(12, 3), (300, 8), (300, 70), (30_000, 4)])
@pytest.mark.parametrize("lam", [1e-3, 500, 1e6])
def test_newton_reaches_tol_on_every_shape(kind, n, p, lam):
    solution = solve(make_hinge_problem(kind, n, p, lam, seed=n + p, pi_count=6), tol=1e-9)
    assert set(solution.solver) == {"newton"}


def test_working_set_solution_matches_path_solver():
    problem = make_hinge_problem("ties", 24_000, 3, 100, seed=0, pi_count=5)
    np.testing.assert_allclose(solve(problem).primal, solve(problem, "path").primal, atol=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_near_zero_slopes_on_kernel_basis_are_certified(seed):
    X, y, _ = make_model("V", 4000, 2, noise=0.4, random_state=seed)
    model = WPSVMClassifier("rbf", lam=2400).fit(X[:600], y[:600])
    assert model.gap_.max() < 1e-10 and set(model.solution_.solver) == {"newton"}


@pytest.mark.parametrize("lam", [0.005, 0.5, 50])
def test_extreme_cost_ratio_needs_no_fallback(lam):
    rng = np.random.default_rng(0)
    for _ in range(20):
        U, y = rng.normal(size=(40, 5)), np.arange(40) == 0
        U[0] /= 10  # among the other rows, so that no slope beats a constant
        weights = np.where(y, 1e-4, 10 ** rng.uniform(-2, 2, 40))
        problem = HingeProblem(U, y, lam, np.linspace(0.04, 0.96, 19), weights=weights)
        assert set(solve(problem).solver) == {"newton"}


@pytest.mark.parametrize("n, d", [(40, 5), (300, 80), (30_000, 5)])
@pytest.mark.parametrize("class_weight", [1e-5, 1e-8])
def test_extreme_cost_ratio_is_certified_on_every_shape(n, d, class_weight):
    rng = np.random.default_rng(1)
    for positive_count in 1, 2, n // 2:
        U, y = rng.normal(size=(n, d)), np.arange(n) < positive_count
        weights = np.where(y, class_weight, 1) * 10 ** rng.uniform(-2, 2, n)
        for labels in y, ~y:
            problem = HingeProblem(U, labels, 5.0, np.linspace(0.04, 0.96, 7), weights=weights)
            solution = solve(problem)
            assert set(solution.solver) == {"newton"} and solution.gap.max() < 1e-10


BOUNDS_CHECK_SCRIPT = """
import numpy as np
from wpsvm_nb import PSVM, WPSVM, sweep

rng = np.random.default_rng(0)
for p in 1, 3, 15, 16, 17, 18, 39:
    for X in rng.normal(size=(400, p)), 1.0 * (rng.random((400, p)) < 0.3):
        y = X[:, 0] > rng.normal(size=400)
        assert sweep(WPSVM(1), X, y, {"lam": [1, 30, 1000]}, n_jobs=1)["error"].isna().all()
for binary_count in 0, 22, 23:
    X = np.c_[np.eye(140)[rng.integers(140, size=8000), 1:], rng.random((8000, binary_count)) < 0.1]
    PSVM(1, n_cuts=4).fit(X, X[:, -9:].sum(axis=1) + rng.normal(size=8000))
"""


def test_newton_passes_numba_bounds_checking(tmp_path):
    variables = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", BOUNDS_CHECK_SCRIPT], env=os.environ | variables, check=True
    )
