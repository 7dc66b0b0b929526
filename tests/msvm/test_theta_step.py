"""The θ-step for the hinge loss."""

import numpy as np
import pytest
from multicategory_helpers import make_anova_kernel, make_random_data
from scipy.optimize import linprog

from wpsvm_nb.msvm.theta_step import HingeThetaStep
from wpsvm_nb.solvers import MulticategoryProblem, SolverError, solve


def make_theta_step(seed):
    """Return the θ-step after a c-step on random data."""
    rng, X, U = make_random_data(seed, [5, 40])
    kernel, lam = (
        make_anova_kernel(X.shape[1], [(0, 1)] * (X.shape[1] > 1), seed % 2),
        10 ** -rng.uniform(1, 6),
    )
    primal = solve(MulticategoryProblem(kernel(X, X), U, lam)).primal[0]
    return HingeThetaStep(kernel.evaluate_components(X, (X, primal[1:])), U, primal, lam)


@pytest.mark.parametrize("seed", range(20))
def test_warm_started_path_matches_cold_primal_solves(seed):
    step = make_theta_step(seed)
    used, d = step.U > 0, len(step.q)
    rows, bounds = (
        np.c_[step.G[:, used].T, -np.eye(used.sum())],
        [(0, 1)] * d + [(0, None)] * used.sum(),
    )
    assert not step(step.make_grid(5)[0]).any()
    for lam_theta in step.make_grid(5):
        cold = linprog(
            np.r_[step.q + lam_theta, step.U[used]], rows, -step.offset[used], bounds=bounds
        )
        assert step.compute_objective(step(lam_theta), lam_theta) == pytest.approx(
            cold.fun, abs=1e-6
        )


def test_highs_resumes_after_iteration_limit_and_failure_raises():
    uninterrupted, resumed, failing = (make_theta_step(2) for _ in range(3))
    lam_theta = uninterrupted.make_grid(5)[2]
    resumed.highs.setOptionValue("simplex_iteration_limit", 2)
    resumed.max_runs = 1000
    np.testing.assert_allclose(resumed(lam_theta), uninterrupted(lam_theta), atol=1e-7)
    failing.highs.setOptionValue("simplex_iteration_limit", 0)
    with pytest.raises(SolverError, match="kIterationLimit"):
        failing(lam_theta)
