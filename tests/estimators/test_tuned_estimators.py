"""Properties shared by the self-tuning estimators, and scikit-learn's estimator checks."""

import numpy as np
import pytest
from helpers import align_signs, counting
from sklearn.base import clone
from sklearn.model_selection import KFold
from sklearn.utils.estimator_checks import parametrize_with_checks

from wpsvm_nb import WPSVM, SparsePSVM, SparseWPSVM, WPSVMClassifier
from wpsvm_nb.datasets import make_model


@parametrize_with_checks(
    [
        counting(model)
        for model in [
            WPSVM(loss="least_squares"),
            SparseWPSVM(penalty=0.5, pis=5),
            SparsePSVM(penalty=0.1, n_cuts=3),
            WPSVMClassifier(cv=2, pis=5),
            WPSVMClassifier("rbf", lam=500, pis=5),
        ]
    ]
)
def test_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("discrete", [False, True])
@pytest.mark.parametrize("model", [SparseWPSVM(1), WPSVMClassifier(), WPSVMClassifier("rbf")])
def test_tuning_is_invariant_to_order_scale_labels_and_duplication(model, discrete):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(120, 3)) if discrete else rng.normal(size=(120, 5))
    y, counts = X[:, 0] - X[:, 1] + rng.normal(size=120) > 0.5, rng.integers(3, size=120)
    rows = rng.permutation(np.repeat(np.arange(120), counts))
    X_rescaled = X * 10.0 ** rng.integers(-6, 6, X.shape[1])
    actual = counting(model).fit(X, y, counts)
    expected = counting(model).fit(X_rescaled[rows], np.where(y, "a", "b")[rows])
    np.testing.assert_allclose(actual.cv_results_, expected.cv_results_, rtol=1e-3)
    if hasattr(model, "transform"):
        reference = expected.transform(X_rescaled)
        aligned = align_signs(actual.transform(X), reference)
        np.testing.assert_allclose(aligned, reference, atol=1e-5)
    else:
        np.testing.assert_allclose(
            actual.predict_proba(X), expected.predict_proba(X_rescaled)[:, ::-1], atol=1e-4
        )


@pytest.mark.parametrize("model", [SparseWPSVM(1), WPSVMClassifier(), WPSVMClassifier("rbf")])
@pytest.mark.parametrize(("n", "positives"), [(4, 2), (30, 1)])
def test_tuning_handles_tiny_classes(model, n, positives):
    X, y = np.random.default_rng(0).normal(size=(n, 2)), np.arange(n) < positives
    X[y, 0] += 10
    model = clone(model).fit(X, y)
    score = (
        model.transform(X)[:, 0] if hasattr(model, "transform") else model.predict_proba(X)[:, 1]
    )
    assert score[y].min() > score[~y].max()


@pytest.mark.parametrize("model", [SparseWPSVM(1), WPSVMClassifier()])
def test_interrupted_search_preserves_previous_fit(model):
    class InterruptingKFold(KFold):
        def split(self, *args):
            raise KeyboardInterrupt

    X, y, _ = make_model("I", 100, 3, random_state=0)
    model = clone(model).fit(X, y).set_params(cv=InterruptingKFold())
    before = dict(vars(model))
    with pytest.raises(KeyboardInterrupt):
        model.fit(X[:, :2], y > 0)
    assert vars(model).keys() == before.keys()
    assert all(getattr(model, name) is value for name, value in before.items())
