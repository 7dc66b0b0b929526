"""The five moment methods match scikit-learn's API and the results of statsmodels."""

import numpy as np
import pytest
from helpers import align_signs, counting
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks
from statsmodels.regression import dimred

from wpsvm_nb import IHT, PHD, SAVE, SIR, Fourier
from wpsvm_nb.datasets import make_model
from wpsvm_nb.metrics import frobenius_distance

METHODS = [SIR(), SAVE(), PHD(), IHT(), Fourier()]
X, y, _ = make_model("IV", 200, 4, random_state=0)


# These checks assume that the estimator type does not depend on y, so each runs with one type.
RESPONSE_KIND_BY_CHECK = {
    "check_classifiers_train": "classes",
    "check_classifiers_regression_target": "classes",
    "check_sample_weight_equivalence_on_dense_data": "continuous",
    "check_sample_weight_equivalence_on_sparse_data": "continuous",
}


@parametrize_with_checks(list(map(counting, METHODS)))
def test_sklearn_estimator_checks(estimator, check, monkeypatch):
    if response_kind := RESPONSE_KIND_BY_CHECK.get(check.func.__name__):
        monkeypatch.setattr(type(estimator), "response_kind", response_kind)
    check(estimator)


@pytest.mark.parametrize("method", [*METHODS, SAVE("auto", n_permutations=39)], ids=repr)
def test_fit_is_invariant_to_row_order_units_labels_and_repetition(method):
    rng = np.random.default_rng(0)
    counts, units = rng.integers(0, 4, len(X)), [1e-6, 1, 30, 1e8]
    order = rng.permutation(np.repeat(np.arange(len(X)), counts))
    weighted = counting(method).fit(X, y, counts)
    repeated = counting(method).fit((X[order] + 5) * units, np.where(y > 0, "a", "b")[order])
    expected = weighted.transform(X)
    assert np.allclose(align_signs(repeated.transform((X + 5) * units), expected), expected)
    if method.n_components == "auto":
        assert np.allclose(repeated.dimension_tests_, weighted.dimension_tests_)


def test_sir_on_two_classes_has_only_the_lda_direction():
    fisher = LinearDiscriminantAnalysis().fit(X, y).coef_
    assert frobenius_distance(SIR().fit(X, y).components_, fisher) < 1e-10
    with pytest.raises(ValueError, match="only 1 direction"):
        SIR(2).fit(X, y)


def test_permutation_test_controls_type_one_error():
    rng = np.random.default_rng(0)
    fits = [SAVE("auto", n_permutations=19).fit(X, rng.permutation(y)) for _ in range(100)]
    pvalues = np.array([fit.dimension_tests_["pvalue"][0] for fit in fits])
    assert np.mean(pvalues <= 0.05) <= 0.12 and 0.4 < pvalues.mean() < 0.65


@pytest.mark.parametrize("normalize", [True, False])
def test_iht_stays_finite_with_many_heavy_tailed_columns(normalize):
    rows = np.random.default_rng(0).standard_t(2, (1500, 400))
    model = IHT(3, normalize=normalize).fit(rows, rows[:, 0] ** 2)
    assert np.isfinite(model.components_).all()


def test_iht_does_not_amplify_rounding_error():
    design = (np.arange(64)[:, None] >> np.arange(6)) & 1
    model = IHT().fit(design, design @ np.arange(6) / 7)
    assert frobenius_distance(model.components_, np.arange(6)) < 1e-10


def make_regression_data(row_count):
    """Return correlated X (row_count, 4), and a continuous y that depends on two directions."""
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(row_count, 4))
    response = Z[:, 0] + Z[:, 1] ** 2 + Z[:, 0] * Z[:, 1] + 0.3 * rng.normal(size=row_count)
    return Z @ (np.eye(4) + 0.3) * [1, 10, 0.1, 1] + 5, response


def assert_same_directions(model, expected, tolerance):
    """Assert that each row of `model.components_` is parallel to its column of `expected`."""
    for index, component in enumerate(model.components_):
        assert frobenius_distance(component, expected[:, index]) < tolerance


def test_sir_matches_statsmodels():
    X, y = make_regression_data(1000)
    model, expected = SIR(3, n_slices=10).fit(X, y), dimred.SIR(y, X).fit(slice_n=100)
    assert_same_directions(model, expected.params, 1e-8)
    np.testing.assert_allclose(model.eigenvalues_, expected.eigs, atol=1e-10)


def test_save_matches_statsmodels():
    # statsmodels divides a slice's covariance by 3,999 where we divide by 4,000, and it multiplies
    # the candidate matrix by the slice size.
    X, y = make_regression_data(20_000)
    model, expected = SAVE(2, n_slices=5).fit(X, y), dimred.SAVE(y, X).fit(slice_n=4000)
    assert_same_directions(model, expected.params, 2e-3)
    np.testing.assert_allclose(model.eigenvalues_, expected.eigs / 4000, atol=2e-3)


@pytest.mark.parametrize("residuals", [True, False])
def test_phd_matches_statsmodels(residuals):
    X, y = make_regression_data(1000)
    model, expected = PHD(3, residuals=residuals).fit(X, y), dimred.PHD(y, X).fit(resid=residuals)
    assert_same_directions(model, expected.params.real, 1e-8)
    # Our eigenvalues are the squares of the Hessian's, for standardized y.
    ratios = np.abs(expected.eigs / expected.eigs[0]) ** 2
    np.testing.assert_allclose(model.eigenvalues_ / model.eigenvalues_[0], ratios, atol=1e-10)


@pytest.mark.parametrize("method", [SIR, SAVE, PHD, IHT, Fourier])
def test_default_dimension_retains_class_means(method):
    rng = np.random.default_rng(0)
    codes = np.arange(3000) % 5
    X, labels = 3 * np.eye(5, 7)[codes] + rng.normal(size=(3000, 7)), codes.astype(str)
    model = method().fit(X[:500], labels[:500])
    loss, expected_loss = (
        log_loss(labels[500:], fitted.predict_proba(X[500:]))
        for fitted in (model, LinearDiscriminantAnalysis().fit(X[:500], labels[:500]))
    )
    assert model.n_components_ >= 4 and loss < 1.15 * expected_loss
    np.testing.assert_allclose(
        model.components_[:2], method(2).fit(X[:500], labels[:500]).components_
    )
    assert method().fit(X, rng.permutation(labels)).n_components_ == 2
