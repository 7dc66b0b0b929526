"""The level and power of the score tests of terms."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from inference_helpers import compute_true_index, draw_labels, draw_predictors

from wpsvm_nb import PSVM, WPSVM
from wpsvm_nb.datasets import load_nhanes


@pytest.mark.parametrize("distribution", ["skewed", "binary", "zeros", "derived"])
def test_dimension_and_level_for_non_elliptical_predictors(distribution):
    rng, dimensions, pvalues = np.random.default_rng(0), [], []
    for run in range(24):
        X = draw_predictors(distribution, 1000, rng)
        t = compute_true_index(X)
        model = WPSVM().fit(X, draw_labels(1.5 * t * t - 1.5 if run % 2 else 1.5 * t, rng))
        dimensions.append(model.n_components_)
        pvalues.append(model.inference().predictor_tests.pvalue)
    rejected = np.array(pvalues) < 0.05
    assert dimensions.count(1) >= 22 and np.isfinite(pvalues).all()
    assert rejected[:, :3].mean() > 0.9 and rejected[:, 3:].mean() < 0.125


def test_statistics_match_logit_when_logistic_model_is_true():
    rng = np.random.default_rng(0)
    X = draw_predictors("zeros", 3000, rng)
    y = draw_labels(X @ [1, -1, 0.2, 0.1, 0, 0], rng)
    logit = sm.Logit(y, sm.add_constant(X)).fit(disp=0)
    actual = WPSVM().fit(X, y).inference().predictor_tests.statistic
    np.testing.assert_allclose(actual[2:], logit.tvalues[3:] ** 2, rtol=0.1, atol=0.1)


def test_factor_test_is_invariant_to_reference_level(skewed_data):
    X, y = skewed_data
    codes, frame = np.digitize(X[:, 0], [0.7, 1.5]), pd.DataFrame(X[:, 1:], columns=list("bcdef"))
    first, second = (
        WPSVM().fit(frame.assign(site=np.array(names)[codes]), y).inference().group_test("site")
        for names in (["a", "b", "c"], ["z", "a", "m"])
    )
    assert first.pvalue < 1e-6 and first.statistic == pytest.approx(second.statistic, rel=1e-4)


def test_level_holds_with_sampling_weights():
    rng, pvalues = np.random.default_rng(0), []
    for _ in range(60):
        X = draw_predictors("skewed", 800, rng)
        y = draw_labels(1.5 * compute_true_index(X), rng)
        weights = np.ceil(800 * rng.lognormal(0, 0.7, 800) * (1 + y))
        results = WPSVM(1, pis=1).fit(X, y, weights).inference()
        pvalues += [results.group_test(j).pvalue for j in (3, 4, 5)]
    assert 0.01 < np.mean(np.less(pvalues, 0.05)) < 0.09 and 0.4 < np.median(pvalues) < 0.65


def test_level_holds_for_group_level_column():
    rng, groups, pvalues = np.random.default_rng(0), np.arange(1000) % 50, []
    for _ in range(40):
        X = draw_predictors("normal", 1000, rng)
        X[:, 5] = X[groups, 5]
        y = draw_labels(1.5 * compute_true_index(X) + 1.5 * rng.normal(size=50)[groups], rng)
        fits = (WPSVM(1, pis=1).fit(X, y, groups=group_labels) for group_labels in (groups, None))
        pvalues.append([model.inference().group_test(5).pvalue for model in fits])
    grouped_rate, ungrouped_rate = np.less(pvalues, 0.05).mean(axis=0)
    assert grouped_rate <= 0.125 and ungrouped_rate >= 0.25


def test_nhanes_significance_matches_weighted_logit():
    nhanes = load_nhanes()
    formula = "y ~ race + agecat + RIAGENDR"
    tests = WPSVM(formula=formula).fit(nhanes, sample_weight="WTMEC2YR").inference().predictor_tests
    assert 0.001 < tests.pvalue["race"] < 0.05 and tests.pvalue["agecat"] < 1e-15
    assert tests.pvalue["RIAGENDR"] < 0.05

    frame = nhanes.assign(y=1.0 * (nhanes.y == nhanes.y.iloc[0]))
    weights = frame.WTMEC2YR / frame.WTMEC2YR.mean()
    logit = smf.glm(formula, frame, family=sm.families.Binomial(), var_weights=weights)
    expected = logit.fit(cov_type="HC0").wald_test_terms(scalar=True).table.loc[tests.index]
    # The multi-index model has two directions here, so its degrees of freedom are not Logit's.
    for alpha in (0.05, 1e-10):
        assert (tests.pvalue < alpha).tolist() == (expected.pvalue < alpha).tolist()


def test_large_table_statistics_match_logit():
    rng = np.random.default_rng(0)
    X = rng.exponential(size=(6000, 30))
    y = draw_labels(X[:, :3] @ [1, -1, 0.1], rng)
    logit = sm.Logit(y, sm.add_constant(X)).fit(disp=0)
    results = WPSVM().fit(X, y).inference()
    is_primary = results.predictor_tests.df.to_numpy()[2:] == 1
    actual, expected = results.predictor_tests.statistic[2:], logit.tvalues[3:] ** 2
    np.testing.assert_allclose(actual[is_primary], expected[is_primary], rtol=0.15, atol=0.15)
    assert is_primary.mean() > 0.85 and results.group_test(7).statistic == pytest.approx(
        actual["x7"]
    )


def test_power_matches_logit_with_many_skewed_columns():
    rng, score_pvalues, logit_pvalues = np.random.default_rng(0), [], []
    for _ in range(8):
        X = rng.lognormal(size=(1000, 50)) * (rng.random((1000, 50)) < 0.2)
        y = draw_labels(1.2 * X[:, 0] + 0.8 * X[:, 1] - 0.3 * X[:, 2] - 1, rng)
        score_pvalues.append(WPSVM(1).fit(X, y).inference().group_test(2).pvalue)
        logit_pvalues.append(sm.Logit(y, sm.add_constant(X)).fit(disp=0).pvalues[3])
    assert np.log(score_pvalues).sum() < 0.9 * np.log(logit_pvalues).sum()


def test_strong_effect_on_continuous_response_is_detected_in_40_rows():
    associated, true_rejections, null_rejections = [], [], []
    for rng in map(np.random.default_rng, range(40)):
        X = rng.normal(size=(40, 4))
        results = PSVM(1).fit(X, X[:, 0] + rng.normal(size=40)).inference()
        significant = results.predictor_tests.pvalue.to_numpy() < 0.05
        associated.append(results.association.pvalue < 0.05)
        true_rejections.append(significant[0])
        null_rejections.extend(significant[1:])
    assert (
        np.mean(associated) >= 0.85
        and np.mean(true_rejections) >= 0.85
        and np.mean(null_rejections) <= 0.08
    )
