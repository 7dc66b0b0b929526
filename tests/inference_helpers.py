"""Simulated data for the tests of `wpsvm_nb.inference`."""

import numpy as np
from scipy.special import expit

ESTIMATE_TABLES = ("slopes", "candidate", "eigenvalues", "loadings")


def draw_predictors(distribution, n, rng):
    """Return predictors (n, 6): "normal", "skewed", "binary", "zeros" (inflated) or "derived"."""
    X = rng.normal(size=(n, 6))
    if distribution == "derived":
        X[:, 4:] = X[:, :1] * X[:, :2] + 0.3 * rng.normal(size=(n, 2))
    transformed = {"skewed": np.exp(X), "binary": X > 0.5, "zeros": np.abs(X) * (np.abs(X) > 1.2)}
    return 1.0 * transformed.get(distribution, X)


def compute_true_index(X):
    """Return a fixed standardized combination (n,) of the first three columns of `X`."""
    t = X[:, :3] @ [1, 0.7, -0.6]
    return (t - t.mean()) / t.std()


def draw_labels(log_odds, rng):
    """Return Bernoulli draws with the given `log_odds`."""
    return rng.random(len(log_odds)) < expit(log_odds)


def make_skewed_data():
    """Return log-normal X (800, 6), and labels that depend on its first three columns."""
    rng = np.random.default_rng(0)
    X = draw_predictors("skewed", 800, rng)
    return X, draw_labels(2 * compute_true_index(X), rng)


def join_conclusions(model):
    """Return the conclusions of `model.summary()` as one string."""
    return " ".join(model.summary().conclusions)
