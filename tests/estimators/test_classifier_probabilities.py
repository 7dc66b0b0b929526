"""The class probabilities of `WPSVMClassifier`."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from wpsvm_nb import WPSVMClassifier
from wpsvm_nb.datasets import load_wdbc, make_model


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_predict_proba_matches_weighted_svc(kernel):
    X, y, _ = make_model("I", 100, 3, noise=0.5, random_state=0)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    pis, X_new = np.arange(1, 10) / 10, np.random.default_rng(1).normal(size=(200, 3))
    model = WPSVMClassifier(kernel, lam=200, pis=pis, gamma=0.3, loss="hinge").fit(X, y)
    C = 1 if kernel == "linear" else 1 / (1 - rbf_kernel(X, gamma=0.3).mean())
    svms = [SVC(C=C, kernel=kernel, gamma=0.3, class_weight={1: 1 - q, -1: q}) for q in pis]
    svms = [svm.set_params(tol=1e-5).fit(X, y) for svm in svms]
    has_zero_slope = [np.ptp(svm.decision_function(X)) < 1e-2 for svm in svms]
    assert model.logistic_.tolist() == has_zero_slope and any(has_zero_slope) == (
        "loss" in model.decisions_.index
    )
    assert sum(has_zero_slope) == (2 if kernel == "linear" else 0)
    # Where the hinge has no slope, a logistic boundary replaces it.
    for h in np.flatnonzero(has_zero_slope):
        svms[h] = LogisticRegression(tol=1e-9).fit(X, y, np.where(y > 0, 1 - pis[h], pis[h]))
    votes = sum(svm.predict(X_new) > 0 for svm in svms)
    assert np.array_equal(np.searchsorted(pis, model.predict_proba(X_new)[:, 1]), votes)


def test_classifier_accepts_dataframe_and_precomputed_kernel():
    X, y = load_wdbc()
    model = WPSVMClassifier().fit(X[::2], y[::2])
    p = model.predict_proba(X[1::2])
    assert np.all((p > 0) & (p < 1)) and model.score(X[1::2], y[1::2]) > 0.95
    Z = ((X - X.mean()) / X.std()).to_numpy()[:160]
    K, rbf_model = rbf_kernel(Z, gamma=0.02), WPSVMClassifier("rbf", gamma=0.02, standardize=False)
    rbf_model.fit(Z[:100], y[:100])
    precomputed_model = WPSVMClassifier("precomputed").fit(K[:100, :100], y[:100])
    precomputed_model.set_params(lam=rbf_model.lam_).fit(K[:100, :100], y[:100])
    expected = rbf_model.predict_proba(Z[100:])
    np.testing.assert_allclose(precomputed_model.predict_proba(K[100:, :100]), expected, atol=1e-4)


def test_classifier_without_signal_predicts_class_proportion():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(2000, 3)), np.arange(2000) < 60
    p = WPSVMClassifier().fit(X, y).predict_proba(X)[:, 1]
    assert np.abs(p - 0.03).max() < 0.03


def test_classifier_predicts_high_probability_for_rare_class():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 2))
    y = 2.3 * X[:, 0] - 5.7 > rng.logistic(size=6000)
    p = WPSVMClassifier().fit(X, y).predict_proba([[2, 0], [3.5, 0]])[:, 1]
    np.testing.assert_allclose(p, 1 / (1 + np.exp(5.7 - 2.3 * np.array([2, 3.5]))), atol=0.1)


def test_large_sample_tuning_is_order_invariant_and_accurate():
    X, y, _ = make_model("I", 3000, 3, noise=0.5, random_state=0)
    rows = np.random.default_rng(0).permutation(3000)
    model, shuffled = WPSVMClassifier().fit(X, y), WPSVMClassifier().fit(X[rows], -y[rows])
    np.testing.assert_allclose(model.cv_results_, shuffled.cv_results_, rtol=1e-4)
    X_new, y_new, _ = make_model("I", 3000, 3, noise=0.5, random_state=1)
    baseline = LogisticRegression().fit(X, y)
    score, baseline_score = (
        brier_score_loss(y_new, m.predict_proba(X_new)[:, 1]) for m in (model, baseline)
    )
    assert score < 1.02 * baseline_score


def test_collinear_class_means_are_not_masked():
    rng = np.random.default_rng(0)
    y, centers = np.arange(4000) % 4, np.outer(np.arange(4), [3.0, 0])
    X = centers[y] + rng.normal(size=(4000, 2))
    true_probabilities = softmax(X @ centers.T - np.square(centers).sum(axis=1) / 2, axis=1)
    probabilities = WPSVMClassifier().fit(X[:400], y[:400]).predict_proba(X[400:])
    assert log_loss(y[400:], probabilities) < 1.15 * log_loss(y[400:], true_probabilities[400:])
