"""`get_prediction` against the estimators' own predictions, least squares and new values."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from effect_helpers import COHORT, PREDICTORS, X, make_cohort
from numpy.testing import assert_allclose

from wpsvm_nb import PSVM, GradientPSVM, GradientWPSVM


@pytest.mark.parametrize("estimator", [GradientWPSVM, GradientPSVM])
def test_estimate_is_the_prediction_of_a_gradient_estimator(estimator):
    is_continuous, new_rows = estimator is GradientPSVM, X[200:220]
    model = estimator(1).fit(X[:200], COHORT["y" if is_continuous else "ill"][:200])
    table = model.inference().get_prediction(new_rows)
    expected = model.predict(new_rows) if is_continuous else model.predict_proba(new_rows)[:, 1]
    assert_allclose(table.estimate, expected)
    assert table.index.equals(new_rows.index)
    assert ((table.conf_low < expected) & (expected < table.conf_high)).all()


def test_intervals_match_least_squares_and_cover_new_values(mean_inference):
    new_rows = make_cohort(2000)
    table = mean_inference.get_prediction(new_rows[PREDICTORS])
    expected = smf.ols("y ~ dose + age + smoker + site", COHORT).fit().get_prediction(new_rows)
    assert np.abs((table.estimate - expected.predicted_mean) / expected.se_mean).mean() < 0.5
    assert 0.92 < new_rows.y.between(table.pred_low, table.pred_high).mean() < 0.98
    assert (new_rows.y - new_rows.noise).between(table.conf_low, table.conf_high).mean() > 0.9


@pytest.mark.parametrize("formula", [None, "dose + age + smoker + site"])
def test_rows_with_an_unseen_level_or_a_missing_value_have_no_interval(formula):
    result = PSVM(1, formula=formula).fit(X, COHORT.y).inference()
    new_rows = X[:4].assign(site=["u", "z", None, "u"], age=[X.age.mean(), 50, 50, np.nan])
    with pytest.warns(UserWarning, match="did not see"):
        table = result.get_prediction(new_rows)
    assert table.iloc[0].notna().all() and table.iloc[1:, 2:].isna().all(axis=None)
