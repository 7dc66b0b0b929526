"""Wald tests of columns."""

import numpy as np
import pytest

from wpsvm_nb import WPSVM


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_wald_tests_hold_level_on_rare_categories(loss):
    rng, pvalues, dimensions = np.random.default_rng(0), [], []
    rare = np.repeat(np.arange(6), [3, 25, 25, 25, 25, 697])[:, None] == np.arange(5)
    for X in rng.normal(size=(50, 800, 2)):
        model = WPSVM(loss=loss).fit(np.c_[rare, X], 2 * X[:, 0] > rng.logistic(size=800))
        results = model.inference(tests="wald")
        assert "too few rows" in results.predictor_tests.reason.iloc[0]
        assert np.isnan(results.loadings.bse[1, "x0"])
        joint = results.group_test(range(5))
        assert joint.df == 4 * results.group_test(5).df and "excluded 1 of 5" in joint.reason
        pvalues += list(results.predictor_tests.pvalue[1:5])
        dimensions.append(model.n_components_)
    assert np.mean(np.array(pvalues) < 0.05) < 0.1 and dimensions.count(1) >= 42
