"""Isolated extreme values are clipped and reported; heavy tails are not."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone

from wpsvm_nb import PSVM, WPSVM, KernelPSVM
from wpsvm_nb.data import read_sample
from wpsvm_nb.data.outliers import fit_limits
from wpsvm_nb.linalg.operators import to_dense


def make_data(row_count=500):
    """Return X (row_count, 4) and a linear response."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(row_count, 4))
    return X, X[:, 0] + X[:, 1] + 0.8 * rng.normal(size=row_count)


@pytest.mark.parametrize("row_count", [50, 500])
@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, sparse.csr_array, da.from_array])
def test_mistyped_cells_move_to_nearest_value(container, row_count):
    X, y = make_data(row_count)
    X[0, 0], X[1:3, 1], X[5, 0], y[3] = 1000, -999, np.nan, 1e4
    X.flags.writeable = y.flags.writeable = False
    with pytest.warns(UserWarning, match="is 1000 in 1 row.*is -999 in 2 row.*y is 10000 in 1"):
        sample = read_sample(container(X), y, accept_large=True)
    X_expected, y_expected = X.copy(), y.copy()
    X_expected[0, 0], X_expected[1:3, 1] = np.nanmax(X[1:, 0]), np.delete(X[:, 1], [1, 2]).min()
    y_expected[3] = np.delete(y, 3).max()
    assert_allclose(to_dense(sample.X), read_sample(X_expected, y_expected, clip=None).X)
    assert_array_equal(sample.y, y_expected)


@pytest.mark.parametrize("formula", [None, "bs(a, df=4) + a:b + b + c + d"])
def test_mistyped_cells_keep_predictions_and_decisions_reproduce(formula):
    X, y = make_data(1500)
    X = pd.DataFrame(X, columns=list("abcd")).clip(-2.5, 2.5)
    train, test = X[:500].copy(), X[500:]
    expected = PSVM(1, formula=formula).fit(train, y[:500]).score(test, y[500:])
    train.loc[0, "a"], y[1] = 1000, 1e4
    with pytest.warns(UserWarning, match="'a' is 1000"):
        model = PSVM(1, formula=formula).fit(train, y[:500])
        refitted = clone(model).set_params(**model.decisions_["value"]).fit(train, y[:500])
    assert 1 - model.score(test, y[500:]) < 1.05 * (1 - expected)
    assert list(model.decisions_.loc["clip", "value"]) == ["a", "(response)"]
    assert_allclose(refitted.transform(train), model.transform(train), atol=1e-6)
    assert abs(model.predict(train[:1])[0]) < 10


def test_only_the_clipped_side_stops_extrapolating():
    X, y = make_data()
    X[0, 0] = 1000
    with pytest.warns(UserWarning, match="clip=None"):
        model = PSVM(1).fit(X, y)
    new = np.array([[-50.0, 50, -50, 50]])
    assert_allclose(model.transform(new), (new - model.mean_) @ model.components_.T)
    assert_allclose(PSVM(1, clip=None).fit(X, y).mean_, X.mean(axis=0))


def test_heavy_tails_and_indicators_are_rarely_clipped():
    rng, shape = np.random.default_rng(0), (200, 200)
    lognormal, is_rare = rng.lognormal(size=shape), rng.random(shape) < 0.02
    for X in lognormal, rng.standard_cauchy(shape), lognormal * (rng.random(shape) < 0.2):
        assert len(fit_limits(X, range(200), np.ones(200), "auto")) <= 4
    assert not fit_limits(1000.0 * is_rare, range(200), np.ones(200), "auto")


@pytest.mark.filterwarnings("error")
def test_precomputed_kernel_is_not_clipped():
    X, y = make_data(100)
    X[0, 0] = 1000
    model = KernelPSVM(1, kernel="precomputed").fit(X @ X.T, y)
    assert model.decisions_.loc["clip", "value"] == {}


def test_frequent_sentinel_in_sparse_input_warns():
    X, y = make_data()
    X[:100, 2] = -999
    with pytest.warns(UserWarning, match="is -999 in 100 row.*code for a missing value"):
        sample = read_sample(sparse.csr_array(X), y, accept_large=True)
    assert_array_equal(sample.X.toarray(), X)


def test_partial_fit_clips_a_later_batch():
    X, y = make_data()
    X[300, 0] = 1000
    model = WPSVM(1, loss="least_squares").partial_fit(X[:250], y[:250] > 0)
    with pytest.warns(UserWarning, match="is 1000 in 1 row"):
        model.partial_fit(X[250:], y[250:] > 0)
    assert abs(model.mean_[0]) < 0.2 and "1000" in model.decisions_.loc["clip", "reason"]


@pytest.mark.parametrize("clip", [{"z": (0, 1)}, {"x0": (1, 0)}, True])
def test_invalid_clip_raises(clip):
    with pytest.raises(ValueError, match="clip"):
        PSVM(clip=clip).fit(*make_data(50))
