"""`partial_fit` against a fit to all rows at once."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss

from wpsvm_nb import WPSVM
from wpsvm_nb.datasets import make_model


def fit_in_batches(model, X, y, w, batch_size):
    """Return `model` after `partial_fit` on consecutive batches of `batch_size` rows."""
    for start in range(0, len(y), batch_size):
        batch = slice(start, start + batch_size)
        model.partial_fit(X[batch], y[batch], sample_weight=None if w is None else w[batch])
    return model


def assert_same_fit(actual, expected, scale=1.0):
    """Assert that two models have equal fitted attributes, with slopes times `scale`."""
    for name in "coef_", "components_":
        np.testing.assert_allclose(
            getattr(actual, name) * scale, getattr(expected, name) * scale, atol=1e-7
        )
    for name in "intercept_", "eigenvalues_", "pis_", "mean_", "shrinkage_":
        np.testing.assert_allclose(
            getattr(actual, name), getattr(expected, name), rtol=1e-7, atol=1e-9
        )


@pytest.mark.parametrize("weights", ["none", "counts", "sampling"])
@pytest.mark.parametrize("by_class", [False, True])
def test_partial_fit_matches_fit(weights, by_class):
    X, y, _ = make_model("IV", 4000, 4, random_state=0)
    rng, rows = np.random.default_rng(0), np.argsort(y) if by_class else slice(None)
    X = np.c_[X * [1e-9, 1, 1e9, 1] + [0, 1e6, 0, 0], np.full(4000, 0.1), 2 * X[:, 3]]
    X, y = pd.DataFrame(X[rows], columns=list("abcdef")), np.where(y > 0, "yes", "no")[rows]
    w = {"none": None, "counts": rng.integers(4, size=4000), "sampling": rng.uniform(size=4000)}
    weight_type = "frequency" if weights == "counts" else "sampling"
    model = WPSVM(2, loss="least_squares", weight_type=weight_type)
    streamed = fit_in_batches(clone(model), X, y, w[weights], 300)
    assert_same_fit(streamed, model.fit(X, y, w[weights]), X.std().to_numpy())
    assert streamed.classes_.tolist() == ["no", "yes"]


def test_partial_fit_uses_cumulative_sample_size():
    X, y, _ = make_model("I", 3000, 60, random_state=0)
    model, w = (
        WPSVM(2, loss="least_squares", pis=3),
        np.random.default_rng(0).exponential(size=3000),
    )
    streamed = fit_in_batches(clone(model), X, y, w, 1000)
    assert_same_fit(streamed, model.fit(X, y, w))
    assert streamed.lam_ == pytest.approx(model.lam_) and model.lam_ < 500


@pytest.mark.parametrize("p", [3, 60])
def test_partial_fit_on_single_rows_matches_fit(p):
    X, y, _ = make_model("I", 30, p, random_state=1)
    model = WPSVM(2, loss="least_squares")
    with pytest.raises(NotFittedError):
        clone(model).partial_fit(X[:1], y[:1]).transform(X)
    assert_same_fit(fit_in_batches(clone(model), X, y, None, 1), model.fit(X, y))


def test_partial_fit_continues_fit_in_constant_memory():
    X, y, _ = make_model("IV", 20_000, 5, random_state=2)
    model = WPSVM(loss="least_squares").fit(X[:2000], y[:2000])
    model.summary()
    sizes = [
        len(pickle.dumps(model.partial_fit(X[start : start + 2000], y[start : start + 2000])))
        for start in range(2000, 20_000, 2000)
    ]
    assert max(sizes) < 1.01 * min(sizes)
    assert_same_fit(model, clone(model).fit(X, y))
    with pytest.raises(ValueError, match="partial_fit does not retain"):
        model.summary()
    assert model.fit(X[:2000], y[:2000]).inference().slopes.bse.notna().any()


def test_invalid_batch_leaves_model_unchanged():
    X, y, _ = make_model("I", 200, 3, random_state=3)
    assert not hasattr(WPSVM(), "partial_fit")
    model = WPSVM(2, loss="least_squares").partial_fit(X[:100], y[:100])
    for message, batch in {
        "features": (X[:2, :2], y[:2]),
        "missing": (X[:2] * np.nan, y[:2]),
        "not among": (X[:2], [1, 7], [-1, 1]),
    }.items():
        with pytest.raises(ValueError, match=message):
            model.partial_fit(*batch)
    assert_same_fit(model.partial_fit(X[100:], y[100:]), clone(model).fit(X, y))


def test_partial_fit_with_shrinkage_tracks_binary_columns():
    X, y, _ = make_model("IV", 4000, 3, random_state=0)
    rng = np.random.default_rng(0)
    X, counts = np.c_[X, rng.random((4000, 2)) < 0.05], rng.integers(3, size=4000)
    X[counts == 0, 3] = 7  # in rows of zero weight
    X[np.argmax(counts), 4] = 2  # in only one batch
    model = WPSVM(2, loss="least_squares", lam=50, shrinkage=0.5, weight_type="frequency")
    streamed = fit_in_batches(clone(model), X, y, counts, 700)
    assert_same_fit(streamed, model.fit(X, y, counts))
    assert model.features_.unit[3] == pytest.approx(0.5) and model.features_.unit[4] < 0.3


@pytest.mark.parametrize("levels", [8, 60])
def test_partial_fit_with_categorical_column_predicts_like_fit(levels):
    rng = np.random.default_rng(0)
    level = rng.integers(levels, size=9000)
    X = np.c_[rng.lognormal(size=9000), rng.normal(size=9000), np.eye(levels)[level, 1:]]
    y = X[:, 1] + 0.3 * X[:, 0] + rng.normal(size=levels)[level] > rng.logistic(size=9000)
    batch_model = WPSVM(loss="least_squares").fit(X[:6000], y[:6000])
    streams = [clone(batch_model), clone(batch_model)]
    for estimator, batch_count in zip(streams, (2, 5), strict=True):
        for rows in np.split(np.arange(6000), batch_count):
            estimator.partial_fit(X[rows], y[rows])
    expected, actual, rebatched = (
        model.predict_proba(X[6000:]) for model in (batch_model, *streams)
    )
    assert streams[0].n_components_ == batch_model.n_components_ == 1
    assert log_loss(y[6000:], actual) < 1.01 * log_loss(y[6000:], expected)
    np.testing.assert_allclose(actual, rebatched, atol=1e-6)
