"""WPSVM: the definition, the defaults, and input types."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import align_signs, counting
from numpy.testing import assert_allclose
from scipy.linalg import eigh
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from wpsvm_nb import WPSVM
from wpsvm_nb.datasets import make_model
from wpsvm_nb.metrics import frobenius_distance

X, y, _ = make_model("I", n=300, p=5, random_state=0)
X = np.round(X @ (np.eye(5) + 0.3) * 64)  # integers, so that every dtype represents them exactly
FRAME = pd.DataFrame(X, columns=list("abcde"))


def fit_and_transform(X, y, **fit_params):
    """Return the two sufficient predictors of a WPSVM fit to X and y."""
    return WPSVM(2).fit_transform(X, y, **fit_params)


@parametrize_with_checks([counting(WPSVM())])
def test_sklearn_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("candidate", ["whitened", "raw"])
def test_wpsvm_matches_weighted_svc_and_eigh(candidate):
    model = WPSVM(2, lam=50, pis=[0.7, 0.2, 0.5], candidate=candidate).fit(X, y)
    sigma = np.cov(X.T, bias=True)
    R = np.linalg.inv(np.linalg.cholesky(sigma)).T
    for h, pi in enumerate([0.7, 0.2, 0.5]):
        svm = SVC(kernel="linear", C=50 / 600, class_weight={1: 1 - pi, -1: pi}, tol=1e-8)
        svm.fit((X - X.mean(axis=0)) @ R, y)
        assert_allclose(model.coef_[h], R @ svm.coef_[0], atol=1e-6)
        assert_allclose(model.intercept_[h], svm.intercept_[0], atol=1e-4)
    M = model.coef_.T @ model.coef_
    values, vectors = eigh(M) if candidate == "raw" else eigh(sigma @ M @ sigma, sigma)
    assert_allclose(model.eigenvalues_, values[::-1], atol=1e-10)
    assert frobenius_distance(model.components_, vectors[:, -2:].T) < 1e-8
    assert_allclose(model.transform(X), (X - model.mean_) @ model.components_.T)


@pytest.mark.parametrize(
    "name, published_distance", [("I", 0.695), ("II", 0.896), ("III", 0.688), ("IV", 0.482)]
)
def test_defaults_reach_published_accuracy(name, published_distance):
    draws = (make_model(name, random_state=seed) for seed in range(200))
    distances = [frobenius_distance(WPSVM(2).fit(X, y).components_, B) for X, y, B in draws]
    assert np.mean(distances) <= published_distance + 0.03


@pytest.mark.parametrize(
    "labels",
    [
        y > 0,
        y < 0,
        (y > 0) * 1.0,
        np.where(y > 0, "case", "control"),
        list(np.where(y > 0, "b", "a")),
        pd.Series(pd.Categorical(np.where(y > 0, "b", "a"), categories=["b", "unused", "a"])),
        pd.Series(y > 0, dtype="boolean"),
        pd.Series(y, dtype="Int8"),
        pl.Series(np.where(y > 0, "b", "a")).cast(pl.Categorical),
    ],
)
def test_fit_is_invariant_to_label_type(labels):
    expected = fit_and_transform(X, y)
    assert_allclose(align_signs(fit_and_transform(X, labels), expected), expected, atol=1e-8)


@pytest.mark.parametrize(
    "X_variant",
    [
        X.astype(np.float32),
        X.astype(np.int16),
        np.asfortranarray(X),
        X.tolist(),
        FRAME.astype("Int64"),
        FRAME.astype({"a": "Float32", "b": object}),
        pl.DataFrame(X, schema=list("abcde"), orient="row"),
        X * [1e-9, 1e9, 1, 1e-200, 1e200],
        X / 64 + 1e6,
        np.c_[np.zeros(300), X, np.full(300, 0.1)],
        np.c_[X, 7 + 1e-14 * np.cos(np.arange(300))],
        np.c_[X, X[:, 0], X[:, 1] / 3 - 1e3 * X[:, 2] + 5],
        np.c_[X, X[:, 1] / 3 - X[:, 2] / 7].astype(np.float32),
    ],
)
def test_fit_is_invariant_to_dtype_scale_and_redundant_columns(X_variant):
    assert_allclose(fit_and_transform(X_variant, y), fit_and_transform(X, y), atol=1e-5)


def test_zero_weight_rows_are_ignored():
    extra, labels = np.r_[X, np.full((3, 5), 1e30)], np.r_[y, 7, 7, 7]
    model = WPSVM(2).fit(extra, labels, sample_weight=np.arange(303) < 300)
    assert_allclose(model.transform(X), fit_and_transform(X, y), atol=1e-8)


def test_sampling_weights_are_scale_invariant():
    w = np.random.default_rng(0).uniform(0.5, 2, 300)
    assert_allclose(
        fit_and_transform(X, y, sample_weight=w),
        fit_and_transform(X, y, sample_weight=w / 1e9),
        atol=1e-8,
    )


def test_every_slope_is_nonzero_with_a_rare_class():
    model = WPSVM(2).fit(X, X[:, 0] + 30 * y > np.quantile(X[:, 0] + 30 * y, 0.97))
    assert np.linalg.norm(model.coef_, axis=1).all()


def test_default_grid_recovers_a_weak_signal():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(40_000, 4))
    model = WPSVM(1).fit(Z, 0.08 * Z[:, 0] > rng.normal(size=len(Z)))
    assert frobenius_distance(model.components_, [1, 0, 0, 0]) < 0.4


def test_wide_data_allocates_no_p_by_p_matrix():
    rng = np.random.default_rng(0)
    labels = np.arange(120) % 2
    Z = rng.normal(size=(120, 20_000)) + np.outer(labels, np.arange(20_000) < 1000)
    WPSVM().fit(Z[:60, :100], labels[:60])
    tracemalloc.start()
    model = WPSVM().fit(Z[:60], labels[:60])
    assert tracemalloc.get_traced_memory()[1] < 8 * Z[:60].nbytes
    tracemalloc.stop()
    assert model.shrinkage_ > 0
    assert abs(np.corrcoef(model.transform(Z[60:])[:, 0], labels[60:])[0, 1]) > 0.95


def test_repeated_rows_of_wide_data_match_frequency_weights():
    Z, labels = np.random.default_rng(0).normal(size=(20, 30)), np.arange(20) % 2
    repeated = counting(WPSVM(1)).fit(np.r_[Z, Z], np.r_[labels, labels])
    weighted = counting(WPSVM(1)).fit(Z, labels, sample_weight=2)
    assert_allclose(repeated.components_, weighted.components_, atol=1e-8)


def test_memory_mapped_array_is_read_in_blocks(tmp_path):
    Z, labels, _ = make_model("I", n=60_000, p=40, random_state=0)
    np.save(tmp_path / "X.npy", Z)
    expected = WPSVM(2, pis=3).fit(Z, labels).components_
    tracemalloc.start()
    model = WPSVM(2, pis=3).fit(np.load(tmp_path / "X.npy", mmap_mode="r"), labels)
    assert tracemalloc.get_traced_memory()[1] < 0.75 * Z.nbytes
    tracemalloc.stop()
    assert_allclose(model.components_, expected, atol=1e-10)


def make_frame_with_value(value, dtype):
    """Return `FRAME` with column "c" cast to `dtype` and `value` in its row 4."""
    frame = FRAME.astype({"c": dtype})
    frame.loc[4, "c"] = value
    return frame


@pytest.mark.parametrize(
    "data, labels, params, message",
    [
        (make_frame_with_value(np.inf, float).to_numpy(), y, {}, "'x2'.*infinity.*position 4"),
        (make_frame_with_value("n/a", object), y, {}, "'c'.*'n/a'.*na_values"),
        (FRAME.assign(day=pd.Timestamp("2020")), y, {}, "'day'.*times"),
        (FRAME.astype({"b": "category"}), y, {}, "'b'.*identifier"),
        (pl.DataFrame({"a": X[:, 0], "s": ["1", "2", "?"] * 100}), y, {}, "'s'.*text"),
        (0 * X, y, {}, "constant"),
        (X, 0 * y, {}, "one class"),
        (X, X[:, 0] / 7, {}, "continuous.*PSVM"),
        (X, [None, *y[1:]], {}, "y is missing"),
        (X, [np.nan, *np.where(y[1:] > 0, "a", "b").tolist()], {}, "y is missing"),
        (X, y[1:], {}, "300 rows but y has 299"),
        (X, y, {"n_components": 6}, "at most 5"),
        (X, y, {"n_components": 3, "pis": 2}, "at most 2"),
        (X, y, {"pis": [0.5, 1]}, "between 0 and 1"),
        (X, y, {"lam": 0}, "lam"),
    ],
)
def test_invalid_input_raises_and_preserves_the_previous_fit(data, labels, params, message):
    model = WPSVM(2).fit(X[:, :3], y).set_params(**params)
    before = model.transform(X[:, :3])
    with pytest.raises(ValueError, match=message):
        model.fit(data, labels)
    assert_allclose(model.transform(X[:, :3]), before)
