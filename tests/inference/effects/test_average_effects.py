"""Average effects against statsmodels, known truths and finite differences of predictions."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from effect_helpers import COHORT, X, assert_near_truth, fit_inference
from numpy.testing import assert_allclose
from scipy.special import logit

from wpsvm_nb import PSVM, WPSVM

FORMULA = "dose + age + smoker + site"
TERMS = ["dose", "age", "smoker[T.True]", "site[T.v]", "site[T.w]"]


def assert_matches_reference(table, estimates, std_errors):
    """Assert estimates within half a reference standard error, and standard errors within 20%."""
    assert_allclose((table.estimate - np.asarray(estimates)) / np.asarray(std_errors), 0, atol=0.5)
    assert_allclose(table.std_error, std_errors, rtol=0.2)


def test_linear_truth_matches_least_squares(mean_inference):
    table, fit = mean_inference.get_margeff(), smf.ols(f"y ~ {FORMULA}", COHORT).fit()
    assert table.contrast.tolist() == ["slope", "slope", "True vs False", "v vs u", "w vs u"]
    assert_matches_reference(table, fit.params[TERMS], fit.bse[TERMS])


def test_logistic_truth_matches_logit_margeff():
    table = WPSVM.from_formula("ill ~ dose + age + smoker", COHORT).inference().get_margeff()
    fit = smf.logit("ill ~ dose + age + smoker", COHORT).fit(disp=False)
    expected = fit.get_margeff(dummy=True).summary_frame().loc[TERMS[:3]]
    assert_matches_reference(table, expected["dy/dx"], expected["Std. Err."])


@pytest.mark.parametrize(
    ("scale", "compare"),
    [
        ("difference", lambda low, high: high - low),
        ("ratio", lambda low, high: high / low),
        ("odds_ratio", lambda low, high: np.exp(logit(high) - logit(low))),
    ],
)
def test_scales_compare_averages_of_row_predictions(risk_model, scale, compare):
    result = risk_model.inference()
    risks = [result.get_prediction(X.assign(age=age)).estimate.mean() for age in (40, 60)]
    assert_allclose(result.get_adjusted_prediction("age", [40, 60]).estimate, risks)
    contrast = result.get_contrast("age", 40, 60, scale=scale).iloc[0]
    assert_allclose(contrast.estimate, compare(*risks))
    limit = result.get_contrast("age", 40, 60, scale=scale, alpha=contrast.pvalue).conf_low
    assert_allclose(limit, compare(0.5, 0.5), atol=1e-6)


@pytest.mark.parametrize(
    "formula",
    ["log(age) * dose", "bs(age, df=4) + dose + dose:log(age)", "poly(age, 2) * dose"],
)
def test_slopes_follow_transforms_and_interactions(formula):
    frame = COHORT.assign(y=np.log(COHORT.age) * (3 + COHORT.dose) + COHORT.noise)
    result = PSVM.from_formula(f"y ~ {formula}", frame, n_components=1).inference()
    table = result.get_margeff().set_index("term").loc[["age", "dose"]]
    assert_near_truth(table, [((3 + frame.dose) / frame.age).mean(), np.log(frame.age).mean()])
    low, high = (result.get_prediction(frame.assign(dose=frame.dose + h)) for h in (-1e-4, 1e-4))
    assert_allclose(table.estimate["dose"], (high.estimate - low.estimate).mean() / 2e-4, rtol=1e-4)


def test_formula_sets_reference_level_and_keeps_boolean_labels():
    formula = "y ~ dose + age + smoker + C(site, Treatment('w'))"
    table = PSVM.from_formula(formula, COHORT, n_components=1).inference().get_margeff()
    assert table.contrast.tolist()[2:] == ["True vs False", "u vs w", "v vs w"]
    assert_near_truth(table, [1, 0.02, 1, 0, -0.8])


def test_u_shape_has_zero_slope_and_large_contrast():
    result = fit_inference(X, COHORT.dose**2 + COHORT.noise)
    assert_near_truth(result.get_margeff()[:1], 2 * COHORT.dose.mean())
    assert_near_truth(result.get_contrast("dose", 0, 1.5), 2.25)


def test_effects_on_many_classes_sum_to_zero():
    latent = COHORT.dose + np.random.default_rng(1).logistic(size=len(X))
    y = pd.cut(latent, [-np.inf, -1, 1, np.inf], labels=["low", "mid", "high"])
    result = WPSVM(1).fit(X[["dose", "smoker"]], y).inference()
    table = result.get_margeff()
    assert table.outcome.tolist() == ["low", "mid", "high"] * 2
    assert_allclose(table.groupby("term").estimate.sum(), 0, atol=1e-8)
    low, high = (np.mean(0.25 / np.cosh((COHORT.dose - cut) / 2) ** 2) for cut in (-1, 1))
    assert_near_truth(table, [-low, low - high, high, 0, 0, 0])
    assert_allclose(result.get_prediction(X[["dose", "smoker"]]).estimate.groupby(level=0).sum(), 1)


def test_by_estimates_and_tests_an_interaction():
    table = fit_inference(X, COHORT.y + COHORT.dose * COHORT.smoker).get_margeff(by="smoker")
    assert table.smoker.tolist() == [False, True] * 4
    assert_near_truth(table, [1, 2, 0.02, 0.02, -0.8, -0.8, 0, 0])
    assert table.pvalue_interaction[0] < 1e-10 and table.pvalue_interaction[2:].min() > 0.01


def test_quartile_labels_are_short_and_split_the_rows_equally(mean_inference):
    labels = mean_inference.get_contrast("dose", 0, 1, by="age").age.tolist()
    cuts = [float(label.strip("]").split()[-1]) for label in labels[:3]]
    assert [(COHORT.age <= cut).sum() for cut in cuts] == [100, 200, 300]
    assert max(len(str(cut)) for cut in cuts) <= 5


def test_pos_label_reverses_effects(risk_model):
    first, second = (risk_model.inference(pos_label=label).get_margeff() for label in (0, 1))
    assert set(first.outcome) == {0} and set(second.outcome) == {1}
    assert_allclose(first[["estimate", "conf_low"]], -second[["estimate", "conf_high"]], rtol=1e-5)


def test_subgroup_without_events_has_finite_intervals_around_zero():
    result = WPSVM(1).fit(X, COHORT.ill * (COHORT.site != "u")).inference()
    table = result.get_contrast("dose", 0, 1, by="site").set_index("site")
    assert -0.1 < table.conf_low["u"] < 0 < table.conf_high["u"] < 0.1 < table.estimate["w"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda result: result.get_margeff(scale="log"), "scale must be one of"),
        (lambda result: result.get_margeff(scale="odds_ratio"), "requires classes"),
        (lambda result: result.get_margeff(alpha=95), "alpha"),
        (lambda result: result.get_margeff(by="sex"), "`by` has 'sex'"),
        (lambda result: result.get_margeff(by=["site", "smoker"]), "by must name one column"),
        (lambda result: result.get_contrast("site", "u", "z"), "'z' is not a level of 'site'"),
        (lambda result: result.get_contrast("age", 40, "old"), "is numeric"),
        (lambda result: result.get_contrast("age", 40, np.nan), "is numeric"),
        (lambda result: result.get_contrast("age", 40, [50, 60]), "is numeric"),
        (lambda result: result.get_contrast("age", 40, 40), "must differ"),
        (lambda result: result.get_contrast("age", 40, 50, by="age"), "must differ"),
        (lambda result: result.get_adjusted_prediction("age", []), "values is empty"),
        (lambda result: result.get_adjusted_prediction("site", "uv"), "'uv' is not a level"),
        (lambda result: result.get_prediction(X[:0]), "at least one row"),
    ],
)
def test_invalid_arguments_raise(mean_inference, call, message):
    with pytest.raises(ValueError, match=message):
        call(mean_inference)


def test_terms_are_columns_of_x_that_the_formula_uses():
    result = PSVM.from_formula("y ~ log(age) + dose", COHORT, n_components=1).inference()
    assert result.get_contrast(0, 0, 1).term.tolist() == ["dose"]
    with pytest.raises(ValueError, match="by='site' is not a predictor; the model has 'age'"):
        result.get_margeff(by="site")
    with pytest.raises(ValueError, match="undefined at 'age' = -1"):
        result.get_contrast("age", -1, 50)
