"""Margins that reuse the unchanged features equal those from a full evaluation of the model."""

import numpy as np
import pandas as pd
import pytest
from effect_helpers import COHORT, X, assert_same_numbers, fit_inference, make_cohort
from numpy.testing import assert_allclose

from wpsvm_nb import WPSVM
from wpsvm_nb.inference.effects.margins import MarginEstimator, compute_means, differentiate_mean
from wpsvm_nb.multi_index import mean_model


@pytest.fixture(scope="module")
def multiclass_effects():
    return WPSVM(1).fit(X, pd.qcut(COHORT.y, 3, labels=False)).inference().effects


@pytest.mark.parametrize("by", [None, "smoker"])
@pytest.mark.parametrize(("term", "values"), [("site", [2]), ("age", [30]), ("age", X.age + 5)])
def test_margin_matches_full_jacobian(multiclass_effects, by, term, values):
    effects, rows = multiclass_effects, multiclass_effects.rows
    by, variable = effects.resolve_by(by), effects.get_variable(term)
    model, codes = effects.fit_model(by).model, effects.get_subgroups(by).codes
    encoded = variable.encode_values(np.array(values, dtype=float))
    estimator = MarginEstimator(rows, model, codes, [0, 1, 2], "difference")
    actual = estimator.make_margin_function(variable)(encoded)

    x = mean_model.append_indicators(rows.averaged.x, codes, codes.max())
    x[variable.columns] = rows.standardize(encoded, variable.columns)
    f, jacobian = model.linearize(x)
    means = compute_means(model.family, f)
    for outcome, code in np.ndindex(3, codes.max() + 1):
        scores = jacobian.compute_row_scores(differentiate_mean(model.family, means, outcome))
        assert_allclose(actual.value[outcome, code], means[outcome, codes == code].mean())
        expected = scores[:, codes == code].mean(axis=1)
        assert_allclose(actual.gradient[outcome, code], expected, atol=1e-10)


def test_streamed_features_equal_stored_features(mean_inference, monkeypatch):
    expected = mean_inference.get_margeff()
    monkeypatch.setattr(mean_model, "MAX_STORED_FEATURES", 0)
    assert_same_numbers(fit_inference(X).get_margeff(), expected, rtol=1e-8)


def test_editing_a_table_does_not_change_the_next(mean_inference):
    table = mean_inference.get_margeff()
    expected = table.copy()
    table.loc[0, ["term", "estimate", "std_error", "reason"]] = ["edited", 0.0, 1.0, "edited"]
    pd.testing.assert_frame_equal(mean_inference.get_margeff(), expected)


def test_long_table_is_averaged_over_all_rows_if_they_fit_in_memory(monkeypatch):
    cohort = make_cohort(25_000)
    results = fit_inference(cohort[["dose", "smoker"]], cohort.y)
    assert len(results.effects.rows.averaged.w) == len(cohort)
    monkeypatch.setattr("wpsvm_nb.inference.effects.training_rows.MAX_AVERAGED_FEATURES", 0)
    subsampled = fit_inference(cohort[["dose", "smoker"]], cohort.y)
    assert len(subsampled.effects.rows.averaged.w) < len(cohort)
    assert_same_numbers(subsampled.get_margeff(), results.get_margeff(), rtol=1e-2)
