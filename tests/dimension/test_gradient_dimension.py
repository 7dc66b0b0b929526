"""The shared multi-index search: its dimension, its reuse, and its convergence warning."""

import pickle

import numpy as np
import pytest
from scipy.stats import ortho_group
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning

from wpsvm_nb import PSVM, GradientPSVM, GradientWPSVM
from wpsvm_nb.metrics import frobenius_distance
from wpsvm_nb.multi_index.fitting import fit_to_convergence
from wpsvm_nb.multi_index.likelihood import Likelihood
from wpsvm_nb.multi_index.link import Link
from wpsvm_nb.multi_index.model_search import DimensionSearch

MODELS = {
    "variance": (3, lambda u, e: u[0] / (0.5 + (u[1] + 1.5) ** 2) + u[2] ** 2 * e[0]),
    "products": (4, lambda u, e: u[0] * u[1] ** 2 + u[2] * u[3] + 0.5 * e[0]),
    "sign": (2, lambda u, e: np.sign(2 * u[0] + e[0]) * np.log(abs(2 * u[1] + 4 + e[1]))),
}


@pytest.mark.parametrize("name", MODELS)
def test_dimension_is_true_and_is_first_not_rejected(name):
    (k, compute_response), rng = MODELS[name], np.random.default_rng(0)
    X, B = rng.normal(size=(400, 10)), ortho_group.rvs(10, random_state=rng)[:k]
    model = GradientPSVM().fit(X, compute_response(B @ X.T, rng.normal(size=(2, 400))))
    assert model.n_components_ == k and frobenius_distance(model.components_, B) < 1
    results = model.inference()
    is_rejected = results.dimension_tests.pvalue <= results.tests.level
    assert is_rejected.tolist() == [True] * (k - 1) + [False]


def test_separated_classes_keep_their_discriminant_directions():
    model = GradientWPSVM().fit(*load_iris(return_X_y=True))
    assert model.n_components_ == model.inference().tests.dimension == 2


@pytest.mark.parametrize("estimator", [PSVM, GradientPSVM])
def test_fit_and_summary_run_one_search(estimator, monkeypatch):
    searches, initialize = [], DimensionSearch.__init__

    def record_search(self, *arguments):
        searches.append(self)
        initialize(self, *arguments)

    monkeypatch.setattr(DimensionSearch, "__init__", record_search)
    rng = np.random.default_rng(0)
    X = rng.exponential(size=(300, 4))
    model = estimator().fit(X, X[:, 0] + np.exp(-X[:, 1]) * rng.normal(size=300))
    assert len(searches) == 1
    expected = model.inference().dimension_tests.statistic
    assert len(searches) == 1
    actual = pickle.loads(pickle.dumps(model)).inference().dimension_tests.statistic
    np.testing.assert_allclose(actual, expected, rtol=1e-4)


def test_gradient_tests_of_incomplete_table_equal_those_of_its_complete_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 4))
    X[:, 1] = 0.7 * (X[:, 0] + X[:, 1])
    y = 2 * X[:, 0] + rng.normal(size=400)
    X[:120, 0] = np.nan
    actual, expected = GradientPSVM().fit(X, y), GradientPSVM().fit(X[120:], y[120:])
    assert actual.n_components_ == expected.n_components_ == 1
    np.testing.assert_allclose(
        actual.inference().predictor_tests.pvalue,
        expected.inference().predictor_tests.pvalue,
        atol=1e-4,
    )


def test_final_fit_warns_unless_converged():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(300, 3))
    data = Likelihood.from_response(Z, 3 * Z[:, 0] > rng.logistic(size=300), np.ones(300), 2)
    start = Link.create_zero(np.ones((3, 1)), data.family)
    with pytest.warns(ConvergenceWarning, match="in 1 steps"):
        assert not fit_to_convergence(data, start, max_iter=1).converged
    assert fit_to_convergence(data, start).converged
