"""Selection and prediction on noise, extreme rows, wide data and sentinel values."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import wpsvm_nb as w


@pytest.mark.parametrize("estimator_class", [w.SparseWPSVM, w.SparsePSVM])
def test_selection_keeps_few_null_columns(estimator_class):
    rng = np.random.default_rng(0)
    samples = [(rng.normal(size=(150, 10)), rng.normal(size=150)) for _ in range(8)]
    models = [
        estimator_class().fit(X, y > 0 if estimator_class is w.SparseWPSVM else y)
        for X, y in samples
    ]
    assert np.mean([model.get_support() for model in models]) <= 0.05
    empty_model, X = next(
        (m, X) for m, (X, _) in zip(models, samples, strict=True) if not m.get_support().any()
    )
    assert not empty_model.transform(X).any() and len(set(empty_model.predict(X))) == 1
    assert "No column was kept" in str(empty_model.summary())
    assert "no column" in empty_model.decisions_.loc["penalty", "reason"]


def test_selection_keeps_all_levels_of_a_factor():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"noise": rng.normal(size=500), "site": rng.choice(list("abcd"), 500)})
    model = w.SparseWPSVM().fit(X, 3.0 * (X.site == "d") - 1 > rng.logistic(size=500))
    assert model.get_support().tolist() == [False, True] and model.features_.column_mask.sum() == 3


def test_published_linear_settings_disable_shrinkage():
    X, y = w.datasets.load_wdbc()
    assert w.WPSVM(2).fit(X, y).shrinkage_ > 0
    assert w.WPSVM(2, lam=len(X), candidate="raw").fit(X, y).shrinkage_ == 0


def test_selection_does_not_warn_at_zero_validation_loss(recwarn):
    X = [[-0.17], [1.7], [0.53], [-0.018]]
    model = w.SparseWPSVM().fit(X, list("gcgg"), groups=[2, 0, 0, 1])
    assert np.isfinite(model.transform(X)).all() and not recwarn.list


@pytest.mark.parametrize("estimator", [w.MSVM, w.KernelWPSVM])
def test_extrapolated_rows_get_the_correct_class(estimator):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 4))
    model = estimator().fit(X, 2 * X[:, 0] - X[:, 1] > rng.logistic(size=400))
    X_far = np.outer([-1e6, -100, -10, 10, 100, 1e6], np.eye(4)[0])
    assert model.predict(X_far).tolist() == 3 * [False] + 3 * [True]


def test_msvm_log_loss_is_low_on_wide_data():
    for rng in map(np.random.default_rng, range(14)):
        means, y = (
            0.25 * rng.normal(size=(2, 300)),
            np.r_[np.arange(60) % 2, rng.integers(2, size=1500)],
        )
        X = means[y] + rng.normal(size=(len(y), 300))
        assert log_loss(y[60:], w.MSVM().fit(X[:60], y[:60]).predict_proba(X[60:])) < 0.2


@pytest.mark.parametrize("sentinel", [-999, 9999])
@pytest.mark.parametrize("container", [np.ascontiguousarray, np.asfortranarray, pd.DataFrame])
def test_missing_value_sentinel_warns(sentinel, container):
    rng = np.random.default_rng(0)
    X = np.c_[rng.integers(20, 100, 500), rng.normal(70, 10, 500)]
    y = X[:, 1] + rng.normal(size=500)
    with warnings.catch_warnings(action="error"):
        w.PSVM(1).fit(container(X), y)
    with pytest.warns(UserWarning, match=f"y is {sentinel} in 1 row"):
        w.PSVM(1).fit(container(X), np.r_[sentinel, y[1:]])
    for rows in [3], [499], [5, 6]:
        X_sentinel = X.copy()
        X_sentinel[rows, 1], X_sentinel[0, 1] = sentinel, np.nan
        with pytest.warns(UserWarning, match=f"1'? is {sentinel} in {len(rows)} row"):
            w.PSVM(1).fit(container(X_sentinel), y)
