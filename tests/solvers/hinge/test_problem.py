"""The hinge problem: its certificate, and every solver against libsvm."""

import numpy as np
import pytest
from hinge_helpers import DATA_KINDS, HINGE_SOLVERS, make_hinge_problem
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

from wpsvm_nb.solvers import HingeProblem, Solution, solve


def compute_objective(problem, h, alpha, eta):
    """Return the primal objective of subproblem h at (alpha, eta), from its definition."""
    t, pi = np.where(problem.y > 0, 1, -1), problem.pis[h]
    hinge = np.maximum(1 - t * (alpha + problem.U @ eta), 0)
    return eta @ eta + problem.lam[h] * problem.weights @ (np.where(t > 0, 1 - pi, pi) * hinge)


def compute_libsvm_objectives(problem, h):
    """Return the primal and dual objectives of libsvm's solution to subproblem h."""
    t, pi = np.where(problem.y > 0, 1, -1), problem.pis[h]
    cost = problem.lam[h] / 2 * problem.weights * np.where(t > 0, 1 - pi, pi)
    svm = SVC(kernel="linear", tol=1e-6, max_iter=10**6).fit(problem.U, t, sample_weight=cost)
    eta = svm.coef_[0]
    return compute_objective(problem, h, svm.intercept_[0], eta), 2 * abs(
        svm.dual_coef_
    ).sum() - eta @ eta


@pytest.mark.filterwarnings("ignore:Solver terminated early")  # libsvm, on a zero slope
@pytest.mark.parametrize("kind", DATA_KINDS)
@settings(max_examples=4, derandomize=True, deadline=None)
@given(
    n=st.integers(100, 200),
    p=st.integers(1, 6),
    lam=st.sampled_from([1, 20, 500]),
    seed=st.integers(0, 10_000),
)
def test_each_solver_matches_libsvm_without_fallback(kind, n, p, lam, seed):
    problem = make_hinge_problem(kind, n, p, lam, seed)
    upper, lower = np.transpose(
        [compute_libsvm_objectives(problem, h) for h in range(len(problem))]
    )
    for name in HINGE_SOLVERS:
        solution = solve(problem, name, tol=5e-7)
        assert set(solution.solver) == {name}
        objectives = [
            compute_objective(problem, h, x[0], x[1:]) for h, x in enumerate(solution.primal)
        ]
        np.testing.assert_allclose(objectives, solution.objective, rtol=1e-10)
        # libsvm keeps its kernel in single precision, so its dual objective is more accurate.
        np.testing.assert_allclose(objectives, lower, rtol=1e-6)
        assert np.all(objectives <= upper * (1 + 1e-6))


@pytest.mark.parametrize("name", HINGE_SOLVERS)
def test_non_unique_intercept_is_interval_midpoint(name):
    # Both rows violate the margin and their costs balance, so any α near 0 is optimal.
    solution = solve(HingeProblem([[-1.0], [3.0]], [-1, 1], lam=0.1, pis=0.5), name)
    np.testing.assert_allclose(solution.primal, [[-0.05, 0.05]], atol=1e-7)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(seed=st.integers(0, 10_000), noise=st.sampled_from([1e-6, 1e-2, 10]))
def test_bounds_hold_for_perturbed_solutions(seed, noise):
    problem, rng = make_hinge_problem("weighted", 40, 3, 50, seed), np.random.default_rng(seed)
    optimum = solve(problem)
    perturbed = Solution(
        *(a + noise * rng.normal(size=a.shape) for a in (optimum.primal, optimum.dual))
    )
    upper, lower = problem.bounds(perturbed)
    assert np.all(lower <= optimum.objective + 1e-12) and np.all(optimum.objective <= upper + 1e-12)
