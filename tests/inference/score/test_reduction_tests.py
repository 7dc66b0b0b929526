"""The invariance of the score tests, and when they are not reported."""

import numpy as np
import pytest

from wpsvm_nb import WPSVM


def test_score_tests_are_invariant_to_parameters_units_and_row_order(skewed_data):
    (X, y), rng = skewed_data, np.random.default_rng(0)
    expected = WPSVM().fit(X, y).inference().predictor_tests.statistic
    order = rng.permutation(len(y))
    for model in [
        WPSVM(2, lam=3, shrinkage=0.5, loss="logistic").fit(X, y),
        WPSVM().fit(X[order] * [1e-6, 1, -1, 1e6, 3, 1] + 7, ~y[order]),
        WPSVM().fit(X, y, np.full(len(y), 800)),
    ]:
        actual = model.inference().predictor_tests.statistic
        np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-6)


def test_joint_test_returns_reason_with_too_few_groups(skewed_data):
    results = WPSVM().fit(*skewed_data, groups=np.arange(800) % 3).inference()
    assert "groups" in results.group_test([0, 1, 2, 3]).reason
    assert results.group_test(0).pvalue > 1e-3 and "nan" not in str(results)


@pytest.mark.parametrize("n_rows, reason", [(30, "fewer than five"), (800, "smaller class")])
def test_score_tests_return_nan_below_min_samples(skewed_data, n_rows, reason):
    X, y = skewed_data[0][:n_rows], np.arange(n_rows) < 10
    results = WPSVM().fit(X, y).inference()
    assert results.predictor_tests.reason.str.contains(reason).all()
    assert results.predictor_tests.pvalue.isna().all() and "nan" not in str(results)
    sufficient = WPSVM().fit(skewed_data[0], np.arange(800) < 35).inference()
    assert sufficient.predictor_tests.pvalue.notna().all()
