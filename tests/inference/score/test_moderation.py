"""The tests of terms that few rows or groups carry, against least squares."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from wpsvm_nb import PSVM, WPSVM
from wpsvm_nb.datasets import load_nhanes


def test_large_shift_in_three_rows_is_detected():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=500), np.arange(500) < 3])
    y = X[:, 0] + 8 * X[:, 1] + rng.normal(size=500)
    assert PSVM(1).fit(X, y).inference().group_test(1).pvalue < 1e-4


def test_power_matches_least_squares_for_factor_with_50_levels():
    pvalues = []
    for rng in map(np.random.default_rng, range(4)):
        x, codes = rng.normal(size=400), rng.integers(50, size=400)
        frame = pd.DataFrame({"x": x, "site": pd.Categorical(codes)})
        y = x + 0.4 * rng.normal(size=50)[codes] + rng.normal(size=400)
        ols = sm.OLS.from_formula("y ~ x + site", frame.assign(y=y)).fit()
        expected = float(ols.wald_test_terms(scalar=True).table.pvalue["site"])
        pvalues.append([PSVM(1).fit(frame, y).inference().group_test("site").pvalue, expected])
    actual_sum, expected_sum = np.log(pvalues).sum(axis=0)
    assert actual_sum < 0.75 * expected_sum


def test_association_and_term_are_detected_in_12_clusters():
    groups = np.arange(720) // 60
    for rng in map(np.random.default_rng, range(4)):
        X = rng.normal(size=(720, 6))
        X[:, 5] = rng.normal(size=12)[groups]
        y = X[:, 0] + rng.normal(size=12)[groups] + rng.normal(size=720)
        results = PSVM(1).fit(X, y, groups=groups).inference()
        ols = sm.OLS(y, sm.add_constant(X)).fit(cov_type="cluster", cov_kwds={"groups": groups})
        assert results.association.pvalue < 0.001
        assert 0.25 < results.group_test(0).statistic / ols.tvalues[1] ** 2 < 4


def test_frequency_weights_equal_repeated_rows_for_continuous_response():
    rng = np.random.default_rng(0)
    X, counts = (1.0 * rng.integers(3, size=(60, 3))), rng.integers(1, 4, size=60)
    y, rows = X[:, 0] + rng.integers(4, size=60), np.arange(60).repeat(counts)
    weighted = PSVM(1, weight_type="frequency").fit(X, y, counts).inference().predictor_tests.pvalue
    repeated = PSVM(1).fit(X[rows], y[rows]).inference().predictor_tests.pvalue
    np.testing.assert_allclose(np.log(weighted), np.log(repeated), rtol=1e-3, atol=1e-4)


def test_survey_probabilities_are_invariant_to_row_order():
    nhanes = load_nhanes()
    first, second = (
        WPSVM(formula="y ~ race + agecat + RIAGENDR")
        .fit(frame, sample_weight="WTMEC2YR", groups=["SDMVSTRA", "SDMVPSU"])
        .predict_proba(nhanes.head(100))
        for frame in (nhanes, nhanes.sample(frac=1, random_state=0))
    )
    assert first == pytest.approx(second, abs=1e-9)


def test_cluster_means_are_not_mistaken_for_a_direction():
    """A nonlinear link of a cluster-level column can fit all 12 means of pure noise."""
    groups, direction_count = np.arange(720) // 60, 0
    for rng in map(np.random.default_rng, range(10)):
        X = rng.normal(size=(720, 5))
        X[:, 3], X[:, 4] = rng.normal(size=12)[groups], groups < 2
        y = rng.normal(size=12)[groups] + rng.normal(size=720)
        results = PSVM(1).fit(X, y, groups=groups).inference()
        direction_count += results.tests.model_tests.has_direction
    assert direction_count <= 2
