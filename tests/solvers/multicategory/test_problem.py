"""The duality bounds and the intercepts of the multicategory problem."""

import numpy as np
import pytest
from multicategory_helpers import make_random_data, make_random_problem
from scipy.optimize import linprog

from wpsvm_nb.solvers import Solution, solve
from wpsvm_nb.solvers.multicategory.problem import (
    compute_multicategory_hinge,
    solve_multicategory_intercepts,
)


@pytest.mark.parametrize("seed", range(8))
def test_bounds_hold_at_any_point(seed):
    problem, rng = make_random_problem(seed, [20], (1, 3)), np.random.default_rng(seed)
    best = solve(problem)
    perturbed = (a * rng.normal(1, 0.01, a.shape) for a in (best.primal, best.dual))
    upper, lower = problem.bounds(Solution(*perturbed))
    assert lower[0] <= best.objective[0] <= upper[0] * (1 + 1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_intercepts_match_linprog(seed):
    rng, _, U = make_random_data(seed, [0, 5, 30])
    (n, k), h = U.shape, rng.normal(size=U.shape) * rng.choice([0, 0.3, 3])
    h -= h.mean(axis=1, keepdims=True)
    rows, total = np.c_[np.tile(np.eye(k), (n, 1)), -np.eye(n * k)], np.arange(k + n * k) < k
    bounds = [(None, None)] * k + [(0, None)] * (n * k)
    best = linprog(np.r_[[0] * k, U.ravel()], rows, -h.ravel() - 1 / (k - 1), [total], [0], bounds)
    b, order = solve_multicategory_intercepts(h, U), rng.permutation(k)
    assert abs(b.sum()) < 1e-12 and compute_multicategory_hinge(h + b, U).sum() == pytest.approx(
        best.fun, abs=1e-9
    )
    np.testing.assert_allclose(
        solve_multicategory_intercepts(h[::-1, order], U[::-1, order]), b[order], atol=1e-12
    )
