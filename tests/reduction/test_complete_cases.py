"""Inference on an incomplete table is that of its complete rows; the fit uses every row."""

import numpy as np
import pandas as pd
import pytest

from wpsvm_nb import PSVM, WPSVM, GradientWPSVM


def make_incomplete_table(row_count=600):
    """Return X, in which `null` is correlated with the incomplete `true`, and a continuous y."""
    rng = np.random.default_rng(0)
    true, noise, other, error = rng.normal(size=(4, row_count))
    X = pd.DataFrame({"true": true, "null": 0.7 * true + 0.51**0.5 * noise, "other": other})
    X["factor"] = rng.choice(list("abc"), row_count)
    X.loc[rng.random(row_count) < 0.3, "true"] = np.nan
    X.loc[rng.random(row_count) < 0.1, "factor"] = None
    return X, 2 * true + other + error


@pytest.mark.parametrize("estimator", [WPSVM, PSVM])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_inference_equals_that_of_the_complete_rows(estimator, is_weighted):
    X, y = make_incomplete_table()
    y = y > 0 if estimator is WPSVM else y
    weights = 1 + is_weighted * np.random.default_rng(1).random(len(y))
    rows = X.notna().all(axis=1).to_numpy()
    model = estimator(lam=100).fit(X, y, weights)
    reference = estimator(lam=100).fit(X[rows], y[rows], weights[rows])
    results, expected = model.inference(), reference.inference()
    assert model.n_components_ == reference.n_components_ == 1
    pd.testing.assert_frame_equal(results.predictor_tests, expected.predictor_tests, rtol=1e-3)
    loadings = results.tidy().set_index("term").loc[expected.tidy().term].reset_index()
    pd.testing.assert_frame_equal(loadings, expected.tidy(), rtol=1e-3)
    assert f"fit to the {rows.sum()} rows" in " ".join(str(results.summary()).split())
    assert len(model.problem_.y) == len(X)


def test_reason_counts_the_complete_rows_if_too_few():
    X, y = make_incomplete_table()
    X.loc[20:, "other"] = np.nan
    model = WPSVM().fit(X, y > 0)
    results = model.inference()
    expected = f"only {X.notna().all(axis=1).sum()} rows have no missing value"
    assert results.predictor_tests.pvalue.isna().all() and expected in results.reason
    assert expected in " ".join(str(results.summary()).split())
    assert model.score(X, y > 0) > 0.75


def test_no_complete_row_still_fits():
    X, y = make_incomplete_table()
    X.loc[:300, "other"] = X.loc[300:, "null"] = np.nan
    assert "only 0 rows" in PSVM().fit(X, y).inference().reason


def test_flag_that_is_one_value_or_missing_removes_no_row():
    X, y = make_incomplete_table()
    X = X[["null", "other"]].assign(flag=np.where(X["true"] > 0, "yes", None))
    results = PSVM(1).fit(X, y).inference()
    assert len(results.reduction.U) == len(X) and results.predictor_tests.pvalue["flag"] < 1e-6


def test_constant_complete_rows_give_a_reason():
    X, y = make_incomplete_table()
    X = X[["true", "null"]].copy()
    X.loc[:100, "null"] = np.nan
    X[X.notna().all(axis=1)] = 1.0
    assert "X is constant" in PSVM(1).fit(X, y).inference().reason


def test_gradient_estimator_tests_the_complete_rows():
    X, y = make_incomplete_table(300)
    rows = X.notna().all(axis=1).to_numpy()
    model, reference = GradientWPSVM().fit(X, y > 0), GradientWPSVM().fit(X[rows], y[rows] > 0)
    assert model.decisions_.loc["n_components"].equals(reference.decisions_.loc["n_components"])
    results = model.inference()
    pd.testing.assert_frame_equal(
        results.predictor_tests, reference.inference().predictor_tests, rtol=1e-2
    )
    assert results.loadings.bse[1, "null"] > 0
    assert np.isfinite(model.predict_proba(X)).all()
