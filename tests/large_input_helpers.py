"""Sparse and Dask inputs, shared by the large-input tests."""

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone

from wpsvm_nb.features import scaling, whitening
from wpsvm_nb.linalg import operators


@pytest.fixture(autouse=True)
def disable_densification(monkeypatch):
    """Keep small inputs sparse or partitioned, and use Dask's synchronous scheduler."""
    for module in operators, scaling, whitening:
        monkeypatch.setattr(module, "MAX_EAGER_SIZE", 0)
    with dask.config.set(scheduler="synchronous"):
        yield


def make_sparse_regression(n=6000, p=8, density=0.3):
    """Return a sparse matrix (n, p) and a continuous response with two directions."""
    rng = np.random.default_rng(0)
    X = sparse.random_array((n, p), density=density, format="csr", random_state=rng)
    f = X[:, :4] @ [2, -2, 1, 0.5] + 3 * X[:, [4]].toarray()[:, 0] ** 2
    return X, f + 0.5 * rng.normal(size=n)


FORMATS = {
    "sparse": sparse.csr_array,
    "array": lambda X: da.from_array(X, (2500, 3)),
    "frame": lambda X: dd.from_pandas(pd.DataFrame(X).add_prefix("x"), npartitions=3),
}


def assert_matches_dense_fit(model, large, X, y, **options):
    """Assert that `model` fits `large` as it does the dense `X`, and return both fits."""
    actual, expected = clone(model).fit(large, y, **options), clone(model).fit(X, y, **options)
    np.testing.assert_allclose(actual.components_, expected.components_, rtol=1e-6, atol=1e-7)
    np.testing.assert_allclose(actual.transform(large), expected.transform(X), atol=1e-7)
    return actual, expected


def make_numeric_frame(n=3000):
    """Return a frame with predictors a and b, an integer `key` and the label y."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n, 2)), columns=["a", "b"])
    return frame.assign(key=rng.integers(50, size=n), y=2 * frame.a > rng.logistic(size=n))


def make_indicator_table(kind, n=2400, levels=80):
    """Return a mostly zero matrix of the given `kind`, and a latent response."""
    rng = np.random.default_rng(0)
    probabilities = 1 / np.arange(1, levels + 1)
    factor = np.eye(levels)[rng.choice(levels, n, p=probabilities / probabilities.sum())]
    X = {
        "factor alone": factor[:, 1:],
        "every level": np.c_[factor, rng.normal(size=n)],
        "large offset": np.c_[factor[:, 1:], rng.normal(size=n) + 1e6],
        "two factors": np.c_[np.eye(9)[rng.integers(9, size=n), 1:], factor[:, 1:]],
        "words": rng.poisson(0.3 * probabilities**0.7, (n, levels)),
    }[kind]
    return X, (X - X.mean(axis=0)) @ rng.normal(size=X.shape[1]) + rng.logistic(size=n)
