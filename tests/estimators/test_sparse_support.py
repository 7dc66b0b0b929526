"""The support that `SparseWPSVM` and `SparsePSVM` select."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LassoCV

from wpsvm_nb import WPSVM, SparsePSVM, SparseWPSVM
from wpsvm_nb.datasets import make_model
from wpsvm_nb.metrics import frobenius_distance


def test_null_columns_have_zero_or_negligible_loadings():
    X, y, truth = make_model("I", 1000, 100, random_state=0)
    model = SparseWPSVM(2).fit(X, y)
    support = model.get_support()
    assert support[:2].all() and frobenius_distance(model.components_, truth) < 0.2
    assert not model.components_[:, ~support].any() and not model.coef_[:, ~support].any()
    with pytest.raises(ValueError, match="too few"):
        SparseWPSVM(2, penalty=0.9).fit(X, y)


def test_fit_of_unpenalized_columns_matches_wpsvm_on_them():
    X, y, _ = make_model("I", 1000, 100, random_state=0)
    model = SparseWPSVM(2, penalty=1, keep=[0, 1, 5]).fit(X, y)
    assert model.get_support(indices=True).tolist() == [0, 1, 5]
    expected = WPSVM(2).fit(X[:, [0, 1, 5]], y).transform(X[:, [0, 1, 5]])
    np.testing.assert_allclose(model.transform(X), expected, atol=1e-6)


@pytest.mark.parametrize("estimator", [SparseWPSVM, SparsePSVM])
def test_kept_confounder_stays_and_displaces_its_proxy(estimator):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 40))).add_prefix("x")
    X = X.assign(proxy=X.x0 + 0.1 * X.x39, site=rng.choice(list("abc"), 300), zero=0.0)
    y = X.proxy + X.x1 + 0.7 * rng.normal(size=300)
    y = y > 0 if estimator is SparseWPSVM else y
    model = estimator(keep=["x0", "site"]).fit(X.drop(columns="x39"), y)
    selected = set(model.feature_names_in_[model.get_support()])
    assert selected >= {"x0", "x1", "site"} and "proxy" not in selected
    assert model.coef_path_["x0"].all()
    with pytest.raises(ValueError, match="'zero', which is constant"):
        estimator(keep="zero").fit(X, y)


def test_u_shaped_column_is_selected_and_used_in_predictions():
    rng = np.random.default_rng(0)
    X, B = rng.normal(size=(1400, 300)), np.eye(300)[:2]
    y = X[:, 0] + X[:, 1] ** 2 + 0.3 * rng.normal(size=1400) > 1
    model = SparseWPSVM().fit(X[:400], y[:400])
    assert frobenius_distance(model.components_, B) < 0.3 and model.score(X[400:], y[400:]) > 0.87


def test_column_that_changes_only_the_spread_is_selected():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 200))
    y = X[:, 0] + 0.5 * np.exp(X[:, 1]) * rng.normal(size=400)
    assert SparsePSVM().fit(X, y).get_support()[:2].all()


def test_ten_of_a_thousand_columns_are_estimated_better_than_by_the_lasso():
    distances = []
    for rng in map(np.random.default_rng, range(4)):
        X, truth = rng.normal(size=(200, 1000)), np.arange(1000) < 10
        y = X @ truth / 10**0.5 + 0.3 * rng.normal(size=200) > 0
        lasso = LassoCV(alphas=10, eps=0.1).fit(X, y)
        fits = SparseWPSVM().fit(X, y).components_, lasso.coef_
        distances.append([frobenius_distance(fit, truth) for fit in fits])
    actual, reference = np.mean(distances, axis=0)
    assert actual < reference


def test_coefficient_path_agrees_with_fits_at_its_penalties():
    X, y, _ = make_model("I", 300, 30, random_state=0)
    model = SparseWPSVM(1).fit(X, y)
    path = model.coef_path_
    assert path.index.min() < model.penalty_ < path.index[0] == 1 and not path.iloc[0].any()
    for penalty, row in path.iloc[1::4].iterrows():
        indices = SparseWPSVM(1, penalty=penalty).fit(X, y).get_support(indices=True)
        assert set(row.index[row != 0]) == {f"x{j}" for j in indices}


def test_sparse_fit_with_more_columns_than_rows():
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=(150, 600)), np.ones(150)]
    y = X[:, 7] - X[:, 300] + 0.3 * rng.normal(size=150)
    for model, response in (SparseWPSVM(1), y > 0), (SparsePSVM(1), y):
        selected = set(model.fit(X, response).get_support(indices=True))
        assert selected >= {7, 300} and len(selected) <= 5


@pytest.mark.parametrize("estimator", [SparseWPSVM, SparsePSVM])
def test_strong_signal_in_thirty_rows_is_selected(estimator):
    selected = []
    for rng in map(np.random.default_rng, range(100, 120)):
        X = rng.normal(size=(30, 5))
        latent = X[:, 0] + X[:, 1] + 0.5 * rng.normal(size=30)
        model = estimator(1).fit(X, latent > 0 if estimator is SparseWPSVM else latent)
        selected.append(model.get_support()[:2].any())
    assert np.mean(selected) >= 0.8
