"""The predictions and probabilities of the final classifier."""

import pickle

import numpy as np
import pandas as pd
import pytest
from msvm_helpers import X_NEW, X, y
from sklearn.base import clone
from sklearn.datasets import load_digits, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from wpsvm_nb import MSVM, StructuredMSVM
from wpsvm_nb.datasets import make_apple
from wpsvm_nb.msvm import interactions as interactions_module


def test_logistic_rule_predicts_middle_class():
    rows, labels = make_apple(200, 4, random_state=0)
    with pytest.warns(UserWarning, match=r"never predicts \[2\]"):
        MSVM(1e-3, "spline", rule="argmax").fit(rows, labels)
    assert MSVM(kernel="spline").fit(rows, labels).score(*make_apple(2000, 4, 1)) > 0.9


def test_rare_classes_get_calibrated_probabilities():
    rng = np.random.default_rng(0)
    rows = rng.random((3300, 4))
    logits = np.c_[0 * rows[:, 0], 5 * rows[:, :2] - 5.5]
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    model = StructuredMSVM(n_lam_theta=8).fit(rows[:300], labels[:300])
    truth = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    excess = log_loss(labels, model.predict_proba(rows)) - log_loss(labels, truth)
    assert model.balance_ and model.get_support()[:2].all() and excess < 0.05


def test_cost_matrix_shifts_predictions():
    cost = pd.DataFrame(1 - np.eye(3), [2, 3, 1], [2, 3, 1])
    cost.loc[2] *= 5
    default_result, cost_sensitive = (
        MSVM(1e-3, cost=c).fit(X, y).predict(X_NEW) for c in (None, cost)
    )
    assert np.mean(cost_sensitive == 2) > np.mean(default_result == 2) + 0.3


def test_linear_logits_match_rescaled_ridge_logistic_regression():
    model = MSVM(1 / len(y), "linear").fit(X, y)
    reference = LogisticRegression(tol=1e-10).fit(scale(X), y).decision_function(scale(X))
    logs = model.predict_log_proba(X)
    actual, expected = (v - v.mean(axis=0) for v in (logs - logs.mean(axis=1)[:, None], reference))
    np.testing.assert_allclose(actual / actual.std(), expected / expected.std(), atol=2e-3)


def test_large_data_is_subsampled_for_tuning_and_pickles_small(monkeypatch):
    monkeypatch.setattr(interactions_module, "MAX_TUNING_ROWS", 1000)
    rows, labels = make_apple(6000, 6, random_state=0)
    model = StructuredMSVM(interactions=False).fit(rows, labels)
    assert model.get_support(indices=True).tolist() == [0, 1, 2, 3] and model.gap_ <= 1e-8
    assert len(model.machine_.rows.Z) == 6000 and model.score(*make_apple(2000, 6, 1)) > 0.98
    assert len(pickle.dumps(model.remove_data())) < 50_000
    assert model.component_shares("x1").isna().all() and "x1" in str(model.summary())
    with pytest.raises(ValueError, match="remove_data"):
        model.at(0.1)


@pytest.mark.parametrize("model", [MSVM(), StructuredMSVM(interactions=False)], ids=repr)
def test_26_classes_are_all_predicted(model):
    options = {"n_informative": 6, "n_redundant": 0, "n_clusters_per_class": 1, "class_sep": 3}
    rows, labels = make_classification(1040, 6, n_classes=26, random_state=0, **options)
    predicted = clone(model).fit(rows[:390], labels[:390]).predict(rows[390:])
    assert len(set(predicted)) == 26 and np.mean(predicted == labels[390:]) > 0.9


def test_digits_accuracy_matches_libsvm():
    rows, labels = load_digits(return_X_y=True)
    rows, labels = (part[np.random.default_rng(0).permutation(1797)] for part in (rows, labels))
    actual, reference = (m.fit(rows[:400], labels[:400]) for m in (MSVM(), SVC(C=10)))
    assert actual.score(rows[400:], labels[400:]) > reference.score(rows[400:], labels[400:]) - 0.03


@pytest.mark.parametrize("model", [MSVM(), StructuredMSVM()], ids=repr)
def test_warp_is_robust_to_outlier(model):
    rows = np.random.default_rng(0).normal(size=(1300, 2))
    labels, rows[0, 0] = np.abs(rows[:, 0]) < 0.7, 1e8
    unclipped = (clone(model).set_params(warp=w, clip=None) for w in ("auto", False))
    fits = (each.fit(rows[:300], labels[:300]) for each in unclipped)
    warped, unwarped = (fit.score(rows[300:], labels[300:]) for fit in fits)
    assert warped > 0.95 and unwarped < 0.7
