"""Hinge problems on sparse operators have the dense solutions."""

import numpy as np
import pytest
from large_input_helpers import (
    assert_matches_dense_fit,
    disable_densification,  # noqa: F401 (autouse fixture)
    make_indicator_table,
    make_sparse_regression,
)
from scipy import sparse

from wpsvm_nb import (
    PSVM,
    WPSVM,
)
from wpsvm_nb.linalg.operators import AffineOperator
from wpsvm_nb.solvers import HingeProblem, solve
from wpsvm_nb.solvers.hinge.sparse_problem import make_sparse_parameterization


def test_certificate_checks_an_implicit_dual_like_an_array():
    X, f = make_sparse_regression()
    U = AffineOperator(X, 4 * np.eye(8), np.full(8, 0.6))
    problem = HingeProblem(U, f, lam=500, pis=[0.05, 0.5], cuts=0.5)
    actual, expected = solve(problem), solve(problem.replace(U=np.asarray(U)), "path")
    assert actual.dual.dtype == object
    np.testing.assert_allclose(actual.objective, expected.objective, rtol=1e-10)
    for dual in actual.dual[:, 0]:
        dual.values[:] = dual.values[::-1].copy()
    upper, lower = problem.bounds(actual)
    assert np.all(lower < upper * (1 - 1e-4))


@pytest.mark.parametrize(
    "kind", ["factor alone", "every level", "large offset", "two factors", "words"]
)
@pytest.mark.parametrize("shrinkage", [0, 0.3, 1])
def test_sparse_table_is_solved_in_its_original_columns(kind, shrinkage):
    X, f = make_indicator_table(kind)
    weights = np.random.default_rng(1).lognormal(size=len(f))
    for model, y in (WPSVM(1, pis=5), f > 0), (PSVM(1, n_cuts=3), f):
        model.set_params(shrinkage=shrinkage)
        actual, expected = assert_matches_dense_fit(
            model, sparse.csr_array(X), X, y, sample_weight=weights
        )
        rows = make_sparse_parameterization(actual.problem_.U).rows
        assert kind == "words" or rows.border_size <= 2 + 8
        assert set(actual.solution_.solver) == {"newton"} and actual.gap_.max() < 1e-10
        np.testing.assert_allclose(actual.solution_.objective, expected.solution_.objective, 1e-9)
