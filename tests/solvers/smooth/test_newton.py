"""The smooth Newton solver on ill-conditioned problems."""

import numpy as np
import pytest
from loss_helpers import exponential

from wpsvm_nb.solvers import solve
from wpsvm_nb.solvers.smooth.problem import make_weighted_problem


@pytest.mark.parametrize("lam", [1e-8, 1, 1e4, 1e6])
@pytest.mark.parametrize("loss", ["logistic", "squared_hinge", "least_squares", exponential])
def test_ill_conditioned_problems_reach_tolerance(loss, lam):
    rng = np.random.default_rng(1)
    for U in rng.normal(size=(100, 3)), rng.integers(2, size=(100, 4)), rng.normal(size=(30, 29)):
        for y in U[:, 0] > 0.5, np.arange(len(U)) == 0:  # separable, and one positive
            problem = make_weighted_problem(loss, U, y, lam=lam, pis=[1e-4, 0.5, 0.99])
            assert solve(problem).gap.max() <= 1e-8
