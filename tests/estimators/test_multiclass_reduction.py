"""Reductions of a response with more than two classes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import log_loss
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import wpsvm_nb as w
from wpsvm_nb.metrics import frobenius_distance

MULTICLASS_ESTIMATORS = [
    w.WPSVM(2),
    w.WPSVMCV(2, lams=[10, 100], shrinkages=[0, 0.5], pis=5),
    w.SparseWPSVM(2, pis=5),
    w.KernelWPSVM(pis=5),
    w.WPSVMClassifier(),
    w.SIR(),
    w.SAVE(),
    w.PHD(),
    w.IHT(),
    w.Fourier(),
]


def make_four_classes(n, seed):
    """Return X (n, 5), multinomial labels that depend on two columns, and their probabilities."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 5))
    logits = X[:, :2] @ [[2, -2, 0, 0], [0, 0, 2, -2]]
    return X, (logits + rng.gumbel(size=(n, 4))).argmax(axis=1), softmax(logits, axis=1)


@pytest.mark.parametrize("estimator", MULTICLASS_ESTIMATORS, ids=repr)
def test_fit_is_invariant_to_class_labels(estimator):
    X, y, _ = make_four_classes(200, 0)
    y[:3] = 4  # a class of three rows
    a, b = (clone(estimator).fit(X, np.array(list(names))[y]) for names in ("abcde", "dbeac"))
    assert_allclose(b.predict_proba(X)[:, [3, 1, 4, 0, 2]], a.predict_proba(X), atol=1e-3)
    if hasattr(a, "transform"):
        assert_allclose(b.transform(X), a.transform(X), atol=1e-6)


@pytest.mark.parametrize(
    "estimator", [w.WPSVM(), *MULTICLASS_ESTIMATORS[1:6], w.Fourier()], ids=repr
)
def test_multiclass_fit_recovers_subspace_and_probabilities(estimator):
    (X, y, _), (X_new, labels, true_probabilities) = (
        make_four_classes(600, 1),
        make_four_classes(4000, 2),
    )
    model = clone(estimator).fit(X, np.array(list("abcd"))[y])
    # The classifier has no link, and one class against the rest has curved contours here.
    bound = 1.15 if isinstance(model, w.WPSVMClassifier) else 1.08
    assert log_loss(labels, model.predict_proba(X_new)) < bound * log_loss(
        labels, true_probabilities
    )
    if hasattr(model, "mean_"):
        assert frobenius_distance(model.components_, np.eye(2, 5)) < 0.3


def test_class_boundaries_match_one_vs_rest_fit():
    X, y, _ = make_four_classes(400, 3)
    model = w.WPSVM(2, pis=5, shrinkage=0).fit(X, y)
    for label in range(4):
        binary_model = w.WPSVM(1, pis=5, shrinkage=0).fit(X, y == label)
        assert_allclose(model.boundary_coef_[label], binary_model.coef_, atol=1e-8)
        assert_allclose(
            model.boundaries_at(0.3, label)[1], binary_model.boundaries_at(0.3)[1], atol=1e-8
        )


def test_digits_projection_error_is_close_to_lda():
    X, y = load_digits(return_X_y=True)
    cv, baseline = (
        ShuffleSplit(1, test_size=0.5, random_state=0),
        LinearDiscriminantAnalysis(n_components=2),
    )
    pipelines = (make_pipeline(m, KNeighborsClassifier(10)) for m in (w.WPSVM(2), baseline))
    loss, baseline_loss = (1 - cross_val_score(m, X, y, cv=cv).mean() for m in pipelines)
    assert loss < 1.25 * baseline_loss


def test_bic_selects_dimension_when_groups_cannot_be_split():
    X, y = np.random.default_rng(0).normal(size=(8, 50)), [0, 0, 0, 0, 1, 1, 1, 2]
    assert w.WPSVM("bic").fit(X, y, groups=[0] * 4 + [1] * 4).n_components_ >= 2


@pytest.mark.parametrize("model", [w.WPSVM(), w.WPSVMClassifier(), w.MSVM()], ids=repr)
def test_predict_breaks_probability_ties_by_class_order(model):
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(30, 2)), (3, 1)), np.repeat(["a", "b", "c"], 30)
    for _ in range(5):
        order = rng.permutation(90)
        fitted = clone(model).fit(X[order], y[order])
        tied = np.ptp(fitted.predict_proba(X), axis=1) < 1e-13
        assert tied.any() and set(fitted.predict(X)[tied]) == {"a"}
