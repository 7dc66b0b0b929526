"""`loss="auto"` replaces the hinge where its solution is degenerate, and nowhere else."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from statsmodels.api import Logit

from wpsvm_nb import PSVM, WPSVM, WPSVMCV, KernelWPSVM, SparseWPSVM, WPSVMClassifier
from wpsvm_nb.datasets import make_model


def make_factor_table(row_count=1000):
    """Return three factors, a response from an additive logistic model, and its probabilities."""
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=(row_count, 3))
    probabilities = expit(codes @ [1.0, -0.5, 0.3] - 1.5)
    X = pd.DataFrame(np.array(list("abc"))[codes], columns=["f", "g", "h"])
    return X, rng.random(row_count) < probabilities, probabilities


def get_selected_loss(model):
    """Return the value of `loss` in the `decisions_` of the fitted `model`."""
    return model.decisions_.loc["loss", "value"]


@pytest.mark.parametrize(
    "model", [WPSVM(), WPSVMCV(lams=[100], shrinkages=[0]), SparseWPSVM(), WPSVMClassifier()]
)
def test_probabilities_on_factors_are_as_accurate_as_logistic_regression(model):
    X, y, probabilities = make_factor_table()
    indicators = pd.get_dummies(X, drop_first=True, dtype=float).assign(intercept=1.0)
    reference = Logit(y, indicators).fit(disp=0).predict(indicators)
    error = np.linalg.norm(model.fit(X, y).predict_proba(X)[:, 1] - probabilities)
    assert get_selected_loss(model) == "logistic"
    assert error < 1.3 * np.linalg.norm(reference - probabilities)


@pytest.mark.parametrize("estimator", [WPSVM, KernelWPSVM])
def test_continuous_columns_keep_the_hinge(estimator):
    X, y, _ = make_model("I", 200, 10, random_state=0)
    automatic, hinge = estimator(2).fit(X, y), estimator(2, loss="hinge").fit(X, y)
    assert np.array_equal(automatic.coef_, hinge.coef_)


def test_degeneracy_is_detected_for_kernels_and_for_cuts():
    X, y, probabilities = make_factor_table()
    response = 4 * probabilities + np.random.default_rng(1).normal(size=len(y))
    assert get_selected_loss(KernelWPSVM(1).fit(X, y)) == "logistic"
    assert get_selected_loss(PSVM(1).fit(X, response)) == "logistic"


@pytest.mark.parametrize("options", [{"solver": "path"}, {"candidate": "raw"}])
def test_hinge_only_solver_and_published_method_keep_the_hinge(options):
    X, y, _ = make_factor_table(200)
    model = WPSVM(1, **options).fit(X, y)
    assert get_selected_loss(model) == "hinge"
    assert model.get_pi_path() is not None


def test_frequency_weights_select_the_loss_of_repeated_rows():
    X, y, _ = make_factor_table()
    cells = X.assign(y=y).value_counts().reset_index()
    weighted = WPSVM(1, weight_type="frequency").fit(cells[X.columns], cells.y, cells["count"])
    assert np.allclose(weighted.transform(X), WPSVM(1).fit(X, y).transform(X), atol=1e-5)


def test_kernel_probabilities_on_factors_are_more_accurate_than_cell_means():
    X, y, expected = make_factor_table(3000)
    cell_means = pd.Series(y).groupby([X[name] for name in X]).transform("mean")
    probabilities = KernelWPSVM().fit(X, y).predict_proba(X)[:, 1]
    assert np.mean((probabilities - expected) ** 2) < 0.5 * np.mean((cell_means - expected) ** 2)
