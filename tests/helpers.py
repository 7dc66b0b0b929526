"""Helper functions shared by several test modules."""

import numpy as np
from sklearn.base import clone

from wpsvm_nb.estimators.caching import use_cache
from wpsvm_nb.utils.cache import StageCache


def refits(estimator, X, y):
    """Return a function that fits clones of `estimator` with other parameters and one cache."""
    cache = StageCache()

    def refit(**params):
        with use_cache(cache):
            return clone(estimator).set_params(**params).fit(X, y)

    return refit


def counting(estimator):
    """Return a clone of `estimator` that treats `sample_weight` as frequency weights."""
    return clone(estimator).set_params(weight_type="frequency")


def align_signs(predictors, reference):
    """Return `predictors` (n, k) with each column in the sign of that of `reference`.

    Exchanging two classes reverses each direction that has a trend; test_orientation checks which.
    """
    return predictors * np.sign(np.vecdot(predictors, reference, axis=0))
