"""The sign of each direction, and the trend that a summary reports along it."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from wpsvm_nb import PSVM, SAVE, SIR, WPSVM, GradientWPSVM, KernelWPSVM


@pytest.mark.parametrize("estimator", [WPSVM, GradientWPSVM, KernelWPSVM, PSVM, SIR])
@pytest.mark.parametrize("sign", [1, -1])
def test_response_rises_along_first_direction(estimator, sign):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    y = sign * (2 * X[:, 0] - X[:, 1] + rng.normal(size=200))
    y = y if estimator in (PSVM, SIR) else y > 0
    assert spearmanr(estimator(1).fit_transform(X, y)[:, 0], y).statistic > 0.5


@pytest.mark.parametrize("labels", [["low", "high"], ["low", "mid", "high"], ["c", "b", "a"]])
def test_ordered_response_rises_in_its_declared_order(labels):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 2))
    y = pd.qcut(pd.Series(-2 * X[:, 0] + rng.normal(size=300)), len(labels), labels)
    model = WPSVM(1).fit(X, y)
    assert model.components_[0, 0] < 0 and "increasing" in str(model.summary())


def test_direction_without_trend_has_largest_coefficient_positive():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    y = X[:, 0] ** 2 - 1 > rng.logistic(size=200) / 3
    for labels in y, ~y:
        assert SAVE(1).fit(np.r_[X, -X], np.r_[labels, labels]).components_[0, 0] > 0.5


@pytest.mark.parametrize("minimum", [0, -0.7])
def test_u_shape_is_reported_as_non_monotonic(minimum):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 2))
    y = (X[:, 0] - minimum) ** 2 - 1 > rng.logistic(size=1000)
    text = str(GradientWPSVM(1).fit(X, y).summary())
    assert "non-monotonic" in text and "creasing" not in text
