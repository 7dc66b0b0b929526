"""The kernel estimators against independent constructions, and their invariances."""

import numpy as np
import pytest
from helpers import align_signs, counting
from scipy.stats import spearmanr
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from wpsvm_nb import WPSVM, KernelPSVM, KernelWPSVM
from wpsvm_nb.datasets import make_model
from wpsvm_nb.solvers import solve
from wpsvm_nb.solvers.smooth.problem import make_weighted_problem

X, y, _ = make_model("IV", 160, 4, random_state=0)
X_NEW = make_model("IV", 50, 4, random_state=1)[0]
Z, Z_NEW = map(StandardScaler().fit(X).transform, (X, X_NEW))
BASIS_PARAMETERS = [{}, {"n_landmarks": 60}]


def assert_close(actual, expected):
    """Assert that `actual` is within 2e-6 of `expected`."""
    np.testing.assert_allclose(actual, expected, atol=2e-6)


@parametrize_with_checks([counting(KernelWPSVM(pis=5)), counting(KernelPSVM(1, n_cuts=5))])
def test_sklearn_estimator_checks(estimator, check):
    check(estimator)


def test_published_method_matches_kernel_pca_and_libsvm():
    pca, pis = KernelPCA(40, kernel="rbf", gamma=0.1).fit(Z), [0.3, 0.4, 0.5, 0.6]
    U, new_rows = (pca.transform(rows) / np.sqrt(pca.eigenvalues_ / len(Z)) for rows in (Z, Z_NEW))
    svm = SVC(kernel="linear", C=1 / (2 * len(Z)), tol=1e-9)
    slopes = [svm.set_params(class_weight={1: 1 - p, -1: p}).fit(U, y).coef_[0] for p in pis]
    expected = new_rows @ np.linalg.svd(slopes)[2][:2].T
    model = KernelWPSVM(2, gamma=0.1, n_basis=40, lam=1, pis=pis, candidate="raw").fit(X, y)
    np.testing.assert_allclose(abs(model.transform(X_NEW)), abs(expected), atol=1e-4)


def test_linear_kernel_matches_linear_wpsvm():
    kernel = KernelWPSVM(2, kernel="linear", shrinkage=0, lam=100).fit(X, y)
    assert kernel.n_basis_ == 4
    assert_close(abs(kernel.transform(X_NEW)), abs(WPSVM(2, lam=100).fit(X, y).transform(X_NEW)))


def test_precomputed_kernel_supports_cross_validation():
    pipeline = make_pipeline(KernelWPSVM(2, kernel="precomputed"), KNeighborsClassifier())
    assert cross_val_score(pipeline, rbf_kernel(Z), y, cv=3).mean() > 0.75


@pytest.mark.parametrize("basis", BASIS_PARAMETERS)
@pytest.mark.parametrize("rows", [X, np.round(X), np.sign(X)], ids=["real", "rounded", "binary"])
def test_transform_is_invariant_to_order_units_labels_and_weights(basis, rows):
    rng = np.random.default_rng(0)
    counts = rng.integers(0, 4, len(X))
    expected = counting(KernelWPSVM(2, **basis)).fit(rows, y, counts).transform(X_NEW)
    order, units = rng.permutation(np.repeat(np.arange(len(X)), counts)), [1e-6, 1, 30, 1e8]
    model = counting(KernelWPSVM(2, **basis)).fit(
        (rows[order] + 5) * units, np.where(y > 0, "a", "b")[order]
    )
    assert_close(align_signs(model.transform((X_NEW + 5) * units), expected), expected)


def test_defaults_recover_radius_on_new_rows():
    new_rows = make_model("V", random_state=99)[0]
    fits = [KernelWPSVM(1).fit(*make_model("V", random_state=s)[:2]) for s in range(4)]
    correlations = [
        spearmanr(m.transform(new_rows)[:, 0], np.hypot(*new_rows.T[:2])).statistic for m in fits
    ]
    assert np.abs(correlations).mean() > 0.85


@pytest.mark.parametrize("estimator_class", [KernelWPSVM, KernelPSVM])
def test_merged_duplicates_match_full_problem(estimator_class):
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 2, (400, 4))
    response = 2 * (rows[:, 0] != rows[:, 1]) + rows[:, 2] + rng.normal(size=400)
    response = response > 1 if estimator_class is KernelWPSVM else response
    model = estimator_class(1, loss="hinge").fit(rows, response)
    merged, U = model.problem_, model.features_.project(rows, model.features_.matrix)
    assert len(merged.U) < 300
    full = make_weighted_problem(
        "hinge", U, 1.0 * response, lam=merged.lam, pis=merged.pis, cuts=merged.cuts
    )
    assert_close(model.solution_.primal[:, 1:], solve(full).primal[:, 1:])
