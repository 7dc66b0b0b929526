"""`pi_path` and `get_pi_path` match the boundaries of WPSVM."""

import numpy as np
import pandas as pd
import pytest
from path_helpers import FEATURE_GENERATORS, make_labels
from sklearn.datasets import load_iris

from wpsvm_nb import PSVM, WPSVM, pi_path
from wpsvm_nb.datasets import make_model
from wpsvm_nb.estimators.linear import base
from wpsvm_nb.solvers import HingeProblem, SolverError, solve


@pytest.mark.parametrize("lam", [0.1, 500])
@pytest.mark.parametrize("feature", ["gaussian", "binary", "one-hot", "wider than long"])
def test_pi_path_matches_wpsvm(feature, lam):
    rng = np.random.default_rng(6)
    U = FEATURE_GENERATORS[feature](rng, 60)
    X = pd.DataFrame(U * 10.0 ** rng.integers(-6, 6, U.shape[1]))
    y = np.where(make_labels(rng, U, 0.5, 0.5) > 0, "ill", "well")
    for weights in None, rng.integers(3, size=60):
        path = pi_path(X, y, lam, sample_weight=weights)
        knots = path.whitened.knots
        jumps = knots[1:][(np.diff(knots) < 1e-13) & (knots[1:] < 1)]
        pis = np.r_[np.arange(1, 20) / 20, jumps]
        model = WPSVM(1, lam=lam, pis=pis, loss="hinge", tol=1e-11).fit(X, y, weights)
        intercept, coef = path(pis)
        np.testing.assert_allclose(intercept, model.intercept_, atol=1e-5)
        np.testing.assert_allclose(coef * X.std().values, model.coef_ * X.std().values, atol=1e-5)
        np.testing.assert_allclose((path(pis[3])[1] - coef[3]) * X.std().values, 0, atol=1e-12)
        assert path.classes.tolist() == ["ill", "well"]


def test_pi_path_rejects_invalid_input():
    X, y = np.arange(8.0).reshape(4, 2) ** 2, [0, 1, 0, 1]
    with pytest.raises(ValueError, match="lam"):
        pi_path(X, y, -1)
    with pytest.raises(ValueError, match="one class"):
        pi_path(X, [1] * 4, 1)
    for pis in [0.5, 1.5], np.nan:
        with pytest.raises(ValueError, match="between 0 and 1"):
            pi_path(X, y, 1)(pis)


@pytest.mark.parametrize("shape", [(100_001, 1), (2500, 2001)])
def test_path_above_size_limit_raises(shape):
    X, y = np.broadcast_to(np.arange(shape[0])[:, None] / 7, shape), np.arange(shape[0]) % 2
    with pytest.raises(ValueError, match="at most 100,000 rows"):
        pi_path(X, y)
    with pytest.raises(ValueError, match="at most 100,000 rows"):
        solve(HingeProblem(X, y, 1), "path")


@pytest.mark.parametrize("positive, index", [(None, 0), (2, 2)])
def test_get_pi_path_matches_one_vs_rest_boundaries(positive, index):
    model = WPSVM(2, pis=5, tol=1e-10).fit(*load_iris(return_X_y=True))
    path = model.get_pi_path(positive)
    np.testing.assert_allclose(path(model.pis_[index])[1], model.boundary_coef_[index], atol=1e-4)
    assert path.classes.tolist() == ["the rest", index]


def test_get_pi_path_returns_none_without_a_fast_exact_path(monkeypatch):
    X, y, _ = make_model("I", 5001, 3, random_state=0)
    assert WPSVM(1, pis=3).fit(X, y).get_pi_path() is None
    X, y = X[:100], y[:100]
    assert WPSVM(1, loss="logistic").fit(X, y).get_pi_path() is None
    assert WPSVM(1).fit(X, y).remove_data().get_pi_path() is None

    def raise_solver_error(*arguments):
        raise SolverError("duality gap")

    monkeypatch.setattr(base, "compute_solution_path", raise_solver_error)
    assert WPSVM(1).fit(X, y).get_pi_path() is None


def test_get_pi_path_rejects_negative_class_and_continuous_response():
    X, y, _ = make_model("I", 100, 3, random_state=0)
    with pytest.raises(ValueError, match="must be one of"):
        WPSVM(1).fit(X, y).get_pi_path(positive=y.min())
    with pytest.raises(TypeError, match="no class weight"):
        PSVM(1).fit(X, X[:, 0]).get_pi_path()
