"""The path solver certifies every subproblem without a fallback, even on degenerate data."""

import _thread
import threading
import tracemalloc

import numpy as np
import pytest
from path_helpers import FEATURE_GENERATORS, make_labels

from wpsvm_nb.solvers import HingeProblem, SolverError, solve
from wpsvm_nb.solvers.hinge.solution_path import compute_solution_path

PIS = np.r_[1e-6, np.arange(1, 20) / 20, 1 - 1e-6]
WIDE_FEATURES = "wide", "square", "wider than long"
LABEL_SETTINGS = {  # the noise scale, and the fraction of negative labels
    "overlapping": (1, 0.5),
    "separable": (0, 0.5),
    "rare": (1, 0.99),
    "unrelated": (100, 0.3),
}


def solve_without_fallback(problem):
    """Return the solution of `problem`, asserting that the path solver certified all of it."""
    solution = solve(problem, "path")
    assert set(solution.solver) == {"path"}
    assert solution.gap.max() <= 1e-8
    return solution


@pytest.mark.parametrize("label", LABEL_SETTINGS)
@pytest.mark.parametrize("feature", FEATURE_GENERATORS)
def test_path_solver_reaches_tolerance_without_fallback(feature, label):
    rng = np.random.default_rng([len(feature), len(label)])
    for lam in 1e-8, 1e-2, 1, 100, 1e4, 1e8:
        n = rng.choice([10, 40, 120])
        U = FEATURE_GENERATORS[feature](rng, n)
        weights = [None, rng.integers(1, 4, n), np.exp(3 * rng.normal(size=n))][rng.integers(3)]
        problem = HingeProblem(
            U, make_labels(rng, U, *LABEL_SETTINGS[label]), lam, PIS, weights=weights
        )
        solution = solve_without_fallback(problem)
        if 1e-2 <= lam <= 1e4 and feature != "near duplicates":
            stored = np.column_stack(compute_solution_path(problem)(PIS))
            np.testing.assert_allclose(stored, solution.primal, atol=1e-7)


@pytest.mark.parametrize("feature", ["gaussian", "binary"])
def test_subproblems_may_differ_in_lam_and_cut(feature):
    rng = np.random.default_rng(0)
    U = FEATURE_GENERATORS[feature](rng, 150)
    y = (U[:, 0] + rng.normal(size=150)).round()
    lam, cuts = rng.choice([1, 150], 30), rng.choice([-0.5, 0, 1, np.nan], 30)
    solve_without_fallback(HingeProblem(U, y, lam, rng.uniform(size=30), cuts))


@pytest.mark.parametrize("label", LABEL_SETTINGS)
@pytest.mark.parametrize(
    "feature", [name for name in FEATURE_GENERATORS if name not in WIDE_FEATURES]
)
def test_long_paths_reach_tolerance_with_row_screening(feature, label):
    rng = np.random.default_rng(1)
    U = FEATURE_GENERATORS[feature](rng, 2500)
    solve_without_fallback(HingeProblem(U, make_labels(rng, U, *LABEL_SETTINGS[label]), 2500, PIS))


@pytest.mark.parametrize("feature", ["gaussian", "duplicates", "binary"])
def test_breakpoints_are_exactly_the_slope_changes(feature):
    rng = np.random.default_rng(2)
    U = FEATURE_GENERATORS[feature](rng, 40)
    y = make_labels(rng, U, 1, 0.5)
    path = compute_solution_path(HingeProblem(U, y, 10))
    edges = np.r_[0, path.breakpoints, 1]
    assert np.all(np.diff(edges) > 0)
    pis = (edges[:-1, None] + np.diff(edges)[:, None] * [0.25, 0.75]).ravel()
    values = np.column_stack(path(pis))
    np.testing.assert_allclose(values, solve(HingeProblem(U, y, 10, pis), "osqp").primal, atol=1e-4)
    rates = np.diff(values, axis=0) / np.diff(pis)[:, None]  # within and across the breakpoints
    slope_changes = np.abs(rates[1::2] - rates[:-1:2]) + np.abs(rates[1::2] - rates[2::2])
    assert slope_changes.max(axis=1).min() > 1e-6


def test_intercept_jumps_at_the_class_prior_for_constant_features():
    path = compute_solution_path(HingeProblem(np.zeros((10, 1)), [1] * 3 + [-1] * 7, 5))
    np.testing.assert_allclose(path.breakpoints, [0.3])
    np.testing.assert_allclose(path([0, 0.29, 0.3, 0.31, 1])[0], [1, 1, 0, -1, -1], atol=1e-14)


def test_uncertified_path_raises():
    rng = np.random.default_rng(3)
    U = rng.normal(size=(30, 2))
    with pytest.raises(SolverError, match="duality gap"):
        compute_solution_path(HingeProblem(U, make_labels(rng, U, 1, 0.5), 30), tol=1e-30)


def test_memory_is_linear():
    rng = np.random.default_rng(4)
    U = rng.normal(size=(5000, 5))
    problem = HingeProblem(U, make_labels(rng, U, 1, 0.5), 5000)
    compute_solution_path(HingeProblem(U[:50], problem.y[:50], 50))  # compile before tracing memory
    tracemalloc.start()
    path = compute_solution_path(problem)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * U.nbytes + 6 * path.values.nbytes


def test_keyboard_interrupt_stops_a_long_path():
    rng = np.random.default_rng(5)
    U = rng.normal(size=(100_000, 20))
    problem = HingeProblem(U, make_labels(rng, U, 1, 0.5), 100_000)
    compute_solution_path(HingeProblem(U[:50], problem.y[:50], 50))
    timer = threading.Timer(0.3, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        compute_solution_path(problem)
