"""The result tables: consistency, invariance and errors."""

import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import counting
from inference_helpers import (
    ESTIMATE_TABLES,
)
from sklearn.exceptions import NotFittedError

from wpsvm_nb import WPSVM, GradientWPSVM


@pytest.mark.parametrize("candidate", ["whitened", "raw"])
def test_tables_match_fitted_attributes(model_i_data, candidate):
    X, y = model_i_data[0] * [1, 3, 0.5, 2], model_i_data[1]
    model = WPSVM(2, candidate=candidate, pis=5).fit(pd.DataFrame(X, columns=list("dcba")), y)
    assert len(model.design_.terms) == len(model.design_.columns)  # both are cached on first use
    original_pickle, results = pickle.dumps(model), model.inference()
    slopes = results.slopes.params.unstack()
    assert list(slopes) == ["Intercept", *"dcba"] and results.slopes.params.index.names == [
        "pi",
        "term",
    ]
    np.testing.assert_allclose(slopes, np.c_[model.intercept_, model.coef_])
    np.testing.assert_array_equal(results.loadings.params.unstack(), model.components_)
    M = model.coef_.T @ model.coef_
    M = M if candidate == "raw" else M @ np.cov(X.T, ddof=0)
    np.testing.assert_allclose(results.candidate.params, M.ravel(), atol=1e-10)
    for table in (getattr(results, name) for name in ESTIMATE_TABLES):
        np.testing.assert_allclose(np.diag(table.cov_params()), table.bse**2)
        np.testing.assert_allclose(
            table.conf_int(0.1)[1], table.params + 1.644854 * table.bse, atol=1e-5
        )
    assert results.group_test("c").statistic == pytest.approx(
        results.predictor_tests.statistic["c"]
    )
    assert results.group_test([2, "a"]).df == 4 and results.group_test(["d", "a"]).pvalue < 1e-6
    assert str(pickle.loads(pickle.dumps(results))) == str(results)
    assert pickle.dumps(model) == original_pickle


@pytest.mark.parametrize(
    "options", [{}, {"cov_type": "bootstrap", "n_resamples": 20, "random_state": 0}]
)
def test_results_are_invariant_to_units_row_order_and_frequency_weights(model_i_data, options):
    (X, y), rng = model_i_data, np.random.default_rng(0)
    counts, units = rng.integers(1, 3, len(y)), np.array([1e-6, 1, 1e6, 3])
    rows = rng.permutation(np.repeat(np.arange(len(y)), counts))
    weighted = counting(WPSVM(2, pis=6)).fit(X, y, counts).inference(**options)
    repeated = counting(WPSVM(2, pis=6)).fit(X[rows] * units, -y[rows]).inference(**options)
    np.testing.assert_allclose(
        repeated.loadings.bse.unstack() * units, weighted.loadings.bse.unstack(), rtol=1e-4
    )
    np.testing.assert_allclose(
        repeated.predictor_tests.statistic, weighted.predictor_tests.statistic, rtol=1e-4
    )


def test_constant_and_aliased_columns_do_not_affect_others(model_i_data):
    X, y = model_i_data
    expected = WPSVM(2).fit(X, y).inference()
    padded = WPSVM(2).fit(np.c_[X, np.ones(len(y)), X[:, 0] - X[:, 1]], y).inference()
    std_errors, tests = padded.loadings.bse.unstack().to_numpy(), padded.predictor_tests
    np.testing.assert_allclose(std_errors[:, :4], expected.loadings.bse.unstack(), rtol=1e-5)
    np.testing.assert_allclose(tests.statistic[:4], expected.predictor_tests.statistic, rtol=1e-5)
    assert np.isnan(std_errors[:, 4:]).all() and tests.reason[4:].str.contains("constant").all()


@pytest.mark.parametrize("n_rows, shrinkage", [(1500, 0), (1500, 0.5), (30, "auto")])
def test_correlations_match_numpy(model_i_data, n_rows, shrinkage):
    rng = np.random.default_rng(0)
    X = np.c_[model_i_data[0], rng.normal(size=(1500, 36))][:n_rows] @ rng.normal(size=(40, 40))
    model = WPSVM(2, shrinkage=shrinkage).fit(X, model_i_data[1][:n_rows])
    expected = np.corrcoef(X.T, model.transform(X).T)[:40, 40:]
    np.testing.assert_allclose(model.inference().correlations, expected, atol=1e-8)


def test_invalid_arguments_raise_value_error(model_i_data):
    model = WPSVM().fit(*model_i_data)
    for call, message in [
        (lambda: model.inference("sandwich"), "cov_type"),
        (lambda: model.inference("bootstrap", n_resamples=1), "n_resamples"),
        (lambda: model.summary(alpha=95), "alpha"),
        (lambda: model.inference().group_test(["x0", "age"]), "age"),
        (lambda: model.inference().group_test([]), "empty"),
        (
            lambda: (
                WPSVM(1, pis=2001)
                .fit(model_i_data[0][:60], model_i_data[1][:60])
                .inference()
                .slopes.cov_params()
            ),
            "limit",
        ),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(NotFittedError):
        WPSVM().summary()


def test_column_named_intercept_does_not_collide(model_i_data):
    X = pd.DataFrame(model_i_data[0], columns=list("abcd")).assign(Intercept=1)
    model = WPSVM().fit(X, model_i_data[1])
    table = model.inference().slopes.params.unstack()
    np.testing.assert_allclose(table, np.c_[model.intercept_, model.coef_], atol=1e-12)


def test_tidy_returns_flat_table_of_loadings(skewed_data):
    model = GradientWPSVM(2).fit(*skewed_data)
    results = model.inference()
    table = results.tidy(0.1)
    assert " ".join(table) == (
        "term direction estimate std_error conf_low conf_high pvalue term_pvalue "
        "term_pvalue_adjusted"
    )
    tests = results.predictor_tests.loc[table.term]
    np.testing.assert_array_equal(table.iloc[:, -2:], tests[["pvalue", "pvalue_adjusted"]])
    np.testing.assert_array_equal(table.estimate, model.components_.ravel())
    np.testing.assert_allclose(table.conf_high - table.conf_low, 3.2897 * table.std_error, 1e-4)
    assert table.std_error.isna().tolist() == [False] * 6 + [True] * 6
    with pytest.raises(AttributeError, match="loadings"):
        _ = results.slopes


def test_pos_label_selects_the_reported_class():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 2))
    score = X[:, 0] + rng.normal(size=120)
    model = WPSVM(1).fit(X, np.where(score > 0, "yes", "no"))
    assert model.inference().outcome_indices == [1]
    assert model.inference(pos_label="no").outcome_indices == [0]
    with pytest.raises(ValueError, match=r"one of \['no', 'yes'\]; got 'maybe'"):
        model.summary(pos_label="maybe")
    model = WPSVM(1).fit(X, pd.qcut(pd.Series(score), 3, ["low", "mid", "high"]))
    assert model.classes_[model.inference().outcome_indices].tolist() == ["low", "mid", "high"]
    with pytest.raises(ValueError, match="requires two classes, but y has 3 classes"):
        model.inference(pos_label="low")
