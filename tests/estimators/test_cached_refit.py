"""A refit that reuses cached stages equals a fresh fit."""

import pytest
from helpers import refits
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

import wpsvm_nb as w
from wpsvm_nb.datasets import make_model

X, y, _ = make_model("IV", n=200, p=5, random_state=0)


@pytest.mark.parametrize(
    "estimator, grid",
    [
        (w.WPSVM(), {"lam": [5, "auto"], "shrinkage": [0, 0.3], "pis": [7, 20]}),
        (w.WPSVM(2), {"loss": ["hinge", "logistic"], "solver": ["auto", "scipy"], "pis": [4]}),
        (w.KernelWPSVM(), {"gamma": [0.1, "auto"], "lam": [1, "auto"], "n_basis": [30, "auto"]}),
        (w.SparseWPSVM(), {"penalty": [0.05, 0.2], "n_components": [1, 2]}),
        (w.WPSVMCV(lams=[10, 100]), {"n_components": [1, 2]}),
    ],
    ids=repr,
)
def test_cached_refit_matches_fresh_fit(estimator, grid):
    refit = refits(estimator, X, y)
    for setting in ParameterGrid(grid):
        fresh = clone(estimator).set_params(**setting).fit(X, y)
        assert_allclose(refit(**setting).transform(X), fresh.transform(X), atol=1e-3)
