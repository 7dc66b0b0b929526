"""Data and comparisons for the tests of `inference.effects`."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy.special import expit

from wpsvm_nb import PSVM

PREDICTORS = ["dose", "age", "smoker", "site"]


def make_cohort(n=400):
    """Return `PREDICTORS`, a response y that is linear in them, and `ill`, which is logistic."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": rng.normal(size=n), "age": rng.uniform(20, 80, n)})
    frame = frame.assign(smoker=rng.random(n) < 0.4, site=rng.choice(list("uvw"), n))
    index = frame.dose + 0.02 * (frame.age - 50) + frame.smoker - 0.8 * (frame.site == "v")
    noise = 0.5 * rng.normal(size=n)
    return frame.assign(y=10 + index + noise, ill=(rng.random(n) < expit(index)) * 1, noise=noise)


COHORT = make_cohort()
X = COHORT[PREDICTORS]


def fit_inference(X, y=COHORT.y, sample_weight=None, **params):
    """Return the inference of a `PSVM` with these `params`."""
    return PSVM(1, **params).fit(X, y, sample_weight).inference()


def assert_same_numbers(actual, expected, rtol=1e-4):
    """Assert that two tables have the same estimates and confidence limits."""
    columns = ["estimate", "conf_low", "conf_high"]
    assert expected[columns].notna().all(axis=None)
    assert_allclose(actual[columns], expected[columns], rtol=rtol, atol=1e-9)


def assert_near_truth(table, truth):
    """Assert that each estimate of `table` is within three standard errors of `truth`."""
    assert_allclose((table.estimate - np.asarray(truth)) / table.std_error, 0, atol=3)
